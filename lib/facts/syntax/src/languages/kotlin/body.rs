//! Kotlin statements and expressions.

use super::{calls, class, enum_entry, import, members, modifiers, names, type_alias, types};
use crate::prelude::*;

pub fn visit(b: &mut Builder<'_>, node: Node<'_>, usage: Usage) -> ExprId {
    match node.kind() {
        "identifier" => match b.text(node) {
            "true" | "false" => b.builtin("Boolean", &[]),
            "null" => b.builtin("null", &[]),
            "break" | "continue" => ExprId::UNKNOWN,
            _ => {
                let name = b.name(node);
                names::use_at(b, node.start(), name, usage.space(), usage.role)
            }
        },
        "this_expression" => names::this(b, node.first()),
        "super_expression" => match node.children().find(types::is_type) {
            Some(written) => types::type_of(b, written),
            None => b.around(|def| def.kind.is_type()).map_or(ExprId::UNKNOWN, |class| b.add(Expr::Super(class))),
        },
        "navigation_expression" | "callable_reference" => navigation(b, node, usage),
        "call_expression" => calls::call(b, node),
        "infix_expression" => calls::infix(b, node),
        "lambda_literal" => calls::lambda(b, node, usage.expected, NameId::NONE),
        "anonymous_function" => b.scoped(|b| {
            if let Some(written) = types::receiver_of(node) {
                let receiver = types::type_of(b, written);
                names::enter_receiver(b, receiver, NameId::NONE);
            }
            members::signature_and_body(b, node, None)
        }),
        "object_literal" => class(b, node),
        "parenthesized_expression" => b.visit(node.first(), usage),
        "labeled_expression" if node.first().is_some_and(|label| matches!(b.text(label), "break@" | "continue@")) => {
            ExprId::UNKNOWN
        }
        "annotated_expression" | "labeled_expression" => b.read_sequence(node.children(), usage),
        // The grammar binds a prefix tighter than a call or a dot, so the operand's value has to pass through.
        "unary_expression" => {
            b.visit(node.first(), if node.has("++") || node.has("--") { Usage::WRITE } else { usage })
        }
        "spread_expression" => b.read_operand(node.first(), Expr::Element),
        "binary_expression" => binary(b, node),
        "in_expression" | "is_expression" => {
            b.read_children(node);
            b.builtin("Boolean", &[])
        }
        "as_expression" => {
            b.read(node.field("left"));
            let value = b.read(node.field("right"));
            if let Some(subject) = node.field("left").filter(|left| node.has("as") && left.is("identifier")) {
                names::cast(b, subject, value);
            }
            value
        }
        "range_expression" => {
            let end = b.read_sequence(node.children(), Usage::READ);
            b.builtin("Iterable", &[end])
        }
        "index_expression" => {
            let of = b.read(node.first());
            b.read_all(node.children().skip(1));
            b.derive(of, Expr::Index)
        }
        "if_expression" => conditional(b, node, usage),
        "when_expression" => b.scoped(|b| when(b, node, usage)),
        "try_expression" => {
            let values: Vec<_> = node.children().map(|part| b.read(part)).collect();
            values.first().copied().unwrap_or_default()
        }
        "block" => b.scoped(|b| b.read_sequence(node.children(), usage)),
        "string_literal" | "multiline_string_literal" => string(b, node),
        "character_literal" => b.builtin("Char", &[]),
        "number_literal" => b.builtin(if b.text(node).ends_with('L') { "Long" } else { "Int" }, &[]),
        "float_literal" => b.builtin(if b.text(node).ends_with(['f', 'F']) { "Float" } else { "Double" }, &[]),
        _ if types::is_type(&node) => types::type_of(b, node),
        _ => {
            statement(b, node);
            ExprId::UNKNOWN
        }
    }
}

fn statement(b: &mut Builder<'_>, node: Node<'_>) {
    match node.kind() {
        "package_header" => b.package = node.first().map(|name| b.name(name)).unwrap_or_default(),
        "import" => import(b, node),
        "class_declaration" | "object_declaration" | "companion_object" => {
            class(b, node);
        }
        "enum_entry" => enum_entry(b, node),
        "type_alias" => type_alias(b, node),
        "function_declaration" | "secondary_constructor" => members::function(b, node),
        "property_declaration" if b.in_function() => local_variable(b, node),
        "property_declaration" => members::property(b, node, &[]),
        "constructor_invocation" => {
            let value = b.read(node.first());
            let class = if let Expr::Instance { of, .. } = b.expr(value) { *of } else { ExprId::UNKNOWN };
            calls::arguments(b, class, node.child("value_arguments"));
        }
        "value_arguments" => {
            let class = b.scope.map_or(ExprId::UNKNOWN, |class| b.add(Expr::Def(class)));
            calls::arguments(b, class, Some(node));
        }
        "assignment" => {
            b.read_assignment(node);
        }
        "for_statement" => b.scoped(|b| {
            let mut parts = node.children().filter(|part| !part.is("label") && !part.is("annotation"));
            let variable = parts.next();
            let element = b.read_operand(parts.next(), Expr::Element);
            if let Some(variable) = variable {
                variables(b, variable, Kind::Variable, element);
            }
            b.read_sequence(parts, Usage::READ);
        }),
        "while_statement" => b.scoped(|b| {
            for part in node.children() {
                b.read(part);
                names::assume(b, Some(part).filter(|part| part.field_name() == "condition"), true);
            }
        }),
        // The condition sees the variables of the body.
        "do_while_statement" => b.scoped(|b| {
            for part in node.children() {
                if part.is("block") { b.read_children(part) } else { b.read_uses(part) }
            }
        }),
        "catch_block" => b.scoped(|b| {
            variables(b, node, Kind::Variable, ExprId::UNKNOWN);
            b.read(node.child("block"));
        }),
        "return_expression" => b.read_uses(node.children().find(|part| part.field_name() != "label")),
        _ => b.read_children(node),
    }
}

fn local_variable(b: &mut Builder<'_>, node: Node<'_>) {
    modifiers(b, node);
    if let Some(variable) = node.child("variable_declaration") {
        let declared = types::declared(b, variable);
        let value = members::initialised(b, node, declared);
        b.local(variable.child("identifier"), Kind::Variable, value);
    } else if let Some(pattern) = node.child("multi_variable_declaration") {
        let value = members::initialised(b, node, ExprId::UNKNOWN);
        variables(b, pattern, Kind::Variable, value);
    }
}

/// Binds one variable, or those that take a value apart.
pub fn variables(b: &mut Builder<'_>, node: Node<'_>, kind: Kind, given: ExprId) {
    if node.is("multi_variable_declaration") {
        for (index, variable) in node.children().enumerate() {
            let part = b.nth(given, index);
            variables(b, variable, kind, part);
        }
        return;
    }
    let declared = types::declared(b, node);
    b.local(node.child("identifier"), kind, declared.or(given));
}

/// `a.b`, `a::b` or `::b`.
fn navigation(b: &mut Builder<'_>, node: Node<'_>, usage: Usage) -> ExprId {
    let name = node.tokens().last().filter(|name| name.is("identifier"));
    let object = node.first().filter(|object| Some(object.start()) != name.map(Node::start));
    let is_reference = node.has("::");
    let of = b.read(object);
    let Some(name) = name.filter(|name| b.text(*name) != "class") else {
        let instance = b.instance(of, &[]);
        return b.builtin("KClass", &[instance]);
    };
    let space = if is_reference { Space::Callable } else { usage.space() };
    if object.is_some() {
        return b.use_member(of, Some(name), space, usage.role);
    }
    let id = b.name(name);
    names::use_at(b, name.start(), id, space, usage.role)
}

fn binary(b: &mut Builder<'_>, node: Node<'_>) -> ExprId {
    let operator = node.field("operator").map_or("", Node::kind);
    let left = b.read(node.field("left"));
    let right = b.scoped(|b| {
        if matches!(operator, "&&" | "||") {
            names::assume(b, node.field("left"), operator == "&&");
        }
        b.read(node.field("right"))
    });
    let method = match operator {
        "?:" => return common(b, vec![left, right]),
        "+" => "plus",
        "-" => "minus",
        "*" => "times",
        "/" => "div",
        "%" => "rem",
        _ => return b.builtin("Boolean", &[]),
    };
    let callee = b.member(left, method, Space::Callable);
    b.add(Expr::Call { callee, args: [right].into() })
}

/// The value of one of several branches.
fn common(b: &mut Builder<'_>, mut values: Vec<ExprId>) -> ExprId {
    let null = b.builtin("null", &[]);
    values.retain(|value| *value != null);
    b.branch_value(values)
}

/// Whether the code after a branch is never reached from it.
fn leaves(b: &Builder<'_>, node: Node<'_>) -> bool {
    match node.kind() {
        "block" => node.children().last().is_some_and(|last| leaves(b, last)),
        "return_expression" | "throw_expression" => true,
        "call_expression" => node.first().is_some_and(|callee| matches!(b.text(callee), "error" | "fail")),
        _ => matches!(b.text(node).split('@').next(), Some("break" | "continue")),
    }
}

fn conditional(b: &mut Builder<'_>, node: Node<'_>, usage: Usage) -> ExprId {
    let condition = node.field("condition");
    b.read(condition);
    let then = node.tokens().take_while(|part| !part.is("else")).filter(|part| part.is_named()).nth(1);
    let branches = [(then, true), (node.after("else"), false)];
    let values = branches.map(|(branch, outcome)| {
        b.scoped(|b| {
            names::assume(b, branch.and(condition), outcome);
            b.visit(branch, Usage::expecting(usage.expected))
        })
    });
    for (branch, outcome) in branches {
        if branch.is_some_and(|branch| leaves(b, branch)) {
            names::assume(b, condition, !outcome);
        }
    }
    common(b, values.into())
}

fn when(b: &mut Builder<'_>, node: Node<'_>, usage: Usage) -> ExprId {
    let header = node.child("when_subject");
    let mut subject = header.and_then(|header| header.children().last());
    let value = b.read(subject);
    if let Some(variable) = header.and_then(|header| header.child("variable_declaration")) {
        variables(b, variable, Kind::Variable, value);
        subject = variable.child("identifier");
    }
    let entry = |entry: Node<'_>| {
        b.scoped(|b| {
            // The comma that `prepare` puts before a guard is an `if` in the source.
            let is_alone = !entry.tokens().any(|token| token.is(",") && b.text(token) == ",");
            for condition in entry.fields("condition") {
                let is_test = condition.is("type_test") && condition.has("is");
                let value = b.read(if is_test { condition.first() } else { Some(condition) });
                match subject {
                    Some(subject) if is_alone && is_test => names::cast(b, subject, value),
                    _ if is_alone => names::assume(b, Some(condition), true),
                    _ => {}
                }
            }
            b.visit(entry.after("->"), Usage::expecting(usage.expected))
        })
    };
    let values = node.children().filter(|part| part.is("when_entry")).map(entry).collect();
    common(b, values)
}

fn string(b: &mut Builder<'_>, node: Node<'_>) -> ExprId {
    let mut follows_dollar = false;
    for part in node.children() {
        let text = b.text(part);
        if part.is("interpolation") {
            b.read_children(part);
        } else if follows_dollar && text.starts_with(|c: char| c.is_alphabetic() || c == '_') {
            // The grammar may leave `$name` as two pieces of text.
            let name = b.intern(text.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or(text));
            if b.names[name.index()] != "this" {
                names::use_at(b, part.start(), name, Space::Value, Role::Reference);
            }
        }
        follows_dollar = text == "$";
    }
    b.string(node, "String")
}
