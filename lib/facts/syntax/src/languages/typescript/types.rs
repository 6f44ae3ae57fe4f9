//! TypeScript's type expressions.

use super::receivers::this;
use super::{function, members};
use crate::prelude::*;

/// `Parameters<F>` is taken to have this many.
const MAX_PARAMETERS: usize = 4;

pub fn optional_type(b: &mut Builder<'_>, node: Option<Node<'_>>) -> ExprId {
    node.map_or(ExprId::UNKNOWN, |node| type_of(b, node))
}

/// A value of the written type.
pub fn type_of(b: &mut Builder<'_>, node: Node<'_>) -> ExprId {
    type_as(b, node, Role::Type)
}

pub fn type_as(b: &mut Builder<'_>, node: Node<'_>, role: Role) -> ExprId {
    match node.kind() {
        "type_identifier" | "nested_type_identifier" | "generic_type" => {
            let named = type_name(b, if node.is("generic_type") { node.first().unwrap_or(node) } else { node }, role);
            let args = type_arguments(b, node);
            match (node.first().map_or("", |name| b.text(name)), &args[..]) {
                ("ReturnType", &[function]) => b.derive(function, Expr::Result),
                ("InstanceType", &[class]) => b.instance(class, &[]),
                ("Awaited", &[promise]) => b.derive(promise, Expr::Unwrap),
                ("Parameters" | "ConstructorParameters", &[function]) => {
                    let first = (0..MAX_PARAMETERS).map(|index| b.parameter_of(function, index)).collect();
                    b.add(Expr::Tuple(first))
                }
                ("ComponentProps" | "React.ComponentProps", &[component]) => b.parameter_of(component, 0),
                _ => b.instance(named, &args),
            }
        }
        "predefined_type" if b.text(node) == "never" => ExprId::UNKNOWN,
        "predefined_type" => b.builtin(b.text(node), &[]),
        "literal_type" => {
            let literal = node.first().unwrap_or(node);
            let value = b.read(literal);
            match literal.kind() {
                "string" => super::narrowing::tag(b, literal, value),
                "null" | "undefined" => ExprId::UNKNOWN,
                _ => value,
            }
        }
        "this_type" | "this" => this(b),
        "array_type" => {
            let element = optional_type(b, node.first());
            b.builtin("Array", &[element])
        }
        "tuple_type" => {
            let parts = node.children().map(|part| type_of(b, part.field("type").unwrap_or(part))).collect();
            b.add(Expr::Tuple(parts))
        }
        "function_type" | "constructor_type" => b.scoped(|b| function(b, node, None, ExprId::UNKNOWN)),
        "object_type" => {
            let id = b.define(node, None, None, Kind::Interface);
            b.inside_header(id, |b| members(b, node));
            b.instance_of(id)
        }
        "type_query" => b.read(node.first()),
        "member_expression" | "call_expression" => {
            let named = b.visit(node, Usage::TYPE);
            b.instance(named, &[])
        }
        "lookup_type" => {
            let (of, key) = (optional_type(b, node.first()), node.children().nth(1));
            optional_type(b, key);
            match key.and_then(Node::first).and_then(|literal| literal.child("string_fragment")) {
                Some(name) => b.member(of, b.text(name), Space::Value),
                None => b.derive(of, Expr::Index),
            }
        }
        "index_type_query" | "template_literal_type" => {
            optional_types(b, node.children());
            b.builtin("string", &[])
        }
        "conditional_type" => b.scoped(|b| {
            declare_inferred(b, node.field("right"));
            let parts = optional_types(b, node.children());
            b.known_union(parts.into_iter().skip(2))
        }),
        "infer_type" => ExprId::UNKNOWN,
        "type_predicate" => {
            b.read(node.field("name"));
            let proven = optional_type(b, node.field("type"));
            b.builtin("is", &[proven])
        }
        _ => {
            let mut parts = Vec::new();
            for part in node.children() {
                let value = type_as(b, part, role);
                // The grammar nests `a | b | c` to the left.
                match b.expr(value) {
                    Expr::Union(inner) => parts.extend_from_slice(inner),
                    Expr::Unknown => {}
                    _ => parts.push(value),
                }
            }
            b.union(parts)
        }
    }
}

/// The `R` of `infer R` is in scope for the whole conditional type, however deep in its pattern it stands.
fn declare_inferred(b: &mut Builder<'_>, pattern: Option<Node<'_>>) {
    let Some(node) = pattern.filter(|node| !node.is("conditional_type")) else { return };
    match node.first().filter(|_| node.is("infer_type")) {
        Some(name) => {
            let id = b.type_parameter(node, name);
            b.def(id).supers = optional_types(b, node.children().skip(1)).into();
        }
        None => node.children().for_each(|part| declare_inferred(b, Some(part))),
    }
}

fn optional_types<'t>(b: &mut Builder<'_>, nodes: impl Iterator<Item = Node<'t>>) -> Vec<ExprId> {
    nodes.map(|node| type_of(b, node)).collect()
}

fn type_name(b: &mut Builder<'_>, node: Node<'_>, role: Role) -> ExprId {
    // `prepare` has made one name of `import("x")`.
    if let Some(quoted) = b.text(node).strip_prefix("import(").filter(|_| node.is("identifier")) {
        return b.module(quoted.trim_matches(['"', '\'', ')']));
    }
    let Some(outer) = node.first() else { return b.use_name(node, Space::Type, role) };
    let of = type_name(b, outer, Role::Reference);
    b.use_member(of, node.children().last(), Space::Type, role)
}

pub fn type_arguments(b: &mut Builder<'_>, node: Node<'_>) -> Vec<ExprId> {
    optional_types(b, node.items("type_arguments"))
}

/// A parameter's default counts as a bound, since it is what a use without arguments gets.
pub fn type_parameters(b: &mut Builder<'_>, node: Node<'_>) {
    let declare = |parameter: Node<'_>| parameter.field("name").map(|name| b.type_parameter(parameter, name));
    let declared: Vec<_> = node.items("type_parameters").map(declare).collect();
    for (id, parameter) in declared.into_iter().zip(node.items("type_parameters")) {
        let bounds =
            optional_types(b, parameter.children().filter(|part| part.field_name() != "name" && !part.is("const")));
        if let Some(id) = id {
            b.def(id).supers = bounds.clone().into();
        }
    }
}

/// `[key: string]: T`, or the mapped type `[K in keyof S]: T`, which has the members of `S`.
pub fn index_signature(b: &mut Builder<'_>, node: Node<'_>) -> DefId {
    let holder = b.parent;
    let id = b.define(node, None, None, Kind::Field);
    b.inside(id, |b| {
        if let Some(clause) = node.child("mapped_type_clause") {
            if let Some(name) = clause.field("name") {
                b.type_parameter(clause, name);
            }
            let keys = clause.field("type");
            let source = keys.filter(|keys| keys.is("index_type_query")).and_then(Node::first);
            let value = optional_type(b, source.or(keys));
            if let (Some(holder), Some(_)) = (holder, source) {
                b.def(holder).supers = [value].into();
            }
            optional_type(b, clause.field("alias"));
        }
        optional_type(b, node.field("index_type"));
        b.def(id).value = optional_type(b, node.field("type"));
    });
    id
}
