//! The names under which frameworks know definitions, in the whole project and without an import.

use bincode::{Decode, Encode};

use crate::expr::{ExprId, NameId};

/// A set of names that a framework keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Encode, Decode)]
pub enum Registry {
    /// What a test asks for by the name of a parameter.
    Fixture,
    /// A function that templates call: a filter, a pipe or a custom tag.
    Helper,
    /// A component, by the name of its tag.
    Tag,
    /// The class behind a template, by the name of the template's file.
    View,
    /// The class of a database table, by its name in lower case.
    Model,
    /// What a route names to have its requests checked.
    Middleware,
}

#[derive(Clone, Copy, Debug, PartialEq, Encode, Decode)]
pub struct Registration {
    pub registry: Registry,
    pub name: NameId,
    pub value: ExprId,
}
