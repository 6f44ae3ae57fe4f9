//! Which definitions count as one symbol.

use cx_facts::Flags;
use cx_store::Index;

use crate::DefRef;
use crate::languages::rules_of;
use crate::resolver::Resolver;

/// The definitions that are one symbol with `def`: overload signatures, a getter and its setter, merged
/// declarations. One with a body comes first.
pub fn group(index: &Index, def: DefRef) -> Vec<DefRef> {
    declarations(index, def).unwrap_or_else(|| merged(index, def).collect())
}

/// The first of its [`group`].
pub fn main(index: &Index, def: DefRef) -> DefRef {
    match declarations(index, def) {
        Some(declarations) => declarations[0],
        None => merged(index, def).next().unwrap_or(def),
    }
}

/// The group of a definition, if its language's rules have a say in that.
pub fn declarations(index: &Index, def: DefRef) -> Option<Vec<DefRef>> {
    rules_of(index.info(def.file).lang).declarations(&Resolver::new(index), def)
}

/// The group of a definition in a language where that lies in one file.
fn merged(index: &Index, def: DefRef) -> impl Iterator<Item = DefRef> {
    let lang = index.info(def.file).lang;
    let found = def.get(index);
    let is_alone = rules_of(lang).profile().has_overloads || !found.is_symbol() || found.flags.has(Flags::LOCAL);
    let merges = move |other: &DefRef| {
        let other = other.get(index);
        (other.kind == found.kind || lang.spec().declarations.merge_across_kinds)
            && other.is_symbol()
            && !other.flags.has(Flags::LOCAL)
    };
    let namesakes = (!is_alone).then(|| index.outline(def.file).named(found.parent, found.owner, found.name));
    namesakes.into_iter().flatten().map(move |id| DefRef { id, ..def }).filter(merges).chain(is_alone.then_some(def))
}
