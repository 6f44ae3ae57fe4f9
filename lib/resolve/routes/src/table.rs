//! All routes of the workspace, with their whole paths.

use std::cmp::Reverse;
use std::sync::Arc;

use cx_facts::routing::{Condition, Route};
use cx_facts::{ExprId, Space};
use cx_record::{Area, Confidence};
use cx_resolver::{DefRef, Meaning, Navigator, Value, memo};
use cx_store::{FileId, Index};

use crate::constants::text_of;
use crate::pattern::Pattern;
use crate::request::Request;
use crate::routers::{self, Routers, Way, definitions, joined, manifest_of};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RouteId(usize);

/// A route, as it is reached in one way.
pub struct Endpoint {
    pub file: FileId,
    /// Where its path is written, and where its declaration starts and ends.
    pub at: u32,
    pub start: u32,
    pub end: u32,
    /// Its verbs and its whole path.
    pub request: Request,
    /// The definitions that answer it. There are none if that is a library's, or is written inside the declaration.
    pub handlers: Vec<(DefRef, Confidence)>,
    /// What code calls it by to make its URL.
    pub(crate) name: String,
    pub(crate) middleware: Vec<(FileId, ExprId)>,
    pub(crate) pattern: Pattern,
}

impl Endpoint {
    pub(crate) fn takes(&self, verbs: &[String]) -> bool {
        let own = &self.request.verbs;
        own.is_empty()
            || verbs.is_empty()
            || verbs.iter().any(|verb| own.contains(verb) || verb == "HEAD" && own.iter().any(|it| it == "GET"))
    }
}

pub struct Table {
    /// In the order of their files, and of the text.
    endpoints: Vec<Endpoint>,
}

impl Table {
    /// It is made once for a query.
    pub fn of(index: &Index) -> Arc<Self> {
        memo::keep(index, String::new(), || Self::make(index), |_| true)
    }

    fn make(index: &Index) -> Self {
        let (navigator, files) = (Navigator::new(index), routers::files_with_routing(index));
        let mut routers = Routers::new(&navigator, files.clone());
        let mut endpoints = Vec::new();
        for (file, route) in
            files.into_iter().flat_map(|(file, routing)| routing.routes.iter().map(move |route| (file, route)))
        {
            let Some((router, handlers)) =
                routers.node(file, &route.router).zip(handlers_if_active(&navigator, file, route))
            else {
                continue;
            };
            let guards = routers.guards_before(&router, file, route.at);
            for way in routers.ways_to(&router, file, 0).iter() {
                let path = whole_path(&navigator, file, route, way, &handlers);
                let own = route.middleware.iter().map(|value| (file, *value));
                endpoints.push(Endpoint {
                    file,
                    at: route.at,
                    start: route.start,
                    end: route.end,
                    handlers: handlers.clone(),
                    name: if route.name.is_empty() { String::new() } else { format!("{}{}", way.name, route.name) },
                    middleware: way.middleware.iter().chain(&guards).copied().chain(own).collect(),
                    pattern: Pattern::parse(&path),
                    request: Request { verbs: route.verbs.clone(), path },
                });
            }
        }
        endpoints.sort_by_key(|endpoint| (endpoint.file, endpoint.at));
        endpoints.dedup_by(|one, other| (one.file, one.at, &one.request) == (other.file, other.at, &other.request));
        Self { endpoints }
    }

    pub fn get(&self, id: RouteId) -> &Endpoint {
        &self.endpoints[id.0]
    }

    pub fn all(&self) -> impl Iterator<Item = (RouteId, &Endpoint)> {
        self.endpoints.iter().enumerate().map(|(position, endpoint)| (RouteId(position), endpoint))
    }

    pub fn in_file(&self, file: FileId) -> impl Iterator<Item = (RouteId, &Endpoint)> {
        let first = self.endpoints.partition_point(|endpoint| endpoint.file < file);
        (first..).map(RouteId).zip(&self.endpoints[first..]).take_while(move |(_, endpoint)| endpoint.file == file)
    }

    /// The routes that answer a request. It is `likely` where one of the two paths has a prefix that the other lacks,
    /// as a proxy or a client's base URL may add one.
    pub fn find(&self, index: &Index, request: &Request) -> Vec<(RouteId, Confidence)> {
        let sample = request.sample();
        let graded = |found: Vec<RouteId>, confidence: Confidence| {
            let grade = |id: RouteId| {
                (id, if self.get(id).request.path.contains("${") { Confidence::Likely } else { confidence })
            };
            Some(Vec::from_iter(found.into_iter().map(grade))).filter(|found| !found.is_empty())
        };
        let best = |fits: &dyn Fn(&Endpoint) -> bool| self.best(index, &request.verbs, fits);
        let without_prefix = || {
            let mut rests = sample.match_indices('/').map(|(at, _)| &sample[at + 1..]);
            rests.find_map(|rest| {
                graded(best(&|it| it.pattern.precision().0 > 0 && it.pattern.matches(rest)), Confidence::Likely)
            })
        };
        graded(best(&|it| it.request.path == request.path), Confidence::Exact)
            .or_else(|| {
                graded(best(&|it| it.pattern.precision().0 > 0 && it.pattern.matches(&sample)), Confidence::Exact)
            })
            .or_else(|| graded(best(&|it| it.pattern.precision().1 && it.pattern.matches(&sample)), Confidence::Exact))
            .or_else(|| graded(best(&|it| it.pattern.ends_with(&sample)), Confidence::Likely))
            .or_else(without_prefix)
            .or_else(|| graded(best(&|it| it.pattern.matches(&sample)), Confidence::Likely))
            .unwrap_or_default()
    }

    /// For a request that no route answers: the routes of its path with other verbs, and then those that share the
    /// most segments with it.
    pub fn nearest(&self, index: &Index, request: &Request) -> impl Iterator<Item = &Request> {
        let sample = request.sample();
        let shared = |other: &Request| {
            other.path.split('/').filter(|step| !step.is_empty() && sample.split('/').any(|own| own == *step)).count()
        };
        let mut near = Vec::from_iter(self.endpoints.iter().filter(|endpoint| shared(&endpoint.request) > 0));
        near.sort_by_key(|it| {
            (
                !it.pattern.matches(&sample),
                Reverse(shared(&it.request)),
                index.info(it.file).area,
                it.request.path.len(),
            )
        });
        near.into_iter().map(|endpoint| &endpoint.request)
    }

    /// Of the routes that fit, the most precise ones. Those of tests count only if there are no others.
    pub(crate) fn best(&self, index: &Index, verbs: &[String], fits: &dyn Fn(&Endpoint) -> bool) -> Vec<RouteId> {
        let rank = |endpoint: &Endpoint| (index.info(endpoint.file).area == Area::Source, endpoint.pattern.precision());
        let fitting = Vec::from_iter(self.all().filter(|(_, endpoint)| endpoint.takes(verbs) && fits(endpoint)));
        let best = fitting.iter().map(|(_, endpoint)| rank(endpoint)).max();
        fitting.into_iter().filter(|(_, endpoint)| Some(rank(endpoint)) == best).map(|(id, _)| id).collect()
    }
}

/// The handlers of a route, or nothing if its condition does not hold.
fn handlers_if_active<'a>(
    navigator: &Navigator<'a>,
    file: FileId,
    route: &'a Route,
) -> Option<Vec<(DefRef, Confidence)>> {
    let r = &navigator.resolver;
    let handlers = definitions(navigator, file, route.handler);
    let method = |class: DefRef, name| r.member(r.rules(class.file), &Value::object(class), name, Space::Callable);
    let defs_of =
        |meaning: Meaning<'_>| Vec::from_iter(meaning.hits().iter().take(1).map(|hit| (hit.def, Confidence::Exact)));
    match (&route.condition, handlers.first()) {
        (Condition::UsesPackage(package), _) => {
            let dependencies = &r.build(manifest_of(r.index, file)?)?.dependencies;
            dependencies.iter().any(|dependency| dependency.name == *package).then_some(handlers)
        }
        (Condition::HasAction(action), Some(&(class, _))) => {
            match method(class, action) {
                found @ Meaning::Defs(_) => Some(defs_of(found)),
                // The class inherits it from the framework.
                Meaning::Value(Value::Function(..)) => Some(handlers),
                _ => None,
            }
        }
        (Condition::HasAction(_), None) => None,
        (_, Some(&(class, _))) if r.def(class).kind.is_type() && method(class, "__invoke").is_inside() => {
            Some(defs_of(method(class, "__invoke")))
        }
        _ => Some(handlers),
    }
}

fn whole_path(
    navigator: &Navigator<'_>,
    file: FileId,
    route: &Route,
    way: &Way,
    handlers: &[(DefRef, Confidence)],
) -> String {
    let r = &navigator.resolver;
    let mut path = joined(&way.path, &text_of(r, file, &route.path, 0));
    if let (Condition::DefaultPath(default), true) = (&route.condition, path.is_empty()) {
        path = joined("", default);
    }
    // ASP.NET writes these for the names of the method and of its class.
    if let Some(&(method, _)) = handlers.first().filter(|_| path.contains("[controller]") || path.contains("[action]"))
    {
        let class = r.outline(method.file).owner_name(method.id);
        path = path
            .replace("[controller]", class.trim_end_matches("Controller"))
            .replace("[action]", r.name_of(method).trim_end_matches("Async"));
    }
    if path.is_empty() { "/".to_owned() } else { path }
}
