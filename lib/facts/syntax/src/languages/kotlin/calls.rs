//! Kotlin's calls and lambdas.

use cx_facts::TRAILING;

use super::{body, names, types, visit};
use crate::prelude::*;

pub fn call(b: &mut Builder<'_>, node: Node<'_>) -> ExprId {
    let trailing = node.child("annotated_lambda").and_then(|lambda| lambda.child("lambda_literal"));
    // The grammar may read `f(a) { }` as two calls.
    let is_first_half = |inner: &Node<'_>| {
        inner.is("call_expression") && !inner.has("annotated_lambda") && !node.has("value_arguments")
    };
    let head = node.first().filter(is_first_half).unwrap_or(node);
    let Some(function) = head.first() else { return ExprId::UNKNOWN };
    let named = b.visit(function, Usage::CALL);
    let callee_use = b.refs.len().checked_sub(1).filter(|&last| b.refs[last].expr == named);
    let label = callee_use.map_or(NameId::NONE, |index| b.refs[index].name);
    let callee = match head.child("type_arguments") {
        Some(list) => {
            let args = types::type_arguments(b, list).into();
            b.derive(named, |of| Expr::Apply { of, args })
        }
        None => named,
    };
    // The named arguments of a data class's `copy` are its properties.
    let holder = match *b.expr(named) {
        Expr::Member { of, name, .. } if b.names[name.index()] == "copy" => of,
        _ => named,
    };
    let list = head.child("value_arguments");
    let count = list.map_or(0, |list| list.children().count()) + usize::from(trailing.is_some());
    let mut args = arguments_of(b, callee, holder, list, count);
    if let Some(trailing) = trailing {
        let expected = b.expected_argument(callee, &args, count);
        let expected = b.expected_by_label(expected, TRAILING);
        let place = b.add(Expr::Builtin { name: label, args: [expected, callee].into() });
        let place = b.builtin("<trailing>", &[place]);
        let expected = b.member(place, "type", Space::Value);
        let given = lambda(b, trailing, expected, label);
        args.push(b.labelled(TRAILING, given));
    }
    let call = b.derive(callee, |callee| Expr::Call { callee, args: args.into() });
    if let Some(index) = callee_use {
        b.refs[index].expr = call;
    }
    if function.is("identifier") && matches!(b.text(function), "require" | "check") {
        names::assume(b, list.and_then(Node::first).and_then(Node::first), true);
    }
    call
}

/// Reads the arguments of a constructor.
pub fn arguments(b: &mut Builder<'_>, class: ExprId, list: Option<Node<'_>>) {
    arguments_of(b, class, class, list, list.map_or(0, |list| list.children().count()));
}

/// Reads the arguments in parentheses, out of `count` in all. Their names may be properties of `holder`.
fn arguments_of(
    b: &mut Builder<'_>,
    callee: ExprId,
    holder: ExprId,
    list: Option<Node<'_>>,
    count: usize,
) -> Vec<ExprId> {
    let mut args = Vec::new();
    for argument in list.into_iter().flat_map(Node::children) {
        let value = argument.children().last();
        let is_lambda = value.is_some_and(|value| value.is("lambda_literal"));
        let mut expected = if is_lambda { b.expected_argument(callee, &args, count) } else { ExprId::UNKNOWN };
        let label = argument.first().filter(|_| argument.has("="));
        if let Some(label) = label {
            let property = b.use_member(holder, Some(label), Space::Key, Role::Write);
            expected = if holder == callee { b.expected_by_label(expected, b.text(label)) } else { property };
        }
        let given = b.visit(value, Usage::expecting(expected));
        let given = if argument.has("*") { b.derive(given, Expr::Element) } else { given };
        args.push(label.map_or(given, |label| b.labelled(b.text(label), given)));
    }
    args
}

pub fn infix(b: &mut Builder<'_>, node: Node<'_>) -> ExprId {
    let mut parts = node.children();
    let left = b.read(parts.next());
    let callee = b.use_member(left, parts.next(), Space::Callable, Role::Call);
    b.overloaded_call(callee, parts, visit)
}

/// Whether a lambda has a receiver, or an `it`, depends on the type `expected` of it, which the rules look at.
pub fn lambda(b: &mut Builder<'_>, node: Node<'_>, expected: ExprId, label: NameId) -> ExprId {
    b.scoped(|b| {
        let mut params = Vec::new();
        for (index, parameter) in node.child("lambda_parameters").into_iter().flat_map(Node::children).enumerate() {
            let value = b.parameter_of(expected, index);
            body::variables(b, parameter, Kind::Parameter, value);
            params.push(ExprId::UNKNOWN);
        }
        if !node.has("->") {
            let it = b.intern("it");
            let outer = names::implicit(b, it).unwrap_or_default();
            let both = b.builtin("<lambda>", &[expected, outer]);
            let value = b.member(both, "it", Space::Value);
            names::bind_implicit(b, "it", value);
        }
        if expected != ExprId::UNKNOWN {
            let receiver = b.builtin("<lambda>", &[expected]);
            names::enter_receiver(b, receiver, label);
        }
        let statements = node.children().filter(|part| !part.is("lambda_parameters"));
        let result = b.function_body(ExprId::UNKNOWN, |b| b.read_sequence(statements, Usage::READ));
        b.add(Expr::Function { params: params.into(), result })
    })
}
