//! The names that a file takes from other modules, or offers to them.

use bincode::{Decode, Encode};

use crate::expr::{DefId, ExprId, NameId};
use crate::flags::Flags;

#[derive(Clone, Debug, PartialEq, Encode, Decode)]
pub struct Import {
    pub kind: ImportKind,
    /// The name that it gives to `value`. A wildcard has none, and is about every member of `value`.
    pub alias: NameId,
    pub value: ExprId,
    /// The type or module that it stands in.
    pub scope: Option<DefId>,
    /// Any of [`Flags::PUBLIC`], [`Flags::LOCAL`] and [`Flags::CONDITIONAL`].
    pub flags: Flags,
    /// Where the whole statement starts and ends.
    pub start: u32,
    pub end: u32,
}

/// What an import does with its alias and its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
pub enum ImportKind {
    /// It binds the alias in its scope.
    Binding,
    /// It binds the name that the module gives itself. The alias is a guess at that, from the module's path.
    Unnamed,
    /// It binds the alias in every file of the project.
    ProjectWide,
    /// It loads the module, and binds nothing.
    SideEffect,
    /// It keeps the alias out of the wildcard in the same statement.
    Exclusion,
    /// It offers the value to other modules, and binds nothing here.
    Export,
    /// It is an export for which each importer chooses a name.
    DefaultExport,
    /// The file's package is declared inside this one, whose members stay in view.
    OuterPackage,
    /// It adds the members of the value to the class itself that it stands in, and not to the instances.
    ClassMixin,
    /// Uses may spell the value, which is a definition of this file, as the alias.
    ShortName,
}

impl Import {
    /// Whether code in this file can use the alias, or the members that a wildcard brings, by their bare names.
    pub fn binds_name(&self) -> bool {
        use ImportKind::{Binding, OuterPackage, ProjectWide, Unnamed};
        matches!(self.kind, Binding | Unnamed | ProjectWide | OuterPackage)
    }

    /// Whether it is an import or export statement outside any function. Other declarations may imply an import.
    pub fn is_outer_statement(&self) -> bool {
        use ImportKind::{ClassMixin, OuterPackage, ShortName};
        !self.flags.has(Flags::LOCAL) && !matches!(self.kind, OuterPackage | ClassMixin | ShortName)
    }
}
