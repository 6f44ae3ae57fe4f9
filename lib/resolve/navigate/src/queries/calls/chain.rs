//! The shortest chain of calls between two functions, which is searched for from both ends.

use std::collections::BTreeMap;

use cx_note::{NavigationNote, Notes};
use cx_record::{Area, Confidence};
use cx_resolver::{DefRef, Navigator, area_at};
use cx_store::{Found, Index};

use super::edge::Edge;
use super::graph::{Direction, Graph, MAX_FUNCTIONS, explore};
use crate::output::hit::Hit;
use crate::output::records;
use crate::queries::unresolved::Unresolved;
use crate::targets::referents::{self, Prefer};
use crate::targets::target::Target;

/// The shortest chain of calls from one of `targets` to `goal`: the first definition, each call, the last definition.
pub fn chain(index: &Index, targets: &[Target], goal: Target, notes: &mut Notes) -> Vec<Found> {
    let navigator = Navigator::new(index);
    let starts = referents::defs_of(&navigator, targets, Prefer::Use, notes);
    let goals = referents::defs_of(&navigator, &[goal], Prefer::Use, notes);
    let mut unresolved = Unresolved::of(index, &goals);
    let mut down = Side::new(&starts, Direction::Down);
    let mut up = Side::new(&goals, Direction::Up);
    let hits = match meet(index, &mut down, &mut up) {
        Some(meeting) => hits_through(index, meeting, &down, &up),
        None => {
            let is_exhausted = down.frontier.is_empty() && up.frontier.is_empty();
            notes.remark(NavigationNote::NoChain { functions: down.graph.len() + up.graph.len(), is_exhausted });
            let callers = Vec::from_iter(up.graph.into_keys().filter(|def| !goals.contains(def)));
            unresolved.add_estimate(index, &callers);
            Vec::new()
        }
    };
    if hits.iter().any(|hit| hit.confidence != Confidence::Exact) {
        notes.remark(NavigationNote::LikelySteps);
    }
    unresolved.report(notes);
    records::of(index, hits)
}

/// Advances the side with the smaller frontier until both have reached one function.
fn meet(index: &Index, down: &mut Side, up: &mut Side) -> Option<DefRef> {
    if down.frontier.is_empty() || up.frontier.is_empty() {
        return None;
    }
    let is_test = |def: &DefRef| area_at(index, def.file, Some(def.id)) == Area::Test;
    // A mock must not make a path that the product lacks.
    let allows_tests = down.frontier.iter().all(is_test) || up.frontier.iter().all(is_test);
    loop {
        let distance = |def: &DefRef| Some((down.reached[def].distance + up.reached.get(def)?.distance, *def));
        if let Some((_, def)) = down.reached.keys().filter_map(distance).min() {
            return Some(def);
        }
        let explored = down.graph.len() + up.graph.len();
        // A function value may be traceable in one direction only, so each side runs to its own end.
        let is_open = |side: &Side| !side.frontier.is_empty() && explored + side.frontier.len() <= MAX_FUNCTIONS;
        let open = [&mut *down, &mut *up].into_iter().filter(|side| is_open(side));
        open.min_by_key(|side| side.frontier.len())?.advance(index, |def| allows_tests || !is_test(def));
    }
}

fn hits_through<'a>(index: &'a Index, meeting: DefRef, down: &Side, up: &Side) -> Vec<Hit<'a>> {
    let mut calls = down.calls_back_from(meeting);
    calls.reverse();
    calls.extend(up.calls_back_from(meeting));
    let mut hits = vec![Hit::root(index, calls.first().map_or(meeting, |call| call.caller))];
    let sites = calls.iter().map(|call| call.edge.site(index, Some(call.callee)));
    let last = calls.last().map(|call| Hit::root(index, call.callee));
    for (above, hit) in sites.chain(last).enumerate() {
        hits.push(Hit { depth: Some(above as u32 + 1), branch: format!("{}└─ ", "   ".repeat(above)), ..hit });
    }
    hits
}

/// One end of the search.
struct Side {
    direction: Direction,
    graph: Graph,
    frontier: Vec<DefRef>,
    reached: BTreeMap<DefRef, Reached>,
}

#[derive(Default)]
struct Reached {
    distance: u32,
    /// The function and the edge that led here.
    from: Option<(DefRef, Edge)>,
}

struct Call {
    caller: DefRef,
    callee: DefRef,
    edge: Edge,
}

impl Side {
    fn new(starts: &[DefRef], direction: Direction) -> Self {
        let reached = starts.iter().map(|&def| (def, Reached::default())).collect();
        Self { direction, graph: Graph::new(), frontier: starts.to_vec(), reached }
    }

    fn advance(&mut self, index: &Index, may_pass: impl Fn(&DefRef) -> bool) {
        let frontier = std::mem::take(&mut self.frontier);
        explore(index, &mut self.graph, &frontier, self.direction);
        let mut steps =
            Vec::from_iter(frontier.iter().flat_map(|from| self.graph[from].iter().map(|edge| (*from, *edge))));
        steps.sort_by_key(|(_, edge)| edge.confidence);
        for (from, edge) in steps {
            if let Some(other) = edge.other.filter(|other| !self.reached.contains_key(other) && may_pass(other)) {
                let distance = self.reached[&from].distance + 1;
                self.reached.insert(other, Reached { distance, from: Some((from, edge)) });
                self.frontier.push(other);
            }
        }
    }

    /// The calls from `def` back to where this side started.
    fn calls_back_from(&self, mut def: DefRef) -> Vec<Call> {
        let mut calls = Vec::new();
        while let Some((previous, edge)) = self.reached[&def].from {
            calls.push(match self.direction {
                Direction::Down => Call { caller: previous, callee: def, edge },
                Direction::Up => Call { caller: def, callee: previous, edge },
            });
            def = previous;
        }
        calls
    }
}
