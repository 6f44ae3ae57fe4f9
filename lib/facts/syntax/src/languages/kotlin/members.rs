//! Kotlin's functions and properties. The owner of an extension is its receiver.

use cx_facts::Label;

use super::{Captured, has_modifier, modifiers, names, types, with_captured};
use crate::prelude::*;

pub fn in_class(b: &Builder<'_>) -> bool {
    b.parent.is_some_and(|parent| b.defs[parent.index()].kind.is_type())
}

/// Reads the receiver of an extension, and gives a value of it.
fn receiver(b: &mut Builder<'_>, node: Node<'_>, id: DefId) -> Option<ExprId> {
    let written = types::receiver_of(node)?;
    let value = types::type_of(b, written);
    b.def(id).owner = b.intern(types::simple_name(written).map_or("Function", |name| b.text(name)));
    b.def(id).owner_expr = value;
    Some(value)
}

pub fn function(b: &mut Builder<'_>, node: Node<'_>) {
    let (kind, name) = match node.kind() {
        "secondary_constructor" => (Kind::Constructor, node.child("constructor")),
        _ => (if in_class(b) { Kind::Method } else { Kind::Function }, node.field("name")),
    };
    let flags = modifiers(b, node);
    let body = node.child("function_body").or(node.child("block"));
    let id = b.define(node, name, body, kind);
    b.def(id).flags |= flags | Flags::DECLARATION.when(body.is_none() && kind != Kind::Constructor);
    if types::receiver_of(node).is_none() {
        b.bind_if_local(id);
    }
    b.def(id).value = b.inside(id, |b| {
        types::type_parameters(b, node);
        if let Some(value) = receiver(b, node, id) {
            let label = b.def(id).name;
            names::enter_receiver(b, value, label);
        }
        signature_and_body(b, node, Some(id))
    });
}

/// Reads a function from its parameters on, and gives its type.
pub fn signature_and_body(b: &mut Builder<'_>, node: Node<'_>, id: Option<DefId>) -> ExprId {
    let (mut params, mut labels) = (Vec::new(), Vec::new());
    let mut is_vararg = false;
    let mut flags = Flags::NONE;
    let mut optional = 0u8;
    for part in node.child("function_value_parameters").into_iter().flat_map(Node::children) {
        match part.kind() {
            "parameter_modifiers" => {
                is_vararg = part.children().any(|modifier| b.text(modifier) == "vararg");
                flags |= Flags::VARIADIC.when(is_vararg);
                b.read_children(part);
            }
            "parameter" => {
                let declared = types::declared(b, part);
                let repeats = std::mem::take(&mut is_vararg);
                let name = part.child("identifier").map_or(NameId::NONE, |name| b.name(name));
                labels.extend(id.map(|function| Label { function, name, is_optional: repeats, repeats }));
                let value = if repeats { b.builtin("Array", &[declared]) } else { declared };
                b.local(part.child("identifier"), Kind::Parameter, value);
                params.push(declared);
            }
            _ => {
                b.visit(part, Usage::expecting(params.last().copied().unwrap_or_default()));
                optional = optional.saturating_add(1);
                labels.last_mut().into_iter().for_each(|label| label.is_optional = true);
            }
        }
    }
    if let Some(id) = id {
        b.def(id).flags |= flags;
        b.def(id).optional_params = optional;
        b.labels.extend(labels);
    }
    b.read(node.child("constructor_delegation_call"));
    let result = result_of(b, node, ExprId::UNKNOWN);
    b.add(Expr::Function { params: params.into(), result })
}

/// Reads the body of a function or an accessor, and gives its declared or inferred result.
fn result_of(b: &mut Builder<'_>, node: Node<'_>, expected: ExprId) -> ExprId {
    let declared = types::declared(b, node);
    let expected = declared.or(expected);
    let body = node.child("function_body");
    let code = body.and_then(Node::first).or(node.child("block"));
    let inferred = b.function_body(expected, |b| b.visit(code, Usage::expecting(expected)));
    match expected {
        ExprId::UNKNOWN if body.is_some_and(|body| body.has("=")) => inferred,
        ExprId::UNKNOWN => b.builtin("Unit", &[]),
        known => known,
    }
}

/// A property of a class or of a file.
pub fn property(b: &mut Builder<'_>, node: Node<'_>, captured: &Captured) {
    let variable = node.child("variable_declaration");
    let Some((variable, name)) = variable.and_then(|variable| Some((variable, variable.child("identifier")?))) else {
        b.read(node.after("="));
        return;
    };
    let flags = modifiers(b, node) | Flags::DECLARATION.when(has_modifier(b, node, "expect"));
    let kind = match in_class(b) {
        _ if has_modifier(b, node, "const") => Kind::Constant,
        true => Kind::Field,
        false => Kind::Variable,
    };
    let accessors = node.children().filter(|part| part.is("getter") || part.is("setter"));
    let id = b.define(node, Some(name), accessors.clone().next(), kind);
    b.def(id).flags |= flags;
    b.def(id).value = b.inside(id, |b| {
        types::type_parameters(b, node);
        if let Some(value) = receiver(b, node, id) {
            let label = b.name(name);
            names::enter_receiver(b, value, label);
        }
        let mut value = types::declared(b, variable);
        with_captured(b, captured, |b| value = b.function_body(value, |b| initialised(b, node, value)));
        for accessor in accessors.filter(|accessor| accessor.has("function_body")) {
            b.scoped(|b| {
                names::bind_implicit(b, "field", value);
                b.local(accessor.child("identifier"), Kind::Parameter, value);
                value = result_of(b, accessor, value);
            });
        }
        value
    });
}

/// Reads a variable's initialiser or delegate, and gives the variable's value.
pub fn initialised(b: &mut Builder<'_>, node: Node<'_>, declared: ExprId) -> ExprId {
    let given = match node.child("property_delegate") {
        Some(delegate) => {
            let delegate = b.read(delegate.first());
            let getter = b.member(delegate, "getValue", cx_facts::Space::Callable);
            b.add(Expr::Call { callee: getter, args: [ExprId::UNKNOWN; 2].into() })
        }
        None => b.visit(node.after("="), Usage::expecting(declared)),
    };
    declared.or(given)
}
