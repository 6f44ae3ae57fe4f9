//! What holds other declarations: classes, enums, namespaces and templates; and `using`.

use super::declarations::{declaration, define};
use super::declarators;
use super::types::{bare_name, path, qualifier, split_path, step, type_of, written_type};
use crate::prelude::*;

/// What stands before a declaration proper.
#[derive(Clone, Copy)]
pub struct Header<'t> {
    /// The declaration, with any `template <...>`.
    pub whole: Node<'t>,
    pub template: Option<Node<'t>>,
}

impl<'t> Header<'t> {
    pub fn of(whole: Node<'t>) -> Self {
        Self { whole, template: None }
    }

    /// Binds the template's parameters, as the first children of the current definition.
    pub fn bind_parameters(self, b: &mut Builder<'_>) {
        let outer = self.whole.field("parameters").filter(|_| self.template.is_some());
        let outer = outer.filter(|outer| self.template.is_some_and(|own| own.start() != outer.start()));
        let params = self.template.into_iter().chain(outer).flat_map(Node::children);
        let mut values = Vec::new();
        for param in params {
            let param = param.children().last().filter(|_| param.kind().starts_with("template_")).unwrap_or(param);
            if param.kind().contains("type_parameter") {
                let name = param.field("name").or(param.first().filter(|name| name.field_name().is_empty()));
                if let Some(name) = name {
                    b.type_parameter(param, name);
                }
                values.extend(param.field("default_type"));
            } else {
                values.push(param);
            }
        }
        for value in values {
            if value.kind().ends_with("declaration") {
                declarators::parameter(b, value);
            } else {
                type_of(b, value);
            }
        }
    }
}

pub fn template(b: &mut Builder<'_>, whole: Node<'_>, node: Node<'_>) {
    let Some(inner) = node.children().last() else { return };
    let header = Header { whole, template: node.field("parameters") };
    match inner.kind() {
        "template_declaration" => template(b, whole, inner),
        "declaration" | "field_declaration" | "function_definition" => declaration(b, inner, header),
        "alias_declaration" | "concept_definition" => alias(b, inner, header),
        "struct_specifier" | "class_specifier" | "union_specifier" => {
            tagged_type(b, inner, header);
        }
        _ => {}
    }
}

pub fn alias(b: &mut Builder<'_>, node: Node<'_>, header: Header<'_>) {
    let Some(name) = node.field("name") else { return };
    let id = define(b, header.whole, Some(name), None, Kind::Type, Flags::ALIAS);
    b.inside_header(id, |b| {
        header.bind_parameters(b);
        b.def(id).value = node.children().last().map_or(ExprId::UNKNOWN, |target| type_of(b, target));
    });
    b.bind_if_local(id);
}

/// `struct tag`, with or without a body.
pub fn tagged_type(b: &mut Builder<'_>, node: Node<'_>, header: Header<'_>) -> ExprId {
    let named = match (node.field("name"), node.field("body")) {
        (Some(tag), None) if header.template.is_none() && tag.is("type_identifier") => {
            // Tags have names of their own, which no typedef or variable hides.
            let name = b.name(tag);
            let mut named = b.lookup(name, Space::Type);
            if !matches!(b.expr(named), Expr::Def(_)) {
                named = b.add(Expr::Name { name, space: Space::Key, scope: b.scope });
            }
            b.refer(tag, Role::Type, named)
        }
        (Some(name), None) if header.template.is_none() => path(b, name, Space::Type, Role::Type),
        _ => {
            let id = define_type(b, node, header);
            b.add(Expr::Def(id))
        }
    };
    b.instance(named, &[])
}

pub fn define_type(b: &mut Builder<'_>, node: Node<'_>, header: Header<'_>) -> DefId {
    let kind = match node.kind() {
        "class_specifier" => Kind::Class,
        "enum_specifier" => Kind::Enum,
        _ => Kind::Struct,
    };
    let (qualifiers, name) = node.field("name").map(split_path).unzip();
    let (qualifiers, body) = (qualifiers.unwrap_or_default(), node.field("body"));
    let is_unscoped = kind == Kind::Enum && !node.has("class") && !node.has("struct");
    let flags = Flags::DECLARATION.when(body.is_none()) | Flags::UNSCOPED.when(is_unscoped);
    let id = define(b, header.whole, name.map(bare_name), body, kind, flags);
    b.bind_if_local(id);
    b.inside_header(id, |b| {
        header.bind_parameters(b);
        b.def(id).owner = qualifiers.last().map_or(NameId::NONE, |owner| b.name(bare_name(*owner)));
        b.def(id).owner_expr = qualifier(b, None, &qualifiers).unwrap_or_default();
        // A specialisation has the arguments that it is for as its value.
        let arguments = Vec::from_iter(
            name.into_iter().flat_map(|name| name.items("arguments")).map(|written| type_of(b, written)),
        );
        if !arguments.is_empty() {
            b.def(id).value = b.add(Expr::Tuple(arguments.into()));
        }
        if let Some(written) = node.field("base") {
            type_of(b, written);
        }
        let bases = node.child("base_class_clause").into_iter().flat_map(Node::children);
        let bases = bases.filter(|base| !base.is("access_specifier") && !base.is("attribute_declaration"));
        let base = |base| {
            let named = path(b, base, Space::Type, Role::Implementation);
            b.instance(named, &[])
        };
        let supers = bases.map(base).collect();
        b.def(id).supers = supers;
        b.scope = Some(id);
        if let Some(body) = body {
            members(b, id, body);
        }
    });
    if is_unscoped && b.in_function() {
        for variant in id.index() + 1..b.defs.len() {
            b.bind_def(DefId(variant as u32));
        }
    }
    id
}

fn members(b: &mut Builder<'_>, owner: DefId, body: Node<'_>) {
    let mut is_public = b.def(owner).kind != Kind::Class;
    for member in body.children() {
        let first = b.defs.len();
        match (member.kind(), member.field("name")) {
            ("access_specifier", _) => is_public = b.text(member) != "private",
            ("enumerator", Some(name)) => {
                b.define_value(member, name, Kind::Variant, Flags::STATIC, ExprId::UNKNOWN);
                b.read(member.field("value"));
            }
            _ => b.read_uses(member),
        }
        for def in b.defs[first..].iter_mut().filter(|def| def.parent == Some(owner)) {
            def.flags |= Flags::PUBLIC.when(is_public);
        }
    }
}

/// The names in `a::b::c`.
fn namespace_names(node: Node<'_>) -> Vec<Node<'_>> {
    if node.is("nested_namespace_specifier") { node.children().flat_map(namespace_names).collect() } else { vec![node] }
}

pub fn namespace(b: &mut Builder<'_>, node: Node<'_>) {
    let names = node.field("name").map(namespace_names).unwrap_or_default();
    nested_namespaces(b, node, &names);
}

fn nested_namespaces(b: &mut Builder<'_>, node: Node<'_>, names: &[Node<'_>]) {
    let (body, flags) = (node.field("body"), Flags::UNSCOPED.when(node.has("inline")));
    let id = define(b, node, names.first().copied(), body, Kind::Module, flags);
    b.inside(id, |b| match names {
        [_, inner @ ..] if !inner.is_empty() => nested_namespaces(b, node, inner),
        _ => b.read_children(body),
    });
}

pub fn namespace_alias(b: &mut Builder<'_>, node: Node<'_>) {
    let (Some(name), Some(target)) = (node.field("name"), node.children().nth(1)) else { return };
    let parts = namespace_names(target).into_iter();
    let value = parts.fold(None, |of, part| Some(step(b, of, part, Space::Type, Role::Import)));
    let alias = b.name(name);
    b.import(node, alias, value.unwrap_or_default());
}

pub fn using(b: &mut Builder<'_>, node: Node<'_>) {
    let Some(target) = node.first() else { return };
    let is_wildcard = node.has("namespace") || node.has("enum");
    let value = path(b, target, if is_wildcard { Space::Type } else { Space::Any }, Role::Import);
    // `using Base::member` names what is inherited anyway.
    if b.in_function() || b.scope.is_none_or(|scope| b.def(scope).kind == Kind::Module) {
        let alias = if is_wildcard { NameId::NONE } else { b.name(split_path(target).1) };
        b.import(node, alias, value);
    }
}

/// A friend that is only declared is a member of nothing; one with a body is found through its class.
pub fn friend(b: &mut Builder<'_>, node: Node<'_>) {
    let Some(inner) = node.first() else { return };
    match inner.kind() {
        "function_definition" => declaration(b, inner, Header::of(node)),
        "declaration" => {
            let (written, declarator) = (written_type(b, inner), inner.field("declarator"));
            declarators::apply(b, declarator, written, None);
            let name = declarator.and_then(|declarator| declarators::declared(declarator).name);
            if let Some(name) = name {
                path(b, name, Space::Callable, Role::Reference);
            }
        }
        _ => {
            type_of(b, inner);
        }
    }
}
