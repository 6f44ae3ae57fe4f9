//! What a language's rules state as plain data.

use super::library::Library;
use super::value::Operator;

#[derive(Clone, Copy)]
pub struct Profile {
    pub library: &'static Library,
    /// The names that every file sees without an import, separated by white space.
    pub predeclared: &'static str,
    /// If each file is a module, the stems of the files that go by the name of their folder.
    pub unnamed_modules: Option<&'static [&'static str]>,
    /// The members by which a type defines each operator.
    pub operators: &'static [(Operator, &'static str)],
    /// A value may have members that its type does not declare.
    pub is_dynamic: bool,
    /// The library's type whose content a loop or an index reaches through it, as with Vue's references in a template.
    pub see_through: Option<&'static str>,
    /// Functions of one name are different symbols, and a subtype's add to the inherited ones.
    pub has_overloads: bool,
    /// An argument may name its parameter, and any parameter may have a default.
    pub has_named_arguments: bool,
    /// A type implements an interface just by having its methods.
    pub has_implicit_interfaces: bool,
    /// A member that several alternatives of a union have is a use of each, and not of an unknown one.
    pub has_union_types: bool,
    /// The path of an import may hold variables.
    pub has_computed_imports: bool,
    /// Members are sought in all direct supertypes before any of theirs, and not along one line at a time.
    pub looks_up_by_depth: bool,
    /// A closure must declare every parameter that it is passed.
    pub has_strict_closures: bool,
    /// A library's name that starts with a capital is a class, and a call of it gives an instance.
    pub capitals_construct: bool,
    /// What a field holds cannot be called, so a call that leads to a field is one of its generated accessors.
    pub calls_only_methods: bool,
}

impl Profile {
    pub const fn new(library: &'static Library) -> Self {
        Self {
            library,
            predeclared: "",
            unnamed_modules: None,
            operators: &[],
            is_dynamic: false,
            see_through: None,
            has_overloads: false,
            has_named_arguments: false,
            has_implicit_interfaces: false,
            has_union_types: false,
            has_computed_imports: false,
            looks_up_by_depth: false,
            has_strict_closures: false,
            capitals_construct: false,
            calls_only_methods: false,
        }
    }
}
