//! Swift patterns, which bind names to the parts of a subject.

use super::types::{metatype, type_of};
use crate::prelude::*;

/// A bare name is a new variable if `binds`, as it is after `let`. Otherwise it is a value to compare with.
pub fn pattern(b: &mut Builder<'_>, node: Node<'_>, subject: ExprId, binds: bool) {
    pattern_of_parts(b, &node.tokens().collect::<Vec<_>>(), subject, binds);
}

pub fn pattern_of_parts(b: &mut Builder<'_>, parts: &[Node<'_>], subject: ExprId, binds: bool) {
    let binds = binds || parts.iter().any(|part| part.is("value_binding_pattern"));
    let matters = |part: &Node<'_>| !matches!(part.kind(), "case" | "value_binding_pattern" | "type_annotation" | "?");
    let parts: Vec<_> = parts.iter().copied().filter(matters).collect();
    let inner = parts.iter().copied().filter(|part| part.is("pattern"));
    match parts[..] {
        [ref cast @ .., keyword, written] if keyword.is("as") || keyword.is("is") => {
            let value = type_of(b, written);
            pattern_of_parts(b, cast, value, binds);
        }
        [name] if binds && name.is("simple_identifier") => b.local(name, Kind::Variable, subject),
        [only] if only.is("pattern") => pattern(b, only, subject, binds),
        [only] => {
            b.visit(only, Usage::expecting(subject));
        }
        _ => {
            let variant = enum_case(b, &parts, subject);
            for (index, part) in inner.enumerate() {
                let value = match variant {
                    Some(variant) => b.add(Expr::Payload { subject, variant, index: index as u32 }),
                    None => b.nth(subject, index),
                };
                pattern(b, part, value, binds);
            }
        }
    }
}

/// The case that a pattern such as `.some(x)` or `Shape.circle(x)` starts with.
fn enum_case(b: &mut Builder<'_>, parts: &[Node<'_>], subject: ExprId) -> Option<ExprId> {
    let dot = parts.iter().position(|part| part.is("."))?;
    let owner = parts[..dot].last().map_or(subject, |written| type_of(b, *written));
    let owner = metatype(b, owner);
    Some(b.use_member(owner, parts.get(dot + 1).copied(), Space::Key, Role::Reference))
}
