//! The part of the call graph that a search has explored.

use std::collections::BTreeMap;

use cx_resolver::DefRef;
use cx_store::Index;
use rayon::prelude::*;

use super::edge::Edge;
use super::{callees, callers};

/// A tree or a search stops after this many functions, and says so.
pub const MAX_FUNCTIONS: usize = 4000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Direction {
    Up,
    Down,
}

pub type Graph = BTreeMap<DefRef, Vec<Edge>>;

/// Adds the edges of those `functions` that the graph does not have yet.
pub fn explore(index: &Index, graph: &mut Graph, functions: &[DefRef], direction: Direction) {
    let new = Vec::from_iter(functions.iter().copied().filter(|def| !graph.contains_key(def)));
    graph.par_extend(new.into_par_iter().map(|def| match direction {
        Direction::Up => (def, callers::edges(index, def)),
        Direction::Down => (def, callees::edges(index, def)),
    }));
}
