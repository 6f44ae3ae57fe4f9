//! Java statements and expressions.

use super::{
    anonymous_class, class, declared_type, enum_constant, fields, import, method, modifiers, parameter, type_arguments,
    type_name, type_of, with_dimensions,
};
use crate::prelude::*;

/// From the widest down: arithmetic gives the first of these that either side has.
const ARITHMETIC_TYPES: [&str; 5] = ["String", "double", "float", "long", "int"];

pub fn visit(b: &mut Builder<'_>, node: Node<'_>, usage: Usage) -> ExprId {
    match node.kind() {
        "identifier" => b.use_name(node, Space::Value, usage.role),
        "this" => enclosing_class(b, Expr::This),
        "super" => enclosing_class(b, Expr::Super),
        "field_access" => {
            let of = b.read(node.field("object"));
            match node.field("field") {
                Some(this) if this.is("this") => b.instance(of, &[]),
                field => b.use_member(of, field, Space::Value, usage.role),
            }
        }
        "method_invocation" => invocation(b, node),
        "object_creation_expression" => creation(b, node),
        "method_reference" => {
            let of = match node.first() {
                Some(class) if node.has("new") && class.first().is_none() => type_name(b, class, Role::Call),
                Some(written) if written.kind().contains("type") => type_of(b, written),
                other => b.read(other),
            };
            match node.children().skip(1).find(|name| name.is("identifier")) {
                None => of,
                name => b.use_member(of, name, Space::Callable, Role::Reference),
            }
        }
        "lambda_expression" => b.scoped(|b| lambda(b, node, usage.expected)),
        "parenthesized_expression" => b.visit(node.first(), usage),
        "cast_expression" => {
            let types = node.fields("type").map(|written| type_of(b, written)).collect();
            let value = b.union(types);
            b.visit(node.field("value"), Usage::expecting(value));
            value
        }
        "assignment_expression" => b.read_assignment(node),
        "update_expression" => b.visit(node.first(), Usage::WRITE),
        "unary_expression" => b.read(node.field("operand")),
        "binary_expression" => binary(b, node),
        "ternary_expression" => {
            b.read(node.field("condition"));
            let branches = ["consequence", "alternative"].map(|branch| b.visit(node.field(branch), usage));
            let null = b.builtin("null", &[]);
            b.branch_value(branches.into_iter().filter(|value| *value != null))
        }
        "array_access" => {
            let array = b.visit(node.field("array"), usage);
            b.read(node.field("index"));
            b.derive(array, Expr::Index)
        }
        "array_creation_expression" => {
            let mut value = node.field("type").map_or(ExprId::UNKNOWN, |written| type_of(b, written));
            for size in node.fields("dimensions") {
                b.read_children(size);
                value = if size.is("dimensions") {
                    with_dimensions(b, value, Some(size))
                } else {
                    b.builtin("[]", &[value])
                };
            }
            b.read(node.field("value"));
            value
        }
        "instanceof_expression" => {
            b.read(node.field("left"));
            b.read(node.field("pattern"));
            let value = b.read(node.field("right"));
            b.local(node.field("name"), Kind::Variable, value);
            b.builtin("boolean", &[])
        }
        "class_literal" => {
            let value = b.read(node.first());
            b.builtin("Class", &[value])
        }
        "string_literal" => b.string(node, "String"),
        "character_literal" => b.builtin("char", &[]),
        "true" | "false" => b.builtin("boolean", &[]),
        "null_literal" => b.builtin("null", &[]),
        "type_identifier" | "scoped_type_identifier" => type_of(b, node),
        kind if kind.ends_with("_type") => type_of(b, node),
        kind if kind.ends_with("integer_literal") => {
            b.builtin(if b.text(node).ends_with(['l', 'L']) { "long" } else { "int" }, &[])
        }
        kind if kind.ends_with("point_literal") => {
            b.builtin(if b.text(node).ends_with(['f', 'F']) { "float" } else { "double" }, &[])
        }
        _ => {
            statement(b, node);
            ExprId::UNKNOWN
        }
    }
}

fn statement(b: &mut Builder<'_>, node: Node<'_>) {
    match node.kind() {
        "package_declaration" => b.package = node.children().last().map(|name| b.name(name)).unwrap_or_default(),
        "import_declaration" => import(b, node),
        "class_declaration" | "record_declaration" => class(b, node, Kind::Class),
        "interface_declaration" | "annotation_type_declaration" => class(b, node, Kind::Interface),
        "enum_declaration" => class(b, node, Kind::Enum),
        "enum_constant" => enum_constant(b, node),
        "method_declaration" | "annotation_type_element_declaration" => method(b, node, Kind::Method),
        "constructor_declaration" | "compact_constructor_declaration" => method(b, node, Kind::Constructor),
        "field_declaration" | "constant_declaration" => fields(b, node),
        "annotation" | "marker_annotation" => annotation(b, node),
        "local_variable_declaration" => {
            modifiers(b, node);
            let written = node.field("type").map_or(ExprId::UNKNOWN, |written| type_of(b, written));
            for declarator in node.fields("declarator") {
                let declared = with_dimensions(b, written, declarator.field("dimensions"));
                variable(b, declarator, declared);
            }
        }
        "resource" if node.field("name").is_some() => {
            let declared = declared_type(b, node, node);
            variable(b, node, declared);
        }
        "catch_formal_parameter" | "type_pattern" | "record_pattern_component" => {
            let mut parts = node.children().filter(|part| !part.is("modifiers"));
            let value = parts.next().map_or(ExprId::UNKNOWN, |written| type_of(b, written));
            b.local(parts.next(), Kind::Variable, value);
        }
        "enhanced_for_statement" => b.scoped(|b| {
            let declared = declared_type(b, node, node);
            let over = b.read(node.field("value"));
            let value = if declared == ExprId::UNKNOWN { b.derive(over, Expr::Element) } else { declared };
            b.local(node.field("name"), Kind::Variable, value);
            b.read(node.field("body"));
        }),
        "explicit_constructor_invocation" => {
            b.read(node.field("object"));
            b.arguments(ExprId::UNKNOWN, node.items("arguments"), visit);
        }
        "switch_expression" => b.scoped(|b| switch(b, node)),
        "return_statement" => b.returned(node.first()),
        "labeled_statement" => b.read_uses(node.children().nth(1)),
        "break_statement" | "continue_statement" | "module_declaration" => {}
        "block" | "constructor_body" | "for_statement" | "catch_clause" | "try_with_resources_statement" => {
            b.scoped(|b| b.read_children(node));
        }
        _ => b.read_children(node),
    }
}

fn enclosing_class(b: &mut Builder<'_>, wrap: fn(cx_facts::DefId) -> Expr) -> ExprId {
    b.around(|def| def.kind.is_type()).map_or(ExprId::UNKNOWN, |class| b.add(wrap(class)))
}

fn variable(b: &mut Builder<'_>, declarator: Node<'_>, declared: ExprId) {
    let given = b.visit(declarator.field("value"), Usage::expecting(declared));
    let value = declared.or(given);
    b.local(declarator.field("name"), Kind::Variable, value);
}

fn invocation(b: &mut Builder<'_>, node: Node<'_>) -> ExprId {
    let Some(name) = node.field("name") else { return b.read_opaque(node) };
    let type_args = type_arguments(b, node);
    let mut callee = match node.field("object") {
        Some(object) => {
            let mut of = b.read(object);
            // `Parent.super.method()`
            if !object.is("super") && node.has("super") {
                of = b.instance(of, &[]);
            }
            b.member(of, b.text(name), Space::Callable)
        }
        // Methods have names of their own, which no variable hides.
        None => b.unbound(b.text(name), Space::Callable),
    };
    callee = b.apply(callee, type_args);
    b.refer(name, Role::Call, callee);
    b.overloaded_call(callee, node.items("arguments"), visit)
}

fn creation(b: &mut Builder<'_>, node: Node<'_>) -> ExprId {
    let Some(written) = node.field("type") else { return b.read_opaque(node) };
    b.read(node.first().filter(|outer| outer.field_name().is_empty()));
    let args = type_arguments(b, written);
    let class = type_name(b, written, Role::Call);
    let call = b.overloaded_call(class, node.items("arguments"), visit);
    let value = b.instance(class, &args);
    if let Some(body) = node.child("class_body") {
        anonymous_class(b, body, value);
    }
    let is_diamond = written.is("generic_type") && args.is_empty();
    if is_diamond { call } else { value }
}

fn lambda(b: &mut Builder<'_>, node: Node<'_>, expected: ExprId) -> ExprId {
    let list = node.field("parameters");
    let written = list.filter(|list| list.is("identifier")).into_iter().chain(node.items("parameters"));
    let mut params = Vec::new();
    for (index, node) in written.enumerate() {
        if node.is("identifier") {
            let value = b.parameter_of(expected, index);
            b.local(node, Kind::Parameter, value);
            params.push(ExprId::UNKNOWN);
        } else {
            params.push(parameter(b, node, None));
        }
    }
    let expected = b.derive(expected, Expr::Result);
    let result = b.function_body(expected, |b| b.visit(node.field("body"), Usage::expecting(expected)));
    b.add(Expr::Function { params: params.into(), result })
}

fn binary(b: &mut Builder<'_>, node: Node<'_>) -> ExprId {
    let sides = ["left", "right"].map(|side| b.read(node.field(side)));
    if matches!(node.field("operator").map_or("", Node::kind), "==" | "!=" | "<" | ">" | "<=" | ">=" | "&&" | "||") {
        return b.builtin("boolean", &[]);
    }
    let width = |side: &ExprId| match b.expr(*side) {
        Expr::Builtin { name, .. } => ARITHMETIC_TYPES.iter().position(|known| *known == b.names[name.index()]),
        _ => None,
    };
    match sides.each_ref().map(width) {
        [Some(0 | 1), Some(1..) | None] | [Some(0), _] => sides[0],
        [_, Some(0 | 1)] => sides[1],
        _ => b.builtin("arithmetic", &sides),
    }
}

fn switch(b: &mut Builder<'_>, node: Node<'_>) {
    let subject = b.read(node.field("condition"));
    for part in node.items("body").flat_map(Node::children) {
        if !part.is("switch_label") {
            b.read(part);
            continue;
        }
        for label in part.children() {
            // An enum's constants stand here without their type.
            match label.kind() {
                "identifier" => b.use_member(subject, Some(label), Space::Key, Role::Reference),
                _ => b.read(label),
            };
        }
    }
}

fn annotation(b: &mut Builder<'_>, node: Node<'_>) {
    let class = node.field("name").map_or(ExprId::UNKNOWN, |name| type_name(b, name, Role::Type));
    for argument in node.items("arguments") {
        if argument.is("element_value_pair") {
            b.use_member(class, argument.field("key"), Space::Callable, Role::Write);
            b.read(argument.field("value"));
        } else {
            b.read(argument);
        }
    }
}
