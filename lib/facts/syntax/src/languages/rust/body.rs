//! Rust statements, expressions and patterns.

use super::{
    hoist_items, implementation, item, kind_of_item, macros, optional_type, path, sequence, this, type_arguments,
    use_tree,
};
use crate::prelude::*;

pub fn visit(b: &mut Builder<'_>, node: Node<'_>, usage: Usage) -> ExprId {
    match node.kind() {
        "self" => this(b),
        "identifier" | "scoped_identifier" => path(b, node, Space::Value, usage.role),
        "field_expression" => {
            let of = b.read(node.field("value"));
            match node.field("field").and_then(|field| b.text(field).parse().ok()) {
                Some(index) => b.nth(of, index),
                None => b.use_member(of, node.field("field"), usage.space(), usage.role),
            }
        }
        "call_expression" => {
            let callee = b.visit(node.field("function"), Usage::CALL);
            let args = b.arguments(callee, node.items("arguments").filter(|arg| !arg.is("attribute_item")), visit);
            b.derive(callee, |callee| Expr::Call { callee, args })
        }
        "generic_function" => {
            let of = b.visit(node.field("function"), usage);
            let args = type_arguments(b, node).into();
            b.derive(of, |of| Expr::Apply { of, args })
        }
        "try_expression" | "await_expression" => b.read_operand(node.first(), Expr::Unwrap),
        "reference_expression"
        | "unary_expression"
        | "parenthesized_expression"
        | "unsafe_block"
        | "const_block"
        | "else_clause"
        | "expression_statement" => b.visit(node.children().last(), usage),
        "type_cast_expression" => {
            b.read(node.field("value"));
            optional_type(b, node.field("type"))
        }
        "binary_expression" => [b.read(node.field("left")), b.read(node.field("right"))][0],
        "index_expression" => {
            let (of, index) = (b.visit(node.first(), usage), node.children().nth(1));
            b.read(index);
            if index.is_some_and(|index| index.is("range_expression")) { of } else { b.derive(of, Expr::Index) }
        }
        "tuple_expression" | "array_expression" | "range_expression" => {
            let parts: Vec<_> = node.children().map(|part| b.read(part)).collect();
            match node.kind() {
                "tuple_expression" => b.add(Expr::Tuple(parts.into())),
                kind => {
                    b.builtin(if kind == "array_expression" { "Vec" } else { "Iterator" }, &parts[..parts.len().min(1)])
                }
            }
        }
        "struct_expression" => struct_literal(b, node),
        "closure_expression" => b.scoped(|b| closure(b, node, usage.expected)),
        "block" => b.scoped(|b| {
            hoist_items(b, node);
            let last = sequence(b, node, usage);
            if node.children().last().is_some_and(|last| last.has(";")) { ExprId::UNKNOWN } else { last }
        }),
        "async_block" => {
            let value = b.read(node.first());
            b.builtin("Future", &[value])
        }
        "if_expression" => {
            let then = b.scoped(|b| [b.read(node.field("condition")), b.visit(node.field("consequence"), usage)][1]);
            let otherwise = b.visit(node.field("alternative"), usage);
            b.known_union([then, otherwise])
        }
        "match_expression" => {
            let subject = b.read(node.field("value"));
            let arms: Vec<_> = node.items("body").map(|arm| b.scoped(|b| match_arm(b, arm, subject, usage))).collect();
            b.known_union(arms)
        }
        "macro_invocation" => macros::invocation(b, node),
        "string_literal" | "raw_string_literal" => b.string(node, "str"),
        "integer_literal" | "float_literal" | "boolean_literal" => b.builtin("number", &[]),
        _ => {
            statement(b, node);
            ExprId::UNKNOWN
        }
    }
}

fn statement(b: &mut Builder<'_>, node: Node<'_>) {
    if let Some(kind) = kind_of_item(b, node) {
        return item(b, node, kind);
    }
    match node.kind() {
        "impl_item" => implementation(b, node),
        "use_declaration" => {
            if let Some(tree) = node.field("argument") {
                use_tree(b, node, tree, None);
            }
        }
        "extern_crate_declaration" => {
            if let (Some(name), Some(alias)) = (node.field("name"), node.field("alias")) {
                let (value, alias) = (path(b, name, Space::Type, Role::Import), b.name(alias));
                b.import(node, alias, value);
            }
        }
        "let_declaration" | "let_condition" => {
            let declared = optional_type(b, node.field("type"));
            let given = b.visit(node.field("value"), Usage::expecting(declared));
            b.read(node.field("alternative"));
            let is_partial = node.field("type").is_none_or(|written| b.text(written).contains("<_>"));
            let value = if is_partial { given } else { declared };
            bind_pattern(b, node.field("pattern"), value, Kind::Variable);
        }
        "for_expression" => b.scoped(|b| {
            let element = b.read_operand(node.field("value"), Expr::Element);
            bind_pattern(b, node.field("pattern"), element, Kind::Variable);
            b.read(node.field("body"));
        }),
        "while_expression" => b.scoped(|b| b.read_children(node)),
        "assignment_expression" | "compound_assignment_expr" => {
            b.read_assignment(node);
        }
        "return_expression" => b.returned(node.first()),
        "attribute_item" | "inner_attribute_item" | "label" | "lifetime" | "visibility_modifier" => {}
        _ => {
            sequence(b, node, Usage::READ);
        }
    }
}

fn struct_literal(b: &mut Builder<'_>, node: Node<'_>) -> ExprId {
    let named = node.field("name").map_or(ExprId::UNKNOWN, |name| path(b, name, Space::Type, Role::Type));
    let holder = b.instance(named, &[]);
    for initializer in node.items("body") {
        if initializer.is("shorthand_field_initializer") {
            let name = initializer.children().last();
            b.read(name);
            b.use_member(holder, name, Space::Key, Role::Write);
        } else if let Some(value) = initializer.field("value") {
            let field = b.use_member(holder, initializer.field("field"), Space::Key, Role::Write);
            b.visit(value, Usage::expecting(field));
        } else {
            b.read(initializer);
        }
    }
    // Calling a variant gives its enum.
    b.derive(named, |callee| Expr::Call { callee, args: [].into() })
}

fn closure(b: &mut Builder<'_>, node: Node<'_>, expected: ExprId) -> ExprId {
    let written = node.field("parameters").into_iter().flat_map(Node::tokens);
    let mut params = Vec::new();
    for (index, parameter) in written.filter(|parameter| parameter.is_named() || parameter.is("_")).enumerate() {
        let declared =
            if parameter.is("parameter") { optional_type(b, parameter.field("type")) } else { ExprId::UNKNOWN };
        let value = if declared == ExprId::UNKNOWN { b.parameter_of(expected, index) } else { declared };
        bind_pattern(b, parameter.field("pattern").unwrap_or(parameter), value, Kind::Parameter);
        params.push(declared);
    }
    let declared = node.field("return_type").map(|written| super::type_of(b, written));
    let seen = b.function_body(ExprId::UNKNOWN, |b| b.read(node.field("body")));
    b.add(Expr::Function { params: params.into(), result: declared.unwrap_or(seen) })
}

pub fn match_arm(b: &mut Builder<'_>, arm: Node<'_>, subject: ExprId, usage: Usage) -> ExprId {
    for part in arm.items("pattern") {
        match part.field_name() {
            "condition" => b.read_uses(part),
            _ => bind_pattern(b, part, subject, Kind::Variable),
        }
    }
    b.visit(arm.field("value"), usage)
}

pub fn bind_pattern<'t>(b: &mut Builder<'_>, pattern: impl Into<Option<Node<'t>>>, value: ExprId, kind: Kind) {
    let Some(pattern) = pattern.into() else { return };
    let positions = || pattern.tokens().filter(|part| part.field_name() != "type" && (part.is_named() || part.is("_")));
    match pattern.kind() {
        // Only the name's case tells a new variable from a constant or a variant.
        "identifier" if !b.text(pattern).starts_with(char::is_uppercase) => b.local(pattern, kind, value),
        "identifier" | "scoped_identifier" | "string_literal" | "macro_invocation" => b.read_uses(pattern),
        "tuple_pattern" => {
            for (index, part) in positions().enumerate() {
                let value = b.nth(value, index);
                bind_pattern(b, part, value, kind);
            }
        }
        "tuple_struct_pattern" => {
            let variant =
                pattern.field("type").map_or(ExprId::UNKNOWN, |name| path(b, name, Space::Value, Role::Reference));
            for (index, part) in (0..).zip(positions()) {
                let payload = b.add(Expr::Payload { subject: value, variant, index });
                bind_pattern(b, part, payload, kind);
            }
        }
        "struct_pattern" => {
            let holder = optional_type(b, pattern.field("type"));
            for field in pattern.children().filter(|field| field.is("field_pattern")) {
                let value = b.use_member(holder, field.field("name"), Space::Key, Role::Reference);
                match field.field("pattern") {
                    Some(inner) => bind_pattern(b, inner, value, kind),
                    None => b.local(field.field("name"), kind, value),
                }
            }
        }
        "slice_pattern" => {
            let element = b.derive(value, Expr::Element);
            pattern.children().for_each(|part| bind_pattern(b, part, element, kind));
        }
        _ => pattern.children().for_each(|part| bind_pattern(b, part, value, kind)),
    }
}
