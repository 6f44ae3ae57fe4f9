//! Declarators: the name that one declares, and the type that it makes of the written one.

use super::types::{pointer, type_of, written_type};
use crate::prelude::*;

#[derive(Clone, Copy, Default)]
pub struct Declared<'t> {
    /// With any qualifiers.
    pub name: Option<Node<'t>>,
    /// The declarator with its parameters, if it is a function and not a pointer to one.
    pub function: Option<Node<'t>>,
}

fn is_declarator(node: Node<'_>) -> bool {
    node.kind().ends_with("_declarator") && !node.is("structured_binding_declarator")
}

fn inner(node: Node<'_>) -> Option<Node<'_>> {
    let is_part = |child: &Node<'_>| child.kind().ends_with("declarator") || child.kind().ends_with("identifier");
    let has_field = node.kind().contains("function") || node.kind().contains("array");
    let unlabelled = || node.children().find(|child| is_part(child) || child.is("operator_name"));
    node.field("declarator").or_else(|| unlabelled().filter(|_| !has_field))
}

pub fn declared(declarator: Node<'_>) -> Declared<'_> {
    let mut found = Declared::default();
    for node in std::iter::successors(Some(declarator), |node| inner(*node)) {
        match node.kind() {
            "function_declarator" => found.function = Some(node),
            "parenthesized_declarator" | "attributed_declarator" | "init_declarator" => {}
            "operator_cast" => return Declared { name: Some(node), function: node.field("declarator") },
            _ if is_declarator(node) => found.function = None,
            _ => return Declared { name: Some(node), ..found },
        }
    }
    found
}

/// The type of what is declared. The parameters of the function `own` stay bound, for its body.
pub fn apply(b: &mut Builder<'_>, declarator: Option<Node<'_>>, written: ExprId, own: Option<Node<'_>>) -> ExprId {
    let mut value = written;
    let parts = std::iter::successors(declarator, |node| inner(*node));
    for node in parts.take_while(|node| is_declarator(*node) || node.is("operator_cast")) {
        match node.kind().trim_start_matches("abstract_") {
            "pointer_declarator" => value = pointer(b, value),
            "array_declarator" => {
                b.read(node.field("size"));
                value = pointer(b, value);
            }
            "function_declarator" if own.is_some_and(|own| own.end() == node.end()) => value = function(b, node, value),
            "function_declarator" => value = b.scoped(|b| function(b, node, value)),
            _ => {}
        }
    }
    value
}

/// Binds the parameters of a function declarator, and gives its type.
pub fn function(b: &mut Builder<'_>, node: Node<'_>, result: ExprId) -> ExprId {
    let written = node.items("parameters").filter(|param| b.text(*param) != "void" && !param.is("variadic_parameter"));
    let params = written.collect::<Vec<_>>().into_iter().map(|param| parameter(b, param));
    let mut params: Vec<_> = params.collect();
    if has_ellipsis(node) {
        params.push(ExprId::UNKNOWN);
    }
    let trailing = node.child("trailing_return_type").and_then(Node::first);
    let result = trailing.map_or(result, |written| type_of(b, written));
    b.add(Expr::Function { params: params.into(), result })
}

fn has_ellipsis(function: Node<'_>) -> bool {
    function.field("parameters").is_some_and(|list| list.has("...") || list.has("variadic_parameter"))
}

pub fn is_variadic(function: Node<'_>) -> bool {
    has_ellipsis(function) || function.items("parameters").any(|param| param.is("variadic_parameter_declaration"))
}

pub fn parameter(b: &mut Builder<'_>, node: Node<'_>) -> ExprId {
    // A parameter in the style of K&R.
    if node.is("identifier") {
        b.local(node, Kind::Parameter, ExprId::UNKNOWN);
        return ExprId::UNKNOWN;
    }
    let (written, declarator) = (written_type(b, node), node.field("declarator"));
    let value = apply(b, declarator, written, None);
    b.visit(node.field("default_value"), Usage::expecting(value));
    b.local(declarator.and_then(|declarator| declared(declarator).name), Kind::Parameter, value);
    value
}
