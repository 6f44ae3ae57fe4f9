//! TypeScript and JavaScript statements, expressions and patterns.

use super::types::{optional_type, type_arguments, type_of};
use super::{
    assignments, bundlers, components, declaration, frameworks, function, hoist, is_function, kind_of_declaration,
    member_name, method, modules, narrowing, receivers, variables,
};
use crate::prelude::*;

pub fn visit(b: &mut Builder<'_>, node: Node<'_>, usage: Usage) -> ExprId {
    match node.kind() {
        "identifier" => assignments::read(b, node, usage.role),
        "null" | "undefined" => b.nothing(),
        "this" => receivers::this(b),
        "super" => b.around(|def| def.kind == Kind::Class).map_or(ExprId::UNKNOWN, |class| b.add(Expr::Super(class))),
        "member_expression" if b.text(node) == "module.exports" => modules::own_exports(b),
        "member_expression" if b.text(node) == "Astro.props" => components::astro_props(b),
        "member_expression" if node.field("property").is_some_and(|name| b.text(name) == "prototype") => {
            let class = b.read(node.first());
            b.instance(class, &[])
        }
        "member_expression" | "nested_identifier" => {
            let of = b.read(node.first());
            let member = b.use_member(of, node.children().last(), Space::Value, usage.role);
            b.narrowed(member)
        }
        "subscript_expression" => {
            let of = b.read(node.field("object"));
            b.read(node.field("index"));
            if let Some(name) = node.field("index").and_then(|index| frameworks::quoted_name(b, index)) {
                let (member, element) =
                    (b.use_member(of, Some(name), Space::Value, usage.role), b.derive(of, Expr::Index));
                return b.add(Expr::Otherwise { of: member, fallback: element });
            }
            match node.field("index").and_then(|index| b.text(index).parse().ok()) {
                Some(index) => b.nth(of, index),
                None => b.derive(of, Expr::Index),
            }
        }
        "call_expression" | "new_expression" => call(b, node),
        "await_expression" => b.read_operand(node.first(), Expr::Unwrap),
        "parenthesized_expression" | "non_null_expression" | "jsx_expression" => b.visit(node.first(), usage),
        "sequence_expression" => node.children().map(|part| b.visit(part, usage)).last().unwrap_or_default(),
        "as_expression" | "satisfies_expression" | "type_assertion" => {
            let (first, second) = (node.first(), node.children().nth(1));
            let (given, written) = if node.is("type_assertion") { (second, first) } else { (first, second) };
            let declared = written.map(|written| type_of(b, written));
            let value = b.visit(given, declared.map_or(usage, Usage::expecting));
            declared.filter(|_| !node.is("satisfies_expression")).unwrap_or(value)
        }
        "binary_expression" => narrowing::condition(b, Some(node), Usage::expecting(usage.expected)).value,
        "ternary_expression" => narrowing::branches(b, node, usage),
        "assignment_expression" | "augmented_assignment_expression" => assignments::assignment(b, node, usage),
        "update_expression" => b.visit(node.first(), Usage::WRITE),
        "array" => {
            let element = Usage::expecting(b.derive(usage.expected, Expr::Element));
            let items: Vec<_> = node.children().map(|item| b.visit(item, element)).collect();
            let element = b.one_of(items);
            b.builtin("Array", &[element])
        }
        "spread_element" => b.read_operand(node.first(), Expr::Element),
        "object" => object(b, node, usage.expected),
        "class" => {
            let id = declaration(b, node, Kind::Class);
            b.add(Expr::Def(id))
        }
        _ if is_function(node) => b.scoped(|b| {
            b.local(node.field("name"), Kind::Variable, ExprId::UNKNOWN);
            function(b, node, None, usage.expected)
        }),
        "string" | "regex" | "template_string" => {
            b.read_children(node);
            b.string(node, "string")
        }
        "number" => b.builtin("number", &[]),
        "true" | "false" => b.builtin("boolean", &[]),
        _ => {
            statement(b, node);
            ExprId::UNKNOWN
        }
    }
}

fn statement(b: &mut Builder<'_>, node: Node<'_>) {
    if let Some(kind) = kind_of_declaration(node) {
        declaration(b, node, kind);
        return;
    }
    match node.kind() {
        "import_statement" => modules::import(b, node),
        "export_statement" => modules::export_statement(b, node),
        "lexical_declaration" | "variable_declaration" => variables(b, node),
        "ambient_declaration" => {
            let block = node.child("statement_block").unwrap_or(node);
            let first = b.defs.len();
            b.read_children(block);
            // What is declared for a module from outside adds to that module's types, as a global does to the runtime's.
            if node.has("global") || node.child("module").is_some_and(|module| module.has("string")) {
                b.defs[first..].iter_mut().for_each(|def| def.flags |= Flags::GLOBAL);
            }
        }
        "if_statement" => {
            narrowing::branches(b, node, Usage::READ);
        }
        "while_statement" => {
            b.repeatedly(|b| narrowing::branches(b, node, Usage::READ));
        }
        "do_statement" => b.repeatedly(|b| b.read_children(node)),
        "labeled_statement" => b.perhaps(|b| b.read_children(node)),
        "try_statement" => {
            b.attempt(&Vec::from_iter(node.field("body")), node.fields("handler"));
            b.read(node.field("finalizer"));
        }
        "for_statement" => b.scoped(|b| {
            hoist(b, node);
            b.read(node.field("initializer"));
            let parts = node.children().filter(|part| !matches!(part.field_name(), "initializer" | "increment"));
            b.repeatedly(|b| b.read_all(parts.chain(node.fields("increment"))));
        }),
        "switch_statement" => b.scoped(|b| narrowing::switch(b, node)),
        "statement_block" => b.scoped(|b| {
            hoist(b, node);
            b.read_children(node);
        }),
        "for_in_statement" => b.scoped(|b| {
            let over = b.read(node.field("right"));
            let value = if node.has("of") { b.derive(over, Expr::Element) } else { b.builtin("string", &[]) };
            b.repeatedly(|b| {
                match node.field("left") {
                    Some(pattern) if node.field("kind").is_some() => bind_locals(b, pattern, value),
                    target => {
                        if let Some(target) = target {
                            assignments::assign_pattern(b, target, value);
                        }
                    }
                }
                b.read(node.field("body"));
            });
        }),
        "catch_clause" => b.scoped(|b| {
            let value = optional_type(b, node.field("type"));
            if let Some(pattern) = node.field("parameter") {
                bind_locals(b, pattern, value);
            }
            b.read(node.field("body"));
        }),
        "return_statement" => b.returned(node.first()),
        "decorator" => {
            b.visit(node.first(), Usage::CALL);
        }
        "jsx_opening_element" | "jsx_self_closing_element" => jsx_element(b, node),
        "jsx_closing_element" => b.read_uses(component_name(b, node)),
        "jsx_text" => b.span(node, Role::String),
        "type_annotation" | "type_arguments" => {
            type_of(b, node);
        }
        _ => b.read_children(node),
    }
}

fn call(b: &mut Builder<'_>, node: Node<'_>) -> ExprId {
    if let Some(module) = modules::loaded_module(b, node) {
        return if b.text(node).starts_with("import") { b.builtin("Promise", &[module]) } else { module };
    }
    let args = type_arguments(b, node);
    let mut callee = b.visit(node.field("function").or(node.field("constructor")), Usage::CALL);
    let created = node.is("new_expression").then(|| b.instance(callee, &args));
    let is_inferred = args.is_empty();
    callee = b.apply(callee, args.clone());
    let call = b.overloaded_call(callee, node.items("arguments"), visit);
    match created {
        Some(created) if is_inferred => b.known_union([call, created]),
        Some(created) => created,
        None => frameworks::result(b, node, &args, call),
    }
}

/// An object literal is an anonymous type, and each of its keys also a use of the type that is expected.
fn object(b: &mut Builder<'_>, node: Node<'_>, expected: ExprId) -> ExprId {
    let id = b.define(node, None, None, Kind::Struct);
    let mut spread = Vec::new();
    b.inside_header(id, |b| {
        for entry in node.children() {
            let is_shorthand = entry.is("shorthand_property_identifier");
            let name = match entry.kind() {
                "pair" => member_name(b, entry),
                "method_definition" => entry.field("name").filter(|name| name.first().is_none()),
                _ => Some(entry).filter(|_| is_shorthand),
            };
            let variable = is_shorthand.then(|| assignments::use_variable(b, entry, Role::Reference));
            let wanted = match name {
                _ if expected == ExprId::UNKNOWN => expected,
                Some(_) => b.use_member(expected, name, Space::Key, Role::Write),
                None => b.add(Expr::Index(expected)),
            };
            let member = match (entry.kind(), name) {
                ("spread_element", _) => {
                    spread.push(b.visit(entry.first(), Usage::expecting(expected)));
                    continue;
                }
                ("method_definition", _) => method(b, entry, wanted),
                (_, Some(name)) => {
                    let given = entry.field("value");
                    let kind = if given.is_some_and(is_function) { Kind::Method } else { Kind::Field };
                    let member = b.define(entry, Some(name), given.and_then(|given| given.field("body")), kind);
                    b.def(member).value =
                        variable.unwrap_or_else(|| b.inside(member, |b| b.visit(given, Usage::expecting(wanted))));
                    let hands_on = is_shorthand || given.is_some_and(|given| modules::has_same_name(b, given, name));
                    b.def(member).flags |= Flags::ALIAS.when(hands_on);
                    if let Some(given) = given {
                        bundlers::read_option(b, b.text(name), given);
                    }
                    member
                }
                (_, None) => {
                    b.visit(entry.field("value"), Usage::expecting(wanted));
                    continue;
                }
            };
            b.def(member).flags |= Flags::IMPLIED;
        }
    });
    b.def(id).supers = spread.into();
    b.instance_of(id)
}

fn bind_locals(b: &mut Builder<'_>, pattern: Node<'_>, value: ExprId) {
    bind_pattern(b, pattern, value, &mut |b, name, value| b.local(name, Kind::Variable, value));
}

/// Calls `bind` for each name in a pattern, with its part of `value`.
pub fn bind_pattern<'t>(b: &mut Builder<'_>, pattern: impl Into<Option<Node<'t>>>, value: ExprId, bind: Bind<'_>) {
    let Some(pattern) = pattern.into() else { return };
    match pattern.kind() {
        "identifier" => bind(b, pattern, value),
        "shorthand_property_identifier_pattern" => {
            let part = b.use_member(value, Some(pattern), Space::Value, Role::Reference);
            bind(b, pattern, part);
        }
        "pair_pattern" => {
            let key = member_name(b, pattern);
            let part = b.use_member(value, key, Space::Value, Role::Reference);
            bind_pattern(b, pattern.field("value"), part, bind);
        }
        "array_pattern" => {
            let mut index = 0;
            for part in pattern.tokens() {
                index += usize::from(part.is(","));
                let element = if part.is("rest_pattern") { value } else { b.nth(value, index) };
                bind_pattern(b, part, element, bind);
            }
        }
        "assignment_pattern" | "object_assignment_pattern" => {
            b.read(pattern.field("right"));
            bind_pattern(b, pattern.field("left"), value, bind);
        }
        "object_pattern" | "rest_pattern" => pattern.children().for_each(|part| bind_pattern(b, part, value, bind)),
        _ if pattern.is_named() => {
            b.visit(pattern, Usage::WRITE);
        }
        _ => {}
    }
}

/// The name of a JSX element, unless it is one of HTML.
fn component_name<'t>(b: &Builder<'_>, element: Node<'t>) -> Option<Node<'t>> {
    element.field("name").filter(|name| !name.is("identifier") || !b.text(*name).starts_with(char::is_lowercase))
}

/// `<Button size=…>` calls `Button`, and its attributes are the keys of the first argument.
fn jsx_element(b: &mut Builder<'_>, node: Node<'_>) {
    let callee = b.visit(component_name(b, node), Usage::CALL);
    let props = b.derive(callee, |callee| Expr::Argument { callee, before: [].into(), count: 1 });
    for attribute in node.fields("attribute") {
        if !attribute.is("jsx_attribute") {
            b.read(attribute);
            continue;
        }
        let name = attribute.first().filter(|_| props != ExprId::UNKNOWN);
        let expected = b.use_member(props, name, Space::Key, Role::Write);
        b.visit(attribute.children().nth(1), Usage::expecting(expected));
    }
}
