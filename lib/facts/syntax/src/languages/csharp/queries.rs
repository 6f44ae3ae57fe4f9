//! LINQ's query syntax.

use super::types::type_of;
use crate::prelude::*;

pub fn query(b: &mut Builder<'_>, node: Node<'_>) -> ExprId {
    let mut selected = ExprId::UNKNOWN;
    for clause in node.children() {
        match clause.kind() {
            "from_clause" | "join_clause" | "let_clause" => range_variable(b, clause),
            "select_clause" => selected = b.read(clause.first()),
            "group_clause" => {
                let mut key_and_element: Vec<_> = clause.children().map(|part| b.read(part)).collect();
                key_and_element.reverse();
                selected = b.builtin("IGrouping", &key_and_element);
            }
            // The name after `into`.
            "identifier" => b.local(clause, Kind::Variable, selected),
            _ => b.read_children(clause),
        }
    }
    b.builtin("IEnumerable", &[selected])
}

fn range_variable(b: &mut Builder<'_>, clause: Node<'_>) {
    let declared = type_of(b, clause.field("type"));
    let mut parts = clause.children().filter(|part| part.field_name() != "type");
    let Some(name) = parts.next() else { return };
    let source = b.read(parts.next());
    let inferred = if clause.is("let_clause") { source } else { b.derive(source, Expr::Element) };
    let value = declared.or(inferred);
    b.local(name, Kind::Variable, value);
    for part in parts {
        if part.is("join_into_clause") {
            let group = b.builtin("IEnumerable", &[value]);
            b.local(part.first(), Kind::Variable, group);
        } else {
            b.read(part);
        }
    }
}
