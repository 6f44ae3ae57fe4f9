//! What runs before a route's handler.

use cx_facts::{Def, Ref};
use cx_record::Role;
use cx_resolver::{DefRef, Navigator, Value};
use cx_store::Index;
use rustc_hash::FxHashSet;

use crate::routers::definitions;
use crate::table::Endpoint;

/// The middleware and guards of the workspace that a route has, the nearest to its handler first: what decorates that
/// or its class, the callbacks of the class, and then what its routers add.
pub fn middleware(index: &Index, endpoint: &Endpoint) -> Vec<DefRef> {
    let navigator = Navigator::new(index);
    let mut found = Vec::new();
    for &(handler, _) in endpoint.handlers.iter().take(1) {
        let class = navigator.resolver.parent(handler).filter(|class| class.get(index).kind.is_type());
        found.extend([handler].into_iter().chain(class).flat_map(|def| decorators(&navigator, def)));
        found.extend(class.into_iter().flat_map(|class| callbacks(&navigator, class, handler.name(index))));
    }
    let of_routers = endpoint
        .middleware
        .iter()
        .rev()
        .flat_map(|(file, value)| definitions(&navigator, *file, *value).into_iter().take(1));
    found.extend(of_routers.map(|(def, _)| def));
    let mut seen = FxHashSet::from_iter(endpoint.handlers.iter().map(|(handler, _)| *handler));
    found.retain(|def| {
        seen.insert(*def)
            && (def.get(index).kind.is_callable() || def.get(index).kind.is_type() || def.get(index).parent.is_none())
    });
    found
}

/// What is named between the start of a declaration and its name, apart from its type and from its router.
fn decorators(navigator: &Navigator<'_>, def: DefRef) -> Vec<DefRef> {
    let index = navigator.resolver.index;
    let Def { head, at, .. } = *def.get(index);
    let is_holder = |end: u32| index.source(def.file).slice(end, end + 1) == ".";
    let facts = index.facts(def.file);
    let named = facts
        .body
        .refs_within(head..at)
        .iter()
        .filter(|used| used.role != Role::Type && !is_holder(used.at + facts.name(used.name).len() as u32));
    // A class that is given to an option, as in `response_model=Order`, describes the reply.
    let is_option = |used: &Ref| index.source(def.file).slice(head, used.at).trim_end().ends_with(['=', ':', '[']);
    let guard =
        |used: &Ref| navigator.best(def.file, used).filter(|it| !it.get(index).kind.is_type() || !is_option(used));
    named.filter_map(guard).collect()
}

/// What a class and its supertypes run before the method `action`.
fn callbacks(navigator: &Navigator<'_>, class: DefRef, action: &str) -> Vec<DefRef> {
    let r = &navigator.resolver;
    let mut found = Vec::new();
    for holder in r.lineage(&Value::object(class)).iter().filter_map(Value::object_type) {
        let guards = r.index.body(holder.file).routing.iter().flat_map(|routing| &routing.guards);
        let is_listed = |actions: &[String]| actions.iter().any(|listed| listed == action);
        let active = guards.filter(|guard| {
            r.def(holder).contains(guard.at)
                && (guard.only.is_empty() || is_listed(&guard.only))
                && !is_listed(&guard.except)
        });
        found.extend(active.flat_map(|guard| definitions(navigator, holder.file, guard.value)).map(|(def, _)| def));
    }
    found
}
