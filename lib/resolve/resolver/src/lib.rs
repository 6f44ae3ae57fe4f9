//! What a name refers to, worked out from stored facts without building the code. It makes no records or notes.
//!
//! | To ask | Use |
//! |---|---|
//! | what an expression means, or what a type has | [`Resolver`] |
//! | what one use refers to, and how sure that is | [`Navigator`] |
//! | where a definition is used | [`uses`] |
//! | what a definition is called, or what a typed name means | [`symbol`] |
//! | which files depend on which | [`links`] for one file, [`file_uses`] for many |
//! | whether the text of a call fits that of a declaration | [`arguments`] |
//!
//! The evaluator in `resolver/` is the same for all languages. Each has its [`Rules`] in `languages/`.
//!
//! Internal to cx: the API may change in any release.

pub mod arguments;
mod definition;
mod ecosystems;
mod graph;
mod hierarchy;
mod interfaces;
mod languages;
pub mod links;
pub mod memo;
mod navigator;
mod overrides;
mod paths;
pub mod pins;
mod prelude;
mod resolver;
pub mod symbol;
pub mod uses;

pub use arguments::signature_text;
pub use definition::{DefRef, area_at, is_minor};
pub use graph::{FileUses, file_uses};
pub use hierarchy::{ancestors_of, descendants};
pub use languages::{resolver_for, rules_of};
pub use navigator::{Answer, Navigator, Resolution, is_called_after};
pub use paths::distance;
pub use resolver::{Doubt, Hit, Meaning, Module, Param, Profile, Resolver, Rules, Value, Values};
