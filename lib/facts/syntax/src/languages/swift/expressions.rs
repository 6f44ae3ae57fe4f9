//! Swift expressions.

use super::calls::{call, construction};
use super::statements::{block, statement};
use super::types::{is_type, metatype, this, type_after, type_of};
use crate::prelude::*;

const SHORTHAND_PARAMETERS: [&str; 4] = ["$0", "$1", "$2", "$3"];

pub fn visit(b: &mut Builder<'_>, node: Node<'_>, usage: Usage) -> ExprId {
    let expected = Usage::expecting(usage.expected);
    match node.kind() {
        "simple_identifier" if b.text(node) == "Self" => {
            let this = this(b);
            metatype(b, this)
        }
        "simple_identifier" if b.text(node) == "_" => ExprId::UNKNOWN,
        "simple_identifier" if follows_dot(b, node) => {
            let owner = metatype(b, usage.expected);
            b.use_member(owner, Some(node), Space::Key, usage.role)
        }
        "simple_identifier" => b.use_name(node, Space::Value, usage.role),
        "self_expression" => {
            let name = b.intern("self");
            b.binding(name).map_or(ExprId::UNKNOWN, |(value, _)| value)
        }
        "super_expression" => superclass(b),
        "navigation_expression" => {
            let of = receiver(b, node, usage.expected);
            match member_name(node) {
                Some(name) if b.text(name) == "self" => of,
                Some(name) => match b.text(name).parse() {
                    Ok(index) => b.nth(of, index),
                    Err(_) => b.use_member(of, Some(name), Space::Value, usage.role),
                },
                None => ExprId::UNKNOWN,
            }
        }
        "prefix_expression" if node.has("&") => b.visit(node.children().last(), Usage::WRITE),
        "prefix_expression" | "try_expression" | "await_expression" | "directly_assignable_expression" => {
            b.visit(node.children().last(), usage)
        }
        "postfix_expression" => {
            let operand = node.first().map(|operand| last_operand(b, operand));
            b.visit(operand, usage)
        }
        // `\Type.member` and `\.member`
        "key_path_expression" => match node.child("type_identifier") {
            Some(name) => {
                let root = b.use_name(name, Space::Type, Role::Type);
                b.instance(root, &[])
            }
            None => b.parameter_of(usage.expected, 0),
        },
        "call_expression" => call(b, node, usage),
        "constructor_expression" => construction(b, node),
        "lambda_literal" => b.scoped(|b| closure(b, node, usage.expected)),
        "statements" => block(b, node, usage),
        "assignment" => {
            let target = b.visit(node.field("target"), Usage::WRITE);
            b.visit(node.children().skip(1).last(), Usage::expecting(target));
            ExprId::UNKNOWN
        }
        "equality_expression" | "nil_coalescing_expression" => {
            let is_test = node.is("equality_expression");
            let left = b.visit(node.first(), if is_test { Usage::READ } else { expected });
            b.visit(node.children().skip(1).last(), Usage::expecting(left));
            if is_test { b.builtin("Bool", &[]) } else { left }
        }
        "ternary_expression" => {
            b.read(node.first());
            let branches: Vec<_> = node.children().skip(1).map(|branch| b.visit(branch, expected)).collect();
            b.known_union(branches)
        }
        "as_expression" => {
            let value = type_after(b, node, "as_operator");
            b.read(node.first());
            value
        }
        "tuple_expression" => match node.fields("value").filter(|part| !part.is("bang")).collect::<Vec<_>>()[..] {
            [only] => b.visit(only, usage),
            ref parts => {
                let read = |(index, part): (usize, &Node<'_>)| {
                    let expected = b.nth(usage.expected, index);
                    b.visit(*part, Usage::expecting(expected))
                };
                let parts = parts.iter().enumerate().map(read).collect();
                b.add(Expr::Tuple(parts))
            }
        },
        "array_literal" => {
            // An option set is its own element.
            let element = b.derive(usage.expected, Expr::Element);
            let element = b.known_union([element, usage.expected]);
            let items: Vec<_> = node.children().map(|item| b.visit(item, Usage::expecting(element))).collect();
            let item = b.known_union(items);
            b.builtin("Array", &[item])
        }
        "line_string_literal" | "multi_line_string_literal" | "raw_string_literal" => {
            b.read_children(node);
            b.string(node, "String")
        }
        "integer_literal" => b.builtin("Int", &[]),
        "real_literal" => b.builtin("Double", &[]),
        "boolean_literal" => b.builtin("Bool", &[]),
        _ if is_type(node) => {
            let value = type_of(b, node);
            metatype(b, value)
        }
        _ => {
            statement(b, node);
            ExprId::UNKNOWN
        }
    }
}

/// Binds a name that no text declares, such as `newValue`. The union keeps its uses from being uses of `value`.
pub fn bind_implicit(b: &mut Builder<'_>, name: &'static str, value: ExprId) {
    let (name, value) = (b.intern(name), b.add(Expr::Union([value].into())));
    b.bind(name, value);
}

fn superclass(b: &mut Builder<'_>) -> ExprId {
    let Some(owner) = b.scope else { return ExprId::UNKNOWN };
    let def = b.def(owner);
    def.supers.first().copied().filter(|_| def.kind == Kind::Class).unwrap_or_default()
}

pub fn member_name(navigation: Node<'_>) -> Option<Node<'_>> {
    navigation.child("navigation_suffix")?.first()
}

/// Whether a name is a `.member` of the expected type. The grammar puts that dot before a whole chain of members.
pub fn follows_dot(b: &Builder<'_>, name: Node<'_>) -> bool {
    let before = b.slice(0, name.start());
    before.ends_with('.') && !before.ends_with("..")
}

/// The value before the dot. What is `expected` of a chain says where it starts, if that is `.member` or `\.member`.
pub fn receiver(b: &mut Builder<'_>, navigation: Node<'_>, expected: ExprId) -> ExprId {
    let target = navigation.first().map(|target| last_operand(b, target));
    let is_open = b.text(navigation).starts_with(['.', '\\']) || follows_dot(b, navigation);
    b.visit(target, if is_open { Usage::expecting(expected) } else { Usage::READ })
}

/// The grammar reads `a + b.c()` as a call of `a + b.c`. This reads the `a`, and gives what is really called.
pub fn last_operand<'t>(b: &mut Builder<'_>, node: Node<'t>) -> Node<'t> {
    let is_operation = match node.kind() {
        "prefix_expression" => true,
        "try_expression" | "await_expression" | "ternary_expression" | "nil_coalescing_expression" => true,
        "range_expression" | "open_start_range_expression" => true,
        _ => node.field("rhs").is_some(),
    };
    let operands: Vec<_> = node.children().collect();
    let Some((&last, others)) = operands.split_last().filter(|_| is_operation) else { return node };
    b.read_all(others.iter().copied());
    last_operand(b, last)
}

fn closure(b: &mut Builder<'_>, node: Node<'_>, expected: ExprId) -> ExprId {
    for capture in node.items("captures") {
        match (capture.field("name").filter(|name| b.text(*name) != "self"), capture.field("value")) {
            (Some(name), Some(value)) => {
                let value = b.read(value);
                b.local(name, Kind::Variable, value);
            }
            (name, _) => b.read_uses(name),
        }
    }
    for (index, name) in SHORTHAND_PARAMETERS.into_iter().enumerate() {
        let value = b.parameter_of(expected, index);
        bind_implicit(b, name, value);
    }
    let signature = node.child("lambda_function_type");
    let list = signature.and_then(|signature| signature.child("lambda_function_type_parameters"));
    let mut params = Vec::new();
    for (index, parameter) in list.into_iter().flat_map(Node::children).enumerate() {
        let declared = type_after(b, parameter, ":");
        let value = if declared == ExprId::UNKNOWN { b.parameter_of(expected, index) } else { declared };
        let name = parameter.children().filter(|part| part.is("simple_identifier")).last();
        b.local(name, Kind::Parameter, value);
        params.push(declared);
    }
    let declared = signature.map(|signature| type_after(b, signature, "->")).filter(|id| *id != ExprId::UNKNOWN);
    let wanted = declared.unwrap_or_else(|| b.derive(expected, Expr::Result));
    let given = b.function_body(wanted, |b| b.visit(node.child("statements"), Usage::expecting(wanted)));
    b.add(Expr::Function { params: params.into(), result: declared.unwrap_or(given) })
}
