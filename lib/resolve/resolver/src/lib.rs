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
mod graph;
pub mod hierarchy; // INTERIM: private
mod interfaces;
mod languages;
pub mod links;
mod memo;
mod navigator;
mod overrides;
mod paths;
mod prelude;
pub mod resolver; // INTERIM: private
pub mod symbol;
pub mod uses;

pub use arguments::signature_text;
pub use definition::{DefRef, area_at, is_minor};
pub use graph::{FileUses, file_uses};
pub use languages::rules_of;
pub use navigator::{Answer, Navigator, Resolution, is_called_after};
pub use paths::distance;
pub use resolver::{Doubt, Hit, Meaning, Module, Param, Profile, Resolver, Rules, Value, Values};

// INTERIM
pub mod resolution {
    pub use crate::navigator::{Navigator, Resolution};
}

// INTERIM
pub mod guess {
    pub use crate::navigator::is_called_after;
}

// INTERIM
pub mod rules {
    pub use crate::languages::rules_of as of;
    pub use crate::paths::distance;

    pub fn are_compatible(one: cx_language::Lang, other: cx_language::Lang) -> bool {
        one.mixes_with(other)
    }

    pub fn has_references(lang: cx_language::Lang) -> bool {
        lang.has_references()
    }
}
