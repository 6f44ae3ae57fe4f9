//! Swift.

use crate::spec::Spec;

pub const fn swift() -> Spec {
    let mut row = Spec::DEFAULT;
    row.files.extensions = &["swift"];
    row.tests.class_endings = &["Test", "Tests"];
    row.modules.sees_without_imports = true;
    row.declarations.have_labels = true;
    row.declarations.decorator_starts = &["@"];
    row.members.are_in_scope = true;
    row.types.may_omit_arguments = true;
    row.types.convert_numbers = false;
    row.calls.name_mark = Some(':');
    row.calls.take_trailing_closure = true;
    row.frameworks.names_are_compiled_away = true;
    row
}
