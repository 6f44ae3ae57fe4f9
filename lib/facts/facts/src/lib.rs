//! What one file says, in no particular language: its definitions, imports and references.
//!
//! A file's facts depend on that file alone, so one edit costs one parse. Whatever needs another file is
//! kept as an [`Expr`], which the resolver evaluates at query time. The facts load in two parts: other files
//! only ever need the small [`Outline`], and the [`Body`] has the uses.
//!
//! Internal to cx: the API may change in any release.

mod body;
mod build;
mod def;
mod derived;
mod expr;
mod file;
mod flags;
mod import;
pub mod keys;
mod outline;
mod packing;
mod registration;
pub mod routing;
mod strings;

pub use body::{Body, Local, Ref, Respelling, Span};
pub use build::{Build, Dependency, Library, Mapping, Origin, Release};
pub use def::{Def, Label};
pub use expr::{DefId, Expr, ExprId, List, LocalId, NameId, Registry, Space, TRAILING};
pub use file::Facts;
pub use flags::Flags;
pub use import::{Import, ImportKind};
pub use outline::Outline;
pub use packing::Direction;
pub use registration::Registration;
pub use strings::Strings;
