//! The answers that list definitions related to a target: subtypes, supertypes, and the type of a value.

use cx_facts::Expr;
use cx_note::Notes;
use cx_record::{Confidence, Kind, Record, Relation, Role};
use cx_store::{Found, Index};
use rustc_hash::FxHashSet;

use crate::Target;
use crate::records::{related, score_of, subject_records};
use crate::subject::{Prefer, Subject};
use crate::unresolved::Tally;
use cx_resolver::resolution::Navigator;
use cx_resolver::resolver::{Doubt, Meaning, Param, Value};
use cx_resolver::{DefRef, symbol};

/// Each target's definition, then its subtypes or overriders.
pub fn implementations(index: &Index, targets: &[Target], notes: &mut Notes) -> Vec<Found> {
    let navigator = Navigator::new(index);
    let mut results = Vec::new();
    let defs = crate::subject::definitions_of(&navigator, targets, Prefer::Definition, notes);
    for &def in &defs {
        let descendants = graded_descendants(&navigator, def);
        if descendants.is_empty() {
            notes.remark(format!(
                "nothing in the workspace extends, implements or overrides {}",
                symbol::of(index, def)
            ));
        }
        let relation = if def.get(index).kind == Kind::Method { Relation::Overrides } else { Relation::Subtype };
        let as_implementation = |(other, depth, confidence)| {
            let Found { file, record } = related(index, other, relation, depth);
            let (role, score) = (Some(Role::Implementation), score_of(confidence));
            Found { file, record: Record { role, score, confidence: Some(confidence), ..record } }
        };
        let mut rows: Vec<_> = descendants.into_iter().map(as_implementation).collect();
        rows.sort_by_key(|found| (found.record.depth, found.record.area));
        results.push(related(index, def, Relation::None, 0));
        results.extend(rows);
    }
    let mut unresolved = Tally::default();
    unresolved.count(index, &defs);
    unresolved.report(None, notes);
    results
}

/// What each target extends, implements or overrides, nearest first.
pub fn supertypes(index: &Index, targets: &[Target], notes: &mut Notes) -> Vec<Found> {
    let navigator = Navigator::new(index);
    let mut results = Vec::new();
    for def in crate::subject::definitions_of(&navigator, targets, Prefer::Use, notes) {
        let r = &navigator.resolver;
        let relation = if def.get(index).kind == Kind::Method { Relation::Overridden } else { Relation::Supertype };
        let mut rows: Vec<_> =
            r.ancestors_of(def).into_iter().map(|(other, depth)| related(index, other, relation, depth)).collect();
        rows.sort_by_key(|found| (found.record.depth, found.record.area));
        let outside = outside_names(&r.lineage(&r.own_type(def)));
        if !outside.is_empty() {
            notes.remark(format!("{} also extends {outside}, outside the workspace", symbol::of(index, def)));
        } else if rows.is_empty() {
            notes.remark(format!(
                "{} extends, implements and overrides nothing in the workspace",
                symbol::of(index, def)
            ));
        }
        results.extend(rows);
    }
    results
}

fn outside_names(values: &[Value<'_>]) -> String {
    let names = values.iter().filter_map(|value| if let Value::Builtin(name, _) = value { Some(*name) } else { None });
    Vec::from_iter(std::collections::BTreeSet::from_iter(names)).join(", ")
}

/// The type of each target's value, then the types in its arguments. For a function, of its result.
pub fn types(index: &Index, targets: &[Target], notes: &mut Notes) -> Vec<Found> {
    let navigator = Navigator::new(index);
    let (mut results, mut seen) = (Vec::new(), std::collections::BTreeSet::new());
    for target in targets {
        for (value, confidence) in values_of(&navigator, target, notes) {
            let mut named = Vec::new();
            collect_types(&navigator, &value, 0, &mut named);
            let def = |value: &Value<'_>| {
                if let Value::Object(def, _) | Value::Param(Param::Def(def)) = value { Some(*def) } else { None }
            };
            let defs: Vec<_> = named.iter().filter_map(def).collect();
            if defs.is_empty() {
                notes.remark(match outside_names(&named) {
                    names if names.is_empty() => "the type is not known".to_owned(),
                    names => format!("the type is {names}, which is not defined in the workspace"),
                });
            }
            for def in defs.into_iter().filter(|def| seen.insert(*def)) {
                results.extend(subject_records(index, &Subject::Def(def), confidence));
            }
        }
    }
    results
}

/// Each with its depth. One that is reached through a guessed or conditional import is `likely`.
fn graded_descendants<'a>(navigator: &Navigator<'a>, def: DefRef) -> Vec<(DefRef, u32, Confidence)> {
    let r = &navigator.resolver;
    let grade = |(other, depth): (DefRef, u32)| {
        let holder = if r.def(other).kind == Kind::Method { r.owner(other) } else { Some(r.own_type(other)) };
        let (_, doubt) = r.doubted(|| holder.map(|holder| r.lineage(&holder)));
        let is_certain = !doubt.has(Doubt::OPEN.and(Doubt::SEVERAL));
        (other, depth, if is_certain { Confidence::Exact } else { Confidence::Likely })
    };
    let mut found: Vec<_> = r.descendants(def).into_iter().map(grade).collect();
    if r.rules(def.file).is_dynamic() {
        let known: FxHashSet<_> = found.iter().map(|(other, ..)| *other).collect();
        let guessed = navigator.guessing().resolver.descendants(def).into_iter().filter(|(it, _)| !known.contains(it));
        found.extend(guessed.map(|(other, depth)| (other, depth, Confidence::Likely)));
    }
    found
}

fn values_of<'a>(navigator: &Navigator<'a>, target: &Target, notes: &mut Notes) -> Vec<(Value<'a>, Confidence)> {
    let (r, index) = (&navigator.resolver, navigator.resolver.index);
    // A use knows more than its definition: what generics stand for there, and what a test has shown.
    let at_use = target.place().filter(|place| place.line != 0).and_then(|place| {
        let offset = crate::subject::offset_of(navigator, &place)?;
        let used = index.facts(place.file).refs_at(offset).first()?;
        let (value, doubt) = r.doubted(|| r.value(place.file, used.expr));
        Some((value.known()?, doubt))
    });
    let grade = |doubt: Doubt| {
        if doubt.has(Doubt::OPEN.and(Doubt::SEVERAL)) { Confidence::Likely } else { Confidence::Exact }
    };
    if let Some((value, doubt)) = at_use {
        return vec![(value, grade(doubt))];
    }
    let value = |(subject, confidence)| match subject {
        Subject::Def(def) => {
            let (value, doubt) = r.doubted(|| r.value_of(Meaning::Defs(vec![def.into()])));
            Some((value, grade(doubt).max(confidence)))
        }
        Subject::Local(file, id) => {
            let mut exprs = index.outline(file).exprs.iter().chain(&index.body(file).exprs);
            let first = exprs.find_map(|expr| {
                if let Expr::Local(local, value) = expr
                    && *local == id
                {
                    Some(*value)
                } else {
                    None
                }
            });
            Some((first.map(|value| r.value(file, value)).unwrap_or_default(), confidence))
        }
        Subject::File(_) | Subject::Word(_) => None,
    };
    crate::subject::subjects(navigator, target, Prefer::Use, notes).into_iter().filter_map(value).collect()
}

fn collect_types<'a>(navigator: &Navigator<'a>, value: &Value<'a>, depth: usize, named: &mut Vec<Value<'a>>) {
    let parts = match value {
        _ if depth > 4 => return,
        Value::Object(..) | Value::Builtin(..) | Value::Param(_) => {
            named.push(value.clone());
            value.args().to_vec()
        }
        Value::Type(inner) | Value::Function(_, inner) => vec![(**inner).clone()],
        Value::Callable(hits) => {
            hits.iter().filter_map(|hit| Some(navigator.resolver.signature(hit)?.result)).collect()
        }
        Value::Union(parts) => parts.to_vec(),
        _ => value.args().to_vec(),
    };
    parts.iter().for_each(|part| collect_types(navigator, part, depth + 1, named));
}
