//! Matches the labels of a call's arguments with those of a function's parameters.

use crate::prelude::*;

const UNLABELLED: &str = "_";
const TRAILING_CLOSURE: &str = "{";

/// For each argument, the position of its parameter. `None` if the function cannot be called so.
fn positions<'a>(r: &Resolver<'a>, function: &Hit<'a>, labels: &[&str]) -> Option<Vec<usize>> {
    let (outline, def) = (r.outline(function.def.file), r.def(function.def));
    let declared = outline.labels_of(function.def.id);
    let names: Vec<_> = declared.iter().map(|label| outline.name(label.name)).collect();
    let required: Vec<_> = declared.iter().map(|label| !label.is_optional).collect();
    let (mut positions, mut next) = (Vec::new(), 0);
    for (index, &label) in labels.iter().enumerate() {
        let first_required = (next..names.len()).find(|&at| required[at]);
        let mut reachable = next..first_required.map_or(names.len(), |at| at + 1);
        let found = if label == TRAILING_CLOSURE {
            let signature = r.signature(function)?;
            let is_needed = required[next..].iter().filter(|required| **required).count() >= labels.len() - index;
            let takes_closure = |at: &usize| match signature.params.get(*at) {
                Some(Value::Object(..)) | None => false,
                Some(Value::Function(..)) => true,
                Some(_) => required[*at],
            };
            if is_needed { first_required.filter(takes_closure) } else { reachable.find(takes_closure) }
        } else {
            let repeats = def.flags.has(Flags::VARIADIC) && label == UNLABELLED;
            reachable.find(|&at| names[at] == label).or(positions.last().copied().filter(|_| repeats))
        }?;
        positions.push(found);
        next = found + 1;
    }
    (!required[next..].contains(&true)).then_some(positions)
}

/// The functions that take these labels; failing any, whatever else can be called with them.
pub fn matching<'a>(r: &Resolver<'a>, hits: &[Hit<'a>], labels: &[&str]) -> Vec<Hit<'a>> {
    let (mut functions, mut others): (Vec<_>, Vec<_>) =
        hits.iter().cloned().partition(|hit| r.def(hit.def).kind.is_callable());
    functions.retain(|function| positions(r, function, labels).is_some());
    let has_labels = labels.iter().any(|label| ![UNLABELLED, TRAILING_CLOSURE].contains(label));
    others.retain(|other| !has_labels || r.def(other.def).kind == Kind::Variant);
    others.truncate(1);
    if functions.is_empty() { others } else { functions }
}

/// What the overloads agree on, with one parameter for each argument.
pub fn signature<'a>(r: &Resolver<'a>, overloads: &[Hit<'a>], labels: &[&str]) -> Value<'a> {
    let parts = |function: &Hit<'a>| {
        let signature = r.signature(function)?;
        let params = positions(r, function, labels)?.into_iter().map(|at| signature.param(at).cloned());
        params.chain([Some(signature.result.clone())]).collect::<Option<Vec<_>>>()
    };
    let agreed = overloads.iter().filter_map(parts).reduce(|one, other| {
        let common = |(one, other): (Value<'a>, Value<'a>)| match one {
            _ if one == other => one,
            Value::Object(def, _) if one.is_same_type(&other) => Value::Object(def, Default::default()),
            _ => Value::Unknown,
        };
        one.into_iter().zip(other).map(common).collect()
    });
    match agreed.as_deref() {
        Some([params @ .., result]) => Value::Function(params.into(), result.clone().into()),
        _ => Value::Unknown,
    }
}
