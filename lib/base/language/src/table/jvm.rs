//! The languages of the Java virtual machine.

use crate::choices::{Accessors, Family, Parameters, Visibility};
use crate::spec::Spec;

const fn jvm() -> Spec {
    let mut row = Spec::DEFAULT;
    row.family = Some(Family::Jvm);
    row.tests.class_endings = &["Test", "Tests"];
    row.modules.need_imports = true;
    row.modules.share_folder = true;
    row.modules.sees_without_imports = true;
    row.declarations.decorator_starts = &["@"];
    row.members.are_in_scope = true;
    row.frameworks.getter_starts = &["get", "is"];
    row
}

pub const fn java() -> Spec {
    let mut row = jvm();
    row.files.extensions = &["java"];
    row.modules.visibility = Visibility::Package;
    row.declarations.parameters = Parameters::TypeName;
    row.declarations.result_comes_first = true;
    row.members.may_join_foreign_types = false;
    row.members.fields_differ_from_methods = true;
    row.types.may_omit_arguments = true;
    row.types.coerces = coerces_in_java;
    row.types.have_user_conversions = false;
    row.frameworks.accessors = Some(Accessors {
        library: "lombok",
        verbs: &["get", "set", "is"],
        other_methods: &["builder", "equals", "hashCode", "toString"],
    });
    row
}

pub const fn kotlin() -> Spec {
    let mut row = jvm();
    row.files.extensions = &["kt", "kts"];
    row.modules.are_values = true;
    row.modules.implicit_imports_ending = Some(".kts");
    row.declarations.rest_start = Some("vararg ");
    row.members.may_join_foreign_types = false;
    row.types.convert_numbers = false;
    row.types.have_user_conversions = false;
    row.calls.name_mark = Some('=');
    row.calls.spread_start = Some("*");
    row.calls.take_trailing_closure = true;
    row
}

pub const fn scala() -> Spec {
    let mut row = jvm();
    row.files.extensions = &["scala", "sc"];
    row.declarations.rest_ending = Some("*");
    row.types.bracket = '[';
    row.calls.name_mark = Some('=');
    row
}

/// A type with a wildcard is taken to accept any arguments, and a primitive passes for its box.
fn coerces_in_java(from: &[String], to: &[String]) -> bool {
    if to.concat().contains('?') { from.first() == to.first() } else { (Spec::DEFAULT.types.coerces)(from, to) }
}
