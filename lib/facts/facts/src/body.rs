//! The part of a file's facts that only questions about that file need: its uses, locals, comments and strings.

use std::ops::Range;
use std::sync::OnceLock;

use bincode::{Decode, Encode};
use cx_record::{Kind, Role};

use crate::derived::{Derived, Order, having, order_by};
use crate::expr::{Expr, ExprId, NameId};
use crate::routing::Routing;
use crate::strings::Strings;

/// Its names and expressions continue the numbering of the outline's.
#[derive(Clone, Debug, Default, PartialEq, Encode, Decode)]
pub struct Body {
    pub names: Strings,
    pub exprs: Vec<Expr>,
    /// The id of the first of those.
    pub first_expr: ExprId,
    /// In the order of the text.
    pub refs: Vec<Ref>,
    pub locals: Vec<Local>,
    /// In the order of the text.
    pub spans: Vec<Span>,
    pub respellings: Vec<Respelling>,
    pub routing: Option<Box<Routing>>,
    pub tables: Derived<BodyTables>,
}

/// A use of a name.
#[derive(Clone, Copy, Debug, PartialEq, Encode, Decode)]
pub struct Ref {
    pub at: u32,
    pub name: NameId,
    pub role: Role,
    /// What it refers to. A call of it, where the arguments choose among overloads.
    pub expr: ExprId,
}

/// Says that some uses are written otherwise than the name that they mean, as `<price-tag>` means `PriceTag`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Encode, Decode)]
pub struct Respelling {
    pub meant: NameId,
    pub written: NameId,
}

/// Where a local variable or parameter is introduced.
#[derive(Clone, Copy, Debug, PartialEq, Encode, Decode)]
pub struct Local {
    pub at: u32,
    pub name: NameId,
    pub kind: Kind,
}

/// A comment or a string.
#[derive(Clone, Copy, Debug, PartialEq, Encode, Decode)]
pub struct Span {
    pub at: u32,
    pub length: u32,
    pub role: Role,
}

#[derive(Default)]
pub struct BodyTables {
    refs_by_name: Derived<Order>,
    locals_by_offset: OnceLock<Order>,
}

impl Body {
    fn tables(&self) -> &BodyTables {
        self.tables.get(BodyTables::default)
    }

    /// The uses of a name, in the order of the text.
    pub fn refs_named(&self, name: NameId) -> Vec<&Ref> {
        let key = |position: usize| self.refs[position].name;
        match self.tables().refs_by_name.get_if_often(|| order_by(self.refs.len(), key)) {
            Some(order) => having(order, name, key).iter().map(|&position| &self.refs[position as usize]).collect(),
            None => self.refs.iter().filter(|used| used.name == name).collect(),
        }
    }

    /// The uses of a name, and after them those that are written otherwise and may mean it.
    pub fn refs_meaning(&self, name: NameId) -> Vec<&Ref> {
        let mut refs = self.refs_named(name);
        for respelling in self.respellings.iter().filter(|respelling| respelling.meant == name) {
            refs.extend(self.refs_named(respelling.written));
        }
        refs
    }

    /// The uses that start in `range`.
    pub fn refs_within(&self, range: Range<u32>) -> &[Ref] {
        let rest = &self.refs[self.refs.partition_point(|used| used.at < range.start)..];
        &rest[..rest.partition_point(|used| used.at < range.end)]
    }

    /// The positions of the locals, by their offsets.
    pub(crate) fn locals_by_offset(&self) -> &[u32] {
        self.tables().locals_by_offset.get_or_init(|| order_by(self.locals.len(), |position| self.locals[position].at))
    }
}
