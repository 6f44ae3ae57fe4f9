//! Chooses among a class template and its specialisations.

use crate::prelude::*;

/// The arguments that a specialisation is for. The template itself has none.
fn pattern<'a>(r: &Resolver<'a>, def: DefRef) -> Option<Value<'a>> {
    matches!(r.expr(def.file, r.def(def).value), Expr::Tuple(_)).then(|| r.without_doubt(|| r.declared(&def.into())))
}

/// How many parts of `pattern` are fixed, if it is certain that `given` has them all.
fn fixed_parts(pattern: &Value<'_>, given: &Value<'_>) -> Option<usize> {
    match pattern {
        Value::Param(_) => Some(0),
        Value::Object(..) | Value::Builtin(..) | Value::Tuple(_) if pattern.is_same_type(given) => {
            let parts = pattern.args().iter().zip(given.args()).map(|(pattern, given)| fixed_parts(pattern, given));
            parts.sum::<Option<usize>>().map(|parts| parts + 1)
        }
        _ => None,
    }
}

/// The most special of `hits` that `args` fit, or else the template itself.
pub fn choose<'a>(r: &Resolver<'a>, mut hits: Vec<Hit<'a>>, args: &Values<'a>) -> Vec<Hit<'a>> {
    if !hits.iter().any(|hit| r.def(hit.def).kind.is_type() && pattern(r, hit.def).is_some()) {
        return hits;
    }
    let given = Value::Tuple(args.clone());
    // One whose arguments are all parameters is chosen by conditions that cx does not work out.
    let rank = |hit: &Hit<'a>| {
        pattern(r, hit.def).map_or(Some(1), |pattern| fixed_parts(&pattern, &given).filter(|parts| *parts > 1))
    };
    let Some(best) = hits.iter().filter_map(rank).max() else { return hits };
    hits.retain(|hit| rank(hit) == Some(best));
    if best == 1 || hits.len() > 1 {
        r.doubt(Doubt::OPEN);
    }
    hits
}
