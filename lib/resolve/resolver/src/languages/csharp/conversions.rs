//! Implicit conversions, and what they cost when an overload is chosen.

use super::LIBRARY;
use crate::prelude::*;

/// Each number, and those that it converts to, best first.
const WIDENINGS: [(&str, &[&str]); 12] = [
    ("sbyte", &["short", "int", "long", "float", "double", "decimal"]),
    ("byte", &["short", "ushort", "int", "uint", "long", "ulong", "float", "double", "decimal"]),
    ("short", &["int", "long", "float", "double", "decimal"]),
    ("ushort", &["int", "uint", "long", "ulong", "float", "double", "decimal"]),
    ("char", &["ushort", "int", "uint", "long", "ulong", "float", "double", "decimal"]),
    ("int", &["long", "float", "double", "decimal"]),
    ("uint", &["long", "ulong", "float", "double", "decimal"]),
    ("long", &["float", "double", "decimal"]),
    ("ulong", &["float", "double", "decimal"]),
    ("float", &["double"]),
    ("double", &[]),
    ("decimal", &[]),
];
const FROM_NULL: u32 = 10;
/// Between two library types of which nothing is known.
pub const PERHAPS: u32 = 35;
/// As much as a conversion that may not exist, so that neither wins over the other.
const TO_OBJECT: u32 = PERHAPS;
/// More than the resolver charges for `params`, which takes such an array as it is.
const ARRAY_AS_ONE: u32 = 240;

pub fn looks_like_interface(name: &str) -> bool {
    name.strip_prefix('I').is_some_and(|rest| rest.starts_with(char::is_uppercase))
}

fn is_struct(name: &str) -> bool {
    WIDENINGS.iter().any(|(number, _)| *number == name)
        || matches!(
            name,
            "bool" | "DateTime" | "DateTimeOffset" | "TimeSpan" | "Guid" | "BigInteger" | "CancellationToken"
        )
}

fn is_nullable(name: &str) -> bool {
    name.ends_with('?') || name == "Nullable"
}

/// Whether no other type derives from it.
pub fn is_sealed(name: &str) -> bool {
    is_struct(name) || is_nullable(name) || matches!(name, "string" | "[]" | "Uri" | "StringBuilder" | "Version")
}

pub fn cost(wanted: &Value<'_>, given: &Value<'_>) -> Option<u32> {
    let same_or_converted = |wanted: &Value<'_>, given: &Value<'_>| {
        if wanted.is_same_type(given) { Some(0) } else { cost(wanted, given) }
    };
    match (wanted, given) {
        (Value::Builtin("object", _), Value::Builtin("[]", elements))
            if matches!(elements[..], [Value::Builtin("object" | "string", _)]) =>
        {
            Some(ARRAY_AS_ONE)
        }
        (Value::Builtin("object", _), _) => Some(TO_OBJECT),
        (Value::Builtin(wanted, _), Value::Builtin("null", _)) => (!is_struct(wanted)).then_some(FROM_NULL),
        (_, Value::Builtin("null", _)) => Some(FROM_NULL),
        (Value::Builtin(name, _), _) if is_nullable(name) => {
            let is_lifted = matches!(given, Value::Builtin(name, _) if is_nullable(name));
            same_or_converted(&wanted.arg(0), &if is_lifted { given.arg(0) } else { given.clone() })
                .map(|cost| cost + 1)
        }
        (Value::Builtin(wanted, _), Value::Builtin(given, _)) if is_sealed(wanted) => {
            let (_, wider) = WIDENINGS.iter().find(|(number, _)| number == given)?;
            (1..).zip(*wider).find(|(_, number)| *number == wanted).map(|(steps, _)| 2 * steps)
        }
        (Value::Builtin(wanted, _), Value::Builtin(given, _)) => LIBRARY.distance(given, wanted).or_else(|| {
            let is_open = !is_sealed(given) && !LIBRARY.has_supertypes(given) && *given != "object";
            (is_open || is_struct(given) && looks_like_interface(wanted)).then_some(PERHAPS)
        }),
        _ => None,
    }
}

/// The library type that every type of this kind derives from.
pub fn implied_base(kind: Kind) -> Option<&'static str> {
    match kind {
        Kind::Enum => Some("Enum"),
        Kind::Type => Some("Delegate"),
        _ => None,
    }
}
