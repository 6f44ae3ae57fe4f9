//! What a bare name means in Kotlin, given implicit receivers and smart casts.
//!
//! The receivers in scope are bound to `this`, innermost first. A name that any of them may have is stored as a
//! member of the built-in `<receivers>`, whose first argument is the class around it.

use super::types;
use crate::prelude::*;

/// Code that nests deeper than this rarely means its outermost receivers.
const MAX_RECEIVERS: usize = 8;
/// Wraps the value of a name that has no declaration: `it`, `field`.
const IMPLICIT: &str = "<implicit>";
/// Wraps what a test has shown a property to be.
const CAST: &str = "<cast>";

/// The arguments of the innermost binding of `name`, if that is the built-in `marker`.
fn marked(b: &Builder<'_>, name: NameId, marker: &str) -> Option<Vec<ExprId>> {
    match b.expr(b.binding(name)?.0) {
        Expr::Builtin { name, args } if b.names[name.index()] == marker => Some(args.to_vec()),
        _ => None,
    }
}

/// Pairs of a receiver and its label.
fn labelled_receivers(b: &mut Builder<'_>) -> Vec<ExprId> {
    let this = b.intern("this");
    marked(b, this, "this").unwrap_or_default()
}

pub fn enter_receiver(b: &mut Builder<'_>, value: ExprId, label: NameId) {
    let label = b.add(Expr::Builtin { name: label, args: [].into() });
    let all: Vec<_> = [value, label].into_iter().chain(labelled_receivers(b)).take(2 * MAX_RECEIVERS).collect();
    let (this, all) = (b.intern("this"), b.builtin("this", &all));
    b.bind(this, all);
}

/// A class needs a place among the receivers only if it hides others.
pub fn enter_class(b: &mut Builder<'_>, id: DefId) {
    if !labelled_receivers(b).is_empty() {
        let (this, label) = (b.add(Expr::This(id)), b.def(id).name);
        enter_receiver(b, this, label);
    }
}

pub fn bind_implicit(b: &mut Builder<'_>, name: &'static str, value: ExprId) {
    let (name, value) = (b.intern(name), b.builtin(IMPLICIT, &[value]));
    b.bind(name, value);
}

pub fn implicit(b: &Builder<'_>, name: NameId) -> Option<ExprId> {
    marked(b, name, IMPLICIT)?.pop()
}

/// The receivers, with the class around them first.
fn receivers(b: &mut Builder<'_>) -> ExprId {
    let class = b.scope.map_or(ExprId::UNKNOWN, |class| b.add(Expr::This(class)));
    let all: Vec<_> = [class].into_iter().chain(labelled_receivers(b).into_iter().step_by(2)).collect();
    b.builtin("<receivers>", &all)
}

pub fn this(b: &mut Builder<'_>, label: Option<Node<'_>>) -> ExprId {
    let (label, labelled) = (label.map(|label| b.name(label)), labelled_receivers(b));
    if label.is_none() && !labelled.is_empty() {
        let all = receivers(b);
        return b.member(all, "this", Space::Value);
    }
    let has_label = |pair: &&[ExprId]| matches!(b.expr(pair[1]), Expr::Builtin { name, .. } if Some(*name) == label);
    if let Some(pair) = labelled.chunks_exact(2).find(has_label) {
        let only = b.builtin("<receivers>", &[ExprId::UNKNOWN, pair[0]]);
        return b.member(only, "this", Space::Value);
    }
    let class = b.around(|def| def.kind.is_type() && label.is_none_or(|label| label == def.name));
    class.map_or(ExprId::UNKNOWN, |class| b.add(Expr::This(class)))
}

/// A name that no local binds.
fn unbound(b: &mut Builder<'_>, name: NameId, space: Space) -> ExprId {
    if labelled_receivers(b).is_empty() {
        return b.add(Expr::Name { name, space, scope: b.scope });
    }
    let of = receivers(b);
    b.add(Expr::Member { of, name, space })
}

/// Whether a call of `name` passes over its local: `val size = size()` leaves the function in reach.
fn is_plain_data(b: &Builder<'_>, name: NameId, local: ExprId) -> bool {
    let Expr::Local(_, value) = b.expr(local) else { return false };
    match b.expr(*value) {
        Expr::Function { .. } => false,
        Expr::Builtin { .. } => true,
        Expr::Call { callee, .. } if matches!(b.expr(*callee), Expr::Name { name: called, .. } | Expr::Member { name: called, .. } if *called == name) => {
            true
        }
        _ => b.defined(b.scope, name).is_some_and(|def| b.defs[def.index()].kind.is_callable()),
    }
}

/// Records the use of the name at `at`, and gives its value.
pub fn use_at(b: &mut Builder<'_>, at: u32, name: NameId, space: Space, role: Role) -> ExprId {
    if let Some(value) = implicit(b, name) {
        return value;
    }
    let cast = marked(b, name, CAST).and_then(|mut args| args.pop());
    let expr = match b.binding(name) {
        Some((local, _)) if cast.is_none() && !(space == Space::Callable && is_plain_data(b, name, local)) => local,
        _ => unbound(b, name, space),
    };
    b.refs.push(cx_facts::Ref { at, name, role, expr });
    cast.filter(|_| space != Space::Callable).unwrap_or(expr)
}

/// Says that `subject` is a `value` until the current scope ends.
pub fn cast(b: &mut Builder<'_>, subject: Node<'_>, value: ExprId) {
    if subject.is("this_expression") && subject.first().is_none() {
        return enter_receiver(b, value, NameId::NONE);
    }
    if !subject.is("identifier") {
        return;
    }
    let name = b.name(subject);
    if b.binding(name).is_some_and(|(bound, _)| matches!(b.expr(bound), Expr::Local(..))) {
        b.narrow(name, value);
    } else {
        let value = b.builtin(if implicit(b, name).is_some() { IMPLICIT } else { CAST }, &[value]);
        b.bind(name, value);
    }
}

/// Applies the casts that follow from a condition, which was read before, being `outcome`.
pub fn assume(b: &mut Builder<'_>, condition: Option<Node<'_>>, outcome: bool) {
    let Some(condition) = condition else { return };
    let (left, right) = (condition.field("left"), condition.field("right"));
    match (condition.kind(), left, right) {
        ("parenthesized_expression", ..) => assume(b, condition.first(), outcome),
        ("unary_expression", ..) if condition.has("!") => assume(b, condition.first(), !outcome),
        ("binary_expression", ..) if condition.has(if outcome { "&&" } else { "||" }) => {
            assume(b, left, outcome);
            assume(b, right, outcome);
        }
        ("is_expression", Some(subject), Some(written)) if condition.has("is") == outcome => {
            let value = b.without_uses(|b| types::type_of(b, written));
            cast(b, subject, value);
        }
        _ => {}
    }
}
