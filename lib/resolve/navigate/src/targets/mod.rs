//! What the user asks about: operands and piped records, and the definitions that these refer to.

pub mod locate;
pub mod log_paths;
pub mod piped;
pub mod place;
pub mod referent;
pub mod referents;
mod routes;
pub mod target;
