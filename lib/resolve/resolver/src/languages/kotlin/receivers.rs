//! Implicit receivers, and what a lambda gets from the type that is expected of it.
//!
//! A function type keeps its receiver as a last parameter, wrapped in the built-in `this`.

use super::{Kotlin, LIBRARY, extensions};
use crate::languages::java::interop;
use crate::prelude::*;

/// What a value has beyond its declared members: Java's getters, `copy`, extensions.
pub fn added<'a>(r: &Resolver<'a>, file: FileId, of: &Value<'a>, name: &'a str, space: Space) -> Option<Meaning<'a>> {
    let is_data_class = || match r.lineage(of).first() {
        Some(Value::Object(class, _)) => matches!(r.declared(&(*class).into()), Value::Tuple(_)),
        _ => false,
    };
    match space {
        Space::Type => None,
        Space::Callable if name == "copy" && is_data_class() => {
            Some(Meaning::Value(Value::Function(Values::default(), of.clone().into())))
        }
        Space::Value => {
            Meaning::of(interop::getter(r, of, name)).or_else(|| extensions::find(r, file, of, name, space))
        }
        _ => extensions::find(r, file, of, name, space),
    }
}

/// What a receiver is known to have: a definition, or a member that the library's table lists.
pub fn member<'a>(r: &Resolver<'a>, file: FileId, of: &Value<'a>, name: &'a str, space: Space) -> Option<Meaning<'a>> {
    let own = r.member(&Kotlin, of, name, space);
    let can_be_meant = |own: &Meaning<'a>| match own {
        // A call passes over a property that cannot be called.
        Meaning::Defs(hits) if space == Space::Callable && !r.def(hits[0].def).kind.is_callable() => {
            let (def, value) = (r.def(hits[0].def), r.value_of(own.clone()));
            let is_function = !value.is_known() || r.as_function(&Kotlin, &value).is_some();
            is_function && !def.flags.has(Flags::COMPANION)
        }
        _ => matches!(own, Meaning::Defs(_)),
    };
    if can_be_meant(&own) {
        return Some(own);
    }
    let is_listed = match &own {
        Meaning::Value(Value::Function(..)) => space == Space::Callable,
        Meaning::Value(value) => space == Space::Value && !matches!(value, Value::Outside(..) | Value::Module(_)),
        _ => false,
    };
    added(r, file, of, name, space).and_then(Meaning::known).or(is_listed.then_some(own))
}

/// The receiver that an entry of the list stands for; `None` for a lambda without one.
fn receiver<'a>(r: &Resolver<'a>, entry: &Value<'a>) -> Option<Value<'a>> {
    let Value::Builtin("<lambda>", _) = entry else { return Some(entry.clone()) };
    let signature = r.as_function(&Kotlin, &entry.arg(0))?;
    let last = signature.params.last().filter(|last| matches!(last, Value::Builtin("this", _)))?;
    Some(last.arg(0).without_free_params())
}

/// A bare name, or `this`. `all` is the class around it, then the other receivers from the innermost outward.
pub fn implicit<'a>(r: &Resolver<'a>, file: FileId, all: &[Value<'a>], name: &'a str, space: Space) -> Meaning<'a> {
    let Some((class, entries)) = all.split_first() else { return Meaning::Unknown };
    let mut receivers = entries.iter().filter_map(|entry| receiver(r, entry));
    if name == "this" {
        return Meaning::Value(receivers.next().unwrap_or_else(|| class.clone()));
    }
    let (mut has_unknown, mut found) = (false, None);
    for receiver in receivers {
        has_unknown |= matches!(receiver, Value::Unknown | Value::Outside(..));
        let receiver =
            interop::class_named(&receiver).and_then(|class| interop::object_of(r, class)).unwrap_or(receiver);
        found = member(r, file, &receiver, name, space);
        if found.is_some() {
            break;
        }
    }
    let scope = if let Value::Param(Param::Def(class)) = class { Some(class.id) } else { None };
    let found = found.unwrap_or_else(|| Kotlin.name(r, NameUse { file, scope, name, space }));
    // A receiver of unknown type may have the name too, if the workspace has any other definition of it.
    let has_rival = || {
        let mut namesakes = crate::DefRef::all_named(r.index, name);
        namesakes.any(|def| r.def(def).parent.is_some() && found.hits().iter().all(|hit| hit.def != def))
    };
    if has_unknown && !name.starts_with(char::is_uppercase) && has_rival() { Meaning::Unknown } else { found }
}

/// The `it` of a lambda, which is that of the lambda around it if it takes no parameter.
pub fn it<'a>(r: &Resolver<'a>, lambda: &Value<'a>) -> Value<'a> {
    let Some(signature) = r.as_function(&Kotlin, &lambda.arg(0)) else { return Value::Unknown };
    match signature.params.first() {
        None | Some(Value::Builtin("this", _)) => lambda.arg(1),
        Some(first) => first.without_free_params(),
    }
}

/// The type of a lambda after the parentheses. `call` has the function's name, the type that is expected of
/// the lambda, and the function.
pub fn trailing_lambda<'a>(r: &Resolver<'a>, call: &Value<'a>) -> Value<'a> {
    let (expected, callee) = (call.arg(0), call.arg(1));
    if r.as_function(&Kotlin, &expected).is_some() {
        return expected;
    }
    match (call, &callee) {
        // Any function but the library's plain ones may give its lambda a receiver.
        (Value::Builtin(name, _), Value::Unknown) if matches!(*name, "apply" | "run") || !LIBRARY.has_member(name) => {
            Value::Function([Value::Unknown, Value::Builtin("this", Values::default())].into(), Value::Unknown.into())
        }
        _ => Value::Unknown,
    }
}
