//! Go.

use crate::choices::{Imports, Parameters, Visibility};
use crate::spec::Spec;

pub const fn go() -> Spec {
    let mut row = Spec::DEFAULT;
    row.files.extensions = &["go"];
    row.tests.stem_starts = &["mock_"];
    row.tests.folders = &["testing", "fake", "mock"];
    row.tests.imports = &["\t\"testing\"", "import \"testing\""];
    row.modules.imports = Imports::Folder;
    row.modules.visibility = Visibility::Capitals;
    row.modules.need_imports = true;
    row.modules.share_folder = true;
    row.modules.imports_by_line = true;
    row.modules.package_comment_starts = &["Package ", "The "];
    row.declarations.parameters = Parameters::NameType;
    row.declarations.omit_empty_result = true;
    row.declarations.receiver_start = Some("func (");
    row.members.may_join_foreign_types = false;
    row.members.overrides_are_exact = true;
    row.types.bracket = '[';
    row.types.start_literals = true;
    row.types.convert_numbers = false;
    row.calls.have_several_results = true;
    row.frameworks.names_are_compiled_away = true;
    row
}
