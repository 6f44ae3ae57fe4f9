//! Kotlin: files, imports and classes.

mod body;
mod calls;
mod members;
mod names;
mod prepare;
mod routes;
mod types;

use crate::prelude::*;
use body::visit;

pub static EXTRACTOR: Extractor =
    Extractor { prepare: prepare::prepare, read_routes: routes::read, ..Extractor::new(&GRAMMAR, visit) };

static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| Grammar::new(tree_sitter_kotlin_ng::LANGUAGE));

/// The parameters of a primary constructor that are no properties. Only initialisers see them.
type Captured = [(NameId, ExprId)];

fn import(b: &mut Builder<'_>, node: Node<'_>) {
    let Some(path) = node.child("qualified_identifier") else { return };
    let (parts, is_wildcard) = (path.children().collect::<Vec<_>>(), node.has("*"));
    // Most of the path is a package by convention, and needs no look-up part by part.
    let qualifiers = &parts[..parts.len().saturating_sub(usize::from(!is_wildcard))];
    let length = qualifiers.iter().take_while(|part| !b.text(**part).starts_with(char::is_uppercase)).count();
    parts[..length].iter().for_each(|part| b.span(*part, Role::Import));
    let mut value = b.module(parts[..length].last().map_or("", |last| b.slice(path.start(), last.end())));
    for (index, part) in parts.iter().enumerate().skip(length) {
        let space = if index < qualifiers.len() { Space::Type } else { Space::Any };
        value = b.use_member(value, Some(*part), space, Role::Import);
    }
    let alias = node.child("identifier").or(parts.last().copied()).filter(|_| !is_wildcard);
    let alias = alias.map_or(NameId::NONE, |alias| b.name(alias));
    b.import(node, alias, value);
}

fn has_modifier(b: &Builder<'_>, node: Node<'_>, word: &str) -> bool {
    node.child("modifiers").is_some_and(|list| list.children().any(|modifier| b.text(modifier) == word))
}

/// Reads a declaration's annotations, and gives its flags.
fn modifiers(b: &mut Builder<'_>, node: Node<'_>) -> Flags {
    b.read(node.child("modifiers"));
    Flags::PUBLIC.when(!has_modifier(b, node, "private") && !b.in_function())
}

/// Reads a class, an interface or an object, and gives an instance of it.
fn class(b: &mut Builder<'_>, node: Node<'_>) -> ExprId {
    let is_companion = node.is("companion_object");
    let mut flags = modifiers(b, node) | Flags::SINGLETON.when(is_companion || node.is("object_declaration"));
    flags |= Flags::COMPANION.when(is_companion) | Flags::DECLARATION.when(has_modifier(b, node, "expect"));
    let kind = match node.has("interface") {
        true => Kind::Interface,
        false if has_modifier(b, node, "enum") => Kind::Enum,
        false => Kind::Class,
    };
    let body = node.child("class_body").or(node.child("enum_class_body"));
    let id = b.define(node, node.field("name").or(node.child("companion")), body, kind);
    if is_companion && node.field("name").is_none() {
        b.def(id).name = b.intern("Companion");
    }
    b.def(id).flags |= flags;
    b.bind_if_local(id);
    let outer_scope = b.scope;
    b.inside(id, |b| {
        types::type_parameters(b, node);
        let captured = node.child("primary_constructor").map(|list| primary_constructor(b, list)).unwrap_or_default();
        if has_modifier(b, node, "data") {
            // A data class comes apart into its constructor's properties.
            let fields = b.defs[id.index()..].iter().filter(|def| def.parent == Some(id) && def.kind == Kind::Field);
            let fields = Expr::Tuple(fields.map(|field| field.value).collect());
            b.def(id).value = b.add(fields);
        }
        supertypes(b, id, node, outer_scope, &captured);
        class_body(b, id, body, &captured);
    });
    b.instance_of(id)
}

fn with_captured(b: &mut Builder<'_>, captured: &Captured, read: impl FnOnce(&mut Builder<'_>)) {
    b.scoped(|b| {
        captured.iter().for_each(|(name, local)| b.bind(*name, *local));
        read(b);
    });
}

fn supertypes(b: &mut Builder<'_>, id: DefId, node: Node<'_>, outer_scope: Option<DefId>, captured: &Captured) {
    let mut supers = Vec::new();
    let specifiers = node.child("delegation_specifiers").into_iter().flat_map(Node::children);
    for specifier in specifiers.filter_map(|specifier| specifier.children().last()) {
        let has_more = specifier.is("constructor_invocation") || specifier.is("explicit_delegation");
        let Some(written) = (if has_more { specifier.first() } else { Some(specifier) }) else { continue };
        // The header cannot see inherited members, and looking for them there would go in circles.
        b.scope = outer_scope;
        let parent = types::type_as(b, written, Role::Implementation);
        supers.push(parent);
        b.scope = outer_scope.filter(|_| node.is("object_literal")).or(Some(id));
        if let Some(rest) = specifier.children().nth(1).filter(|_| has_more) {
            with_captured(b, captured, |b| match *b.expr(parent) {
                Expr::Instance { of, .. } if rest.is("value_arguments") => calls::arguments(b, of, Some(rest)),
                _ => b.read_uses(rest),
            });
        }
    }
    b.scope = Some(id);
    b.def(id).supers = supers.into();
}

fn class_body(b: &mut Builder<'_>, id: DefId, body: Option<Node<'_>>, captured: &Captured) {
    names::enter_class(b, id);
    for member in body.into_iter().flat_map(Node::children) {
        match member.kind() {
            "property_declaration" => members::property(b, member, captured),
            "anonymous_initializer" => with_captured(b, captured, |b| {
                b.function_body(ExprId::UNKNOWN, |b| b.read_opaque(member));
            }),
            _ => b.read_uses(member),
        }
    }
}

/// Defines the constructor, which has no name, and its properties.
fn primary_constructor(b: &mut Builder<'_>, node: Node<'_>) -> Vec<(NameId, ExprId)> {
    modifiers(b, node);
    let id = b.define(node, None, None, Kind::Constructor);
    let (mut params, mut captured) = (Vec::new(), Vec::new());
    b.scoped(|b| {
        for parameter in node.child("class_parameters").into_iter().flat_map(Node::children) {
            let Some(name) = parameter.child("identifier") else { continue };
            let (flags, is_vararg) = (modifiers(b, parameter), has_modifier(b, parameter, "vararg"));
            let declared = types::declared(b, parameter);
            if let Some(default) = parameter.after("=") {
                b.visit(default, Usage::expecting(declared));
                b.def(id).optional_params = b.def(id).optional_params.saturating_add(1);
            }
            b.def(id).flags |= Flags::VARIADIC.when(is_vararg);
            params.push(declared);
            let (label, is_optional) = (b.name(name), is_vararg || parameter.has("="));
            b.labels.push(cx_facts::Label { function: id, name: label, is_optional, repeats: is_vararg });
            let value = if is_vararg { b.builtin("Array", &[declared]) } else { declared };
            if parameter.has("val") || parameter.has("var") {
                b.define_value(parameter, name, Kind::Field, flags, value);
            } else {
                b.local(name, Kind::Parameter, value);
                let name = b.name(name);
                captured.extend(b.binding(name).map(|(local, _)| (name, local)));
            }
        }
    });
    b.def(id).value = b.add(Expr::Function { params: params.into(), result: ExprId::UNKNOWN });
    captured
}

fn enum_entry(b: &mut Builder<'_>, node: Node<'_>) {
    let (Some(name), Some(owner)) = (node.child("identifier"), b.parent) else { return };
    modifiers(b, node);
    let owner = b.add(Expr::Def(owner));
    let value = b.instance(owner, &[]);
    let id = b.define_value(node, name, Kind::Variant, Flags::PUBLIC | Flags::STATIC, value);
    b.inside(id, |b| {
        calls::arguments(b, owner, node.child("value_arguments"));
        if let Some(body) = node.child("class_body") {
            b.def(id).body = body.start();
            let class = b.define(body, None, None, Kind::Class);
            b.def(class).supers = [value].into();
            b.inside(class, |b| class_body(b, class, Some(body), &[]));
        }
    });
}

fn type_alias(b: &mut Builder<'_>, node: Node<'_>) {
    let flags = modifiers(b, node) | Flags::ALIAS;
    let id = b.define(node, node.child("identifier"), None, Kind::Type);
    let value = b.inside_header(id, |b| {
        types::type_parameters(b, node);
        node.after("=").map_or(ExprId::UNKNOWN, |written| types::type_of(b, written))
    });
    b.def(id).flags |= flags;
    b.def(id).value = value;
}
