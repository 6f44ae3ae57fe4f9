//! A definition: a function, type, field, heading or anything else that a file gives a name.

use std::ops::Range;

use bincode::{Decode, Encode};
use cx_record::Kind;

use crate::expr::{DefId, ExprId, List, NameId};
use crate::flags::Flags;

/// A definition. Offsets are bytes of the decoded text.
#[derive(Clone, Debug, PartialEq, Encode, Decode)]
pub struct Def {
    /// Empty for an anonymous type.
    pub name: NameId,
    pub kind: Kind,
    pub flags: Flags,
    pub parent: Option<DefId>,
    /// The name of the type or module that it belongs to, if it is not written inside that.
    pub owner: NameId,
    /// The same as an expression, in languages where the owner's name alone does not identify it.
    pub owner_expr: ExprId,
    /// Where its doc comment starts, or else `head`.
    pub start: u32,
    /// Where the declaration proper starts.
    pub head: u32,
    /// Where its name stands.
    pub at: u32,
    /// Where its signature ends and its body starts.
    pub body: u32,
    pub end: u32,
    /// What it stands for: a variable's value, a function's signature, the type behind an alias or an `impl`, the
    /// module of a module declaration, or the tuple of a type's positional fields.
    pub value: ExprId,
    /// The types whose members it has too: those that it extends, implements or embeds, or a type parameter's bounds.
    pub supers: List,
    /// How many of a function's last parameters may be left out.
    pub optional_params: u8,
}

impl Def {
    /// A definition at the top level, without a doc comment, a body or anything known of it.
    pub fn new(name: NameId, kind: Kind, whole: Range<u32>, at: u32) -> Self {
        Self {
            name,
            kind,
            flags: Flags::NONE,
            parent: None,
            owner: NameId::NONE,
            owner_expr: ExprId::UNKNOWN,
            start: whole.start,
            head: whole.start,
            at,
            body: whole.end,
            end: whole.end,
            value: ExprId::UNKNOWN,
            supers: List::default(),
            optional_params: 0,
        }
    }

    pub fn contains(&self, offset: u32) -> bool {
        (self.start..self.end).contains(&offset)
    }

    /// Whether people would look it up by name: not an `impl` block, a type parameter or an anonymous type.
    pub fn is_symbol(&self) -> bool {
        self.name != NameId::NONE && !matches!(self.kind, Kind::Impl | Kind::TypeParameter)
    }
}

/// The word by which a caller may pass an argument.
#[derive(Clone, Copy, Debug, PartialEq, Encode, Decode)]
pub struct Label {
    pub function: DefId,
    pub name: NameId,
    /// Whether a call may leave the argument out.
    pub is_optional: bool,
    /// Whether it takes any number of arguments.
    pub repeats: bool,
}
