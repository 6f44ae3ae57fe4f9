//! Written types, and names that may have type arguments.
//!
//! `Foo` and `Foo<T>` are different things, so the expression for a generic name keeps its `<...>`.
//! Likewise a call without arguments keeps its `()`, which rules out most things of that name.

use crate::prelude::*;

/// For these `T?` is a type of its own, which overloads often tell from `T`.
const LIBRARY_STRUCTS: [&str; 4] = ["DateTime", "DateTimeOffset", "Guid", "TimeSpan"];

/// A value of the written type; unknown for `var`.
pub fn type_of(b: &mut Builder<'_>, node: Option<Node<'_>>) -> ExprId {
    node.map_or(ExprId::UNKNOWN, |node| type_as(b, node, Role::Type))
}

pub fn type_as(b: &mut Builder<'_>, node: Node<'_>, role: Role) -> ExprId {
    match node.kind() {
        "implicit_type" => ExprId::UNKNOWN,
        "identifier" if matches!(b.text(node), "var" | "dynamic") => ExprId::UNKNOWN,
        "identifier" | "generic_name" | "qualified_name" | "alias_qualified_name" => {
            let (named, args) = type_name(b, node, Space::Type, role);
            b.instance(named, &args)
        }
        "predefined_type" => b.builtin(b.text(node), &[]),
        "array_type" => {
            let element = type_of(b, node.field("type"));
            b.read(node.field("rank"));
            b.builtin("[]", &[element])
        }
        "nullable_type" => {
            let inner = type_of(b, node.first());
            let is_struct = node.first().is_some_and(|inner| match b.text(inner) {
                "string" | "object" => false,
                name => inner.is("predefined_type") || LIBRARY_STRUCTS.contains(&name),
            });
            if is_struct { b.builtin(b.text(node), &[inner]) } else { inner }
        }
        "tuple_type" => {
            let parts = node.children().map(|part| type_of(b, part.field("type"))).collect();
            b.add(Expr::Tuple(parts))
        }
        "ref_type" | "scoped_type" | "pointer_type" => type_of(b, node.field("type")),
        _ => {
            for part in node.children() {
                type_of(b, Some(part));
            }
            ExprId::UNKNOWN
        }
    }
}

/// The type itself, and its arguments. Its last name is the last use recorded.
pub fn type_name(b: &mut Builder<'_>, node: Node<'_>, space: Space, role: Role) -> (ExprId, Vec<ExprId>) {
    let outer_role = if role == Role::Import { role } else { Role::Type };
    let of = match (node.field("qualifier"), node.field("alias")) {
        (Some(qualifier), _) => Some(applied_name(b, qualifier, outer_role)),
        (_, Some(alias)) if b.text(alias) != "global" => Some(applied_name(b, alias, outer_role)),
        (_, Some(_)) => Some(b.module("")),
        _ => None,
    };
    let name = node.field("name").unwrap_or(node);
    let args = type_arguments(b, name);
    let named = lookup(b, of, name, name.end(), space);
    (b.refer(identifier_of(name), role, named), args)
}

/// The type itself, with its arguments filled in.
pub fn applied_name(b: &mut Builder<'_>, node: Node<'_>, role: Role) -> ExprId {
    let (named, args) = type_name(b, node, Space::Type, role);
    b.apply(named, args)
}

/// Records the use of a simple or generic name in an expression, by itself or as a member of `of`.
pub fn use_name(b: &mut Builder<'_>, of: Option<ExprId>, name: Node<'_>, usage: Usage) -> ExprId {
    let args = type_arguments(b, name);
    let is_bare_call = usage.role == Role::Call && b.slice(name.end(), name.end() + 2) == "()";
    let named = lookup(b, of, name, name.end() + if is_bare_call { 2 } else { 0 }, usage.space());
    let applied = b.apply(named, args);
    b.refer(identifier_of(name), usage.role, applied)
}

pub fn identifier_of(name: Node<'_>) -> Node<'_> {
    name.child("identifier").unwrap_or(name)
}

fn lookup(b: &mut Builder<'_>, of: Option<ExprId>, name: Node<'_>, end: u32, space: Space) -> ExprId {
    let spelling = b.slice(name.start(), end);
    if let Some(of) = of {
        return b.member(of, spelling, space);
    }
    let bare = b.name(identifier_of(name));
    let is_local = space == Space::Callable && b.binding(bare).is_some();
    let name = if is_local { bare } else { b.intern(spelling) };
    b.lookup(name, space)
}

fn type_arguments(b: &mut Builder<'_>, name: Node<'_>) -> Vec<ExprId> {
    name.child("type_argument_list").into_iter().flat_map(Node::children).map(|arg| type_of(b, Some(arg))).collect()
}
