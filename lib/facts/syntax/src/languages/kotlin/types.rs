//! Kotlin's written types.

use cx_facts::Ref;

use crate::prelude::*;

pub fn is_type(node: &Node<'_>) -> bool {
    node.kind().ends_with("_type")
}

/// A value of the written type.
pub fn type_of(b: &mut Builder<'_>, node: Node<'_>) -> ExprId {
    type_as(b, node, Role::Type)
}

/// The type after a declaration's colon; unknown if it has none.
pub fn declared(b: &mut Builder<'_>, node: Node<'_>) -> ExprId {
    node.after(":").filter(is_type).map_or(ExprId::UNKNOWN, |written| type_of(b, written))
}

/// The type before the dot of an extension or of a function type.
pub fn receiver_of(node: Node<'_>) -> Option<Node<'_>> {
    let is_past = |child: &Node<'_>| child.is(":") || child.is("=") || child.is("->");
    node.tokens().take_while(|child| !is_past(child)).find(is_type)
}

/// The last name of a type, without its arguments.
pub fn simple_name(node: Node<'_>) -> Option<Node<'_>> {
    match node.kind() {
        "user_type" => node.children().filter(|part| part.is("identifier")).last(),
        "function_type" => None,
        _ => simple_name(node.children().find(is_type)?),
    }
}

pub fn type_as(b: &mut Builder<'_>, node: Node<'_>, role: Role) -> ExprId {
    match node.kind() {
        "user_type" => named_type(b, node, role),
        "function_type" => {
            let written = node.child("function_type_parameters").into_iter().flat_map(Node::children);
            let mut params: Vec<_> = written
                .map(|param| if param.is("parameter") { declared(b, param) } else { type_of(b, param) })
                .collect();
            // The receiver comes last, so that a lambda's parameters keep their places.
            if let Some(receiver) = receiver_of(node) {
                let receiver = type_of(b, receiver);
                params.push(b.builtin("this", &[receiver]));
            }
            let result = node.after("->").map_or(ExprId::UNKNOWN, |result| type_of(b, result));
            b.add(Expr::Function { params: params.into(), result })
        }
        "type_projection" if node.has("*") => starred_type(b, node.start()),
        "type_modifiers" => b.read_opaque(node),
        // A nullable type or a projection counts as the type in it.
        _ => {
            let parts: Vec<_> = node.children().map(|part| type_as(b, part, role)).collect();
            b.known_union(parts)
        }
    }
}

/// The dotted name that the source has at `start`, where `prepare` put a star; unknown for a real star.
fn starred_type(b: &mut Builder<'_>, start: u32) -> ExprId {
    let rest = b.source.get(start as usize..).unwrap_or_default();
    let path = rest.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '.').next().unwrap_or_default();
    let (mut named, mut at) = (None, start);
    for part in path.split('.').filter(|part| !part.is_empty()) {
        let name = b.intern(part);
        let expr = match named {
            Some(of) => b.member(of, part, Space::Type),
            None => b.lookup(name, Space::Type),
        };
        b.refs.push(Ref { at, name, role: Role::Type, expr });
        (named, at) = (Some(expr), at + part.len() as u32 + 1);
    }
    b.instance(named.unwrap_or_default(), &[])
}

fn named_type(b: &mut Builder<'_>, node: Node<'_>, role: Role) -> ExprId {
    let last = simple_name(node).map(Node::start);
    let (mut named, mut args) = (None, Vec::new());
    for part in node.children() {
        let role = if Some(part.start()) == last { role } else { Role::Type };
        match (part.kind(), named) {
            ("identifier", None) => named = Some(b.use_name(part, Space::Type, role)),
            ("identifier", Some(of)) => named = Some(b.use_member(of, Some(part), Space::Type, role)),
            ("type_arguments", _) => args = type_arguments(b, part),
            _ => b.read_uses(part),
        }
    }
    b.instance(named.unwrap_or_default(), &args)
}

pub fn type_arguments(b: &mut Builder<'_>, list: Node<'_>) -> Vec<ExprId> {
    list.children().map(|arg| type_of(b, arg)).collect()
}

/// Defines the type parameters of a declaration, with their bounds from both places that may have them.
pub fn type_parameters(b: &mut Builder<'_>, node: Node<'_>) {
    let listed = |list: &str| node.child(list).into_iter().flat_map(Node::children);
    for parameter in listed("type_parameters") {
        if let Some(name) = parameter.child("identifier") {
            b.type_parameter(parameter, name);
        }
    }
    for bounded in listed("type_parameters").chain(listed("type_constraints")) {
        let Some(name) = bounded.child("identifier") else { continue };
        let (name, bound) = (b.name(name), declared(b, bounded));
        if let Some(id) = b.defined(b.parent, name).filter(|_| bound != ExprId::UNKNOWN) {
            b.def(id).supers = b.def(id).supers.iter().copied().chain([bound]).collect();
        }
    }
}
