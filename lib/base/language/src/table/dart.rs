//! Dart.

use crate::choices::Parameters;
use crate::spec::Spec;

pub const fn dart() -> Spec {
    let mut row = Spec::DEFAULT;
    row.files.extensions = &["dart"];
    row.modules.search_own_folder = true;
    row.declarations.parameters = Parameters::Undeclared;
    row.declarations.result_comes_first = true;
    row.declarations.decorator_starts = &["@"];
    row.members.are_in_scope = true;
    row.members.keys_may_mean_methods = false;
    row.types.may_omit_arguments = true;
    row.calls.name_mark = Some(':');
    row.frameworks.names_are_compiled_away = true;
    row
}
