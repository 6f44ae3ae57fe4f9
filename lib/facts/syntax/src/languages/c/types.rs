//! Written types and qualified names.

use super::{declarators, scopes};
use crate::prelude::*;

/// Pointers and arrays are one type, since each is used like the other.
pub fn pointer(b: &mut Builder<'_>, to: ExprId) -> ExprId {
    if to == ExprId::UNKNOWN { to } else { b.builtin("[]", &[to]) }
}

/// A value of the type in the field `type`; unknown for `auto`.
pub fn written_type(b: &mut Builder<'_>, node: Node<'_>) -> ExprId {
    node.field("type").map_or(ExprId::UNKNOWN, |written| type_of(b, written))
}

pub fn type_of(b: &mut Builder<'_>, node: Node<'_>) -> ExprId {
    match node.kind() {
        // The grammar knows `size_t` and its like, which a project may define itself.
        "primitive_type" if !b.text(node).ends_with("_t") => b.builtin(b.text(node), &[]),
        "primitive_type" | "type_identifier" | "qualified_identifier" | "template_type" => {
            let named = path(b, node, Space::Type, Role::Type);
            b.instance(named, &[])
        }
        "sized_type_specifier" => b.builtin(b.text(node), &[]),
        "struct_specifier" | "union_specifier" | "class_specifier" | "enum_specifier" => {
            scopes::tagged_type(b, node, scopes::Header::of(node))
        }
        "type_descriptor" => {
            let written = written_type(b, node);
            declarators::apply(b, node.field("declarator"), written, None)
        }
        "dependent_type" => node.first().map_or(ExprId::UNKNOWN, |inner| type_of(b, inner)),
        "decltype" | "parameter_pack_expansion" => b.read(node.first()),
        "placeholder_type_specifier" | "macro_type_specifier" => b.read_opaque(node),
        _ => b.read(node),
    }
}

/// Splits `a::b<T>::c` into its qualifiers and the rest. `::c` has none.
pub fn split_path(mut node: Node<'_>) -> (Vec<Node<'_>>, Node<'_>) {
    let mut qualifiers = Vec::new();
    while let Some(name) = node.field("name").filter(|_| node.is("qualified_identifier")) {
        qualifiers.extend(node.field("scope"));
        node = name;
    }
    (qualifiers, node)
}

/// A name without `template` before it or arguments after it.
pub fn bare_name(node: Node<'_>) -> Node<'_> {
    match node.kind() {
        "dependent_name" => node.first().map_or(node, bare_name),
        "template_type" | "template_function" | "template_method" => node.field("name").unwrap_or(node),
        _ => node,
    }
}

/// What a name means that may have qualifiers and template arguments. Its last name is the last use recorded.
pub fn path(b: &mut Builder<'_>, node: Node<'_>, space: Space, role: Role) -> ExprId {
    let (qualifiers, last) = split_path(node);
    let root = b.text(node).starts_with("::").then(|| b.module(""));
    let of = qualifier(b, root, &qualifiers);
    step(b, of, last, space, role)
}

/// The class or namespace that a list of qualifiers leads to.
pub fn qualifier(b: &mut Builder<'_>, root: Option<ExprId>, parts: &[Node<'_>]) -> Option<ExprId> {
    parts.iter().fold(root, |of, part| Some(step(b, of, *part, Space::Type, Role::Type)))
}

/// One part of a path: a member of `of`, or else a name in scope.
pub fn step(b: &mut Builder<'_>, of: Option<ExprId>, node: Node<'_>, space: Space, role: Role) -> ExprId {
    match (node.kind(), node.first()) {
        ("decltype", _) => return type_of(b, node),
        ("dependent_name", Some(inner)) => return step(b, of, inner, space, role),
        _ => {}
    }
    let args: Vec<_> = node.items("arguments").map(|arg| type_of(b, arg)).collect();
    let written = bare_name(node);
    let name = b.name(written);
    let named = match (of, b.binding(name)) {
        (Some(of), _) => b.add(Expr::Member { of, name, space }),
        // The grammar takes some variables for types, as in `sizeof(x)` and `array<int, n>`.
        (None, Some((bound, _))) if node.is("type_identifier") => bound,
        (None, _) => b.lookup(name, space),
    };
    let is_local = matches!(b.expr(named), Expr::Local(..));
    let applied = if is_local { named } else { b.apply(named, args) };
    b.refer(written, role, applied)
}
