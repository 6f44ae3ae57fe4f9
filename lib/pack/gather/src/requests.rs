//! Claims the handler, the middleware and the clients of each HTTP request that a task names.

use cx_navigate::{Target, look_up, route_record};
use cx_record::{Area, Confidence, Purpose};
use cx_routes::{Request, RouteId, Table, clients, middleware};
use cx_store::Found;

use crate::pick::{Claim, Gathering, Pick, def_of, definition, text_at};

const MAX_REQUESTS: usize = 4;
const MAX_MIDDLEWARE: usize = 4;
/// Of the clients in source and of those in tests, each.
const MAX_CLIENTS: usize = 3;

/// A place that belongs to a route, with its weight against the handler's.
struct Part {
    weight: f32,
    purpose: Purpose,
    place: Found,
}

impl Gathering<'_> {
    pub fn requests(&self) -> Vec<Claim> {
        let parts = Request::all_in(self.task.text)
            .into_iter()
            .take(MAX_REQUESTS)
            .flat_map(|request| self.parts_of_request(&request));
        let claim = |part: Part| Claim {
            is_binding: part.purpose == Purpose::Edit,
            ..Claim::on_place(part.place, part.weight * self.weight_of_named())
        };
        parts.map(claim).collect()
    }

    /// If the task is nothing but a request, its words say no more than its route does.
    pub fn only_request(&self) -> Vec<Pick> {
        let parts = Request::parse(self.task.text).map(|request| self.parts_of_request(&request));
        let pick = |part: Part| {
            let def = def_of(self.index, &part.place).filter(|_| part.purpose == Purpose::Edit);
            Pick { def, ..Pick::new(part.weight, part.purpose, part.place) }
        };
        parts.unwrap_or_default().into_iter().map(pick).collect()
    }

    /// A path alone must be a route's own, and have a word of it: the path of a file may match a mere parameter.
    fn parts_of_request(&self, request: &Request) -> Vec<Part> {
        let table = Table::of(self.index);
        let has_word = |id: RouteId| {
            table.get(id).request.path.split('/').any(|step| !step.is_empty() && request.path.contains(step))
        };
        let mut routes = table.find(self.index, request);
        routes.retain(|&(id, confidence)| !request.verbs.is_empty() || confidence == Confidence::Exact && has_word(id));
        let handlers = look_up(self.index, &Target::Request(request.clone())).ok().filter(|_| !routes.is_empty());
        let why = format!("handles {}", request.to_string().trim_start_matches("ANY "));
        let handler = |def| Part { weight: 1.0, purpose: Purpose::Edit, place: definition(self.index, def, &why) };
        let mut parts = Vec::from_iter(handlers.unwrap_or_default().into_iter().take(MAX_REQUESTS).map(handler));
        parts.extend(routes.into_iter().take(MAX_REQUESTS).flat_map(|(id, _)| self.around_route(&table, id)));
        parts
    }

    fn around_route(&self, table: &Table, id: RouteId) -> Vec<Part> {
        let (index, route) = (self.index, table.get(id));
        let mut parts = Vec::new();
        if !route
            .handlers
            .iter()
            .any(|(handler, _)| handler.file == route.file && handler.get(index).contains(route.at))
        {
            let record = cx_record::Record { why: "declares the route".into(), ..route_record(index, route) };
            let (weight, purpose) = if route.handlers.is_empty() { (1.0, Purpose::Edit) } else { (0.6, Purpose::Read) };
            parts.push(Part { weight, purpose, place: Found { file: route.file, record } });
        }
        let guard = |def| Part {
            weight: 0.7,
            purpose: Purpose::Read,
            place: definition(index, def, "runs before the handler"),
        };
        parts.extend(middleware(index, route).into_iter().take(MAX_MIDDLEWARE).map(guard));
        let mut all = clients(index, id);
        all.dedup_by_key(|client| client.file);
        all.sort_by_key(|client| client.verb.is_none());
        for (area, weight) in [(Area::Source, 0.65), (Area::Test, 0.55)] {
            let in_area = all.iter().filter(|client| index.info(client.file).area == area).take(MAX_CLIENTS);
            parts.extend(in_area.map(|client| Part {
                weight,
                purpose: Purpose::Caller,
                place: text_at(index, client.file, client.at, "requests the route"),
            }));
        }
        parts
    }
}
