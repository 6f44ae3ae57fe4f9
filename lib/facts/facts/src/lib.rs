//! What one file says, in no particular language: its definitions, imports and references.
//!
//! A file's facts depend on that file alone, so one edit costs one parse. Whatever needs another file is
//! kept as an [`Expr`], which the resolver evaluates at query time.
//!
//! Internal to cx: the API may change in any release.

mod expr;
mod file;
pub mod keys;
mod lookup;
mod strings;

pub use expr::{DefId, Expr, ExprId, List, LocalId, NameId, Space};
pub use file::{Body, Def, Facts, Flags, Import, Local, Outline, Ref, Span};
pub use strings::Strings;
