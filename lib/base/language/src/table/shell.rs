//! The Bourne shell and its descendants.

use crate::choices::{Checking, Parameters};
use crate::spec::Spec;

pub const fn shell() -> Spec {
    let mut row = Spec::DEFAULT;
    row.files.extensions = &["sh", "bash", "zsh"];
    row.files.interpreters = &["sh", "bash", "zsh", "dash"];
    row.files.are_scripts = true;
    row.declarations.parameters = Parameters::Undeclared;
    row.types.checking = Checking::Unchecked;
    row
}
