//! All that cx knows of single languages, apart from their grammars and their rules for names.
//!
//! `table/` has one row for each language, and [`Spec`] describes its columns. [`conventions`] has the words and marks
//! that cx tries in files of any language. No other generic module may name a language.
//!
//! Internal to cx: the API may change in any release.

mod choices;
pub mod conventions;
mod spec;
mod table;
mod word;

pub use choices::*;
pub use spec::*;
pub use table::Lang;
pub use word::{Word, WordList, Words};
