//! Call paths: up to callers, down to callees, and from one function to another.

mod edges;
mod flow;

use std::collections::{BTreeMap, BTreeSet};

use cx_note::Notes;
use cx_record::{Area, Confidence, Record, Relation, count_of};
use cx_store::{Found, Index};
use rayon::prelude::*;

use crate::records::{related, score_of};
use crate::subject::Prefer;
use crate::unresolved::Tally;
use crate::{Target, place_record};
use cx_resolver::resolution::Navigator;
use cx_resolver::{DefRef, area_at, symbol};
use edges::{Direction, Edge};

/// A tree or a search stops after this many functions, and says so.
const MAX_FUNCTIONS: usize = 4000;

type Graph = BTreeMap<DefRef, Vec<Edge>>;

fn add_edges(index: &Index, graph: &mut Graph, functions: &[DefRef], direction: Direction) {
    let new = Vec::from_iter(functions.iter().copied().filter(|def| !graph.contains_key(def)));
    graph.par_extend(new.into_par_iter().map(|def| (def, edges::of(index, def, direction))));
}

/// The call site of `edge`, which calls `callee`.
fn site_record(index: &Index, edge: &Edge, callee: Option<DefRef>) -> Found {
    let place = place_record(index, edge.file, edge.at, edge.role);
    let record = Record {
        name: index.source(edge.file).word_at(edge.at).to_owned(),
        kind: callee.map(|callee| callee.get(index).kind),
        symbol: callee.map(|callee| symbol::of(index, callee)).unwrap_or_default(),
        ..place
    };
    annotated(Found { file: edge.file, record }, edge)
}

fn annotated(Found { file, record }: Found, edge: &Edge) -> Found {
    let (confidence, relation) = (Some(edge.confidence), Some(edge.relation));
    Found {
        file,
        record: Record { confidence, score: score_of(edge.confidence), relation, why: edge.why.clone(), ..record },
    }
}

struct Tree<'a> {
    index: &'a Index,
    direction: Direction,
    graph: Graph,
    /// The depth at which each function is drawn with its branches, until it has been.
    undrawn: BTreeMap<DefRef, u32>,
    results: Vec<Found>,
    unresolved: &'a Tally<'a>,
}

impl Tree<'_> {
    fn draw(&mut self, def: DefRef, depth: u32, indent: &str) {
        let edges = self.graph.get(&def).cloned().unwrap_or_default();
        for (nth, edge) in edges.iter().enumerate() {
            let mut found = match (self.direction, edge.other) {
                (Direction::Down, Some(callee)) => annotated(related(self.index, callee, Relation::None, 0), edge),
                (Direction::Down, None) => site_record(self.index, edge, None),
                (Direction::Up, _) => site_record(self.index, edge, Some(def)),
            };
            let continued = edge.other.filter(|other| self.undrawn.get(other) == Some(&depth));
            let ending = match edge.other.and_then(|other| self.graph.get(&other)) {
                Some(further) if further.is_empty() && self.direction == Direction::Up => {
                    let may_be_called = edge.other.is_some_and(|other| self.unresolved.has(other.name(self.index)));
                    if may_be_called { "no call of this could be resolved" } else { "nothing calls this in turn" }
                }
                Some(further) if continued.is_none() && !further.is_empty() => "continued elsewhere in this tree",
                _ => "",
            };
            found.record.why =
                Vec::from_iter([edge.why.as_str(), ending].into_iter().filter(|part| !part.is_empty())).join("; ");
            let (branch, below) = if nth + 1 == edges.len() { ("└─ ", "   ") } else { ("├─ ", "│  ") };
            (found.record.depth, found.record.branch) = (Some(depth), format!("{indent}{branch}"));
            self.results.push(found);
            if let Some(other) = continued {
                self.undrawn.remove(&other);
                self.draw(other, depth + 1, &format!("{indent}{below}"));
            }
        }
    }
}

/// The functions within some steps of one.
struct Reach {
    root: DefRef,
    graph: Graph,
    undrawn: BTreeMap<DefRef, u32>,
    /// Those whose edges were not followed, and their depth.
    frontier: Vec<DefRef>,
    depth: u32,
}

/// `known` has the edges that were found for earlier roots, whose trees often overlap.
fn reach(index: &Index, root: DefRef, direction: Direction, max_depth: u32, known: &mut Graph) -> Reach {
    let (mut graph, mut undrawn) = (Graph::new(), BTreeMap::new());
    let (mut frontier, mut depth) = (vec![root], 0);
    while depth < max_depth && !frontier.is_empty() && graph.len() + frontier.len() <= MAX_FUNCTIONS {
        add_edges(index, known, &frontier, direction);
        graph.extend(frontier.iter().map(|def| (*def, known[def].clone())));
        let reached = frontier.iter().flat_map(|def| &graph[def]).filter_map(|edge| edge.other);
        frontier = BTreeSet::from_iter(reached.filter(|def| !graph.contains_key(def))).into_iter().collect();
        depth += 1;
        undrawn.extend(frontier.iter().map(|&def| (def, depth)));
    }
    Reach { root, graph, undrawn, frontier, depth }
}

fn trees(index: &Index, roots: Vec<DefRef>, direction: Direction, max_depth: u32, notes: &mut Notes) -> Vec<Found> {
    let (mut results, mut known, mut unresolved) = (Vec::new(), Graph::new(), Tally::default());
    let reaches = Vec::from_iter(roots.iter().map(|&root| reach(index, root, direction, max_depth, &mut known)));
    if direction == Direction::Up {
        unresolved.count(index, &roots);
        let roots = BTreeSet::from_iter(roots);
        // Those that seem to have no callers matter most.
        let mut callers: Vec<_> = known.keys().copied().filter(|def| !roots.contains(def)).collect();
        callers.sort_by_key(|def| !known[def].is_empty());
        unresolved.estimate(index, &callers);
    }
    for Reach { root, graph, undrawn, frontier, depth } in reaches {
        let first = vec![related(index, root, Relation::None, 0)];
        let mut tree = Tree { index, direction, graph, undrawn, results: first, unresolved: &unresolved };
        if !frontier.is_empty() {
            let remedy = if depth == max_depth { "raise --depth" } else { "start from one of them" };
            notes.warn(format!("{} at depth {depth} not followed; {remedy}", count_of(frontier.len(), "function")));
        }
        tree.draw(root, 1, "");
        if tree.results.len() == 1 {
            let what = match direction {
                Direction::Up if unresolved.has(root.name(index)) => "has no resolved callers",
                Direction::Up => "has no callers",
                Direction::Down => "calls nothing",
            };
            notes.remark(format!("{} {what} in the workspace", symbol::of(index, root)));
        }
        results.append(&mut tree.results);
    }
    unresolved.report(None, notes);
    results
}

/// Each target, with the calls of it, the calls of their functions, and so on.
pub fn callers(index: &Index, targets: &[Target], depth: u32, notes: &mut Notes) -> Vec<Found> {
    let roots = crate::subject::definitions_of(&Navigator::new(index), targets, Prefer::Definition, notes);
    trees(index, roots, Direction::Up, depth, notes)
}

/// Each target, with the functions that it calls, those that they call, and so on.
pub fn callees(index: &Index, targets: &[Target], depth: u32, notes: &mut Notes) -> Vec<Found> {
    let roots = crate::subject::definitions_of(&Navigator::new(index), targets, Prefer::Use, notes);
    trees(index, roots, Direction::Down, depth, notes)
}

/// One end of a search for a chain.
struct Side {
    direction: Direction,
    graph: Graph,
    frontier: Vec<DefRef>,
    /// For each function that was reached: its distance, and the function and edge that led to it.
    reached: BTreeMap<DefRef, (u32, Option<(DefRef, Edge)>)>,
}

impl Side {
    fn new(starts: &[DefRef], direction: Direction) -> Self {
        Self {
            direction,
            graph: Graph::new(),
            frontier: starts.to_vec(),
            reached: starts.iter().map(|&def| (def, (0, None))).collect(),
        }
    }

    fn advance(&mut self, index: &Index, may_pass: impl Fn(DefRef) -> bool) {
        let frontier = std::mem::take(&mut self.frontier);
        add_edges(index, &mut self.graph, &frontier, self.direction);
        let mut steps: Vec<_> =
            frontier.iter().flat_map(|from| self.graph[from].iter().map(move |edge| (*from, edge))).collect();
        steps.sort_by_key(|(_, edge)| edge.confidence);
        for (from, edge) in steps {
            if let Some(other) = edge.other.filter(|other| !self.reached.contains_key(other) && may_pass(*other)) {
                self.reached.insert(other, (self.reached[&from].0 + 1, Some((from, edge.clone()))));
                self.frontier.push(other);
            }
        }
    }

    /// The steps from `def` back to where this side started, each as (function, previous function, edge).
    fn trail(&self, def: DefRef) -> impl Iterator<Item = (DefRef, DefRef, &Edge)> {
        let step = |def: DefRef| self.reached[&def].1.as_ref().map(|(previous, edge)| (def, *previous, edge));
        std::iter::successors(step(def), move |(_, previous, _)| step(*previous))
    }
}

/// The shortest chain of calls from one of `targets` to `goal`: the first definition, each call, the last definition.
pub fn chain(index: &Index, targets: &[Target], goal: Target, notes: &mut Notes) -> Vec<Found> {
    let navigator = Navigator::new(index);
    let starts = crate::subject::definitions_of(&navigator, targets, Prefer::Use, notes);
    let goals = crate::subject::definitions_of(&navigator, &[goal], Prefer::Use, notes);
    let is_test = |def: DefRef| area_at(index, def.file, Some(def.id)) == Area::Test;
    // A mock must not make a path that the product lacks.
    let allows_tests = starts.iter().all(|def| is_test(*def)) || goals.iter().all(|def| is_test(*def));
    let mut unresolved = Tally::default();
    unresolved.count(index, &goals);
    let mut sides = [Side::new(&starts, Direction::Down), Side::new(&goals, Direction::Up)];
    let meeting = loop {
        let [down, up] = &sides;
        let shared =
            down.reached.iter().filter_map(|(def, (distance, _))| Some((distance + up.reached.get(def)?.0, *def)));
        if let Some((_, def)) = shared.min() {
            break def;
        }
        let explored = down.graph.len() + up.graph.len();
        // A function value may be traceable in one direction only, so each side runs to its own end.
        let open = sides
            .iter_mut()
            .filter(|side| !side.frontier.is_empty() && explored + side.frontier.len() <= MAX_FUNCTIONS);
        match open.min_by_key(|side| side.frontier.len()).filter(|_| !starts.is_empty() && !goals.is_empty()) {
            Some(side) => side.advance(index, |def| allows_tests || !is_test(def)),
            None => {
                let is_exhausted = sides.iter().all(|side| side.frontier.is_empty());
                let extent = if is_exhausted { "" } else { ", where the search stopped" };
                notes.remark(format!(
                    "no chain of calls among {}{extent}; `cx-refs --depth N` shows where callers end",
                    count_of(explored, "function")
                ));
                let callers = sides[1].graph.keys().copied().filter(|def| !goals.contains(def));
                unresolved.estimate(index, &Vec::from_iter(callers));
                unresolved.report(None, notes);
                return Vec::new();
            }
        }
    };
    let [down, up] = &sides;
    let mut calls: Vec<_> = down.trail(meeting).map(|(callee, caller, edge)| (caller, callee, edge)).collect();
    calls.reverse();
    calls.extend(up.trail(meeting));
    let mut results = vec![related(index, calls.first().map_or(meeting, |call| call.0), Relation::None, 0)];
    results.extend(calls.iter().map(|(_, callee, edge)| site_record(index, edge, Some(*callee))));
    results.extend(calls.last().map(|call| related(index, call.1, Relation::None, 0)));
    for (depth, Found { record, .. }) in (1..).zip(&mut results[1..]) {
        (record.depth, record.branch) = (Some(depth), format!("{}└─ ", "   ".repeat(depth as usize - 1)));
    }
    if results.iter().any(|found| found.record.confidence != Some(Confidence::Exact)) {
        notes.remark("the steps marked `likely` depend on what an interface or a variable holds at run time");
    }
    unresolved.report(None, notes);
    results
}
