//! Statements, and the choice of a reader for each declaration.

use super::declarations::{attribute, enum_member, type_declaration, written_type_parameters};
use super::members::{fields, method, property};
use super::patterns::{cases, designate};
use super::types::type_of;
use super::{namespace, using};
use crate::prelude::*;

pub fn statement(b: &mut Builder<'_>, node: Node<'_>) {
    match node.kind() {
        "namespace_declaration" => namespace(b, node),
        "using_directive" => using(b, node),
        "record_declaration" if node.has("struct") => type_declaration(b, node, Kind::Struct),
        "class_declaration" | "record_declaration" => type_declaration(b, node, Kind::Class),
        "struct_declaration" => type_declaration(b, node, Kind::Struct),
        "interface_declaration" => type_declaration(b, node, Kind::Interface),
        "enum_declaration" => type_declaration(b, node, Kind::Enum),
        "delegate_declaration" => type_declaration(b, node, Kind::Type),
        "enum_member_declaration" => enum_member(b, node),
        "method_declaration" | "operator_declaration" | "conversion_operator_declaration" => {
            method(b, node, Kind::Method);
        }
        "constructor_declaration" | "destructor_declaration" => method(b, node, Kind::Constructor),
        "local_function_statement" => method(b, node, Kind::Function),
        "property_declaration" | "indexer_declaration" | "event_declaration" => property(b, node),
        "field_declaration" | "event_field_declaration" => fields(b, node),
        "attribute" => attribute(b, node),
        "block" => {
            block(b, node.children());
        }
        "variable_declaration" => variables(b, node),
        "catch_declaration" => {
            let value = type_of(b, node.field("type"));
            b.local(node.field("name"), Kind::Variable, value);
        }
        "foreach_statement" => b.scoped(|b| {
            let declared = type_of(b, node.field("type"));
            let over = b.read(node.field("right"));
            let value = if declared == ExprId::UNKNOWN { b.derive(over, Expr::Element) } else { declared };
            match node.field("left") {
                Some(left) if node.field("type").is_some() => designate(b, left, value),
                left => {
                    b.visit(left, Usage::expecting(value));
                }
            }
            b.read(node.field("body"));
        }),
        "switch_statement" => {
            let subject = b.read(node.field("value"));
            b.scoped(|b| {
                for section in node.items("body") {
                    cases(b, section, subject, Usage::READ);
                }
            });
        }
        "return_statement" => b.returned(node.first()),
        "labeled_statement" => b.read_uses(node.children().nth(1)),
        "goto_statement" if !node.has("case") => {}
        "extern_alias_directive" => {}
        "for_statement" | "while_statement" | "using_statement" | "fixed_statement" | "catch_clause" => {
            b.scoped(|b| b.read_children(node));
        }
        _ => b.read_children(node),
    }
}

pub fn block<'t>(b: &mut Builder<'_>, statements: impl Iterator<Item = Node<'t>> + Clone) -> ExprId {
    b.scoped(|b| {
        statements.clone().filter(|one| one.is("local_function_statement")).for_each(|function| hoist(b, function));
        b.read_all(statements);
    });
    ExprId::UNKNOWN
}

/// A local function is known in its whole block. Its type parameters must be the next definitions.
fn hoist(b: &mut Builder<'_>, function: Node<'_>) {
    let Some(name) = function.field("name") else { return };
    let id = b.define(function, Some(name), function.field("body"), Kind::Function);
    b.hoisted.insert(name.start(), id);
    b.bind_def(id);
    b.inside(id, |b| {
        for (parameter, name) in written_type_parameters(function) {
            let id = b.type_parameter(parameter, name);
            b.hoisted.insert(name.start(), id);
        }
    });
}

fn variables(b: &mut Builder<'_>, node: Node<'_>) {
    let declared = type_of(b, node.field("type"));
    for declarator in node.children().filter(|part| part.is("variable_declarator")) {
        let Some(target) = declarator.first() else { continue };
        let initial = declarator.children().skip(1).last();
        if declared == ExprId::UNKNOWN {
            let given = b.read(initial);
            designate(b, target, given);
        } else {
            designate(b, target, declared);
            b.visit(initial, Usage::expecting(declared));
        }
    }
}
