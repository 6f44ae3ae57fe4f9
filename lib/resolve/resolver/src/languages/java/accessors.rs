//! Fields that are used through methods which no source declares: those of records, of Lombok and of Kotlin.

use cx_text::names::{capitalised, uncapitalised};

use super::Java;
use crate::prelude::*;

const VERBS: [&str; 4] = ["get", "is", "set", "with"];
/// The type of Lombok's builder for the class that is its argument.
const BUILDER: &str = "<builder>";

fn has_accessors(r: &Resolver<'_>, field: DefRef) -> bool {
    let is_property = r.index.info(field.file).code == Lang::Kotlin;
    r.def(field).kind == Kind::Field && (is_property || r.def(field).flags.has(Flags::GENERATED_ACCESSORS))
}

/// The field of `of`, or of a supertype, that has accessors and is called `name`.
fn field<'a>(r: &Resolver<'a>, of: &Value<'a>, name: &str) -> Option<Hit<'a>> {
    r.lineage(of).iter().find_map(|holder| {
        let Value::Object(class, args) = holder else { return None };
        r.own_members(*class, args, name).into_iter().find(|hit| has_accessors(r, hit.def))
    })
}

/// The field that a call of the method `name` reads or writes.
pub fn behind_method<'a>(r: &Resolver<'a>, of: &Value<'a>, name: &'a str) -> Option<Meaning<'a>> {
    if let Value::Builtin(BUILDER, _) = of {
        let setter = || Meaning::of([Hit::standing_for(field(r, &of.arg(0), name)?.def, Value::giving(of.clone()))]);
        return if name == "build" { Some(Meaning::Value(Value::giving(of.arg(0)))) } else { setter() };
    } else if matches!(name, "builder" | "toBuilder") {
        let built = if let Value::Type(_) = of { r.instance(&Java, of, Values::default()) } else { of.clone() };
        let class = r
            .lineage(&built)
            .first()?
            .object_type()
            .filter(|class| r.def(*class).flags.has(Flags::GENERATED_ACCESSORS));
        return class.map(|_| Meaning::Value(Value::giving(Value::Builtin(BUILDER, [built].into()))));
    }
    let (verb, rest) = VERBS
        .iter()
        .find_map(|verb| Some((*verb, name.strip_prefix(verb).filter(|it| it.starts_with(char::is_uppercase))?)))?;
    let found =
        [uncapitalised(rest), rest.to_owned(), format!("is{rest}")].iter().find_map(|name| field(r, of, name))?;
    let result = if matches!(verb, "get" | "is") { r.declared(&found) } else { of.clone() };
    Meaning::of([Hit::standing_for(found.def, Value::giving(result))])
}

/// The names of a field's accessors, or the name of the property that Kotlin makes of an accessor.
pub fn other_names(r: &Resolver<'_>, def: DefRef) -> Vec<String> {
    let name = r.name_of(def);
    if has_accessors(r, def) {
        let bare = name.strip_prefix("is").filter(|rest| rest.starts_with(char::is_uppercase)).unwrap_or(name);
        return VERBS.iter().flat_map(|verb| [name, bare].map(|name| format!("{verb}{}", capitalised(name)))).collect();
    }
    let property = name.strip_prefix("get").filter(|rest| rest.starts_with(char::is_uppercase));
    let is_read_by_kotlin = |property: &String| {
        r.index.files_with(Field::Used, property).into_iter().any(|file| r.index.info(file).code == Lang::Kotlin)
    };
    let property = property.filter(|_| r.index.info(def.file).code == Lang::Java && r.def(def).kind == Kind::Method);
    Vec::from_iter(property.map(uncapitalised).filter(is_read_by_kotlin))
}
