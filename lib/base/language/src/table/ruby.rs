//! Ruby.

use crate::choices::{Checking, Imports, Parameters, Typing};
use crate::spec::Spec;

pub const fn ruby() -> Spec {
    let mut row = Spec::DEFAULT;
    row.files.extensions = &["rb", "rake", "gemspec"];
    row.files.interpreters = &["ruby"];
    row.files.template_ending = Some(".erb");
    row.tests.stem_endings = &["_spec"];
    row.modules.imports = Imports::LoadPath("lib");
    row.modules.sees_without_imports = true;
    row.modules.are_values = true;
    row.modules.search_own_folder = true;
    row.declarations.parameters = Parameters::Untyped;
    row.declarations.rest_start = Some("*");
    row.declarations.name_endings = &['?', '!'];
    row.declarations.decorator_starts = &["before_action ", "around_action ", "after_action "];
    row.members.are_in_scope = true;
    row.types.typing = Typing::Dynamic;
    row.types.checking = Checking::Unchecked;
    row.calls.name_mark = Some(':');
    row.calls.spread_start = Some("*");
    row.calls.block_start = Some("&");
    row.calls.bare_argument_ends = &[" do", " if ", " unless ", " and ", " or ", " #", ")", "]", "}", ";"];
    row.calls.collect_unknown_names = true;
    row.calls.constructor_method = Some(".new");
    row.calls.bare_super = Some("super");
    row.frameworks.class_strings_name_members = true;
    row.frameworks.keys_name_members = true;
    row.frameworks.have_symbols = true;
    row.frameworks.member_directives =
        &["scope :", "has_many :", "has_one :", "belongs_to :", "has_and_belongs_to_many :"];
    row
}
