//! Rust.

use crate::choices::{Construction, Imports, Visibility};
use crate::spec::Spec;

pub const fn rust() -> Spec {
    let mut row = Spec::DEFAULT;
    row.files.extensions = &["rs"];
    row.tests.stems = &["tests", "test"];
    row.modules.imports = Imports::Tree("mod");
    row.modules.visibility = Visibility::Module;
    row.modules.need_imports = true;
    row.modules.have_ambient_macros = true;
    row.declarations.omit_empty_result = true;
    row.declarations.is_receiver = is_receiver;
    row.declarations.variants_are_tuples = true;
    row.declarations.decorator_starts = &["#["];
    row.members.come_from_traits = true;
    row.members.fields_differ_from_methods = true;
    row.members.variants_are_importable = true;
    row.types.construction = Construction::StructLiteral { condition: "cfg(", block: "impl" };
    row.types.coerces = coerces;
    row.types.convert_numbers = false;
    row.calls.dot_is_for_values = true;
    row.calls.async_is_lazy = true;
    row.calls.macros_take_keys = true;
    row.frameworks.names_are_compiled_away = true;
    row.frameworks.formats_capture_names = true;
    row
}

fn is_receiver(parameter: &str, _is_member: bool) -> bool {
    let pattern = parameter.split(':').next().unwrap_or(parameter);
    pattern.trim_end().rsplit([' ', '&']).next() == Some("self")
}

/// A reference passes for a shared one to a view of the value, or to what the value wraps.
fn coerces(from: &[String], to: &[String]) -> bool {
    let (from, to) = (from.concat(), to.concat());
    if !from.starts_with('&') || !to.starts_with('&') || to.starts_with("&mut") {
        return false;
    }
    let is_view = ["&str", "&Path", "&OsStr"].contains(&&*to) || to.starts_with("&[");
    is_view || from.contains(&to[1..])
}
