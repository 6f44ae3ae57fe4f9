//! Extension functions and properties: which a file sees, and which of those fit a receiver.

use super::{Kotlin, LIBRARY};
use crate::languages::java::packages::package_of;
use crate::prelude::*;

/// Ranks of receivers that any value fits, after every real supertype.
const ANY_RECEIVER: u32 = 1000;

fn named(r: &Resolver<'_>, name: &str) -> Vec<DefRef> {
    DefRef::named_in(r.index, Lang::Kotlin, name).filter(|def| r.def(*def).owner != NameId::NONE).collect()
}

fn is_exported(r: &Resolver<'_>, def: DefRef) -> bool {
    r.def(def).parent.is_none() && r.def(def).flags.has(Flags::PUBLIC)
}

pub fn in_package(r: &Resolver<'_>, package: &str, name: &str) -> Vec<DefRef> {
    named(r, name).into_iter().filter(|def| is_exported(r, *def) && package_of(r, def.file) == package).collect()
}

/// The extensions of a class that share a method's name, and take the calls whose arguments the method does not.
pub fn overloads<'a>(r: &Resolver<'a>, class: DefRef, args: &Values<'a>, name: &str) -> Vec<Hit<'a>> {
    let (owner, of) = (r.name_of(class), Value::Object(class, args.clone()));
    let files = r.files_with(keys::member(owner, name));
    let defs = files.iter().flat_map(|&file| r.methods_in(file, owner, name));
    let applies =
        |def: &DefRef| is_exported(r, *def) && r.def(*def).kind.is_callable() && receiver(r, *def).is_same_type(&of);
    defs.filter(applies).map(|def| applied(r, def, &of)).collect()
}

fn receiver<'a>(r: &Resolver<'a>, extension: DefRef) -> Value<'a> {
    r.value(extension.file, r.def(extension).owner_expr)
}

/// An extension with the type parameters that its receiver `of` fills in.
fn applied<'a>(r: &Resolver<'a>, extension: DefRef, of: &Value<'a>) -> Hit<'a> {
    let mut hit = Hit::from(extension);
    r.unify(&Kotlin, &receiver(r, extension), of, &mut hit.bindings);
    hit
}

/// The extensions that `file` sees as `name`, each with how far off its scope is.
fn visible<'a>(r: &Resolver<'a>, file: FileId, name: &'a str) -> Vec<(u8, DefRef)> {
    let has_wildcard = |package: &str| {
        let module = Value::Module(Module::Named(package.into()));
        r.imports(file, None, "").any(|import| r.value(file, import.value) == module)
    };
    let is_inherited = |holder: DefRef| {
        let mut classes = r.outline(file).defs().filter(|(_, def)| def.kind.is_type() && !def.supers.is_empty());
        let holder = r.own_type(holder);
        classes.any(|(id, _)| r.lineage(&r.own_type(DefRef { file, id })).iter().any(|one| one.is_same_type(&holder)))
    };
    let reach = |def: DefRef| match r.parent(def) {
        Some(holder) => (def.file == file || is_inherited(holder)).then_some(0),
        None if def.file != file && !is_exported(r, def) => None,
        None if package_of(r, def.file) == package_of(r, file) => Some(2),
        None => has_wildcard(package_of(r, def.file)).then_some(3),
    };
    let mut found = Vec::new();
    for import in r.imports(file, None, name) {
        let imported = r.meaning(file, import.value);
        found.extend(imported.hits().iter().filter(|hit| r.def(hit.def).owner != NameId::NONE).map(|hit| (1, hit.def)));
    }
    let others: Vec<_> = named(r, name).into_iter().filter(|def| !found.contains(&(1, *def))).collect();
    found.extend(others.into_iter().filter_map(|def| Some((reach(def)?, def))));
    found
}

/// How far above `of` the receiver type `wanted` is; `None` if `of` is not known to be one.
fn rank<'a>(r: &Resolver<'a>, wanted: &Value<'a>, of: &Value<'a>) -> Option<u32> {
    match wanted {
        Value::Builtin("Any", _) => Some(ANY_RECEIVER),
        Value::Param(Param::Def(_)) => match r.lineage(wanted).first() {
            Some(bound) if !matches!(bound, Value::Param(_)) => rank(r, bound, of),
            _ => Some(ANY_RECEIVER),
        },
        _ => {
            let lineage = of.alternatives().iter().flat_map(|one| (0..).zip(r.lineage(one)));
            let steps = lineage.filter_map(|(steps, holder)| {
                let further = match (wanted, &holder) {
                    _ if wanted.is_same_type(&holder) => 0,
                    (Value::Builtin(wanted, _), Value::Builtin(given, _)) if wanted.eq_ignore_ascii_case(given) => 0,
                    (Value::Builtin(wanted, _), Value::Builtin(given, _)) => LIBRARY.distance(given, wanted)?,
                    _ => return None,
                };
                // `List<A>` and `List<B>` may each have an extension of one name.
                let (element, given) = (wanted.arg(0), holder.arg(0));
                let element = r.lineage(&element).into_iter().next().unwrap_or(element);
                let is_concrete = |value: &Value<'_>| matches!(value, Value::Object(..) | Value::Builtin(..));
                let differs = is_concrete(&element) && is_concrete(&given) && rank(r, &element, &given).is_none();
                Some(steps + further + if differs { ANY_RECEIVER / 2 } else { 0 })
            });
            steps.min()
        }
    }
}

/// Whether a value may be of library types that cx cannot list.
fn has_unknown_supertypes<'a>(r: &Resolver<'a>, of: &Value<'a>) -> bool {
    r.lineage(of).iter().any(|holder| match holder {
        Value::Builtin(name, _) => !LIBRARY.has_supertypes(name),
        other => !matches!(other, Value::Object(..)),
    })
}

/// The extensions called `name` that apply to `of`; unknown if one may, but the types do not tell.
pub fn find<'a>(r: &Resolver<'a>, file: FileId, of: &Value<'a>, name: &'a str, space: Space) -> Option<Meaning<'a>> {
    let mut candidates = visible(r, file, name);
    candidates.retain(|(_, def)| Kotlin.fits(r.def(*def), space));

    let is_vague = matches!(of, Value::Unknown | Value::Outside(..) | Value::Module(_));
    let ranked = candidates.iter().filter_map(|&(reach, def)| Some(((reach, rank(r, &receiver(r, def), of)?), def)));
    let mut ranked: Vec<_> = ranked.filter(|_| !is_vague).collect();
    ranked.sort();
    let mut kept: Vec<((u8, u32), Hit<'a>)> = Vec::new();
    for (place, def) in ranked {
        let hit = applied(r, def, of);
        let params = |hit: &Hit<'a>| r.signature(hit).map(|signature| signature.params).unwrap_or_default();
        if !kept.iter().any(|(better, other)| *better < place && LIBRARY.is_same_list(&params(other), &params(&hit))) {
            kept.push((place, hit));
        }
    }
    let may_apply = |(_, def): &(u8, DefRef)| {
        is_vague || matches!(receiver(r, *def), Value::Builtin(..)) && has_unknown_supertypes(r, of)
    };
    Meaning::of(kept.into_iter().map(|(_, hit)| hit)).or(candidates.iter().any(may_apply).then_some(Meaning::Unknown))
}
