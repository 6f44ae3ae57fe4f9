//! Strings that name code: a dotted path, as settings and mocks take one, or the attribute in `getattr`.

use super::frameworks::string_text;
use crate::prelude::*;

/// The functions that take a value and then the name of one of its attributes.
const ATTRIBUTE_TAKERS: [&str; 5] = ["getattr", "setattr", "hasattr", "delattr", "patch.object"];
/// With fewer parts, a string is more likely a file's name or a key.
const MIN_PATH_PARTS: usize = 3;

/// Records the uses in a string such as `"shop.tasks.send_invoice"`.
pub fn read_path(b: &mut Builder<'_>, string: Node<'_>) {
    let Some(text) = string_text(b, string).filter(|text| text.split('.').count() >= MIN_PATH_PARTS) else { return };
    let is_name = |part: &str| {
        part.starts_with(|c: char| c.is_alphabetic() || c == '_')
            && part.chars().all(cx_text::words::is_identifier_char)
    };
    let mut parts = text.split('.');
    if let Some(package) = parts.next().filter(|_| text.split('.').all(is_name)) {
        let package = b.module(package);
        parts.fold(package, |of, part| b.use_member_text(of, part, Space::Value, Role::Reference));
    }
}

/// Records the use in a call such as `getattr(order, "total")`, whose arguments have the values `args`.
pub fn read_attribute(b: &mut Builder<'_>, call: Node<'_>, args: &[ExprId]) {
    let function = call.field("function").map_or("", |function| b.text(function));
    let name = call.items("arguments").nth(1).and_then(|name| string_text(b, name));
    if let Some((of, name)) =
        args.first().zip(name).filter(|_| ATTRIBUTE_TAKERS.iter().any(|it| function.ends_with(it)))
    {
        b.use_member_text(*of, name, Space::Value, Role::Reference);
    }
}
