//! Swift: declarations. The other files read types, statements, patterns, expressions and calls.

mod calls;
mod expressions;
mod patterns;
mod statements;
mod types;

use cx_facts::Label;

use crate::languages::if_directives;
use crate::prelude::*;
use expressions::{bind_implicit, visit};
use types::{annotated_type, constraints, is_type, metatype, type_after, type_as, type_of, type_parameters};

pub static EXTRACTOR: Extractor =
    Extractor { conditions: if_directives::conditions, ..Extractor::new(&GRAMMAR, visit) };

static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| Grammar::new(tree_sitter_swift::LANGUAGE));

fn import(b: &mut Builder<'_>, node: Node<'_>) {
    let Some(name) = node.child("identifier").and_then(Node::first) else { return };
    b.span(name, Role::Import);
    let module = b.module(b.text(name));
    b.import(node, NameId::NONE, module);
}

fn container(b: &mut Builder<'_>) -> Option<DefId> {
    b.parent.filter(|&parent| b.def(parent).kind.is_container())
}

/// Defines `name`, with what the modifiers of the declaration `node` say of it.
fn declare(b: &mut Builder<'_>, node: Node<'_>, name: Node<'_>, body: Option<Node<'_>>, kind: Kind) -> DefId {
    let modifiers = || node.child("modifiers").into_iter().flat_map(Node::children);
    let says = |words: &[&str]| modifiers().any(|modifier| words.contains(&b.text(modifier)));
    let (is_private, is_public) = (says(&["private", "fileprivate"]), says(&["public", "open"]));
    let is_static = says(&["static", "class"]) || kind.is_callable() && node.has("class") || kind == Kind::Variant;
    let takes_access = !says(&["internal"]) && !is_private;
    let is_deprecated =
        modifiers().map(|modifier| b.text(modifier)).any(|text| text.starts_with("@available(*, deprecated"));
    let shares_access = container(b).map(|parent| b.def(parent)).is_some_and(|parent| {
        parent.flags.has(Flags::PUBLIC)
            && (matches!(parent.kind, Kind::Impl | Kind::Interface) || kind == Kind::Variant)
    });
    let id = b.define(node, Some(name), body, kind);
    b.def(id).flags |= Flags::PUBLIC.when(is_public || shares_access && takes_access)
        | Flags::STATIC.when(is_static)
        | Flags::DEPRECATED.when(is_deprecated)
        | Flags::FILE_PRIVATE.when(is_private);
    b.bind_if_local(id);
    id
}

fn attributes(b: &mut Builder<'_>, node: Node<'_>) {
    b.read(node.child("modifiers"));
}

/// Reads the parts of a member, where `self` is the type itself if the member is static.
fn inside_member(b: &mut Builder<'_>, id: DefId, read: impl FnOnce(&mut Builder<'_>)) {
    let owner = container(b);
    b.inside(id, |b| {
        if let Some(owner) = owner {
            let this = b.add(Expr::This(owner));
            let this = if b.def(id).flags.has(Flags::STATIC) { metatype(b, this) } else { this };
            bind_implicit(b, "self", this);
        }
        read(b);
    });
}

fn type_declaration(b: &mut Builder<'_>, node: Node<'_>) {
    let Some(written) = node.field("name") else { return };
    let kind = match node.field("declaration_kind").map_or("", Node::kind) {
        "struct" => Kind::Struct,
        "enum" => Kind::Enum,
        "protocol" => Kind::Interface,
        "extension" => Kind::Impl,
        _ => Kind::Class,
    };
    attributes(b, node);
    let name = written.children().filter(|part| part.is("type_identifier")).last().unwrap_or(written);
    let id = declare(b, node, name, node.field("body"), kind);
    if kind == Kind::Impl {
        b.def(id).value = type_of(b, written);
        match written.kind() {
            "array_type" => b.def(id).name = b.intern("Array"),
            "dictionary_type" => b.def(id).name = b.intern("Dictionary"),
            _ => {}
        }
    }
    let outer_scope = b.scope;
    b.inside(id, |b| {
        type_parameters(b, node);
        // Looking for a supertype among the inherited members would go in circles.
        b.scope = outer_scope;
        let supers = node.children().filter_map(|part| part.field("inherits_from"));
        b.def(id).supers = supers.map(|written| type_as(b, written, Role::Implementation)).collect();
        b.scope = Some(id);
        constraints(b, node);
        b.read_children(node.field("body"));
    });
}

/// A `typealias`, or a protocol's `associatedtype`.
fn type_alias(b: &mut Builder<'_>, node: Node<'_>) {
    let Some(name) = node.child("type_identifier") else { return };
    let id = declare(b, node, name, None, Kind::Type);
    b.def(id).flags |= Flags::ALIAS.when(node.is("typealias_declaration"));
    b.inside_header(id, |b| {
        type_parameters(b, node);
        b.def(id).supers = node.after(":").map(|bound| type_of(b, bound)).into_iter().collect();
        b.def(id).value = type_after(b, node, "=");
        constraints(b, node);
    });
}

fn enum_cases(b: &mut Builder<'_>, node: Node<'_>) {
    let mut case = None;
    for part in node.children() {
        match case {
            _ if part.field_name() == "name" => case = Some(declare(b, node, part, None, Kind::Variant)),
            Some(id) if part.is("enum_type_parameters") => {
                let payload = part.children().filter(|written| is_type(*written)).map(|one| type_of(b, one)).collect();
                b.def(id).value = b.add(Expr::Tuple(payload));
            }
            _ => b.read_uses(part),
        }
    }
}

/// A function, method, initialiser, subscript or macro.
fn function(b: &mut Builder<'_>, node: Node<'_>) {
    let Some(name) = node.child("subscript").or(node.child("deinit")).or(node.field("name")) else { return };
    let name = node.after("macro").unwrap_or(name);
    let kind = match container(b) {
        _ if node.is("macro_declaration") => Kind::Macro,
        Some(_) if node.is("init_declaration") => Kind::Constructor,
        Some(_) => Kind::Method,
        None => Kind::Function,
    };
    attributes(b, node);
    let body = node.field("body").or(node.child("computed_property"));
    let id = declare(b, node, name, body, kind);
    b.def(id).flags |= Flags::DECLARATION.when(body.is_none());
    inside_member(b, id, |b| {
        type_parameters(b, node);
        constraints(b, node);
        b.read(node.child("throws_clause"));
        let params = parameters(b, node, id).into();
        let result = match b.scope {
            Some(owner) if kind == Kind::Constructor => b.add(Expr::This(owner)),
            _ => type_after(b, node, "->"),
        };
        b.def(id).value = b.add(Expr::Function { params, result });
        if let Some(body) = body {
            accessors(b, body, result);
        }
    });
}

/// Binds a function's parameters, stores their labels, and gives the type of one argument for each.
fn parameters(b: &mut Builder<'_>, node: Node<'_>, function: DefId) -> Vec<ExprId> {
    let mut types = Vec::new();
    let mut parts = node.tokens().peekable();
    while let Some(parameter) = parts.find(|part| part.is("parameter")) {
        let names = parameter.children().filter(|part| part.is("simple_identifier"));
        let (Some(label), Some(name)) = (names.clone().next(), names.last()) else { continue };
        let (value, is_variadic) = (type_after(b, parameter, ":"), parameter.has("..."));
        let default = parts.next_if(|part| part.is("=")).and_then(|_| parts.next());
        b.visit(default, Usage::expecting(value));
        let bound = if is_variadic { b.builtin("Array", &[value]) } else { value };
        b.local(name, Kind::Parameter, bound);
        let label = b.intern(b.text(label).trim_matches('`'));
        b.labels.push(Label {
            function,
            name: label,
            is_optional: default.is_some() || is_variadic,
            repeats: is_variadic,
        });
        types.push(value);
        let def = b.def(function);
        def.flags |= Flags::VARIADIC.when(is_variadic);
        def.optional_params = def.optional_params.saturating_add(u8::from(default.is_some()));
    }
    types
}

/// A body that gives a `value`: plain statements, or `get`, `set`, `didSet` and their like.
fn accessors(b: &mut Builder<'_>, body: Node<'_>, value: ExprId) {
    for part in body.children() {
        b.scoped(|b| {
            match (part.kind(), part.child("simple_identifier")) {
                ("statements", _) => {}
                (_, Some(name)) => b.local(name, Kind::Parameter, value),
                ("didset_clause", None) => bind_implicit(b, "oldValue", value),
                _ => bind_implicit(b, "newValue", value),
            }
            let code = if part.is("statements") { Some(part) } else { part.child("statements") };
            b.function_body(value, |b| b.visit(code, Usage::expecting(value)));
        });
    }
}

/// `let` or `var`, with one pattern or several.
fn variables(b: &mut Builder<'_>, node: Node<'_>) {
    attributes(b, node);
    let is_member = container(b).is_some();
    let parts: Vec<_> = node.children().collect();
    for binding in parts.chunk_by(|_, next| !next.is("pattern")).filter(|binding| binding[0].is("pattern")) {
        let find = |kinds: &[&str]| binding.iter().copied().find(|part| kinds.contains(&part.kind()));
        let declared = annotated_type(b, find(&["type_annotation"]));
        let initial = binding.iter().copied().find(|part| part.field_name() == "value");
        let body = find(&["computed_property", "willset_didset_block"]);
        let read = |b: &mut Builder<'_>| {
            let given = b.visit(initial, Usage::expecting(declared));
            let value = declared.or(given);
            if let Some(body) = body {
                accessors(b, body, value);
            }
            value
        };
        let Some(name) = binding[0].child("simple_identifier").filter(|_| is_member || !b.in_function()) else {
            let value = read(b);
            patterns::pattern(b, binding[0], value, true);
            continue;
        };
        let kind = match node.child("value_binding_pattern").map(|keyword| b.text(keyword)) {
            _ if is_member => Kind::Field,
            Some("let") => Kind::Constant,
            _ => Kind::Variable,
        };
        let id = declare(b, node, name, body, kind);
        inside_member(b, id, |b| b.def(id).value = read(b));
    }
}
