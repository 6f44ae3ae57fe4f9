//! The part of a file's facts that other files need: its definitions and imports.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::OnceLock;

use bincode::{Decode, Encode};
use cx_language::Lang;
use cx_record::Kind;

use crate::build::Build;
use crate::def::{Def, Label};
use crate::derived::{Derived, Order, having, order_by};
use crate::expr::{DefId, Expr, NameId};
use crate::flags::Flags;
use crate::import::{Import, ImportKind};
use crate::registration::Registration;
use crate::strings::Strings;

#[derive(Clone, Debug, Default, PartialEq, Encode, Decode)]
pub struct Outline {
    pub names: Strings,
    pub exprs: Vec<Expr>,
    /// A parent comes before its children.
    pub defs: Vec<Def>,
    /// Sorted by function, and then in the order of its parameters.
    pub labels: Vec<Label>,
    pub imports: Vec<Import>,
    /// The package that the file says it belongs to.
    pub package: NameId,
    pub registrations: Vec<Registration>,
    /// If the file is a template, the language of the code that it names.
    pub embedded: Option<Lang>,
    pub build: Option<Box<Build>>,
    /// Where the code starts, after any licence notice.
    pub preamble_end: u32,
    pub tables: Derived<OutlineTables>,
}

#[derive(Default)]
pub struct OutlineTables {
    by_parent: OnceLock<Order>,
    by_name: OnceLock<Order>,
    by_offset: OnceLock<Order>,
    imports_by_alias: OnceLock<Order>,
    /// From each of these offsets up to the next, one definition is the innermost.
    stretches: OnceLock<Vec<(u32, Option<DefId>)>>,
}

impl Outline {
    #[inline]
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

    /// The [`Self::lineage`] of a scope, which is empty at the top level.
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

    /// The start and end of each import statement outside functions. An export of the file's own work is none.
    pub fn import_statements(&self) -> Vec<(u32, u32)> {
        let mut offsets: Vec<_> = self.defs.iter().map(|def| def.at).collect();
        offsets.sort_unstable();
        let is_own_work = |import: &Import| match import.kind {
            ImportKind::DefaultExport => true,
            ImportKind::Export => {
                offsets.get(offsets.partition_point(|&at| at < import.start)).is_some_and(|&at| at < import.end)
            }
            _ => false,
        };
        let imports = self.imports.iter().filter(|import| import.is_outer_statement() && !is_own_work(import));
        let mut statements: Vec<_> = imports.map(|import| (import.start, import.end)).collect();
        statements.dedup();
        statements
    }

    /// Whether the file is little but a long list of constants, such as the registers of a device.
    pub fn is_table_of_constants(&self) -> bool {
        const MIN_DEFINITIONS: usize = 500;
        let constants = self.defs.iter().filter(|def| matches!(def.kind, Kind::Constant | Kind::Macro | Kind::Variant));
        self.defs.len() >= MIN_DEFINITIONS && constants.count() * 10 >= self.defs.len() * 9
    }

    /// The labels of a function's parameters, in their order.
    pub fn labels_of(&self, function: DefId) -> &[Label] {
        let rest = &self.labels[self.labels.partition_point(|label| label.function < function)..];
        &rest[..rest.partition_point(|label| label.function == function)]
    }

    fn tables(&self) -> &OutlineTables {
        self.tables.get(OutlineTables::default)
    }

    /// The definitions directly inside `parent`, in order.
    pub fn children(&self, parent: DefId) -> impl Iterator<Item = DefId> + use<'_> {
        let key = |position: usize| self.defs[position].parent;
        let order = self.tables().by_parent.get_or_init(|| order_by(self.defs.len(), key));
        having(order, Some(parent), key).iter().map(|&position| DefId(position))
    }

    /// The definitions with this parent, owner and name, in order, but declarations last.
    pub fn named(&self, parent: Option<DefId>, owner: NameId, name: NameId) -> impl Iterator<Item = DefId> + use<'_> {
        let key = |position: usize| {
            let def = &self.defs[position];
            (def.name, def.parent, def.owner)
        };
        let with_declarations_last =
            |position: usize| (key(position), self.defs[position].flags.has(Flags::DECLARATION));
        let order = self.tables().by_name.get_or_init(|| order_by(self.defs.len(), with_declarations_last));
        having(order, (name, parent, owner), key).iter().map(|&position| DefId(position))
    }

    /// The imports that bind `alias`, in order.
    pub fn imports_as<'a>(&'a self, alias: &str) -> impl Iterator<Item = &'a Import> + use<'a> {
        let key = |position: usize| self.name(self.imports[position].alias);
        let order = self.tables().imports_by_alias.get_or_init(|| order_by(self.imports.len(), key));
        having(order, alias, key).iter().map(|&position| &self.imports[position as usize])
    }

    /// The definitions that have a name, by where it stands.
    pub(crate) fn by_offset(&self) -> &[u32] {
        self.tables().by_offset.get_or_init(|| {
            let mut order = order_by(self.defs.len(), |position| self.defs[position].at);
            order.retain(|&position| {
                let def = &self.defs[position as usize];
                def.name != NameId::NONE && def.kind != Kind::Impl
            });
            order
        })
    }

    /// The definitions whose name starts in `range`, in the order of the text.
    pub fn named_within(&self, range: std::ops::Range<u32>) -> impl Iterator<Item = DefId> + use<'_> {
        let order = self.by_offset();
        let rest = &order[order.partition_point(|&position| self.defs[position as usize].at < range.start)..];
        rest.iter().map(|&position| DefId(position)).take_while(move |&id| self.def(id).at < range.end)
    }

    /// The innermost definition around `offset`. One inside a function counts only if it is a function or a type.
    pub fn enclosing(&self, offset: u32) -> Option<DefId> {
        let stretches = self.tables().stretches.get_or_init(|| self.stretches());
        stretches[..stretches.partition_point(|(start, _)| *start <= offset)].last()?.1
    }

    fn can_enclose(&self, id: DefId, def: &Def) -> bool {
        let is_block = def.kind.is_callable() || def.kind.is_container();
        let in_function = || self.lineage(id).any(|outer| self.def(outer).kind.is_callable());
        let is_statement = || !def.flags.has(Flags::IMPLIED) && !in_function();
        def.name != NameId::NONE
            && def.kind != Kind::TypeParameter
            && !def.flags.has(Flags::WHOLE_FILE)
            && (is_block || is_statement())
    }

    /// Definitions may overlap without nesting, so the open ones are kept by length and not on a stack.
    fn stretches(&self) -> Vec<(u32, Option<DefId>)> {
        let mut defs: Vec<_> = self.defs().filter(|(id, def)| self.can_enclose(*id, def)).collect();
        defs.sort_by_key(|(_, def)| def.start);
        let mut bounds: Vec<_> = defs.iter().flat_map(|(_, def)| [def.start, def.end]).collect();
        bounds.sort_unstable();
        bounds.dedup();
        let mut ahead = defs.into_iter().peekable();
        let mut open = BinaryHeap::new();
        let mut stretches = Vec::with_capacity(bounds.len());
        for bound in bounds {
            while let Some((id, def)) = ahead.next_if(|(_, def)| def.start <= bound) {
                open.push((Reverse(def.end.saturating_sub(def.start)), id));
            }
            while open.peek().is_some_and(|(_, id)| self.def(*id).end <= bound) {
                open.pop();
            }
            stretches.push((bound, open.peek().map(|(_, id)| *id)));
        }
        stretches
    }
}
