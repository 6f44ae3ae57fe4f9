//! How members look from the other languages of the JVM: companions, and properties as accessors.

use cx_record::path::stem_of;

use crate::prelude::*;

/// Whether a definition is an `object` of Kotlin or Scala.
pub fn is_object(r: &Resolver<'_>, def: DefRef) -> bool {
    r.def(def).flags.has(Flags::SINGLETON)
}

/// The object that a type's name stands for as a value: itself, or its companion.
pub fn object_of<'a>(r: &Resolver<'a>, class: DefRef) -> Option<Value<'a>> {
    let object = match r.index.info(class.file).code {
        _ if is_object(r, class) => Some(class),
        Lang::Kotlin => r.children(class).find(|child| r.def(*child).flags.has(Flags::COMPANION)),
        Lang::Scala => {
            r.defs_in(class.file, r.def(class).parent, r.name_of(class)).into_iter().find(|def| is_object(r, *def))
        }
        _ => None,
    };
    object.map(Value::object)
}

/// The type of the workspace that a value is, as such.
pub fn class_named(value: &Value<'_>) -> Option<DefRef> {
    let Value::Type(inner) = value else { return None };
    if let Value::Object(class, _) = **inner { Some(class) } else { None }
}

/// A member of the object that the type `of` stands for.
pub fn member_of_object<'a>(r: &Resolver<'a>, of: &Value<'a>, name: &'a str, space: Space) -> Option<Meaning<'a>> {
    let class = class_named(of)?;
    r.member(r.rules(class.file), &object_of(r, class)?, name, space).inside()
}

/// Whether `accessor` is `prefix`, then `property` with a capital.
fn is_accessor(accessor: &str, prefix: &str, property: &str) -> bool {
    accessor.strip_prefix(prefix).is_some_and(|rest| {
        rest.starts_with(char::is_uppercase)
            && rest.eq_ignore_ascii_case(property)
            && rest.get(1..) == property.get(1..)
    })
}

/// The first member of `of` that is written in `lang`, and for which `wanted` holds.
fn find_member<'a>(r: &Resolver<'a>, of: &Value<'a>, lang: Lang, wanted: impl Fn(DefRef) -> bool) -> Option<Hit<'a>> {
    r.lineage(of).iter().find_map(|holder| match holder {
        Value::Object(class, args) if r.index.info(class.file).code == lang => {
            Some(Hit { def: r.children(*class).find(|member| wanted(*member))?, bindings: r.bind(*class, args) })
        }
        _ => None,
    })
}

/// The Java getter that Kotlin reads as the property `name`.
pub fn getter<'a>(r: &Resolver<'a>, of: &Value<'a>, name: &str) -> Option<Hit<'a>> {
    find_member(r, of, Lang::Java, |method| {
        let own = r.name_of(method);
        (is_accessor(own, "get", name) || own == name && name.starts_with("is"))
            && r.signature(&method.into()).is_some_and(|signature| signature.params.is_empty())
    })
}

/// The top-level functions and properties that Java reaches through the class of their Kotlin file, such as `TextKt`.
pub fn members_of_file<'a>(r: &Resolver<'a>, class: &str, name: &str) -> Vec<Hit<'a>> {
    let Some(stem) = class.strip_suffix("Kt") else { return Vec::new() };
    let is_in_file =
        |def: &DefRef| stem_of(r.index.path(def.file)).eq_ignore_ascii_case(stem) && r.parent(*def).is_none();
    let defs = DefRef::named_in(r.index, Lang::Kotlin, name).filter(is_in_file);
    defs.map(Hit::from).collect()
}

/// The field that a named argument sets in a call of a class or of `copy`. It is one for which `is_parameter` holds.
pub fn named_argument<'a>(
    r: &Resolver<'a>,
    rules: &dyn Rules,
    of: &Value<'a>,
    name: &str,
    is_parameter: impl Fn(DefRef, &Def) -> bool,
) -> Meaning<'a> {
    let holder = if matches!(of, Value::Type(_)) { r.instance(rules, of, Values::default()) } else { of.clone() };
    let lineage = r.lineage(&holder);
    let Some(Value::Object(class, args)) = lineage.first() else { return Meaning::Value(Value::Unknown) };
    let fields = r.own_members(*class, args, name).into_iter().filter(|hit| is_parameter(*class, r.def(hit.def)));
    Meaning::of(fields).unwrap_or(Meaning::Value(Value::Unknown))
}
