//! What one file says, in no particular language: its text, words, definitions, imports and references.
//!
//! A file's facts depend on that file alone, so one edit costs one parse. Whatever needs another file is
//! kept as an [`Expr`], which `cx-navigate` evaluates at query time.
//!
//! Internal to cx: the API may change in any release.

pub mod classify;
mod decode;
mod expr;
mod file;
pub mod keys;
mod lookup;
pub mod secrets;
mod source;
mod strings;
pub mod twins;
pub mod words;

pub use decode::{Decoded, Encoding, decode};
pub use expr::{DefId, Expr, ExprId, List, LocalId, NameId, Space};
pub use file::{Body, Def, Facts, Flags, Import, Local, Outline, Ref, Span};
pub use source::Source;
pub use strings::Strings;
