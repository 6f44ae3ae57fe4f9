//! What a name refers to, worked out from stored facts without building the code.

pub mod arguments;
pub mod constructor_calls;
mod definition;
pub mod family;
pub mod graph;
pub mod guess;
pub mod hierarchy;
pub mod links;
pub mod memo;
pub mod resolution;
pub mod resolver;
pub mod rules;
pub mod symbol;
pub mod uses;

pub use arguments::signature_text;
pub use definition::{DefRef, area_at};
pub use graph::{FileUses, file_uses};
pub use symbol::is_minor;
