//! Scala's written types.

use super::is_name;
use crate::prelude::*;

pub fn is_type(node: &Node<'_>) -> bool {
    node.kind().ends_with("_type") || node.kind().ends_with("type_identifier")
}

/// A value of the type in the field `name`; unknown if there is none.
pub fn declared(b: &mut Builder<'_>, node: Node<'_>, name: &str) -> ExprId {
    let written = node.children().find(|child| child.field_name() == name);
    written.map_or(ExprId::UNKNOWN, |written| type_as(b, written, Role::Type))
}

pub fn type_as(b: &mut Builder<'_>, node: Node<'_>, role: Role) -> ExprId {
    match node.kind() {
        "type_identifier" | "stable_type_identifier" => {
            let named = path(b, node, Space::Type, role);
            b.instance(named, &[])
        }
        "generic_type" => {
            let base = node.field("type").map_or(ExprId::UNKNOWN, |base| type_as(b, base, role));
            let args = all(b, node.field("type_arguments"));
            if let Expr::Instance { of, .. } = *b.expr(base) { b.instance(of, &args) } else { base }
        }
        "projected_type" => {
            let outer = declared(b, node, "type");
            let named = b.use_member(outer, node.field("selector"), Space::Type, role);
            b.instance(named, &[])
        }
        "function_type" => {
            let params = all(b, node.field("parameter_types")).into();
            let result = declared(b, node, "return_type");
            b.add(Expr::Function { params, result })
        }
        "tuple_type" => match all(b, Some(node))[..] {
            [only] => only,
            ref parts => b.add(Expr::Tuple(parts.into())),
        },
        "singleton_type" => node.first().map_or(ExprId::UNKNOWN, |value| path(b, value, Space::Value, role)),
        "infix_type" => {
            let sides = ["left", "right"].map(|side| declared(b, node, side));
            match node.field("operator") {
                Some(operator) if !matches!(b.text(operator), "|" | "&") => {
                    let named = b.use_name(operator, Space::Type, role);
                    b.instance(named, &sides)
                }
                _ => b.known_union(sides),
            }
        }
        "annotation" | "arguments" | "refinement" | "structural_type" => {
            b.scoped(|b| b.function_body(ExprId::UNKNOWN, |b| b.read_opaque(node)));
            ExprId::UNKNOWN
        }
        _ => {
            let parts: Vec<_> = node.children().map(|part| type_as(b, part, role)).collect();
            b.known_union(parts)
        }
    }
}

/// The types in a list.
pub fn all(b: &mut Builder<'_>, list: Option<Node<'_>>) -> Vec<ExprId> {
    list.into_iter().flat_map(Node::children).map(|part| type_as(b, part, Role::Type)).collect()
}

/// A dotted name, all but the last part of which are values.
pub fn path(b: &mut Builder<'_>, node: Node<'_>, space: Space, role: Role) -> ExprId {
    match node.first() {
        None if space == Space::Value => b.visit(node, Usage { role, ..Usage::READ }),
        None => b.use_name(node, space, role),
        Some(outer) => {
            let of = path(b, outer, Space::Value, Role::Reference);
            b.use_member(of, node.children().last().filter(is_name), space, role)
        }
    }
}

/// Defines the type parameters of a definition, before anything else in it.
pub fn type_parameters(b: &mut Builder<'_>, node: Node<'_>) {
    let Some(list) = node.child("type_parameters") else { return };
    // An invariant parameter has no node of its own.
    let parts = list.children().flat_map(|part| match part.kind() {
        "covariant_type_parameter" | "contravariant_type_parameter" => part.children().collect(),
        _ => vec![part],
    });
    let (mut last, mut bounds) = (None, Vec::new());
    for part in parts {
        match part.field_name() {
            "name" => last = Some(b.type_parameter(part, part)),
            "bound" => bounds.extend(last.map(|id| (id, part))),
            _ => {}
        }
    }
    for (id, bound) in bounds {
        let value = declared(b, bound, "type");
        if bound.is("upper_bound") {
            b.def(id).supers = [value].into();
        }
    }
}
