//! Methods, constructors, properties, indexers, events and fields.

use cx_facts::{Label, Local};

use super::body::this_or_base;
use super::declarations::{has_modifier, modifiers, type_parameters};
use super::types::{type_as, type_of};
use super::visit;
use crate::prelude::*;

#[derive(Default)]
pub struct Parameters {
    /// For `params`, the type of one argument.
    pub types: Vec<ExprId>,
    labels: Vec<Label>,
    optional: u8,
    is_variadic: bool,
}

impl Parameters {
    /// Makes these the parameters of the definition `id`.
    pub fn describe(&self, b: &mut Builder<'_>, id: DefId, result: ExprId) {
        b.def(id).value = b.add(Expr::Function { params: self.types.clone().into(), result });
        b.def(id).optional_params = self.optional;
        b.labels.extend(self.labels.iter().map(|label| Label { function: id, ..*label }));
        b.def(id).flags |= Flags::VARIADIC.when(self.is_variadic);
    }
}

/// Binds parameters, or for a record defines them as its properties.
pub fn parameters(b: &mut Builder<'_>, list: Option<Node<'_>>, are_properties: bool) -> Parameters {
    let mut all = Parameters::default();
    let Some(list) = list else { return all };
    for part in list.children() {
        // The grammar puts the pieces of a `params` parameter directly into the list.
        let is_rest = part.field_name() == "name";
        let (holder, name) = if is_rest { (list, Some(part)) } else { (part, part.field("name")) };
        let Some(name) = name.filter(|_| is_rest || part.is("parameter")) else { continue };
        let flags = modifiers(b, holder);
        let value = type_of(b, holder.field("type"));
        if holder.has("=") {
            all.optional = all.optional.saturating_add(1);
            b.visit(holder.children().last(), Usage::expecting(value));
        }
        if are_properties {
            b.define_value(part, name, Kind::Field, flags | Flags::PUBLIC, value);
        } else {
            b.local(name, Kind::Parameter, value);
        }
        all.is_variadic |= is_rest;
        let is_optional = is_rest || holder.has("=");
        all.labels.push(Label { function: DefId::default(), name: b.name(name), is_optional, repeats: is_rest });
        all.types.push(if is_rest { b.derive(value, Expr::Element) } else { value });
    }
    all
}

pub fn method(b: &mut Builder<'_>, node: Node<'_>, kind: Kind) {
    let flags = modifiers(b, node) | Flags::FINALISER.when(node.is("destructor_declaration"));
    let body = node.field("body");
    let name = node.field("name").or_else(|| node.field("operator")).or_else(|| node.child("operator"));
    let id = b.define(node, name, body, kind);
    b.def(id).flags |= flags | Flags::DECLARATION.when(body.is_none());
    b.inside(id, |b| {
        type_parameters(b, node);
        explicit_interface(b, node, id);
        let result = type_of(b, node.field("returns").or_else(|| node.field("type")));
        parameters(b, node.field("parameters"), false).describe(b, id, result);
        if node.items("parameters").next().is_some_and(|first| has_modifier(b, first, "this")) {
            b.def(id).flags |= Flags::EXTENSION;
        }
        if let Some(call) = node.child("constructor_initializer") {
            constructor_call(b, call);
        }
        let expected = if has_modifier(b, node, "async") { b.derive(result, Expr::Unwrap) } else { result };
        code(b, body, expected);
    });
}

/// Reads the `IFoo` of a member that is declared as `IFoo.Bar`.
fn explicit_interface(b: &mut Builder<'_>, node: Node<'_>, id: DefId) {
    if let Some(interface) = node.child("explicit_interface_specifier").and_then(Node::first) {
        type_as(b, interface, Role::Type);
        b.def(id).flags |= Flags::EXPLICIT_IMPLEMENTATION;
    }
}

/// `: base(...)` or `: this(...)`
fn constructor_call(b: &mut Builder<'_>, node: Node<'_>) {
    let Some(keyword) = node.child("base").or_else(|| node.child("this")) else { return };
    let of = this_or_base(b, keyword);
    let callee = b.member(of, ".ctor", Space::Any);
    b.refer(keyword, Role::Call, callee);
    b.overloaded_call(callee, node.child("argument_list").into_iter().flat_map(Node::children), visit);
}

fn code(b: &mut Builder<'_>, body: Option<Node<'_>>, expected: ExprId) {
    b.function_body(expected, |b| b.visit(body, Usage::expecting(expected)));
}

/// Also an event with accessors, or an indexer, whose name is `this`. They are methods, since they are overridden.
pub fn property(b: &mut Builder<'_>, node: Node<'_>) {
    let flags = modifiers(b, node);
    let is_abstract =
        has_modifier(b, node, "abstract") || b.parent.is_some_and(|parent| b.def(parent).kind == Kind::Interface);
    let has_code = node.field("value").is_some() || node.items("accessors").any(|one| one.field("body").is_some());
    let body = node.field("accessors").or_else(|| node.field("value")).filter(|_| has_code);
    let id = b.define(node, node.field("name").or_else(|| node.child("this")), body, Kind::Method);
    b.def(id).flags |= flags | Flags::PROPERTY | Flags::DECLARATION.when(is_abstract && !has_code);
    b.inside(id, |b| {
        explicit_interface(b, node, id);
        let value = type_of(b, node.field("type"));
        parameters(b, node.field("parameters"), false).describe(b, id, value);
        for accessor in node.items("accessors") {
            modifiers(b, accessor);
            b.scoped(|b| {
                let keyword = accessor.field("name").filter(|_| accessor.field("body").is_some());
                if let Some(keyword) = keyword.filter(|keyword| !keyword.is("get")) {
                    implied_value(b, keyword, value);
                }
                code(b, accessor.field("body"), value);
            });
        }
        code(b, node.field("value"), value);
    });
}

/// The parameter `value`, which the keyword of a setter introduces.
fn implied_value(b: &mut Builder<'_>, keyword: Node<'_>, value: ExprId) {
    let name = b.intern("value");
    let local = b.add_local(Local { at: keyword.start(), name, kind: Kind::Parameter }, value);
    b.bind(name, local);
}

pub fn fields(b: &mut Builder<'_>, node: Node<'_>) {
    let flags = modifiers(b, node);
    let Some(declaration) = node.child("variable_declaration") else { return };
    let kind = if has_modifier(b, node, "const") { Kind::Constant } else { Kind::Field };
    let value = type_of(b, declaration.field("type"));
    for declarator in declaration.children().filter(|part| part.is("variable_declarator")) {
        let Some(name) = declarator.field("name") else { continue };
        let id = b.define_value(node, name, kind, flags, value);
        b.inside(id, |b| code(b, declarator.children().skip(1).last(), value));
    }
}
