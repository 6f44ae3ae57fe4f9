//! The members that Laravel's ORM makes of a model's methods: relations, scopes and attributes.

use cx_text::names::{capitalised, uncapitalised};

use super::Php;
use crate::prelude::*;

const QUERIES: [&str; 3] = ["Builder", "BelongsTo", "HasMany"];

/// The row of a model, of a query, or of a collection.
fn row_of<'a>(value: &Value<'a>) -> Value<'a> {
    match value {
        Value::Builtin(name, _) if QUERIES.contains(name) || *name == "Collection" => value.arg(0),
        Value::Type(instance) => (**instance).clone(),
        _ => value.clone(),
    }
}

/// The method of `of`, or of a trait or parent, whose name passes `is_wanted`.
fn method<'a>(r: &Resolver<'a>, of: &Value<'a>, is_wanted: impl Fn(&str) -> bool) -> Option<DefRef> {
    let mut members =
        r.lineage(of).into_iter().filter_map(|holder| holder.object_type()).flat_map(|class| r.children(class));
    members.find(|member| r.def(*member).kind == Kind::Method && is_wanted(r.name_of(*member)))
}

fn result_of<'a>(r: &Resolver<'a>, method: DefRef) -> Value<'a> {
    r.signature(&method.into()).map(|signature| signature.result).unwrap_or_default()
}

fn is_model<'a>(r: &Resolver<'a>, row: &Value<'a>) -> bool {
    r.lineage(row)
        .iter()
        .any(|holder| matches!(holder, Value::Builtin(name, _) if super::LIBRARY.lists(name, "whereHas")))
}

/// What a model or a query has by convention.
pub fn member<'a>(r: &Resolver<'a>, used: MemberUse<'_, 'a>) -> Option<Meaning<'a>> {
    let MemberUse { of, name, space, .. } = used;
    let row = row_of(of);
    if !row.is_known()
        && matches!(of, Value::Builtin(own, _) if QUERIES.contains(own) && !super::LIBRARY.lists(own, name))
    {
        return Some(Meaning::Unknown);
    } else if !is_model(r, &row) {
        return None;
    }
    let hit = if space == Space::Callable {
        let scope = method(r, &row, |own| own.strip_prefix("scope").is_some_and(|rest| uncapitalised(rest) == name))?;
        Hit::standing_for(scope, Value::giving(Value::Builtin("Builder", [row].into())))
    } else if let Some(relation) = method(r, &row, |own| own == name) {
        let related = match result_of(r, relation) {
            one @ Value::Builtin("BelongsTo", _) => one.arg(0),
            many @ Value::Builtin("HasMany", _) => Value::Builtin("Collection", [many.arg(0)].into()),
            _ => Value::Unknown,
        };
        Hit::standing_for(relation, related)
    } else {
        let camel = String::from_iter(name.split('_').map(capitalised));
        let getter = method(r, &row, |own| own == format!("get{camel}Attribute") || own == uncapitalised(&camel))?;
        Hit::standing_for(getter, result_of(r, getter))
    };
    Meaning::of([hit])
}

/// The relation that a query names in a string.
pub fn relation<'a>(r: &Resolver<'a>, subject: &Value<'a>, name: &'a str) -> Meaning<'a> {
    let row = row_of(subject);
    match r.member(&Php, &row, name, Space::Callable).hits().first().filter(|_| is_model(r, &row)) {
        Some(hit) => Meaning::Defs(vec![Hit::standing_for(hit.def, result_of(r, hit.def))]),
        None if row.is_known() => Meaning::outside(name),
        None => r.unfound(name),
    }
}

/// How uses spell a scope or an attribute.
pub fn other_names(method: &str) -> Vec<String> {
    let snake = |camel: &str| cx_text::words::parts(camel).join("_");
    let attribute = method.strip_prefix("get").and_then(|rest| rest.strip_suffix("Attribute")).unwrap_or(method);
    method
        .strip_prefix("scope")
        .map(uncapitalised)
        .into_iter()
        .chain([snake(attribute)])
        .filter(|name| !name.is_empty())
        .collect()
}
