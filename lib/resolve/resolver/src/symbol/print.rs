//! Prints the shortest symbol that means just one definition.

use cx_facts::{DefId, Flags, keys};
use cx_record::path::stem_of;
use cx_store::{Field, FileId, Index, Lookup};
use cx_text::words::is_identifier_char;
use rustc_hash::{FxHashMap, FxHashSet};

use super::group::{declarations, group, main};
use crate::DefRef;
use crate::definition::is_minor;
use crate::languages::rules_of;
use crate::memo::{self, MANY};

/// A name that more files define gets its whole path, without comparing.
const MAX_RIVALS: usize = 100;

/// The definitions of one name in a file, by their qualified names. Those that are only overloads are left out.
struct Duplicates(FxHashMap<Vec<String>, Vec<DefId>>);

fn are_overloads(index: &Index, one: DefRef, other: DefRef) -> bool {
    let (one, other) = (one.get(index), other.get(index));
    one.kind.is_callable() && other.kind.is_callable() && one.parent == other.parent
}

/// Whether its file has another symbol with the same qualified name, other than an overload.
fn has_duplicate(index: &Index, def: DefRef) -> bool {
    let (outline, name) = (index.outline(def.file), def.name(index));
    let count = index.defs_named(def.file, name).len();
    if count < 2 {
        return false;
    }
    let qualified = |id: DefId| Vec::from_iter(outline.qualified_from_inside(id).map(str::to_owned));
    let work = || {
        let mut duplicates = FxHashMap::<_, Vec<_>>::default();
        for other in DefRef::named(index, def.file, name) {
            duplicates.entry(qualified(other.id)).or_default().push(other.id);
        }
        let overloads =
            |one: DefId, other: DefId| are_overloads(index, DefRef { id: one, ..def }, DefRef { id: other, ..def });
        duplicates.retain(|_, ids| ids.len() > 1 && !ids.iter().all(|&id| overloads(ids[0], id)));
        Duplicates(duplicates)
    };
    let duplicates = memo::keep(index, format!("{}:{name}", def.file.0), work, |_| count > MANY);
    duplicates.0.get(&qualified(def.id)).is_some_and(|ids| {
        let own_group = FxHashSet::from_iter(group(index, def));
        let mut others = ids.iter().map(|&id| DefRef { id, ..def });
        others.any(|other| !are_overloads(index, def, other) && !own_group.contains(&other))
    })
}

/// The parts of the path that may stand before the symbols of a file. There is at least one.
pub fn qualifiers(index: &Index, file: FileId) -> Vec<String> {
    let path = index.workspace_path(file);
    let parts = rules_of(index.info(file).code).qualifiers(&path);
    if !parts.is_empty() {
        return parts.into_iter().map(str::to_owned).collect();
    }
    let package = index.outline(file).name(index.outline(file).package);
    vec![if package.is_empty() { stem_of(&path) } else { package }.to_owned()]
}

/// Says that the symbols of `defs` are about to be printed, so that their namesakes can be looked up in one go.
pub fn will_print(index: &Index, defs: impl Iterator<Item = DefRef>) {
    let keys_of = |def: DefRef| {
        let (owner, name) = (index.outline(def.file).owner_name(def.id), def.name(index));
        let module = owner.is_empty().then(|| qualifiers(index, def.file).pop()).flatten();
        module.map(|module| keys::member(&module, name)).into_iter().chain([keys::member(owner, name)])
    };
    index.will_look_up(defs.flat_map(keys_of).map(|key| Lookup::Term(Field::Key, key)));
}

pub fn of(index: &Index, def: DefRef) -> String {
    let found = def.get(index);
    // A prototype in a header goes by the name of its definition.
    if found.flags.has(Flags::DECLARATION) {
        let main = main(index, def);
        if main.file != def.file && !main.get(index).flags.has(Flags::DECLARATION) {
            return of(index, main);
        }
    }
    let names = index.outline(def.file).qualified(def.id);
    let is_odd = |name: &&str| name.contains(|c: char| !is_identifier_char(c) && !"$?!@-:".contains(c));
    // Duplicates are looked for last, since a data file can have one key thousands of times.
    if !found.is_symbol()
        || index.is_installed(def.file)
        || names.iter().any(is_odd)
        || is_minor(index, def)
        || has_duplicate(index, def)
    {
        let (line, col) = index.source(def.file).position(found.at);
        return format!("{}:{line}:{col}", index.shown_path(def.file));
    }
    let own = qualifiers(index, def.file);
    // `B.c` could be the function `c` of a module `B`, or the method `c` of a class `B`.
    let is_mistakable = match (&names[..], own.last()) {
        ([name], Some(module)) => !memo::files_with_key(index, &keys::member(module, name)).is_empty(),
        _ => false,
    };
    match qualifiers_needed(index, def, &own).filter(|_| !is_mistakable) {
        Some(count) => format!("{}.{}", own[own.len() - count..].join("/"), names.join(".")),
        None => format!("{}#{}", index.workspace_path(def.file), names.join(".")),
    }
}

/// How many of its `own` last qualifiers tell a definition from its namesakes in other files, if any number does.
fn qualifiers_needed(index: &Index, def: DefRef, own: &[String]) -> Option<usize> {
    let key = keys::member(index.outline(def.file).owner_name(def.id), def.name(index));
    // This takes one more than may be compared, even without its own file.
    let mut rivals: Vec<_> = memo::files_with_key(index, &key).iter().copied().take(MAX_RIVALS + 2).collect();
    rivals.retain(|&file| file != def.file);
    if rivals.len() > MAX_RIVALS {
        return None;
    }
    if !rivals.is_empty() {
        let parts = declarations(index, def).unwrap_or_default();
        rivals.retain(|&file| parts.iter().all(|part| part.file != file));
    }
    let mut needed = 1;
    for theirs in rivals.into_iter().map(|file| qualifiers(index, file)) {
        if theirs == own {
            return None;
        }
        let shared = own.iter().rev().zip(theirs.iter().rev()).take_while(|(ours, theirs)| ours == theirs).count();
        needed = needed.max(own.len().min(shared + 1));
    }
    Some(needed)
}
