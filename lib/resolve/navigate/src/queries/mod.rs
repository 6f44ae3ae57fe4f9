//! The questions that can be asked about a target. Each has a file or a folder of its own.

pub mod calls;
pub mod definitions;
pub mod dependencies;
pub mod hierarchy;
pub mod nearby_uses;
pub mod references;
pub mod routes;
pub mod types;
pub mod unresolved;
pub mod use_search;
