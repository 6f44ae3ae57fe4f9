//! An `expect` declaration and its `actual` ones on each platform are one symbol.

use crate::languages::java::packages::package_of;
use crate::prelude::*;

/// Whether a definition is, or is in, a top-level one without an implementation.
fn is_expected(index: &Index, def: DefRef) -> bool {
    let outline = index.outline(def.file);
    outline.lineage(def.id).last().is_some_and(|top| outline.def(top).flags.has(Flags::DECLARATION))
}

/// Each platform has types of its own, so only their names can be compared.
fn parameter_names<'a>(r: &Resolver<'a>, def: DefRef) -> Option<Vec<&'a str>> {
    let name = |param: &Value<'a>| match param {
        Value::Object(def, _) | Value::Param(Param::Def(def)) => r.name_of(*def),
        Value::Builtin(name, _) => name,
        _ => "",
    };
    r.def(def).kind.is_callable().then(|| Some(r.signature(&def.into())?.params.iter().map(name).collect()))?
}

/// The `expect` declaration first; `None` if there is none.
pub fn declarations(r: &Resolver<'_>, def: DefRef) -> Option<Vec<DefRef>> {
    let index = r.index;
    let (outline, name) = (index.outline(def.file), def.name(index));
    let files = index.files_with(Field::Key, keys::member(outline.owner_name(def.id), name));
    if files.len() < 2 || !def.get(index).is_symbol() {
        return None;
    }
    // The answer must not depend on the question that is being worked out.
    let r = r.fresh();
    let names = outline.qualified(def.id);
    let files = files
        .into_iter()
        .filter(|&file| index.info(file).code == Lang::Kotlin && package_of(&r, file) == package_of(&r, def.file));
    let mut all: Vec<_> = files.flat_map(|file| DefRef::named(index, file, name)).collect();
    all.retain(|other| index.outline(other.file).qualified(other.id) == names);
    all.iter().find(|other| is_expected(index, **other))?;
    let params = parameter_names(&r, def);
    all.retain(|other| parameter_names(&r, *other) == params);
    all.sort_by_key(|other| !is_expected(index, *other));
    (all.contains(&def) && is_expected(index, all[0])).then_some(all)
}
