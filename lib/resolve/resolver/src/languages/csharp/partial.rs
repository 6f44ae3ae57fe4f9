//! Types and methods that are written in several parts.

use cx_record::path::stem_of;

use super::namespaces::namespace_of;
use super::projects::project_of;
use crate::prelude::*;

/// The number of type parameters.
pub fn arity(index: &Index, def: DefRef) -> usize {
    let next = index.outline(def.file).defs.iter().skip(def.id.index() + 1);
    next.take_while(|next| next.kind == Kind::TypeParameter && next.parent == Some(def.id)).count()
}

/// All parts, starting with the one in the file that is named after them. `None` unless `def` is partial.
pub fn find_parts(index: &Index, def: DefRef) -> Option<Vec<DefRef>> {
    let is_partial = |def: DefRef| def.get(index).flags.has(Flags::PARTIAL);
    if !is_partial(def) {
        return None;
    }
    let identity = |def: DefRef| {
        let outline = index.outline(def.file);
        (outline.qualified(def.id), def.get(index).kind, arity(index, def), namespace_of(outline, def.id))
    };
    let (name, own) = (def.name(index), identity(def));
    let files = index.files_with(Field::Key, keys::member(index.outline(def.file).owner_name(def.id), name));
    let namesakes = files.into_iter().flat_map(|file| DefRef::named(index, file, name));
    let mut parts: Vec<_> =
        namesakes.filter(|part| *part != def && is_partial(*part) && identity(*part) == own).collect();
    if !parts.is_empty() {
        let project = project_of(index, def.file);
        parts.retain(|part| project_of(index, part.file) == project);
    }
    parts.push(def);
    parts.sort_by_key(|part| {
        let path = index.path(part.file);
        (part.get(index).flags.has(Flags::DECLARATION), stem_of(path) != name, path.len(), *part)
    });
    Some(parts)
}

#[derive(Default)]
struct Parts(Cache<DefRef, Vec<DefRef>>);

/// As [`find_parts`], but remembered, and never empty.
pub fn parts(r: &Resolver<'_>, def: DefRef) -> Vec<DefRef> {
    if !r.def(def).flags.has(Flags::PARTIAL) {
        return vec![def];
    }
    r.caches.of_language::<Parts>().0.get(def, |_| find_parts(r.index, def).unwrap_or_else(|| vec![def]))
}

/// The main part counts as every other part, and each of those as the main one.
pub fn counterparts<'a>(r: &Resolver<'a>, def: DefRef) -> Vec<Value<'a>> {
    let parts = parts(r, def);
    let others = if parts[0] == def { &parts[1..] } else { &parts[..1] };
    others.iter().map(|part| Value::Object(*part, r.own_type(def).args().into())).collect()
}

/// What `base` means in a class.
pub fn base_class<'a>(r: &Resolver<'a>, def: DefRef) -> Value<'a> {
    let is_class = |base: &Value<'_>| match base {
        Value::Object(base, _) => r.def(*base).kind == Kind::Class,
        Value::Builtin(name, _) => !super::conversions::looks_like_interface(name),
        _ => true,
    };
    let first_base = |part: DefRef| {
        let base = r.value(part.file, *r.def(part).supers.first()?);
        Some(base.substitute(&r.bind(part, r.own_type(def).args())))
    };
    parts(r, def).into_iter().filter_map(first_base).find(is_class).unwrap_or(Value::Builtin("object", [].into()))
}
