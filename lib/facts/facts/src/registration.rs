//! The names under which frameworks know definitions, in the whole project and without an import.

use bincode::{Decode, Encode};

use crate::expr::{ExprId, NameId, Registry};

#[derive(Clone, Copy, Debug, PartialEq, Encode, Decode)]
pub struct Registration {
    pub registry: Registry,
    pub name: NameId,
    pub value: ExprId,
}
