//! The tools as users run them. One binary, so that it is linked once.

mod deep;
mod diff;
mod eval;
mod gather;
mod generated;
mod grep;
mod iface;
mod index;
mod inputs;
mod map;
mod model;
mod navigation;
mod outlines;
mod pack;
mod pattern;
mod pipelines;
mod refs;
mod related;
mod relations;
mod repo;
mod reuse;
mod scip;
mod sem;
mod watch;
