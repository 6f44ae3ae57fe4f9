//! Python.

use crate::choices::{Checking, Construction, Fixtures, Imports, Typing};
use crate::spec::Spec;

pub const fn python() -> Spec {
    let mut row = Spec::DEFAULT;
    row.files.extensions = &["py", "pyi", "pyw"];
    row.files.interpreters = &["python"];
    row.tests.stems = &["conftest", "tests"];
    row.tests.stem_starts = &["test_"];
    row.tests.fixtures = Some(Fixtures { shared_file: "conftest.py", test_start: "test" });
    row.modules.imports = Imports::Dotted;
    row.modules.need_imports = true;
    row.modules.are_values = true;
    row.modules.package_file = Some("__init__.py");
    row.declarations.is_receiver = is_receiver;
    row.declarations.rest_start = Some("*");
    row.declarations.rest_ends_positions = true;
    row.declarations.bases_in_brackets = true;
    row.declarations.overloads_are_one_symbol = true;
    row.declarations.decorator_starts = &["@"];
    row.declarations.may_supply_arguments = |decorator| !decorator.ends_with("method") && decorator != "override";
    row.members.keys_may_mean_methods = false;
    row.members.abstract_is_unmarked = true;
    row.types.typing = Typing::Dynamic;
    row.types.checking = Checking::Unchecked;
    row.types.construction = Construction::DataClass {
        markers: &["dataclass", "define", "frozen", "NamedTuple", "BaseModel"],
        shared: "ClassVar",
    };
    row.types.bracket = '[';
    row.calls.name_mark = Some('=');
    row.calls.spread_start = Some("*");
    row.calls.have_class_methods = true;
    row.calls.async_is_lazy = true;
    row.frameworks.class_strings_name_members = true;
    row.frameworks.keys_name_members = true;
    row.frameworks.have_dotted_paths = true;
    // Django gives the other side of a relation this member.
    row.frameworks.member_directives = &["related_name='", "related_name=\""];
    row.frameworks.directives_serve_other_type = true;
    row
}

fn is_receiver(parameter: &str, is_member: bool) -> bool {
    let name = parameter.split(':').next().unwrap_or(parameter).trim();
    is_member && matches!(name, "self" | "cls" | "mcs" | "_self" | "klass")
}
