//! Scala's patterns.

use super::types;
use crate::prelude::*;

/// Makes the variables of a pattern locals.
pub fn bind(b: &mut Builder<'_>, pattern: Node<'_>, subject: ExprId) {
    let mut bound = Vec::new();
    read(b, pattern, subject, &mut bound);
    for (name, value) in bound {
        b.local(name, Kind::Variable, value);
    }
}

/// Records the uses in a pattern, adds its variables to `bound`, and gives what it shows `subject` to be.
pub fn read<'t>(b: &mut Builder<'_>, node: Node<'t>, subject: ExprId, bound: &mut Vec<(Node<'t>, ExprId)>) -> ExprId {
    match node.kind() {
        // A capital or a backquote marks a constant to compare with.
        "identifier" if b.text(node).starts_with(|c: char| c.is_uppercase() || c == '`') => {
            b.read(node);
        }
        "identifier" => bound.push((node, subject)),
        "identifiers" => bound.extend(node.children().map(|name| (name, subject))),
        "stable_identifier" => {
            types::path(b, node, Space::Value, Role::Reference);
        }
        "typed_pattern" => {
            let value = types::declared(b, node, "type");
            if let Some(inner) = node.field("pattern") {
                read(b, inner, value, bound);
            }
            return value;
        }
        "capture_pattern" => {
            let value = node.field("pattern").map_or(subject, |inner| read(b, inner, subject, bound));
            bound.extend(node.field("name").filter(|name| !name.is("wildcard")).map(|name| (name, value)));
        }
        "tuple_pattern" => {
            for (index, part) in node.children().enumerate() {
                let value = b.nth(subject, index);
                read(b, part, value, bound);
            }
        }
        "case_class_pattern" => {
            let Some(written) = node.field("type") else { return subject };
            let variant = types::path(b, written, Space::Type, Role::Reference);
            for (index, part) in (0..).zip(node.fields("pattern")) {
                let value = b.add(Expr::Payload { subject, variant, index });
                read(b, part, value, bound);
            }
            return b.instance(variant, &[]);
        }
        "infix_pattern" => {
            let is_list = node.field("operator").is_some_and(|operator| matches!(b.text(operator), "::" | "+:"));
            let rest = if is_list { subject } else { ExprId::UNKNOWN };
            let head = b.derive(rest, Expr::Element);
            if let Some(left) = node.field("left") {
                read(b, left, head, bound);
            }
            if let Some(right) = node.field("right") {
                read(b, right, rest, bound);
            }
        }
        "alternative_pattern" | "repeat_pattern" | "named_pattern" => {
            let parts = node.children().skip(usize::from(node.is("named_pattern")));
            for part in parts {
                read(b, part, ExprId::UNKNOWN, bound);
            }
        }
        _ => b.read_uses(node),
    }
    subject
}
