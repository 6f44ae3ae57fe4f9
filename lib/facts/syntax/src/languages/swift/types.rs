//! Swift's written types. An optional counts as what it wraps.

use crate::prelude::*;

pub fn is_type(node: Node<'_>) -> bool {
    node.kind().ends_with("_type") || matches!(node.kind(), "metatype" | "type_pack_expansion" | "type_parameter_pack")
}

/// The type as such of a value.
pub fn metatype(b: &mut Builder<'_>, value: ExprId) -> ExprId {
    b.builtin("Metatype", &[value])
}

/// A value of the type or extension being read.
pub fn this(b: &mut Builder<'_>) -> ExprId {
    b.scope.map_or(ExprId::UNKNOWN, |owner| b.add(Expr::This(owner)))
}

pub fn type_after(b: &mut Builder<'_>, node: Node<'_>, token: &str) -> ExprId {
    let written = node.tokens().skip_while(|part| !part.is(token)).find(|part| is_type(*part));
    written.map_or(ExprId::UNKNOWN, |written| type_of(b, written))
}

pub fn annotated_type(b: &mut Builder<'_>, annotation: Option<Node<'_>>) -> ExprId {
    annotation.map_or(ExprId::UNKNOWN, |annotation| type_after(b, annotation, ":"))
}

/// A value of the written type.
pub fn type_of(b: &mut Builder<'_>, node: Node<'_>) -> ExprId {
    type_as(b, node, Role::Type)
}

pub fn type_as(b: &mut Builder<'_>, node: Node<'_>, role: Role) -> ExprId {
    match node.kind() {
        "user_type" => named_type(b, node, role),
        "array_type" | "dictionary_type" => {
            let args = inner_types(b, node, Role::Type);
            b.builtin(if node.is("array_type") { "Array" } else { "Dictionary" }, &args)
        }
        "tuple_type" => match inner_types(b, node, role)[..] {
            [only] => only,
            ref parts => b.add(Expr::Tuple(parts.into())),
        },
        "function_type" => {
            let params = node.field("params").map(|params| match params.kind() {
                "tuple_type" => inner_types(b, params, Role::Type),
                _ => vec![type_of(b, params)],
            });
            let result = type_after(b, node, "->");
            b.add(Expr::Function { params: params.unwrap_or_default().into(), result })
        }
        kind => {
            let parts = inner_types(b, node, role);
            let value = b.union(parts);
            if kind == "metatype" { metatype(b, value) } else { value }
        }
    }
}

fn inner_types(b: &mut Builder<'_>, node: Node<'_>, role: Role) -> Vec<ExprId> {
    let written = node.children().filter(|part| is_type(*part) || part.is("tuple_type_item"));
    written.map(|part| type_as(b, part, role)).collect()
}

/// `Outer<A>.Inner<B>`, whose last name has the role.
fn named_type(b: &mut Builder<'_>, node: Node<'_>, role: Role) -> ExprId {
    let last = node.children().filter(|part| part.is("type_identifier")).last().map(Node::start);
    let (mut named, mut value) = (None, ExprId::UNKNOWN);
    for part in node.children() {
        let role = if Some(part.start()) == last { role } else { Role::Type };
        let mut args = Vec::new();
        let next = match (named, b.text(part)) {
            (Some(generic), _) if part.is("type_arguments") => {
                args = inner_types(b, part, Role::Type);
                generic
            }
            (Some(_), "Type" | "Protocol") => return metatype(b, value),
            (Some(outer), _) => b.use_member(outer, Some(part), Space::Type, role),
            (None, "Self") => {
                let this = this(b);
                metatype(b, this)
            }
            (None, _) => b.use_name(part, Space::Type, role),
        };
        (named, value) = (Some(next), b.instance(next, &args));
    }
    value
}

pub fn type_parameters(b: &mut Builder<'_>, node: Node<'_>) {
    let written = node.child("type_parameters").into_iter().flat_map(Node::children);
    let declare = |parameter| Some((b.type_parameter(parameter, parameter.child("type_identifier")?), parameter));
    for (id, parameter) in written.filter_map(declare).collect::<Vec<_>>() {
        b.def(id).supers = parameter.after(":").map(|bound| type_of(b, bound)).into_iter().collect();
    }
}

/// A `where` clause, which adds to the bounds of the declaration's own type parameters.
pub fn constraints(b: &mut Builder<'_>, node: Node<'_>) {
    let clause = node.child("type_constraints").into_iter().flat_map(Node::children);
    for constraint in clause.filter_map(Node::first) {
        let bound = type_after(b, constraint, if constraint.has(":") { ":" } else { "==" });
        let Some(path) = constraint.child("identifier") else { continue };
        let mut names = path.children().skip_while(|name| b.text(*name) == "Self").collect::<Vec<_>>().into_iter();
        let Some(first) = names.next() else {
            // `where Self: Protocol` gives an extension's `self` that protocol's members too.
            if let Some(block) = b.parent.filter(|&parent| b.def(parent).kind == Kind::Impl && constraint.has(":")) {
                let extended = b.def(block).value;
                b.def(block).value = b.known_union([extended, bound]);
            }
            continue;
        };
        let first = b.use_name(first, Space::Type, Role::Type);
        let subject = names.fold(first, |of, name| b.use_member(of, Some(name), Space::Type, Role::Type));
        let declaration = b.parent;
        if let Expr::Def(id) = *b.expr(subject)
            && let def = b.def(id)
            && def.kind == Kind::TypeParameter
            && def.parent == declaration
        {
            def.supers = def.supers.iter().copied().chain([bound]).collect();
        }
    }
}
