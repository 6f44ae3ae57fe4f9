//! C, C++ and Objective-C.

use crate::choices::{Family, Parameters, Visibility};
use crate::spec::Spec;

pub const fn c() -> Spec {
    let mut row = Spec::DEFAULT;
    row.family = Some(Family::C);
    row.files.extensions = &["c", "h"];
    row.files.have_text_macros = true;
    row.modules.visibility = Visibility::Linkage;
    row.modules.search_own_folder = true;
    row.declarations.parameters = Parameters::TypeName;
    row.declarations.result_comes_first = true;
    row.declarations.have_prototypes = true;
    row.members.are_in_scope = true;
    row.members.variants_are_unscoped = true;
    row.types.convert_to_plain = true;
    row.frameworks.names_are_compiled_away = true;
    row
}

pub const fn cpp() -> Spec {
    let mut row = c();
    row.files.extensions = &["cc", "cpp", "cxx", "hh", "hpp", "hxx", "inl", "ipp", "tcc"];
    row.files.shared_extensions = Some((&["h"], |text| text.lines().map(str::trim).any(is_only_cpp)));
    row.members.abstract_is_unmarked = true;
    row.types.may_omit_arguments = true;
    row.types.coerces = |from, to| from.concat().trim_end_matches('&') == to.concat().trim_end_matches('&');
    row
}

pub const fn objective_c() -> Spec {
    let mut row = c();
    row.files.extensions = &[];
    // MATLAB has the first of these extensions too.
    row.files.shared_extensions = Some((&["m", "mm", "h"], |text| text.lines().any(is_only_objective_c)));
    row.tests.class_endings = &["Test", "Tests"];
    row.declarations.parameters = Parameters::Undeclared;
    row.frameworks.names_are_compiled_away = false;
    row
}

fn is_only_objective_c(line: &str) -> bool {
    ["#import ", "@import ", "@interface ", "@implementation ", "@protocol "]
        .iter()
        .any(|start| line.starts_with(start))
}

/// Whether only C++ allows this line.
fn is_only_cpp(line: &str) -> bool {
    let opens = |keyword: &str| {
        line.strip_prefix(keyword)
            .is_some_and(|rest| line.ends_with(['{', ';']) || rest.chars().all(|c| c.is_alphanumeric() || c == '_'))
    };
    let includes_cpp = line.strip_prefix("#include <").is_some_and(|rest| rest.ends_with('>') && !rest.contains('.'));
    ["namespace ", "class ", "enum class ", "using "].into_iter().any(opens)
        || ["template <", "template<"].iter().any(|start| line.starts_with(start))
        || matches!(line, "public:" | "protected:" | "private:")
        || line.starts_with("struct ") && line.contains(" : ") && line.ends_with('{')
        || includes_cpp
}
