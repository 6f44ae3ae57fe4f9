//! C#.

use crate::choices::{Construction, Parameters};
use crate::spec::Spec;

pub const fn csharp() -> Spec {
    let mut row = Spec::DEFAULT;
    row.files.extensions = &["cs"];
    row.tests.class_endings = &["Test", "Tests"];
    row.modules.sees_without_imports = true;
    row.declarations.parameters = Parameters::TypeName;
    row.declarations.result_comes_first = true;
    row.declarations.is_receiver = |parameter, _| parameter.starts_with("this ");
    row.declarations.rest_start = Some("params ");
    row.declarations.decorator_starts = &["["];
    row.members.are_in_scope = true;
    row.members.may_be_extensions = true;
    row.types.construction = Construction::Initialiser { keyword: "new ", modifier: "required" };
    row.calls.name_mark = Some(':');
    row.calls.super_constructor = "base";
    row.frameworks.optional_class_ending = Some("Attribute");
    row
}
