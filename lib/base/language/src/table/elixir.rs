//! Elixir.

use crate::choices::{Checking, Parameters};
use crate::spec::Spec;

pub const fn elixir() -> Spec {
    let mut row = Spec::DEFAULT;
    row.files.extensions = &["ex", "exs"];
    row.files.interpreters = &["elixir"];
    row.modules.sees_without_imports = true;
    row.declarations.parameters = Parameters::Undeclared;
    row.declarations.name_endings = &['?', '!'];
    row.members.are_in_scope = true;
    row.members.keys_may_mean_methods = false;
    row.types.checking = Checking::Unchecked;
    row.frameworks.have_symbols = true;
    row
}
