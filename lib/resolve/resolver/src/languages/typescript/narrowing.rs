//! Drops the alternatives of a union that a type guard or a comparison with a tag rules out.

use super::TypeScript;
use crate::prelude::*;

pub fn narrow<'a>(r: &Resolver<'a>, value: Value<'a>, test: &Value<'a>, holds: bool) -> Value<'a> {
    let left = match test {
        Value::Union(tests) if holds => Value::union(tests.iter().map(|test| narrow(r, value.clone(), test, true))),
        Value::Builtin("is", _) => {
            let proven = test.arg(0);
            let is_proven = |one: &Value<'a>| {
                r.lineage(one).iter().any(|holder| proven.alternatives().iter().any(|it| it.is_same_type(holder)))
            };
            let kept = Value::union(value.alternatives().iter().filter(|one| is_proven(one) == holds).cloned());
            // To be shown a `Function` or a `Record` says less than the declared type does.
            let is_telling = proven.alternatives().iter().any(|one| matches!(one, Value::Object(..)));
            if holds && !kept.is_known() && is_telling { proven } else { kept }
        }
        Value::Builtin("has", _) => {
            let Value::Builtin(name, _) = test.arg(0) else { return value };
            let tags = test.arg(1);
            let is_possible = |one: &&Value<'a>| {
                let own = r.value_of(r.member(&TypeScript, one, name, Space::Value));
                let is_tested = |own: &Value<'a>| tags.alternatives().contains(own);
                own.alternatives().iter().any(|own| !is_tag(r, own) || is_tested(own) == holds)
            };
            if !tags.alternatives().iter().all(|tag| is_tag(r, tag)) {
                return value;
            }
            Value::union(value.alternatives().iter().filter(is_possible).cloned())
        }
        _ => Value::Unknown,
    };
    left.known().unwrap_or(value)
}

/// Whether a type has just one value.
fn is_tag(r: &Resolver<'_>, value: &Value<'_>) -> bool {
    matches!(value, Value::Builtin("literal", _))
        || matches!(value, Value::Object(def, _) if r.def(*def).kind == Kind::Variant)
}
