//! Members that a value has without its type declaring them: extension methods, and what the language adds.

use super::conversions::{self, PERHAPS};
use super::namespaces::{Opened, levels, namespace_of, opened};
use super::partial::{arity, base_class};
use super::spelling::Spelling;
use super::{CSharp, LIBRARY, is_inferable};
use crate::prelude::*;

const TO_TYPE_PARAMETER: u32 = 30;

pub fn find<'a>(r: &Resolver<'a>, file: FileId, of: &Value<'a>, text: &'a str, space: Space) -> Option<Meaning<'a>> {
    let spelling = Spelling::of(text);
    if let Some(value) = implied(r, of, spelling.name) {
        return Some(Meaning::Value(value));
    }
    let in_library = library_member(r, of, spelling, space);
    let is_known = matches!(in_library, Meaning::Value(Value::Function(..)));
    if is_known || space != Space::Callable || matches!(of, Value::Unknown | Value::Type(_) | Value::Module(_)) {
        return Some(in_library);
    }
    let candidates = visible(r, file, spelling);
    if !candidates.is_empty() && matches!(of, Value::Outside(..)) {
        return Some(Meaning::Unknown);
    }
    let mut fitting: Vec<_> = candidates.into_iter().filter_map(|method| applied_to(r, method, of)).collect();
    fitting.sort_by_key(|(cost, _)| *cost);
    let params = |hit: &Hit<'a>| r.signature(hit).map(|signature| signature.params).unwrap_or_default();
    let is_best = |(cost, hit): &&(u32, Hit<'a>)| {
        !fitting.iter().any(|(less, other)| less < cost && LIBRARY.is_same_list(&params(other), &params(hit)))
    };
    match fitting.first() {
        None => Some(in_library),
        Some((PERHAPS, hit)) if !matches!(receiver_of(r, hit.def), Value::Builtin("object", _)) => {
            Some(Meaning::Unknown)
        }
        Some(_) => Meaning::of(fitting.iter().filter(is_best).map(|(_, hit)| hit.clone())),
    }
}

/// The library's table knows a member by its name alone, under which the workspace may have another.
pub fn library_member<'a>(r: &Resolver<'a>, of: &Value<'a>, spelling: Spelling<'a>, space: Space) -> Meaning<'a> {
    match r.member(&CSharp, of, spelling.name, space) {
        Meaning::Defs(_) => {
            let is_function = |member: &Meaning<'a>| matches!(member, Meaning::Value(Value::Function(..)));
            let lineage = r.lineage(of).into_iter().filter(|holder| matches!(holder, Value::Builtin(..)));
            let mut inherited = lineage.map(|holder| r.member(&CSharp, &holder, spelling.name, space));
            let universal = || LIBRARY.universal(of, spelling.name).map(Meaning::Value);
            inherited.find(is_function).or_else(universal).unwrap_or_default()
        }
        Meaning::Value(Value::Outside(..)) => Meaning::outside(spelling.in_library()),
        other => other,
    }
}

fn implied<'a>(r: &Resolver<'a>, of: &Value<'a>, name: &str) -> Option<Value<'a>> {
    let is_struct = |def: &DefRef| matches!(r.def(*def).kind, Kind::Struct | Kind::Enum);
    match (of, name) {
        (Value::Param(Param::Def(class)), "base") => Some(base_class(r, *class)),
        // A `KeyValuePair` counts as a tuple, and `T?` as `T`.
        (Value::Tuple(_), "Item1" | "Key") => Some(of.arg(0)),
        (Value::Tuple(_), "Item2" | "Value") => Some(of.arg(1)),
        (Value::Tuple(_), "Item3") => Some(of.arg(2)),
        (Value::Tuple(_), _) => Some(Value::Unknown),
        (Value::Object(def, _), "Value") if is_struct(def) => Some(of.clone()),
        (Value::Object(def, _), "GetValueOrDefault") if is_struct(def) => {
            Some(Value::Function([].into(), of.clone().into()))
        }
        (Value::Object(..), "Invoke") => {
            r.as_function(&CSharp, of).map(|signature| Value::Function(signature.params, signature.result.into()))
        }
        _ => None,
    }
}

/// The extension methods of that name which some part of `file` sees.
fn visible(r: &Resolver<'_>, file: FileId, spelling: Spelling<'_>) -> Vec<DefRef> {
    let is_candidate = |def: &DefRef| {
        r.def(*def).flags.has(Flags::EXTENSION)
            && if spelling.arity == 0 { is_inferable(r, *def) } else { spelling.arity == arity(r.index, *def) }
    };
    let mut methods: Vec<_> = DefRef::named_in(r.index, Lang::CSharp, spelling.name).filter(is_candidate).collect();
    if methods.is_empty() {
        return methods;
    }
    let outline = r.outline(file);
    let blocks = outline.defs().filter(|(_, def)| def.kind == Kind::Module).map(|(id, _)| Some(id));
    let mut seen = Opened::default();
    for level in blocks.chain([None]).flat_map(|scope| levels(outline, scope)) {
        let Opened { namespaces, types } = opened(r, file, &level);
        seen.namespaces.extend(namespaces.into_iter().chain([level.namespace]));
        seen.types.extend(types);
    }
    methods.retain(|method| {
        let declares = |class| {
            r.member(&CSharp, class, r.name_of(*method), Space::Callable).hits().iter().any(|hit| hit.def == *method)
        };
        seen.namespaces.contains(&namespace_of(r.outline(method.file), method.id)) || seen.types.iter().any(declares)
    });
    methods
}

fn receiver_of<'a>(r: &Resolver<'a>, method: DefRef) -> Value<'a> {
    let Value::Function(params, _) = r.declared(&method.into()) else { return Value::Unknown };
    params.first().cloned().unwrap_or_default()
}

/// The method as a member of `of`, and the cost of passing that as its receiver.
fn applied_to<'a>(r: &Resolver<'a>, method: DefRef, of: &Value<'a>) -> Option<(u32, Hit<'a>)> {
    let wanted = receiver_of(r, method);
    let cost_as = |wanted: &Value<'a>| {
        let lineage = of.alternatives().iter().flat_map(|one| (0..).zip(r.lineage(one)));
        let costs = lineage.filter_map(|(steps, holder)| {
            if wanted.is_same_type(&holder) { Some(steps) } else { conversions::cost(wanted, &holder) }
        });
        costs.min()
    };
    let cost = match &wanted {
        Value::Param(_) => match r.lineage(&wanted).first() {
            Some(bound) => cost_as(bound)?,
            None => TO_TYPE_PARAMETER,
        },
        _ => cost_as(&wanted)?,
    };
    // Binding the method itself takes the receiver out of its signature.
    let mut bindings = vec![(Param::Def(method), Value::Unknown)];
    r.unify(&CSharp, &wanted, of, &mut bindings);
    Some((cost, Hit { def: method, bindings }))
}
