//! Patterns, and the variables that they and deconstructions introduce.

use super::types::type_of;
use crate::prelude::*;

/// Introduces a name, or each of `(a, b)`.
pub fn designate(b: &mut Builder<'_>, node: Node<'_>, value: ExprId) {
    if node.is("identifier") {
        b.local(node, Kind::Variable, value);
    }
    for (index, part) in node.children().enumerate() {
        let value = b.nth(value, index);
        designate(b, part, value);
    }
}

/// Reads a section or an arm of a `switch`, and gives the value of its last part.
pub fn cases(b: &mut Builder<'_>, node: Node<'_>, subject: ExprId, usage: Usage) -> ExprId {
    let mut last = ExprId::UNKNOWN;
    for part in node.children() {
        if part.kind().ends_with("_pattern") {
            pattern(b, part, subject);
        } else {
            last = b.visit(part, usage);
        }
    }
    last
}

pub fn pattern<'t>(b: &mut Builder<'_>, node: impl Into<Option<Node<'t>>>, subject: ExprId) {
    let Some(node) = node.into() else { return };
    let declared = type_of(b, node.field("type"));
    let value = declared.or(subject);
    for part in node.children().filter(|part| part.field_name() != "type") {
        match part.kind() {
            kind if part.field_name() == "name" || kind == "parenthesized_variable_designation" => {
                designate(b, part, value)
            }
            "property_pattern_clause" => {
                for entry in part.children() {
                    let path = entry.first().filter(|_| entry.has(":"));
                    let member = path.map_or(ExprId::UNKNOWN, |path| member_path(b, path, value));
                    pattern(b, entry.children().last(), member);
                }
            }
            "positional_pattern_clause" => {
                for (index, inner) in part.children().filter_map(|entry| entry.children().last()).enumerate() {
                    let value = b.nth(value, index);
                    pattern(b, inner, value);
                }
            }
            kind if kind.ends_with("_pattern") => {
                let value = if node.is("list_pattern") { b.derive(value, Expr::Element) } else { value };
                pattern(b, part, value);
            }
            _ => b.read_uses(part),
        }
    }
}

/// The `A.B` of `{ A.B: ... }`.
fn member_path(b: &mut Builder<'_>, path: Node<'_>, subject: ExprId) -> ExprId {
    let of = path.field("expression").map_or(subject, |outer| member_path(b, outer, subject));
    b.use_member(of, path.field("name").or(Some(path)), Space::Key, Role::Reference)
}
