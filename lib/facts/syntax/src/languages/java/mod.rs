//! Java: declarations and types. Statements and expressions are in `body`.

mod body;
mod frameworks;
mod manifest;
pub mod routes;
mod thymeleaf;

use crate::prelude::*;
use body::visit;
pub use manifest::read_build_file;
pub use thymeleaf::claims as is_template;

pub static EXTRACTOR: Extractor = Extractor { read_routes: routes::read, ..Extractor::new(&GRAMMAR, visit) };
pub static THYMELEAF: Extractor = Extractor::of_template(&GRAMMAR, visit, thymeleaf::read_file);

static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| Grammar::new(tree_sitter_java::LANGUAGE));

fn import(b: &mut Builder<'_>, node: Node<'_>) {
    let Some(path) = node.first() else { return };
    let space = if node.has("static") && !node.has("asterisk") { Space::Any } else { Space::Type };
    let value = imported_path(b, path, space);
    let alias = if node.has("asterisk") { NameId::NONE } else { b.name(path.field("name").unwrap_or(path)) };
    b.import(node, alias, value);
}

/// A dotted name that starts at the outermost package.
fn imported_path(b: &mut Builder<'_>, node: Node<'_>, space: Space) -> ExprId {
    let (name, scope) = (node.field("name").unwrap_or(node), node.field("scope"));
    // Most of the path is a package by convention, and needs no look-up part by part.
    if !b.text(node).contains(char::is_uppercase) && space == Space::Type {
        b.span(node, Role::Import);
        return b.module(b.text(node));
    }
    let of = match scope {
        Some(scope) => imported_path(b, scope, Space::Type),
        None => b.module(""),
    };
    b.use_member(of, Some(name), space, Role::Import)
}

/// Reads a declaration's annotations, and gives its flags.
fn modifiers(b: &mut Builder<'_>, node: Node<'_>) -> Flags {
    let in_interface = b.parent.is_some_and(|parent| b.def(parent).kind == Kind::Interface);
    let Some(modifiers) = node.child("modifiers") else { return Flags::PUBLIC.when(in_interface) };
    b.read_children(modifiers);
    let is_public = modifiers.has("public") || modifiers.has("protected") || in_interface && !modifiers.has("private");
    Flags::PUBLIC.when(is_public) | Flags::STATIC.when(modifiers.has("static"))
}

fn class(b: &mut Builder<'_>, node: Node<'_>, kind: Kind) {
    let flags = modifiers(b, node) | Flags::GENERATED_ACCESSORS.when(frameworks::generates_accessors(b, node));
    let id = b.define(node, node.field("name"), node.field("body"), kind);
    b.def(id).flags |= flags;
    b.bind_if_local(id);
    b.inside_header(id, |b| {
        type_parameters(b, node);
        let mut supers = Vec::new();
        for clause in node.children() {
            let types = clause.child("type_list").unwrap_or(clause).children();
            match clause.kind() {
                "superclass" | "super_interfaces" | "extends_interfaces" => {
                    supers.extend(types.map(|written| type_as(b, written, Role::Implementation)));
                }
                "permits" => {
                    for written in types {
                        type_of(b, written);
                    }
                }
                _ => {}
            }
        }
        b.def(id).supers = supers.into();
        b.scope = Some(id);
        for component in node.items("parameters") {
            let value = declared_type(b, component, component);
            if let Some(name) = component.field("name") {
                b.define_value(component, name, Kind::Field, Flags::PUBLIC | Flags::ACCESSOR, value);
            }
        }
        b.read_children(node.field("body"));
    });
}

/// The body of `new T() { ... }` or of an enum constant.
fn anonymous_class(b: &mut Builder<'_>, body: Node<'_>, parent: ExprId) {
    let id = b.define(body, None, None, Kind::Class);
    b.def(id).supers = [parent].into();
    b.inside(id, |b| b.read_opaque(body));
}

fn enum_constant(b: &mut Builder<'_>, node: Node<'_>) {
    let (Some(name), Some(owner)) = (node.field("name"), b.parent) else { return };
    modifiers(b, node);
    let owner = b.add(Expr::Def(owner));
    let value = b.instance(owner, &[]);
    let id = b.define_value(node, name, Kind::Variant, Flags::PUBLIC | Flags::STATIC, value);
    b.inside(id, |b| {
        b.arguments(owner, node.items("arguments"), visit);
        if let Some(body) = node.field("body") {
            b.def(id).body = body.start();
            anonymous_class(b, body, value);
        }
    });
}

fn type_parameters(b: &mut Builder<'_>, node: Node<'_>) {
    let declare = |parameter| Some((b.type_parameter(parameter, parameter.child("type_identifier")?), parameter));
    let declared: Vec<(DefId, Node<'_>)> = node.items("type_parameters").filter_map(declare).collect();
    for (id, parameter) in declared {
        let bounds = parameter.child("type_bound").into_iter().flat_map(Node::children);
        b.def(id).supers = bounds.map(|bound| type_of(b, bound)).collect();
    }
}

fn method(b: &mut Builder<'_>, node: Node<'_>, kind: Kind) {
    let flags = modifiers(b, node);
    let body = node.field("body");
    if body.is_none() {
        frameworks::read_query_name(b, node);
    }
    let id = b.define(node, node.field("name"), body, kind);
    b.def(id).flags |= flags | Flags::DECLARATION.when(body.is_none());
    b.inside(id, |b| {
        type_parameters(b, node);
        let result = node.field("type").map_or(ExprId::UNKNOWN, |written| type_of(b, written));
        let declared = node.items("parameters").filter(|parameter| !parameter.is("receiver_parameter"));
        let params = declared.map(|node| parameter(b, node, Some(id))).collect();
        b.def(id).value = b.add(Expr::Function { params, result });
        for part in node.children().filter(|part| part.is("throws") || part.field_name() == "value") {
            b.read(part);
        }
        b.function_body(result, |b| b.read(body));
    });
}

/// Binds a parameter, and gives the type of one argument for it.
fn parameter(b: &mut Builder<'_>, node: Node<'_>, method: Option<DefId>) -> ExprId {
    modifiers(b, node);
    let Some(declarator) = node.child("variable_declarator") else {
        let value = declared_type(b, node, node);
        b.local(node.field("name"), Kind::Parameter, value);
        return value;
    };
    let written = node.children().find(|child| !child.is("modifiers"));
    let element = written.map_or(ExprId::UNKNOWN, |written| type_of(b, written));
    let array = b.builtin("[]", &[element]);
    b.local(declarator.field("name"), Kind::Parameter, array);
    if let Some(method) = method {
        b.def(method).flags |= Flags::VARIADIC;
    }
    element
}

fn fields(b: &mut Builder<'_>, node: Node<'_>) {
    let is_final = node.child("modifiers").is_some_and(|modifiers| modifiers.has("final"));
    let flags = modifiers(b, node) | Flags::STATIC.when(node.is("constant_declaration"));
    let in_generating_class = b.parent.is_some_and(|class| b.def(class).flags.has(Flags::GENERATED_ACCESSORS));
    let has_accessors = in_generating_class && !flags.has(Flags::STATIC) || frameworks::generates_accessors(b, node);
    let flags = flags | Flags::GENERATED_ACCESSORS.when(has_accessors);
    let is_constant = node.is("constant_declaration") || is_final && flags.has(Flags::STATIC);
    let written = node.field("type").map_or(ExprId::UNKNOWN, |written| type_of(b, written));
    for declarator in node.fields("declarator") {
        let Some(name) = declarator.field("name") else { continue };
        let value = with_dimensions(b, written, declarator.field("dimensions"));
        let id = b.define_value(node, name, if is_constant { Kind::Constant } else { Kind::Field }, flags, value);
        b.inside(id, |b| b.visit(declarator.field("value"), Usage::expecting(value)));
    }
}

/// The type written in `node`, with any `[]` after the name in `declarator`.
fn declared_type(b: &mut Builder<'_>, node: Node<'_>, declarator: Node<'_>) -> ExprId {
    let written = node.field("type").map_or(ExprId::UNKNOWN, |written| type_of(b, written));
    with_dimensions(b, written, declarator.field("dimensions"))
}

fn with_dimensions(b: &mut Builder<'_>, element: ExprId, dimensions: Option<Node<'_>>) -> ExprId {
    let count = dimensions.map_or(0, |dimensions| b.text(dimensions).matches('[').count());
    (0..count).fold(element, |element, _| b.builtin("[]", &[element]))
}

/// A value of the written type; unknown for `var`.
fn type_of(b: &mut Builder<'_>, node: Node<'_>) -> ExprId {
    type_as(b, node, Role::Type)
}

fn type_as(b: &mut Builder<'_>, node: Node<'_>, role: Role) -> ExprId {
    match node.kind() {
        "type_identifier" if b.text(node) == "var" => ExprId::UNKNOWN,
        "type_identifier" | "scoped_type_identifier" | "generic_type" => {
            let args = type_arguments(b, node);
            let named = type_name(b, node, role);
            b.instance(named, &args)
        }
        "integral_type" | "floating_point_type" | "boolean_type" | "void_type" => b.builtin(b.text(node), &[]),
        "array_type" => {
            let element = node.field("element").map_or(ExprId::UNKNOWN, |element| type_of(b, element));
            with_dimensions(b, element, node.field("dimensions"))
        }
        "annotation" | "marker_annotation" => b.read(node),
        // A wildcard counts as its bound.
        _ => {
            let parts: Vec<_> = node.children().map(|part| type_as(b, part, role)).collect();
            b.known_union(parts)
        }
    }
}

fn type_arguments(b: &mut Builder<'_>, node: Node<'_>) -> Vec<ExprId> {
    node.child("type_arguments").into_iter().flat_map(Node::children).map(|arg| type_of(b, arg)).collect()
}

/// The type itself. Its last name is the last use recorded.
fn type_name(b: &mut Builder<'_>, node: Node<'_>, role: Role) -> ExprId {
    match (node.kind(), node.first()) {
        (_, None) => b.use_name(node, Space::Type, role),
        ("generic_type", Some(name)) => type_name(b, name, role),
        (_, Some(outer)) => {
            let of = type_name(b, outer, Role::Type);
            b.use_member(of, node.children().last(), Space::Type, role)
        }
    }
}
