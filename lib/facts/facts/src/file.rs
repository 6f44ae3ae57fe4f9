//! The facts of one file, in two parts that load separately.
//!
//! Other files only ever need the small [`Outline`]. The [`Body`] continues its tables of names and expressions.

use bincode::{Decode, Encode};
use cx_record::{Kind, Role};

use crate::lookup::{BodyTables, Derived, OutlineTables};
use crate::{DefId, Expr, ExprId, List, NameId, Strings};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Encode, Decode)]
pub struct Flags(u16);

impl Flags {
    pub const NONE: Self = Self(0);
    /// Visible outside its module.
    pub const PUBLIC: Self = Self(1);
    /// Has no body: an interface's method, an abstract one, an overload's signature.
    pub const DECLARATION: Self = Self(1 << 1);
    pub const DEPRECATED: Self = Self(1 << 2);
    /// Test code, though its file may not be.
    pub const TEST: Self = Self(1 << 3);
    /// Defined inside a function's body.
    pub const LOCAL: Self = Self(1 << 4);
    /// Takes no receiver.
    pub const STATIC: Self = Self(1 << 5);
    pub const VARIADIC: Self = Self(1 << 6);
    /// Another name for the type in `value`.
    pub const ALIAS: Self = Self(1 << 7);
    /// A method that is read like a field.
    pub const PROPERTY: Self = Self(1 << 8);
    /// Implied, not declared: a member made by `self.x = 1` or by a literal's key, or an import's guessed name.
    pub const IMPLIED: Self = Self(1 << 9);
    /// Its members count as another's too: an embedded field, or one part of a partial type.
    pub const EMBEDDED: Self = Self(1 << 10);
    /// Holds under a condition only, such as `#if`, `cfg` or `try`. A definition has it if one of the same name
    /// stands under another condition.
    pub const CONDITIONAL: Self = Self(1 << 11);

    pub fn has(self, flags: Self) -> bool {
        self.0 & flags.0 != 0
    }

    /// These flags if `condition` holds, else none.
    pub fn when(self, condition: bool) -> Self {
        if condition { self } else { Self::NONE }
    }
}

impl std::ops::BitOr for Flags {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl std::ops::BitOrAssign for Flags {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

/// A definition. Offsets are bytes of the decoded text.
#[derive(Clone, Debug, PartialEq, Encode, Decode)]
pub struct Def {
    /// Empty for an anonymous type.
    pub name: NameId,
    pub kind: Kind,
    pub flags: Flags,
    pub parent: Option<DefId>,
    /// The type that a method belongs to, where it is not written inside it.
    pub owner: NameId,
    /// Where its doc comment starts, or else `head`.
    pub start: u32,
    /// Where the declaration proper starts.
    pub head: u32,
    /// Where its name stands.
    pub at: u32,
    /// Where its signature ends and its body starts.
    pub body: u32,
    pub end: u32,
    /// A variable's value, a function's [`Expr::Function`], or the type behind an alias or an `impl`.
    pub value: ExprId,
    /// What it extends or implements; for a type parameter, its bounds.
    pub supers: List,
    /// How many of a function's last parameters may be left out.
    pub optional_params: u8,
}

impl Def {
    pub fn contains(&self, offset: u32) -> bool {
        (self.start..self.end).contains(&offset)
    }

    /// Whether people would look it up by name: not an `impl` block, a type parameter or an anonymous type.
    pub fn is_symbol(&self) -> bool {
        self.name != NameId::NONE && !matches!(self.kind, Kind::Impl | Kind::TypeParameter)
    }
}

/// A name that an import binds, or that a module exports from elsewhere.
#[derive(Clone, Debug, PartialEq, Encode, Decode)]
pub struct Import {
    /// The name that it binds. Empty for a wildcard, which binds every member of `value`.
    pub alias: NameId,
    pub value: ExprId,
    pub scope: Option<DefId>,
    /// `PUBLIC` for an export, `LOCAL` when nothing outside its block sees it, `STATIC` when it binds no name here.
    pub flags: Flags,
    /// The whole statement.
    pub start: u32,
    pub end: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Encode, Decode)]
pub struct Outline {
    pub names: Strings,
    pub exprs: Vec<Expr>,
    /// A parent comes before its children.
    pub defs: Vec<Def>,
    pub imports: Vec<Import>,
    /// The package that the file declares, or the one that a build file describes.
    pub package: NameId,
    /// What the file says about how things are built, as (setting, key, value).
    pub settings: Vec<(NameId, NameId, NameId)>,
    /// Where the code starts, after any licence notice.
    pub preamble_end: u32,
    pub tables: Derived<OutlineTables>,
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

#[derive(Clone, Debug, Default, PartialEq, Encode, Decode)]
pub struct Body {
    pub names: Strings,
    pub exprs: Vec<Expr>,
    /// In the order of the text.
    pub refs: Vec<Ref>,
    pub locals: Vec<Local>,
    /// In the order of the text.
    pub spans: Vec<Span>,
    pub tables: Derived<BodyTables>,
}

impl Outline {
    pub fn name(&self, id: NameId) -> &str {
        self.names.get(id.index())
    }

    pub fn def(&self, id: DefId) -> &Def {
        &self.defs[id.index()]
    }

    pub fn defs(&self) -> impl DoubleEndedIterator<Item = (DefId, &Def)> {
        self.defs.iter().enumerate().map(|(index, def)| (DefId(index as u32), def))
    }

    /// The definition, its parent, and so on outward.
    pub fn lineage(&self, id: DefId) -> impl Iterator<Item = DefId> {
        std::iter::successors(Some(id), |&id| self.def(id).parent.filter(|parent| *parent < id))
    }

    /// The same from a scope; nothing at the top level.
    pub fn around(&self, scope: Option<DefId>) -> impl Iterator<Item = DefId> {
        scope.into_iter().flat_map(|id| self.lineage(id))
    }

    pub fn types_around(&self, scope: Option<DefId>) -> impl Iterator<Item = DefId> {
        self.around(scope).filter(|&id| self.def(id).kind.is_type())
    }

    /// The names from the outermost container down to the definition's own.
    pub fn qualified(&self, id: DefId) -> Vec<&str> {
        let mut names: Vec<_> = self.qualified_from_inside(id).collect();
        names.reverse();
        names
    }

    fn names_outward(&self, id: DefId) -> impl Iterator<Item = NameId> {
        self.lineage(id)
            .map(|id| self.def(id))
            .flat_map(|def| [def.name, def.owner])
            .filter(|name| *name != NameId::NONE)
    }

    pub fn qualified_from_inside(&self, id: DefId) -> impl Iterator<Item = &str> {
        self.names_outward(id).map(|name| self.name(name))
    }

    /// The name of the type or function that holds the definition; none at the top level.
    pub fn owner_of(&self, id: DefId) -> NameId {
        self.names_outward(id).nth(1).unwrap_or_default()
    }

    pub fn owner_name(&self, id: DefId) -> &str {
        self.name(self.owner_of(id))
    }

    /// Whether the definition or anything around it has one of `flags`.
    pub fn inherits(&self, id: DefId, flags: Flags) -> bool {
        self.lineage(id).any(|id| self.def(id).flags.has(flags))
    }

    /// The start and end of each import statement outside functions. An export of what it defines is none.
    pub fn import_statements(&self) -> Vec<(u32, u32)> {
        let mut offsets: Vec<_> = self.defs.iter().map(|def| def.at).collect();
        offsets.sort_unstable();
        let defines = |import: &Import| {
            offsets.get(offsets.partition_point(|&at| at < import.start)).is_some_and(|&at| at < import.end)
        };
        let is_import = |import: &&Import| {
            let is_export = import.flags.has(Flags::STATIC)
                && (matches!(self.name(import.alias), "default" | "export=") || defines(import));
            !import.flags.has(Flags::LOCAL) && !is_export
        };
        let mut statements: Vec<_> =
            self.imports.iter().filter(is_import).map(|import| (import.start, import.end)).collect();
        statements.dedup();
        statements
    }

    /// The values of one of the file's settings, as (key, value).
    pub fn setting<'a>(&'a self, setting: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
        let entries = self.settings.iter().filter(move |entry| self.name(entry.0) == setting);
        entries.map(|entry| (self.name(entry.1), self.name(entry.2)))
    }
}

impl Body {
    /// Turns offsets into distances from the previous one, which store in a byte and compress well.
    pub fn offsets_to_gaps(&mut self) {
        self.for_each_offset(|previous, at| *at = at.wrapping_sub(std::mem::replace(previous, *at)));
    }

    pub fn gaps_to_offsets(&mut self) {
        self.for_each_offset(|previous, at| {
            *at = at.wrapping_add(*previous);
            *previous = *at;
        });
    }

    fn for_each_offset(&mut self, step: impl Fn(&mut u32, &mut u32)) {
        let mut previous = [0; 3];
        self.refs.iter_mut().for_each(|item| step(&mut previous[0], &mut item.at));
        self.locals.iter_mut().for_each(|item| step(&mut previous[1], &mut item.at));
        self.spans.iter_mut().for_each(|item| step(&mut previous[2], &mut item.at));
    }
}

/// Both parts of a file's facts.
#[derive(Clone, Copy)]
pub struct Facts<'a> {
    pub outline: &'a Outline,
    pub body: &'a Body,
}

impl<'a> Facts<'a> {
    pub fn name(self, id: NameId) -> &'a str {
        match id.index().checked_sub(self.outline.names.len()) {
            Some(index) => self.body.names.get(index),
            None => self.outline.name(id),
        }
    }

    pub fn find_name(self, name: &str) -> Option<NameId> {
        let in_body = || self.body.names.position(name).map(|index| index + self.outline.names.len());
        self.outline.names.position(name).or_else(in_body).map(|index| NameId(index as u32))
    }

    /// Whether the name `name`, standing at `at`, covers `offset`.
    pub fn covers(self, at: u32, name: NameId, offset: u32) -> bool {
        offset >= at && ((offset - at) as usize) < self.name(name).len()
    }

    /// The uses whose name covers `offset`: two where a shorthand names both a field and a variable.
    pub fn refs_at(self, offset: u32) -> &'a [Ref] {
        let before = &self.body.refs[..self.body.refs.partition_point(|item| item.at <= offset)];
        let count = before.iter().rev().take_while(|item| self.covers(item.at, item.name, offset)).count();
        &before[before.len() - count..]
    }

    /// The comment or string that covers `offset`.
    pub fn span_at(self, offset: u32) -> Option<Span> {
        let before = &self.body.spans[..self.body.spans.partition_point(|span| span.at <= offset)];
        before.last().copied().filter(|span| offset - span.at < span.length)
    }
}
