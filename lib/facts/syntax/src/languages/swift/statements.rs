//! Swift statements, and the scopes that they open.

use super::expressions::bind_implicit;
use super::patterns::{pattern, pattern_of_parts};
use super::types::annotated_type;
use super::{enum_cases, function, import, type_alias, type_declaration, variables};
use crate::prelude::*;

pub fn statement(b: &mut Builder<'_>, node: Node<'_>) {
    match node.kind() {
        "import_declaration" => import(b, node),
        "class_declaration" | "protocol_declaration" => type_declaration(b, node),
        "typealias_declaration" | "associatedtype_declaration" => type_alias(b, node),
        "property_declaration" | "protocol_property_declaration" => variables(b, node),
        "function_declaration"
        | "protocol_function_declaration"
        | "init_declaration"
        | "deinit_declaration"
        | "subscript_declaration"
        | "macro_declaration" => function(b, node),
        "enum_entry" => enum_cases(b, node),
        "attribute" => attribute(b, node),
        "if_statement" | "while_statement" | "repeat_while_statement" => {
            let (head, tail) = split_at_else(node);
            b.scoped(|b| conditions(b, &head));
            conditions(b, &tail);
        }
        "guard_statement" => {
            // What the conditions bind outlives the statement, but its `else` does not see it.
            let (head, tail) = split_at_else(node);
            conditions(b, &tail);
            conditions(b, &head);
        }
        "for_statement" => b.scoped(|b| for_loop(b, node)),
        "switch_statement" => switch(b, node),
        "catch_block" => b.scoped(|b| {
            match node.field("error") {
                Some(caught) => pattern(b, caught, ExprId::UNKNOWN, false),
                None => {
                    let error = b.builtin("Error", &[]);
                    bind_implicit(b, "error", error);
                }
            }
            b.read_all(node.children().filter(|part| part.field_name().is_empty()));
        }),
        "control_transfer_statement" if node.has("return") => b.returned(node.first()),
        "control_transfer_statement" if node.has("break") || node.has("continue") => {}
        "availability_condition" | "directive" | "operator_declaration" | "precedence_group_declaration" => {}
        "value_argument_label" => {}
        _ => b.read_children(node),
    }
}

/// A block. One that is a single expression has its value.
pub fn block(b: &mut Builder<'_>, node: Node<'_>, usage: Usage) -> ExprId {
    if !b.in_function() {
        // What a script declares in a block is as local as in a function.
        return b.function_body(ExprId::UNKNOWN, |b| block(b, node, usage));
    }
    b.scoped(|b| match node.children().nth(1) {
        None => b.visit(node.first(), usage),
        Some(_) => b.read_opaque(node),
    })
}

/// A capital marks a property wrapper, an actor or a macro. The others are the language's own.
fn attribute(b: &mut Builder<'_>, node: Node<'_>) {
    let name = node.first().and_then(Node::first).filter(|name| b.text(*name).starts_with(char::is_uppercase));
    let Some(name) = name else { return };
    b.use_name(name, Space::Type, Role::Type);
    let parts: Vec<_> = node.tokens().skip(2).collect();
    for argument in parts.split(|part| part.is(",")) {
        b.read(argument.last().copied().filter(|value| value.is_named()));
    }
}

fn split_at_else(node: Node<'_>) -> (Vec<Node<'_>>, Vec<Node<'_>>) {
    let mut parts = node.tokens();
    (parts.by_ref().take_while(|part| !part.is("else")).collect(), parts.collect())
}

/// Conditions and blocks in a row. The grammar gives a condition no node of its own.
fn conditions(b: &mut Builder<'_>, mut parts: &[Node<'_>]) {
    while let Some((&first, rest)) = parts.split_first() {
        if !first.is("case") && !first.is("value_binding_pattern") {
            b.read(Some(first).filter(|part| part.is_named()));
            parts = rest;
            continue;
        }
        let ends = |part: &Node<'_>| part.is("=") || part.is("statements") || part.is(",") && !first.is("case");
        let bound;
        (bound, parts) = parts.split_at(parts.iter().position(ends).unwrap_or(parts.len()));
        let declared = annotated_type(b, bound.iter().copied().find(|part| part.is("type_annotation")));
        match parts {
            [equals, value, rest @ ..] if equals.is("=") => {
                let given = b.visit(*value, Usage::expecting(declared));
                pattern_of_parts(b, bound, declared.or(given), false);
                parts = rest;
            }
            // `if let name` goes on meaning what the name meant.
            _ => b.read_uses(bound.get(1).copied()),
        }
    }
}

fn for_loop(b: &mut Builder<'_>, node: Node<'_>) {
    let over = b.read(node.after("in"));
    let declared = annotated_type(b, node.child("type_annotation"));
    let element = if declared == ExprId::UNKNOWN { b.derive(over, Expr::Element) } else { declared };
    if let Some(item) = node.field("item") {
        pattern(b, item, element, !item.has("case"));
    }
    for part in ["where_clause", "statements"] {
        b.read(node.child(part));
    }
}

fn switch(b: &mut Builder<'_>, node: Node<'_>) {
    let subject = b.read(node.field("expr"));
    for entry in node.children().filter(|entry| entry.is("switch_entry")) {
        b.scoped(|b| {
            for part in entry.children() {
                if part.is("switch_pattern") {
                    pattern(b, part, subject, false);
                } else {
                    b.read(part);
                }
            }
        });
    }
}
