//! What the extractor of nearly every language is written with.

pub use std::sync::LazyLock;

pub use cx_facts::{DefId, Expr, ExprId, Flags, ImportKind, NameId, Registry, Space};
pub use cx_record::{Kind, Role};
pub use cx_text::names::is_listed;

pub use crate::builder::{Bind, Builder, Jumps, Usage, Variable};
pub use crate::extractor::Extractor;
pub use crate::tree::{Grammar, Node, Tree};
