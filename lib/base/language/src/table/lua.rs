//! Lua.

use crate::choices::{Checking, Parameters, Typing};
use crate::spec::Spec;

pub const fn lua() -> Spec {
    let mut row = Spec::DEFAULT;
    row.files.extensions = &["lua"];
    row.files.interpreters = &["lua", "luajit"];
    row.tests.stem_endings = &["_spec"];
    row.modules.are_values = true;
    row.declarations.parameters = Parameters::Undeclared;
    row.members.may_be_literal_keys = true;
    row.types.typing = Typing::Dynamic;
    row.types.checking = Checking::Unchecked;
    row.calls.ignore_extra_arguments = true;
    row.calls.ignore_missing_arguments = true;
    row
}
