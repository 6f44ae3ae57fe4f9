//! The type of a value: the answer of `cx-def --type`.

use std::collections::BTreeSet;

use cx_facts::{Expr, LocalId};
use cx_note::{NavigationNote, Notes};
use cx_record::Confidence;
use cx_resolver::{Doubt, Meaning, Navigator, Param, Resolver, Value};
use cx_store::{FileId, Found, Index};

use crate::output::records;
use crate::targets::place::Place;
use crate::targets::referent::Referent;
use crate::targets::referents::{self, Prefer};
use crate::targets::target::Target;

/// Type arguments are followed to this depth.
const MAX_NESTING: usize = 4;

/// The type of each target's value, or of a function's result, and then the types in its arguments.
pub fn types(index: &Index, targets: &[Target], notes: &mut Notes) -> Vec<Found> {
    let navigator = Navigator::new(index);
    let (mut hits, mut seen) = (Vec::new(), BTreeSet::new());
    for target in targets {
        for (value, confidence) in values_of(&navigator, target, notes) {
            let mut types = Vec::new();
            collect_types(&navigator.resolver, &value, 0, &mut types);
            let defs = Vec::from_iter(types.iter().filter_map(|value| match value {
                Value::Object(def, _) | Value::Param(Param::Def(def)) => Some(*def),
                _ => None,
            }));
            if defs.is_empty() {
                notes.remark(NavigationNote::NoType { external: external_names(&types) });
            }
            for def in defs.into_iter().filter(|def| seen.insert(*def)) {
                hits.extend(Referent::Def(def).definitions(index, confidence));
            }
        }
    }
    records::of(index, hits)
}

/// The sorted names of the types among `values` that are defined outside the workspace.
pub fn external_names(values: &[Value<'_>]) -> Vec<String> {
    let names = values.iter().filter_map(|value| if let Value::Builtin(name, _) = value { Some(*name) } else { None });
    BTreeSet::from_iter(names).into_iter().filter(|name| !name.is_empty()).map(str::to_owned).collect()
}

pub fn confidence_of(doubt: Doubt) -> Confidence {
    if doubt.has(Doubt::OPEN | Doubt::SEVERAL) { Confidence::Likely } else { Confidence::Exact }
}

fn values_of<'a>(navigator: &Navigator<'a>, target: &Target, notes: &mut Notes) -> Vec<(Value<'a>, Confidence)> {
    let resolver = &navigator.resolver;
    // A use knows more than its definition: what generics stand for there, and what a test has shown.
    if let Some(value) = target.place().and_then(|place| value_of_use(resolver, &place)) {
        return vec![value];
    }
    let value = |(referent, confidence)| match referent {
        Referent::Def(def) => {
            let (value, doubt) = resolver.doubted(|| resolver.value_of(Meaning::Defs(vec![def.into()])));
            Some((value, confidence_of(doubt).max(confidence)))
        }
        Referent::Local(file, id) => Some((first_value_of_local(resolver, file, id), confidence)),
        Referent::Module(_) | Referent::Route(_) | Referent::Word(_) => None,
    };
    referents::of(navigator, target, Prefer::Use, notes).into_iter().filter_map(value).collect()
}

fn value_of_use<'a>(resolver: &Resolver<'a>, place: &Place) -> Option<(Value<'a>, Confidence)> {
    let offset = place.offset(resolver.index).filter(|_| place.line != 0)?;
    let used = resolver.index.facts(place.file).refs_at(offset).first()?;
    let (value, doubt) = resolver.doubted(|| resolver.value(place.file, used.expr));
    Some((value.known()?, confidence_of(doubt)))
}

fn first_value_of_local<'a>(resolver: &Resolver<'a>, file: FileId, id: LocalId) -> Value<'a> {
    let mut exprs = resolver.index.outline(file).exprs.iter().chain(&resolver.index.body(file).exprs);
    let first = exprs.find_map(|expr| match expr {
        Expr::Local(local, value) if *local == id => Some(*value),
        _ => None,
    });
    first.map(|value| resolver.value(file, value)).unwrap_or_default()
}

fn collect_types<'a>(resolver: &Resolver<'a>, value: &Value<'a>, depth: usize, types: &mut Vec<Value<'a>>) {
    let parts = match value {
        _ if depth > MAX_NESTING => return,
        Value::Object(..) | Value::Builtin(..) | Value::Param(_) => {
            types.push(value.clone());
            value.args().to_vec()
        }
        Value::Type(inner) | Value::Function(_, inner) => vec![(**inner).clone()],
        Value::Callable(hits) => hits.iter().filter_map(|hit| Some(resolver.signature(hit)?.result)).collect(),
        Value::Union(parts) => parts.to_vec(),
        _ => value.args().to_vec(),
    };
    for part in &parts {
        collect_types(resolver, part, depth + 1, types);
    }
}
