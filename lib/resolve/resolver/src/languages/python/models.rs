//! The members that an ORM gives a model besides those that its class declares.

use super::Python;
use crate::prelude::*;

/// The other side of the relations that name `class`.
pub fn reverse_relations<'a>(r: &Resolver<'a>, class: DefRef, name: &'a str) -> Vec<Hit<'a>> {
    let owner = r.name_of(class);
    let files = r.files_with(keys::member(owner, name));
    let fields = files.iter().flat_map(|&file| r.methods_in(file, owner, name));
    let is_of_class = |field: &DefRef| r.value(field.file, r.def(*field).owner_expr).object_type() == Some(class);
    fields.filter(is_of_class).map(Hit::from).collect()
}

fn model_named<'a>(r: &Resolver<'a>, file: FileId, name: &'a str) -> Option<Value<'a>> {
    r.registered(file, None, Registry::Model, name).hits().first().map(|hit| Value::object(hit.def))
}

fn is_model(r: &Resolver<'_>, value: &Value<'_>) -> bool {
    let class = match value {
        Value::Param(Param::Def(class)) => Some(*class),
        other => other.object_type(),
    };
    class.is_some_and(|class| r.registered_names(class).next().is_some())
}

/// `owner_id` is the column of the field `owner`, and `order_set` the orders that refer to a row.
pub fn implied_member<'a>(r: &Resolver<'a>, used: MemberUse<'_, 'a>) -> Option<Meaning<'a>> {
    let MemberUse { file, of, name, .. } = used;
    if !is_model(r, of) {
        return None;
    }
    if let Some(field) = name.strip_suffix("_id") {
        let field = r.member(&Python, of, field, Space::Value).hits().first()?.def;
        return Meaning::of([Hit::standing_for(field, Value::Builtin("int", Values::default()))]);
    }
    let other = model_named(r, file, name.strip_suffix("_set")?)?;
    Some(Meaning::Value(Value::Builtin("QuerySet", [other].into())))
}

/// The field that a query names. `subject` is a model, a row or a query of it.
pub fn field<'a>(r: &Resolver<'a>, file: FileId, subject: &Value<'a>, name: &'a str) -> Meaning<'a> {
    let row_of = |one: &Value<'a>| match one {
        Value::Builtin("QuerySet", _) => one.arg(0),
        Value::Type(_) => r.instance(&Python, one, Values::default()),
        _ => one.clone(),
    };
    let rows = Vec::from_iter(subject.alternatives().iter().map(row_of));
    let Some(of) = rows.iter().find(|row| is_model(r, row)) else {
        let is_of_library = rows.iter().all(|row| matches!(row, Value::Builtin(..)));
        return if is_of_library { Meaning::outside(name) } else { r.unfound(name) };
    };
    let own = r.member(&Python, of, name, Space::Value).inside();
    let implied = || implied_member(r, MemberUse { file, of, name, space: Space::Value });
    own.or_else(implied).or_else(|| model_named(r, file, name).map(Meaning::Value)).unwrap_or(Meaning::outside(name))
}
