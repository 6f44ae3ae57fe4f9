//! Functions, methods, constructors and their parameters.

use super::body::{arguments, this};
use super::{type_parameters, variables, visibility, written_type};
use crate::prelude::*;

fn signature_in(node: Node<'_>) -> Option<Node<'_>> {
    let signature = node.children().find(|part| part.kind().ends_with("_signature"))?;
    if signature.is("method_signature") { signature_in(signature) } else { Some(signature) }
}

/// Reads a member of a type, or a function anywhere.
pub fn declaration(b: &mut Builder<'_>, whole: Node<'_>) {
    b.read_all(whole.children().filter(|part| part.is("annotation")));
    let node = whole.child("declaration").or(whole.child("method_declaration")).unwrap_or(whole);
    let Some(signature) = signature_in(node) else { return variables(b, whole, node) };
    let head = node.child("method_signature").unwrap_or(node);
    let class = b.parent.filter(|parent| b.def(*parent).kind.is_container());
    let kind = match class {
        _ if signature.kind().contains("constructor") => Kind::Constructor,
        Some(_) => Kind::Method,
        None => Kind::Function,
    };
    let (name, body) = (signature.fields("name").last().or(signature.field("operator")), node.child("function_body"));
    let id = b.define(whole, name, head.child("initializers").or(body), kind);
    let flags = visibility(b, name)
        | Flags::STATIC.when(head.has("static"))
        | Flags::PROPERTY.when(signature.is("getter_signature") || signature.is("setter_signature"))
        | Flags::DECLARATION.when(body.is_none() && kind != Kind::Constructor);
    b.def(id).flags |= flags;
    b.bind_if_local(id);
    b.inside(id, |b| {
        type_parameters(b, signature);
        let mut result = written_type(b, signature);
        if let (Kind::Constructor, Some(class)) = (kind, class) {
            result = b.instance_of(class);
            let named = b.add(Expr::Def(class));
            b.refer(signature.field("name").filter(|_| signature.fields("name").count() > 1), Role::Type, named);
        }
        let params = parameters(b, signature.child("formal_parameter_list"), ExprId::UNKNOWN);
        if signature.is("setter_signature") {
            result = params.first().copied().unwrap_or_default();
        }
        let returned = b.function_body(result, |b| {
            let initialisers = head.child("initializers").into_iter().flat_map(Node::children);
            initialisers.chain(head.child("redirection")).for_each(|entry| initialiser(b, entry));
            b.visit(body, Usage::expecting(result))
        });
        b.def(id).value = b.add(Expr::Function { params: params.into(), result: result.or(returned) });
    });
}

/// `field = value`, `super.named(…)` or `this(…)` before a constructor's body.
fn initialiser(b: &mut Builder<'_>, entry: Node<'_>) {
    let object = this(b, entry.has("super"));
    if let Some(field) = entry.child("field_initializer") {
        let target = b.use_member(object, field.field("name"), Space::Value, Role::Write);
        b.visit(field.field("value"), Usage::expecting(target));
    } else if entry.has("arguments") {
        let callee = b.use_member(object, entry.child("identifier"), Space::Callable, Role::Call);
        arguments(b, callee, entry);
    } else {
        b.read_children(entry);
    }
}

/// Binds the parameters in a list, and gives their types. `expected` is the function type that a closure must have.
pub fn parameters(b: &mut Builder<'_>, list: Option<Node<'_>>, expected: ExprId) -> Vec<ExprId> {
    let mut types = Vec::new();
    for node in list.into_iter().flat_map(Node::children) {
        match node.kind() {
            "formal_parameter" => {
                let inferred = b.parameter_of(expected, types.len());
                types.push(parameter(b, node, inferred));
            }
            "optional_formal_parameters" => types.extend(parameters(b, Some(node), ExprId::UNKNOWN)),
            _ => b.read_uses(node),
        }
    }
    types
}

fn parameter(b: &mut Builder<'_>, node: Node<'_>, inferred: ExprId) -> ExprId {
    if let Some(field) = node.child("field_formal_parameter").or(node.child("super_formal_parameter")) {
        let object = this(b, field.has("super"));
        written_type(b, field);
        return b.use_member(object, field.field("name"), Space::Value, Role::Write);
    }
    let value = written_type(b, node).or(inferred);
    b.local(node.field("name").or(node.child("identifier")), Kind::Parameter, value);
    value
}
