//! The tree of a function's callers, or of its callees.

use std::collections::{BTreeMap, BTreeSet};

use cx_note::{NavigationNote, Notes};
use cx_resolver::{DefRef, Navigator, symbol};
use cx_store::{Found, Index};

use super::graph::{Direction, Graph, MAX_FUNCTIONS, explore};
use crate::output::hit::{Hit, Reason};
use crate::output::records;
use crate::queries::unresolved::Unresolved;
use crate::targets::referents::{self, Prefer};
use crate::targets::target::Target;

/// Each target, with the calls of it, the calls of their functions, and so on.
pub fn callers(index: &Index, targets: &[Target], depth: u32, notes: &mut Notes) -> Vec<Found> {
    let roots = referents::defs_of(&Navigator::new(index), targets, Prefer::Definition, notes);
    trees(index, &roots, Direction::Up, depth, notes)
}

/// Each target, with the functions that it calls, those that they call, and so on.
pub fn callees(index: &Index, targets: &[Target], depth: u32, notes: &mut Notes) -> Vec<Found> {
    let roots = referents::defs_of(&Navigator::new(index), targets, Prefer::Use, notes);
    trees(index, &roots, Direction::Down, depth, notes)
}

fn trees(index: &Index, roots: &[DefRef], direction: Direction, max_depth: u32, notes: &mut Notes) -> Vec<Found> {
    // The trees of several roots often overlap, so they share what is explored.
    let mut explored = Graph::new();
    let mut trees = Vec::new();
    for &root in roots {
        trees.push(Tree::grow(index, root, direction, max_depth, &mut explored, notes));
    }
    let unresolved = match direction {
        Direction::Up => unresolved_calls(index, roots, &explored),
        Direction::Down => Unresolved::default(),
    };
    let mut hits = Vec::new();
    for (&root, mut tree) in roots.iter().zip(trees) {
        tree.draw(root, 1, "", &unresolved);
        if tree.hits.is_empty() {
            let symbol = symbol::of(index, root);
            notes.remark(match direction {
                Direction::Up if unresolved.names.contains(root.name(index)) => {
                    NavigationNote::NoResolvedCallers { symbol }
                }
                Direction::Up => NavigationNote::NoCallers { symbol },
                Direction::Down => NavigationNote::NoCallees { symbol },
            });
        }
        hits.push(Hit::root(index, root));
        hits.extend(tree.hits);
    }
    unresolved.report(notes);
    records::of(index, hits)
}

fn unresolved_calls<'a>(index: &'a Index, roots: &[DefRef], explored: &Graph) -> Unresolved<'a> {
    let mut unresolved = Unresolved::of(index, roots);
    let roots = BTreeSet::from_iter(roots);
    let mut callers = Vec::from_iter(explored.keys().copied().filter(|def| !roots.contains(def)));
    // Those that seem to have no callers matter most.
    callers.sort_by_key(|def| !explored[def].is_empty());
    unresolved.add_estimate(index, &callers);
    unresolved
}

struct Tree<'a> {
    index: &'a Index,
    direction: Direction,
    graph: Graph,
    /// The depth at which each function is drawn with its branches, until it has been.
    undrawn: BTreeMap<DefRef, u32>,
    hits: Vec<Hit<'a>>,
}

impl<'a> Tree<'a> {
    /// Finds the functions within `max_depth` steps of `root`, and warns if there are more.
    fn grow(
        index: &'a Index,
        root: DefRef,
        direction: Direction,
        max_depth: u32,
        explored: &mut Graph,
        notes: &mut Notes,
    ) -> Self {
        let (mut graph, mut undrawn) = (Graph::new(), BTreeMap::new());
        let (mut frontier, mut depth) = (vec![root], 0);
        while depth < max_depth && !frontier.is_empty() && graph.len() + frontier.len() <= MAX_FUNCTIONS {
            explore(index, explored, &frontier, direction);
            graph.extend(frontier.iter().map(|def| (*def, explored[def].clone())));
            let reached = frontier.iter().flat_map(|def| &graph[def]).filter_map(|edge| edge.other);
            frontier = Vec::from_iter(BTreeSet::from_iter(reached.filter(|def| !graph.contains_key(def))));
            depth += 1;
            undrawn.extend(frontier.iter().map(|&def| (def, depth)));
        }
        if !frontier.is_empty() {
            let is_max_depth = depth == max_depth;
            notes.warn(NavigationNote::CallsNotFollowed { functions: frontier.len(), depth, is_max_depth });
        }
        Self { index, direction, graph, undrawn, hits: Vec::new() }
    }

    /// Adds a hit for each edge of `def`, with the branches below it.
    fn draw(&mut self, def: DefRef, depth: u32, indent: &str, unresolved: &Unresolved<'_>) {
        let edges = self.graph.get(&def).cloned().unwrap_or_default();
        for (nth, edge) in edges.iter().enumerate() {
            let mut hit = match (self.direction, edge.other) {
                (Direction::Down, Some(callee)) => edge.definition(self.index, callee),
                (Direction::Down, None) => edge.site(self.index, None),
                (Direction::Up, _) => edge.site(self.index, Some(def)),
            };
            let continued = edge.other.filter(|other| self.undrawn.get(other) == Some(&depth));
            let (branch, below) = if nth + 1 == edges.len() { ("└─ ", "   ") } else { ("├─ ", "│  ") };
            hit.reasons.extend(edge.other.and_then(|other| self.ending(other, continued.is_some(), unresolved)));
            self.hits.push(Hit { depth: Some(depth), branch: format!("{indent}{branch}"), ..hit });
            if let Some(other) = continued {
                self.undrawn.remove(&other);
                self.draw(other, depth + 1, &format!("{indent}{below}"), unresolved);
            }
        }
    }

    /// Why a branch ends at `def`, if that needs saying.
    fn ending(&self, def: DefRef, is_continued: bool, unresolved: &Unresolved<'_>) -> Option<Reason> {
        if !self.graph.get(&def)?.is_empty() {
            return (!is_continued).then_some(Reason::ContinuedElsewhere);
        }
        match self.direction {
            Direction::Up if unresolved.names.contains(def.name(self.index)) => Some(Reason::NoResolvedCallers),
            Direction::Up => Some(Reason::NoCallers),
            Direction::Down => None,
        }
    }
}
