//! Evaluates the stored expressions against the stored definitions.
//!
//! There is one evaluator for all languages, and it names none of them. What differs between them, it asks of their
//! [`Rules`]. Start with `evaluate.rs`.

mod alternatives;
mod caches;
mod calls;
mod doubt;
mod evaluate;
mod generics;
mod groups;
mod library;
mod limits;
mod lookup;
mod members;
mod misfits;
mod overloads;
mod places;
mod profile;
mod registries;
mod rules;
mod signature_tree;
mod value;

pub use caches::{Cache, Methods};
pub use doubt::Doubt;
pub use library::Library;
pub use profile::Profile;
pub use rules::{MemberUse, NameUse, Neutral, Resolver, Rules};
pub use value::{Bindings, Hit, Meaning, Module, Operator, Param, TypeKey, Value, Values};
