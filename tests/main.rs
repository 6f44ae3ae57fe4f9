//! The tools as users run them. One binary, so that it is linked once.

mod deep;
mod generated;
mod grep;
mod iface;
mod index;
mod inputs;
mod model;
mod navigation;
mod outlines;
mod pack;
mod pipelines;
mod refs;
mod relations;
mod repo;
mod scip;
mod sem;
