//! PHP.

use crate::choices::{Checking, Parameters, Typing};
use crate::spec::Spec;

pub const fn php() -> Spec {
    let mut row = Spec::DEFAULT;
    row.files.extensions = &["php"];
    row.files.markup_ending = Some(".blade.php");
    row.tests.class_endings = &["Test", "Tests"];
    row.modules.sees_without_imports = true;
    row.declarations.parameters = Parameters::TypeName;
    row.declarations.decorator_starts = &["#["];
    row.members.overrides_may_add_optional = true;
    row.types.typing = Typing::Dynamic;
    row.types.checking = Checking::Optional;
    row.types.convert_to_plain = true;
    row.calls.name_mark = Some(':');
    row.frameworks.class_strings_name_members = true;
    row.frameworks.getter_starts = &["get", "is"];
    // Laravel calls `scopePublished` as `Post::published()`.
    row.frameworks.optional_method_start = Some("scope");
    row
}
