//! Finds the edges that lead down from a function to what it calls.

use cx_facts::{Flags, Ref};
use cx_record::{Confidence, Kind, Relation, Role};
use cx_resolver::{DefRef, Resolution, symbol};
use cx_store::{FileId, Index};
use rustc_hash::FxHashSet;

use super::edge::Edge;
use super::flow;
use super::tracer::{MAX_HOPS, Tracer};
use crate::output::hit::{Binding, Reason};

/// A call through an interface with more implementations than this says nothing of which one runs.
const MAX_IMPLEMENTATIONS: usize = 24;

/// The first call of each function in `def`, and the calls that cannot be followed, in order.
pub fn edges(index: &Index, def: DefRef) -> Vec<Edge> {
    let mut tracer = Tracer::new(index);
    let inside = index.body(def.file).refs_within(def.get(index).at..def.get(index).end);
    for used in inside.iter().filter(|used| matches!(used.role, Role::Call | Role::Reference)) {
        add_use(&mut tracer, def.file, used);
    }
    let mut seen = FxHashSet::default();
    tracer.edges.retain(|edge| edge.other.is_none_or(|other| seen.insert(other)));
    tracer.edges
}

fn add_use(tracer: &mut Tracer<'_>, file: FileId, used: &Ref) {
    let (index, is_call) = (tracer.index, used.role == Role::Call);
    let edge = Edge::call(file, used.at, used.role, Confidence::Likely);
    match tracer.navigator.answer(file, used).resolution {
        Some(Resolution::Defs(defs, confidence)) => {
            let def = defs[0].get(index);
            let calls_only_methods = tracer.navigator.resolver.rules(file).profile().calls_only_methods;
            if is_call && (def.kind.is_callable() || def.kind == Kind::Macro || def.kind.is_type()) {
                if let Some(callee) = tracer.callee_at(file, used.at) {
                    add_callee(tracer, callee, Edge { confidence, ..edge });
                }
            } else if is_call && def.kind == Kind::Field && calls_only_methods {
                add_accessor(tracer, defs[0], Edge { confidence, ..edge });
            } else if is_call {
                add_held(tracer, Binding::Def(defs[0]), edge);
            } else if def.kind.is_callable() && !def.flags.has(Flags::PROPERTY) {
                let passed = Edge { relation: Relation::Passed, reason: Some(Reason::PassedAsValue), ..edge };
                add_callee(tracer, defs[0], passed);
            }
        }
        Some(Resolution::Local(id)) if is_call && Binding::Local(file, id).kind(index) == Kind::Parameter => {
            tracer.edges.push(Edge { relation: Relation::Passed, reason: Some(Reason::PassedByCaller), ..edge });
        }
        None if is_call => {
            tracer.edges.push(Edge { confidence: Confidence::Name, reason: Some(Reason::NotResolved), ..edge });
        }
        _ => {}
    }
}

/// Adds a function, and the implementations that a call of it may run.
fn add_callee(tracer: &mut Tracer<'_>, callee: DefRef, edge: Edge) {
    let implementations = tracer.implementations(callee);
    let direct = Edge { other: Some(symbol::main(tracer.index, callee)), ..edge };
    if implementations.len() > MAX_IMPLEMENTATIONS {
        tracer.edges.push(Edge { reason: Some(Reason::ManyImplementations(implementations.len())), ..direct });
        return;
    }
    tracer.edges.push(direct);
    let indirect = Edge { confidence: Confidence::Likely, reason: Some(Reason::Through(Binding::Def(callee))), ..edge };
    tracer.edges.extend(implementations.into_iter().map(|method| Edge { other: Some(method), ..indirect }));
}

/// Adds the first call of any of a field's accessors. They have no source, so the path ends there.
fn add_accessor(tracer: &mut Tracer<'_>, field: DefRef, edge: Edge) {
    let reason = Some(Reason::AccessorOf(Binding::Def(field)));
    if tracer.edges.iter().all(|known| known.reason != reason) {
        tracer.edges.push(Edge { reason, ..edge });
    }
}

/// Adds the functions that a field or variable is given anywhere.
fn add_held(tracer: &mut Tracer<'_>, holder: Binding, edge: Edge) {
    tracer.visited.clear();
    let functions = functions_in(tracer, holder, 0);
    if functions.is_empty() {
        tracer.edges.push(Edge { relation: Relation::Stored, reason: Some(Reason::HeldBy(holder)), ..edge });
    }
    for function in functions {
        add_callee(tracer, function, Edge { reason: Some(Reason::Through(holder)), ..edge });
    }
}

fn functions_in(tracer: &mut Tracer<'_>, holder: Binding, hops: usize) -> Vec<DefRef> {
    if hops > MAX_HOPS || tracer.visited.contains(&holder) {
        return Vec::new();
    }
    tracer.visited.push(holder);
    if let Binding::Def(def) = holder
        && def.get(tracer.index).kind.is_callable()
    {
        return vec![def];
    }
    let names = assigned_names(tracer, holder).into_iter().chain(argument_names(tracer, holder).unwrap_or_default());
    let sources = Vec::from_iter(names.filter_map(|(file, at)| tracer.binding_at(file, at)));
    sources.into_iter().flat_map(|source| functions_in(tracer, source, hops + 1)).collect()
}

/// The places of the names that are assigned to `holder`.
fn assigned_names(tracer: &Tracer<'_>, holder: Binding) -> Vec<(FileId, u32)> {
    let index = tracer.index;
    let writes = tracer.uses(holder).into_iter().filter(|found| found.role == Role::Write);
    let mut places = Vec::from_iter(writes.map(|found| (found.file, found.at)));
    if !matches!(holder.kind(index), Kind::Parameter | Kind::Field) {
        places.push(holder.place(index));
    }
    places.into_iter().filter_map(|(file, at)| Some((file, flow::assigned(index.source(file), at)?))).collect()
}

/// The places of the names that callers pass for `holder`, if it is a parameter.
fn argument_names(tracer: &Tracer<'_>, holder: Binding) -> Option<Vec<(FileId, u32)>> {
    let index = tracer.index;
    let Binding::Local(file, id) = holder else { return None };
    let function = tracer.function_around(file, holder.place(index).1)?;
    let position = tracer.parameters(function).iter().position(|parameter| *parameter == id)?;
    let calls = tracer.uses(Binding::Def(function)).into_iter().filter(|found| found.role == Role::Call);
    let argument = |file, at| Some((file, flow::argument(index.facts(file), index.source(file), at, position)?));
    Some(calls.filter_map(|call| argument(call.file, call.at)).collect())
}
