//! Terraform and OpenTofu.

use crate::choices::{Checking, Parameters};
use crate::spec::Spec;

pub const fn terraform() -> Spec {
    let mut row = Spec::DEFAULT;
    row.files.extensions = &["tf", "tofu", "tfvars"];
    row.modules.share_folder = true;
    row.modules.sees_without_imports = true;
    row.declarations.parameters = Parameters::Undeclared;
    row.types.checking = Checking::Unchecked;
    row.frameworks.names_are_compiled_away = true;
    row
}
