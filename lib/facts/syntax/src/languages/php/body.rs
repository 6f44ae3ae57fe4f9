//! PHP statements and expressions.

use super::{
    attribute, class, closure, constants, defined_constant, enum_case, frameworks, function, names, properties, types,
    variables,
};
use crate::prelude::*;

pub fn visit(b: &mut Builder<'_>, node: Node<'_>, usage: Usage) -> ExprId {
    match node.kind() {
        "variable_name" => variables::read(b, node, usage.role),
        "name" | "qualified_name" | "relative_name" => names::use_path(b, node, usage.space(), usage.role),
        "member_access_expression" | "nullsafe_member_access_expression" => {
            let of = b.read(node.field("object"));
            member(b, of, node.field("name"), usage)
        }
        "member_call_expression" | "nullsafe_member_call_expression" => {
            let of = b.read(node.field("object"));
            let callee = member(b, of, node.field("name"), Usage::CALL);
            call(b, callee, node)
        }
        "scoped_call_expression" => {
            let of = instance(b, node.field("scope"), Role::Reference);
            let callee = member(b, of, node.field("name"), Usage::CALL);
            call(b, callee, node)
        }
        "scoped_property_access_expression" => {
            let of = instance(b, node.field("scope"), Role::Reference);
            member(b, of, node.field("name").and_then(Node::first), usage)
        }
        "class_constant_access_expression" => {
            let of = instance(b, node.first(), Role::Reference);
            match node.children().nth(1) {
                Some(name) if b.text(name) == "class" => b.builtin("type", &[of]),
                name => member(b, of, name, Usage::READ),
            }
        }
        "function_call_expression" => {
            let function = node.field("function");
            if function.is_some_and(|name| b.text(name).trim_start_matches('\\') == "define") {
                defined_constant(b, node);
            }
            let callee = b.visit(function, Usage::CALL);
            call(b, callee, node)
        }
        "object_creation_expression" => {
            let object = instance(b, node.first(), Role::Call);
            if let Some(keyword) =
                node.first().map(|class| b.text(class)).filter(|it| matches!(*it, "self" | "static" | "parent"))
            {
                let class = b.derive(object, Expr::ClassOf);
                b.refer_as(keyword, "__construct", Role::Call, class);
            }
            b.read(node.child("arguments"));
            object
        }
        "array_creation_expression" => frameworks::array(b, node),
        "anonymous_class" => class(b, node),
        "anonymous_function" | "arrow_function" => closure(b, node),
        "assignment_expression" | "reference_assignment_expression" => assignment(b, node),
        "augmented_assignment_expression" if node.has("??=") => b.perhaps(|b| assignment(b, node)),
        "null" => b.nothing(),
        "throw_expression" => {
            b.read_children(node);
            b.nothing()
        }
        "match_expression" => {
            b.read(node.field("condition"));
            let values = b.alternatives(node.items("body"), true);
            b.one_of(values)
        }
        "match_conditional_expression" | "match_default_expression" => {
            b.read(node.field("conditional_expressions"));
            b.read(node.field("return_expression"))
        }
        "subscript_expression" => {
            let of = b.read(node.first());
            b.read_all(node.children().skip(1));
            b.derive(of, Expr::Index)
        }
        "parenthesized_expression" | "clone_expression" => b.read(node.first()),
        "binary_expression" if node.has("instanceof") => {
            b.read(node.field("left"));
            instance(b, node.field("right"), Role::Type);
            ExprId::UNKNOWN
        }
        "binary_expression" => {
            let sides = [b.read(node.field("left")), b.perhaps(|b| b.read(node.field("right")))];
            if node.has("??") { b.one_of(sides) } else { ExprId::UNKNOWN }
        }
        "conditional_expression" => {
            let condition = b.read(node.field("condition"));
            let read_then = |b: &mut Builder<'_>, then| b.perhaps(|b| narrowed(b, node.field("condition"), then));
            let then = node.field("body").map_or(condition, |then| read_then(b, then));
            let otherwise = b.perhaps(|b| b.read(node.field("alternative")));
            b.one_of([then, otherwise])
        }
        "string" | "encapsed_string" | "heredoc" | "nowdoc" | "shell_command_expression" => {
            b.span(node, Role::String);
            b.read_children(node);
            frameworks::method_in_string(b, node)
        }
        "argument" => match node.children().last() {
            Some(variable) if variable.is("variable_name") && b.in_function() => variables::use_or_declare(b, variable),
            value => b.read(value),
        },
        _ => {
            statement(b, node);
            ExprId::UNKNOWN
        }
    }
}

fn statement(b: &mut Builder<'_>, node: Node<'_>) {
    match node.kind() {
        "namespace_use_declaration" => names::import(b, node),
        "class_declaration" | "interface_declaration" | "trait_declaration" | "enum_declaration" => {
            class(b, node);
        }
        "function_definition" | "method_declaration" => function(b, node),
        "property_declaration" => properties(b, node),
        "const_declaration" => constants(b, node),
        "enum_case" => enum_case(b, node),
        "attribute" => attribute(b, node),
        "return_statement" => b.returned(node.first()),
        "augmented_assignment_expression" | "update_expression" => {
            b.visit(node.first(), Usage::WRITE);
            b.read(node.field("right"));
        }
        "if_statement" => conditional(b, node),
        "else_if_clause" => {
            for part in node.children() {
                narrowed(b, node.field("condition").filter(|_| part.field_name() == "body"), part);
            }
        }
        "case_statement" | "default_statement" => b.perhaps(|b| b.read_children(node)),
        "while_statement" | "do_statement" => b.repeatedly(|b| b.read_children(node)),
        "for_statement" => {
            b.read(node.field("initialize"));
            let parts = node.children().filter(|part| !matches!(part.field_name(), "initialize" | "update"));
            b.repeatedly(|b| b.read_all(parts.chain(node.fields("update"))));
        }
        "try_statement" => {
            let handlers = node.children().filter(|part| part.is("catch_clause"));
            b.attempt(&Vec::from_iter(node.field("body")), handlers);
            b.read(node.child("finally_clause"));
        }
        "foreach_statement" => {
            let element = b.read_operand(node.first(), Expr::Element);
            b.repeatedly(|b| {
                match node.children().nth(1) {
                    Some(pair) if pair.is("pair") => {
                        let targets = pair.children().zip([ExprId::UNKNOWN, element]);
                        targets.for_each(|(target, value)| variables::assign(b, target, value));
                    }
                    target => {
                        variables::assign(b, target, element);
                    }
                }
                b.read(node.field("body"));
            });
        }
        "catch_clause" => {
            let caught = types::written(b, node.field("type"));
            b.inferred_local(node.field("name"), Kind::Variable, caught);
            b.read(node.field("body"));
        }
        "global_declaration" => node.children().for_each(|name| variables::assign(b, name, ExprId::UNKNOWN)),
        "static_variable_declaration" => {
            let value = b.read(node.field("value"));
            variables::assign(b, node.field("name"), value);
        }
        "goto_statement" | "named_label_statement" | "namespace_name" => {}
        _ => b.read_children(node),
    }
}

fn conditional(b: &mut Builder<'_>, node: Node<'_>) {
    let (condition, body) = (node.field("condition"), node.field("body"));
    b.read(condition);
    let mut fork = b.fork();
    b.branch(&mut fork, body, |b| body.map(|body| narrowed(b, condition, body)));
    for clause in node.fields("alternative") {
        b.branch(&mut fork, Some(clause), |b| b.read(clause));
    }
    if !node.has("else_clause") {
        b.branch(&mut fork, None, |_| ());
    }
    b.join(fork);
}

/// An instance of the class that stands before `::`, or after `new` or `instanceof`.
fn instance(b: &mut Builder<'_>, node: Option<Node<'_>>, role: Role) -> ExprId {
    match node {
        Some(name) if matches!(name.kind(), "name" | "qualified_name" | "relative_name" | "relative_scope") => {
            types::instance_of(b, name, role)
        }
        _ => b.read(node),
    }
}

fn member(b: &mut Builder<'_>, of: ExprId, name: Option<Node<'_>>, usage: Usage) -> ExprId {
    if name.is_some_and(|name| name.is("name")) {
        return b.use_member(of, name, usage.space(), usage.role);
    }
    b.read(name);
    ExprId::UNKNOWN
}

fn call(b: &mut Builder<'_>, callee: ExprId, node: Node<'_>) -> ExprId {
    let args = node.items("arguments").map(|arg| b.read(arg)).collect();
    let value = b.derive(callee, |callee| Expr::Call { callee, args });
    frameworks::result(b, node, value)
}

fn assignment(b: &mut Builder<'_>, node: Node<'_>) -> ExprId {
    let given = b.read(node.field("right"));
    let Some(target) = node.field("left") else { return given };
    let documented = types::tag(types::doc_of(b, node), "@var", Some(b.text(target)));
    let value = documented.map_or(given, |text| types::documented(b, text));
    variables::assign(b, target, value);
    value
}

/// Reads `node` knowing that `condition` holds.
fn narrowed(b: &mut Builder<'_>, condition: Option<Node<'_>>, node: Node<'_>) -> ExprId {
    let Some((variable, class)) = condition.and_then(instance_test) else { return b.read(node) };
    if variables::local(b, variable).is_none() {
        return b.read(node);
    }
    let name = b.name(variable);
    let tested = b.without_uses(|b| types::instance_of(b, class, Role::Type));
    b.narrowing(&[(name, tested)], |b| b.read(node))
}

/// The variable and the class of an `instanceof` that the condition implies.
fn instance_test(condition: Node<'_>) -> Option<(Node<'_>, Node<'_>)> {
    if condition.is("parenthesized_expression") || condition.has("&&") {
        return condition.children().find_map(instance_test);
    }
    let (variable, class) = (condition.field("left")?, condition.field("right")?);
    let is_test = condition.has("instanceof") && variable.is("variable_name");
    (is_test && (class.is("name") || class.is("qualified_name"))).then_some((variable, class))
}
