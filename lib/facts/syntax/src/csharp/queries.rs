//! LINQ's query syntax.

use cx_facts::{Expr, ExprId};
use cx_record::Kind;

use super::types::type_of;
use super::visit;
use crate::builder::{Builder, Usage};
use crate::tree::Node;

pub fn query(b: &mut Builder<'_>, node: Node<'_>) -> ExprId {
    let mut selected = ExprId::UNKNOWN;
    for clause in node.children() {
        match clause.kind() {
            "from_clause" | "join_clause" | "let_clause" => range_variable(b, clause),
            "select_clause" => selected = b.visit(clause.first(), Usage::READ, visit),
            "group_clause" => {
                let mut key_and_element: Vec<_> = clause.children().map(|part| visit(b, part, Usage::READ)).collect();
                key_and_element.reverse();
                selected = b.builtin("IGrouping", &key_and_element);
            }
            // The name after `into`.
            "identifier" => _ = b.local(clause, Kind::Variable, selected),
            _ => _ = b.visit_children(clause, visit),
        }
    }
    b.builtin("IEnumerable", &[selected])
}

fn range_variable(b: &mut Builder<'_>, clause: Node<'_>) {
    let declared = type_of(b, clause.field("type"));
    let mut parts = clause.children().filter(|part| part.role() != "type");
    let Some(name) = parts.next() else { return };
    let source = b.visit(parts.next(), Usage::READ, visit);
    let inferred = if clause.is("let_clause") { source } else { b.derive(source, Expr::Element) };
    let value = if declared == ExprId::UNKNOWN { inferred } else { declared };
    b.local(name, Kind::Variable, value);
    for part in parts {
        if part.is("join_into_clause") {
            let group = b.builtin("IEnumerable", &[value]);
            part.first().map(|name| b.local(name, Kind::Variable, group));
        } else {
            visit(b, part, Usage::READ);
        }
    }
}
