//! Sorts the namesakes of C and C++ into the small sets within which one can declare another.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::linkage::{is_c_family, is_declaration, scope_path, spelling};
use crate::memo;
use crate::prelude::*;

/// Definitions with one name, scope and signature. The lists are by file.
#[derive(Default)]
pub struct Peers {
    pub declarations: Vec<DefRef>,
    pub definitions: Vec<DefRef>,
    /// For each of them, all that are one symbol with it.
    pub symbols: OnceLock<FxHashMap<DefRef, Arc<[DefRef]>>>,
}

struct Sets {
    /// C has no overloads, so a function of C may have any signature.
    has_c_function: bool,
    by_key: FxHashMap<String, Arc<Peers>>,
}

fn key(index: &Index, def: DefRef, has_c_function: bool) -> String {
    let found = def.get(index);
    let is_overloadable = found.kind.is_callable() && !has_c_function;
    let signature = if is_overloadable { spelling(index.outline(def.file), found.value) } else { String::new() };
    format!("{} {signature}", scope_path(index, def).last().unwrap_or(&""))
}

/// The set that `def` is in, among the namesakes in its own file or in all.
pub fn of(index: &Index, def: DefRef, is_file_alone: bool) -> Arc<Peers> {
    let name = def.name(index);
    let work = || {
        let files = if is_file_alone { vec![def.file] } else { index.files_with(Field::Defined, name) };
        let namesakes = files.into_iter().flat_map(|file| DefRef::named(index, file, name));
        let namesakes: Vec<_> = namesakes.filter(|other| is_c_family(index, *other)).collect();
        let is_c_function =
            |other: &DefRef| index.info(other.file).code == Lang::C && other.get(index).kind.is_callable();
        let has_c_function = namesakes.iter().any(is_c_function);
        let mut by_key = FxHashMap::<_, Peers>::default();
        for other in namesakes {
            let peers = by_key.entry(key(index, other, has_c_function)).or_default();
            if is_declaration(index, other) { peers.declarations.push(other) } else { peers.definitions.push(other) }
        }
        Sets { has_c_function, by_key: by_key.into_iter().map(|(key, peers)| (key, Arc::new(peers))).collect() }
    };
    let memo_key = if is_file_alone { format!("{} {name}", def.file.0) } else { name.to_owned() };
    let count = |peers: &Arc<Peers>| peers.declarations.len() + peers.definitions.len();
    let is_large = |sets: &Sets| sets.by_key.values().map(count).sum::<usize>() > memo::MANY / 4;
    let sets = memo::keep(index, memo_key, work, is_large);
    sets.by_key.get(&key(index, def, sets.has_c_function)).cloned().unwrap_or_default()
}

/// The part of a list, which is by file, that is in `file`.
pub fn in_file(defs: &[DefRef], file: FileId) -> &[DefRef] {
    &defs[defs.partition_point(|def| def.file < file)..defs.partition_point(|def| def.file <= file)]
}
