//! PHP variables, which last to the end of their function. Their names include the `$`.

use super::names;
use crate::prelude::*;

/// Bound where the variables from outside stop being visible.
const GATE: &str = "function";

pub fn hide_outer(b: &mut Builder<'_>) {
    let gate = b.intern(GATE);
    b.bind(gate, ExprId::UNKNOWN);
}

pub fn local(b: &mut Builder<'_>, variable: Node<'_>) -> Option<ExprId> {
    let (gate, name) = (b.intern(GATE), b.name(variable));
    let gate = b.binding(gate).unwrap_or_default().1;
    b.lookup_within(name, gate)
}

fn is_predefined(name: &str) -> bool {
    let is_superglobal = name.strip_prefix("$_").is_some_and(|rest| rest.starts_with(char::is_uppercase));
    is_superglobal || matches!(name, "$this" | "$GLOBALS")
}

pub fn read(b: &mut Builder<'_>, variable: Node<'_>, role: Role) -> ExprId {
    if let Some(this) = names::relative_class(b, b.text(variable)) {
        return this;
    }
    let value = local(b, variable).unwrap_or_else(|| b.builtin("mixed", &[]));
    b.refer(variable, role, value)
}

/// A variable that may be taken by reference, which creates it.
pub fn use_or_declare(b: &mut Builder<'_>, variable: Node<'_>) -> ExprId {
    if local(b, variable).is_some() || is_predefined(b.text(variable)) {
        return read(b, variable, Role::Reference);
    }
    b.inferred_local(variable, Kind::Variable, ExprId::UNKNOWN);
    let name = b.name(variable);
    b.binding(name).unwrap_or_default().0
}

pub fn assign<'t>(b: &mut Builder<'_>, target: impl Into<Option<Node<'t>>>, value: ExprId) {
    let Some(target) = target.into() else { return };
    match target.kind() {
        "variable_name" if !is_predefined(b.text(target)) => match local(b, target) {
            None => b.inferred_local(target, Kind::Variable, value),
            Some(local) => {
                b.refer(target, Role::Write, local);
                let name = b.name(target);
                b.assign(name, value);
            }
        },
        "by_ref" => target.children().for_each(|inner| assign(b, inner, value)),
        "list_literal" => target.children().for_each(|part| assign(b, part, ExprId::UNKNOWN)),
        // `$items[] = 1` creates the array.
        "subscript_expression" => {
            b.read_all(target.children().skip(1));
            let nothing = b.nothing();
            b.perhaps(|b| {
                assign(b, target.first(), nothing);
            });
        }
        "member_access_expression" if target.field("object").is_some_and(|object| b.text(object) == "$this") => {
            b.visit(target, Usage::WRITE);
            if let (Some(class), Some(name)) = (b.around(|def| def.kind.is_type()), target.field("name")) {
                let name = b.name(name);
                b.learn(Some(class), name, value);
            }
        }
        _ => {
            b.visit(target, Usage::WRITE);
        }
    }
}
