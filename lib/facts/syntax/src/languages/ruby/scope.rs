//! What depends on the place in the code: `self`, the variables in reach, and what `def` defines.
//!
//! Each is a binding under a name that no variable can have, so that it ends with its scope.

use crate::prelude::*;

const RECEIVER: &str = "self";
/// Bound where the variables from outside stop being visible.
const GATE: &str = "def";
const SINGLETON: &str = "<< self";
const VIEW: &str = "in a view";
const PRIVATE: &str = "private methods";

fn set(b: &mut Builder<'_>, key: &'static str, value: ExprId) {
    let key = b.intern(key);
    b.bind(key, value);
}

fn get(b: &mut Builder<'_>, key: &'static str) -> (ExprId, usize) {
    let key = b.intern(key);
    b.binding(key).unwrap_or_default()
}

fn switch(b: &mut Builder<'_>, key: &'static str, is_on: bool) {
    let value = if is_on { b.builtin("true", &[]) } else { ExprId::UNKNOWN };
    set(b, key, value);
}

/// Makes the current scope that of a class or method.
pub fn enter(b: &mut Builder<'_>, receiver: ExprId, is_singleton: bool) {
    set(b, GATE, ExprId::UNKNOWN);
    set_receiver(b, receiver);
    set_singleton(b, is_singleton);
    set_private(b, false);
}

pub fn receiver(b: &mut Builder<'_>) -> ExprId {
    get(b, RECEIVER).0
}

pub fn set_receiver(b: &mut Builder<'_>, receiver: ExprId) {
    set(b, RECEIVER, receiver);
}

/// An instance of the class being read, or that class itself.
pub fn own_receiver(b: &mut Builder<'_>, is_class: bool) -> ExprId {
    let Some(class) = b.scope else { return ExprId::UNKNOWN };
    let this = b.add(Expr::This(class));
    if is_class { b.builtin("type", &[this]) } else { this }
}

pub fn is_singleton(b: &mut Builder<'_>) -> bool {
    get(b, SINGLETON).0 != ExprId::UNKNOWN
}

pub fn set_singleton(b: &mut Builder<'_>, is_singleton: bool) {
    switch(b, SINGLETON, is_singleton);
}

pub fn is_private(b: &mut Builder<'_>) -> bool {
    get(b, PRIVATE).0 != ExprId::UNKNOWN
}

pub fn set_private(b: &mut Builder<'_>, is_private: bool) {
    switch(b, PRIVATE, is_private);
}

pub fn is_view(b: &mut Builder<'_>) -> bool {
    get(b, VIEW).0 != ExprId::UNKNOWN
}

pub fn set_view(b: &mut Builder<'_>) {
    switch(b, VIEW, true);
}

pub fn local(b: &mut Builder<'_>, name: NameId) -> Option<ExprId> {
    let gate = get(b, GATE).1;
    b.lookup_within(name, gate)
}
