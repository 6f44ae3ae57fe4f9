//! What the rules of nearly every language are written with.

pub use cx_facts::{Def, DefId, Expr, ExprId, Flags, Import, ImportKind, NameId, Outline, Registry, Space, keys};
pub use cx_language::Lang;
pub use cx_record::{Area, Kind};
pub use cx_store::{Field, FileId, Index};
pub use cx_text::names::is_listed;

pub use crate::definition::DefRef;
pub use crate::resolver::{
    Bindings, Cache, Doubt, Hit, Library, Meaning, MemberUse, Module, NameUse, Operator, Param, Profile, Resolver,
    Rules, Value, Values,
};
