//! The routes that a request or a record is about, each after its handler.

use cx_facts::Space;
use cx_note::{NavigationNote, Notes};
use cx_record::{Confidence, Kind};
use cx_resolver::{Value, resolver_for};
use cx_routes::{Endpoint, Request, RouteId, Table};
use cx_store::Index;

use super::piped::Piped;
use super::referent::{Referent, Referents};

const MAX_SUGGESTIONS: usize = 5;

pub fn of_request(index: &Index, request: &Request, notes: &mut Notes) -> Referents {
    let table = Table::of(index);
    let found = table.find(index, request);
    if found.is_empty() {
        let nearest = table.nearest(index, request).take(MAX_SUGGESTIONS).map(|other| other.to_string()).collect();
        notes.remark(NavigationNote::NoRoute { request: request.to_string(), routes: table.all().count(), nearest });
    }
    found.into_iter().flat_map(|(id, confidence)| with_handlers(index, id, confidence, &request.verbs)).collect()
}

/// Gives nothing if the record is about no route. A route's record has its place, and a client's has only its symbol.
pub fn of_record(index: &Index, Piped { file, record, .. }: &Piped) -> Option<Referents> {
    // A line of text has no kind, and a route's has no symbol.
    let written = if record.symbol.is_empty() { record.text.split(" -> ").next()? } else { &record.symbol };
    let may_be_route = record.kind.map_or(written.starts_with(char::is_uppercase), |kind| kind == Kind::Route);
    let request = may_be_route.then(|| Request::parse(written))??;
    let table = Table::of(index);
    let is_here = |route: &Endpoint| index.source(*file).line_of(route.at) == record.line && route.request == request;
    let here = table.in_file(*file).filter(|(_, route)| is_here(route));
    let mut found = Vec::from_iter(here.map(|(id, _)| (id, Confidence::Exact)));
    if found.is_empty() && !record.symbol.is_empty() {
        found = table.find(index, &request);
    }
    let referents = found.into_iter().flat_map(|(id, confidence)| with_handlers(index, id, confidence, &[]));
    Some(Vec::from_iter(referents)).filter(|referents| !referents.is_empty())
}

/// A class that takes every verb has a method for each.
fn with_handlers(index: &Index, id: RouteId, confidence: Confidence, verbs: &[String]) -> Referents {
    let table = Table::of(index);
    let method_name = verbs.first().filter(|_| table.get(id).request.verbs.is_empty()).map(|verb| verb.to_lowercase());
    let r = resolver_for(index);
    let method_of = |class| {
        Some(
            r.member(r.rules(table.get(id).file), &Value::object(class), method_name.as_deref()?, Space::Callable)
                .hits()
                .first()?
                .def,
        )
    };
    let handlers = table.get(id).handlers.iter().map(|&(def, sure)| {
        let method = Some(def).filter(|def| def.get(index).kind.is_type()).and_then(method_of);
        (Referent::Def(method.unwrap_or(def)), sure.max(confidence))
    });
    handlers.chain([(Referent::Route(id), confidence)]).collect()
}
