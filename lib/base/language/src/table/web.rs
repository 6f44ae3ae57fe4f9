//! JavaScript, and the languages that compile to it.

use crate::choices::{Checking, Construction, Family, Imports, Typing};
use crate::conventions::types::Literal;
use crate::spec::Spec;

const fn web() -> Spec {
    let mut row = Spec::DEFAULT;
    row.family = Some(Family::Web);
    row.modules.imports = Imports::RelativePath;
    row.modules.have_ambient_globals = true;
    row.modules.export_starts = &["export ", "module.exports"];
    row.members.may_be_literal_keys = true;
    row.types.typing = Typing::Inferred;
    row.frameworks.have_components = true;
    row
}

const fn script() -> Spec {
    let mut row = web();
    row.modules.need_imports = true;
    row.modules.are_values = true;
    row.declarations.decorator_starts = &["@"];
    row.calls.ignore_extra_arguments = true;
    row
}

pub const fn typescript() -> Spec {
    let mut row = script();
    row.files.extensions = &["ts", "tsx", "mts", "cts"];
    row.declarations.is_receiver = |parameter, _| parameter.split(':').next().map(str::trim) == Some("this");
    row.declarations.overloads_are_one_symbol = true;
    row.declarations.merge_across_kinds = true;
    row.types.checking = Checking::Structural;
    row.types.construction = Construction::TypedObject;
    // Only the compiler compares shapes well, so any type that is not a plain one may pass for another.
    row.types.coerces = |from, to| Literal::of_type(from).is_none() && Literal::of_type(to).is_none();
    row.types.convert_to_plain = true;
    row
}

pub const fn javascript() -> Spec {
    let mut row = script();
    row.files.extensions = &["js", "jsx", "mjs", "cjs"];
    row.files.interpreters = &["node"];
    row.files.may_be_minified = true;
    row.types.typing = Typing::Dynamic;
    row.types.checking = Checking::Unchecked;
    row.calls.ignore_missing_arguments = true;
    row
}

pub const fn vue() -> Spec {
    let mut row = web();
    row.files.extensions = &["vue"];
    row.files.are_components = true;
    row
}

pub const fn svelte() -> Spec {
    let mut row = web();
    row.files.extensions = &["svelte"];
    row.files.are_components = true;
    row.frameworks.variables_are_props = true;
    row.frameworks.braces_hold_code = true;
    row
}

pub const fn astro() -> Spec {
    let mut row = web();
    row.files.extensions = &["astro"];
    row.files.are_components = true;
    row.frameworks.braces_hold_code = true;
    row
}
