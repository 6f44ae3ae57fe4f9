//! Finds the edges that lead up from a function to what calls it.

use cx_record::{Confidence, Relation, Role};
use cx_resolver::{DefRef, area_at};
use cx_store::{FileId, Index};

use super::edge::Edge;
use super::flow::{self, Destination};
use super::tracer::{MAX_HOPS, Tracer};
use crate::output::hit::{Binding, Reason};

/// The calls of `def` by area and place. Of what is no function, these are all its uses.
pub fn edges(index: &Index, def: DefRef) -> Vec<Edge> {
    let mut tracer = Tracer::new(index);
    add_calls(&mut tracer, Binding::Def(def), def.get(index).kind.is_callable(), 0);
    let mut edges = tracer.edges;
    edges.sort_by_key(|&Edge { file, at, .. }| (area_at(index, file, index.outline(file).enclosing(at)), file, at));
    edges.dedup_by_key(|edge| (edge.file, edge.at));
    edges
}

/// Adds the calls of a function, or of what holds it after `hops` moves.
fn add_calls(tracer: &mut Tracer<'_>, binding: Binding, is_function: bool, hops: usize) {
    tracer.visited.push(binding);
    for found in tracer.uses(binding) {
        let mut edge = Edge::call(found.file, found.at, found.role, found.confidence);
        edge.other = tracer.function_around(found.file, found.at);
        let edge = match found.role {
            Role::Call if hops > 0 => {
                Some(Edge { confidence: Confidence::Likely, reason: Some(Reason::Through(binding)), ..edge })
            }
            Role::Call => Some(Edge { reason: found.through.map(Binding::Def).map(Reason::Through), ..edge }),
            _ if !is_function => Some(Edge { relation: Relation::Use, ..edge }),
            Role::Reference => follow_value(tracer, edge, hops),
            _ => None,
        };
        tracer.edges.extend(edge);
    }
}

/// Follows a function that is used as a value. Gives the edge for that use, unless it is of no interest.
fn follow_value(tracer: &mut Tracer<'_>, edge: Edge, hops: usize) -> Option<Edge> {
    let Edge { file, at, .. } = edge;
    let (relation, reason, holders) = match flow::destination(tracer.index.facts(file), tracer.index.source(file), at) {
        Destination::Argument { callee, position } => {
            let parameters = callee.map(|callee| receiving_parameters(tracer, file, callee, position));
            (Relation::Passed, Reason::PassedHere, parameters.unwrap_or_default())
        }
        Destination::Stored(at) => (Relation::Stored, Reason::StoredHere, Vec::from_iter(tracer.binding_at(file, at))),
        Destination::Channel => (Relation::Sent, Reason::SentHere, Vec::new()),
        Destination::Returned => (Relation::Returned, Reason::ReturnedHere, Vec::new()),
        Destination::Other if hops > 0 => return None,
        Destination::Other => (Relation::Passed, Reason::UsedAsValueHere, Vec::new()),
    };
    let known = tracer.edges.len();
    for holder in holders {
        if hops < MAX_HOPS && !tracer.visited.contains(&holder) {
            add_calls(tracer, holder, true, hops + 1);
        }
    }
    let is_traced = tracer.edges.len() > known;
    // Whoever hands a function to code that cannot be seen is the nearest thing to its caller.
    let other = edge.other.filter(|_| !is_traced && relation == Relation::Passed);
    let edge = Edge { other, relation, reason: Some(reason), confidence: Confidence::Likely, ..edge };
    (hops == 0 || !is_traced).then_some(edge)
}

/// The parameter at `position` of the function that is called at `at`, and of each implementation of it.
fn receiving_parameters(tracer: &Tracer<'_>, file: FileId, at: u32, position: usize) -> Vec<Binding> {
    let Some(callee) = tracer.callee_at(file, at) else { return Vec::new() };
    let functions = std::iter::once(callee).chain(tracer.implementations(callee));
    functions.filter_map(|it| Some(Binding::Local(it.file, *tracer.parameters(it).get(position)?))).collect()
}
