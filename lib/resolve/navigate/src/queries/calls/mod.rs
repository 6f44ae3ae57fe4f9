//! Call paths: up to callers, down to callees, and from one function to another.

mod callees;
mod callers;
mod chain;
mod edge;
mod flow;
mod graph;
mod tracer;
mod tree;

pub use chain::chain;
pub use tree::{callees, callers};
