//! The names that stand for a folder: its types that are most used, largest and nearest to its top, or its functions.

use cx_facts::Flags;
use cx_record::Kind;
use cx_record::path::{ancestors, name_of};
use cx_resolver::DefRef;
use cx_store::Index;
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::graph::{FileGraph, MapFile};
use crate::tree::Folder;

const MAX_NAMES: usize = 3;
/// A score is multiplied by these: for each level down, for a function, for a name that is private or auxiliary, and
/// for one that is the folder's own.
const PER_LEVEL: f64 = 0.7;
const FUNCTION: f64 = 0.3;
const INTERNAL: f64 = 0.3;
const FOLDER_NAME: f64 = 3.0;

pub fn of(index: &Index, graph: &FileGraph, folder: &Folder) -> String {
    let core = graph.files[folder.files.clone()].par_iter().with_min_len(16).filter(|file| file.is_core);
    let mut scored: Vec<_> = core.flat_map_iter(|file| scored_names(index, graph, folder, file)).collect();
    scored.par_sort_by(|one, other| other.1.total_cmp(&one.1));
    scored.into_iter().map(|(name, _)| name).unique().take(MAX_NAMES).join(", ")
}

fn scored_names<'a>(index: &'a Index, graph: &FileGraph, folder: &Folder, file: &MapFile) -> Vec<(&'a str, f64)> {
    let outline = index.outline(file.id);
    let depth = file.path.matches('/').count().abs_diff(ancestors(&folder.code_path).count() - 1);
    let topic = name_of(&folder.path).replace(['-', '_'], "").to_lowercase();
    let mut sizes = FxHashMap::<_, usize>::default();
    for (id, def) in outline.defs() {
        *sizes.entry(outline.owner_of(id)).or_default() += if def.kind.is_callable() { 3 } else { 1 };
    }
    let mut scored = Vec::new();
    for (id, def) in outline.defs().filter(|(_, def)| def.kind.is_type() || def.kind == Kind::Function) {
        let is_top_level = def.parent.is_none_or(|parent| outline.def(parent).kind == Kind::Module);
        if !def.is_symbol() || !is_top_level || outline.inherits(id, Flags::TEST | Flags::LOCAL) {
            continue;
        }
        let users = graph.users_of(DefRef { file: file.id, id });
        let outside = users.iter().filter(|user| !folder.files.contains(user)).count();
        let name = outline.name(def.name);
        let size = sizes.get(&def.name).copied().unwrap_or(0);
        let mut score = (1.0 + (users.len() + outside) as f64).powf(0.7) * (2.0 + size.min(150) as f64).sqrt();
        score *= PER_LEVEL.powi(depth as i32) * if def.kind == Kind::Function { FUNCTION } else { 1.0 };
        score *= if def.flags.has(Flags::PUBLIC) && !file.is_auxiliary { 1.0 } else { INTERNAL };
        score *= if name.to_lowercase() == topic { FOLDER_NAME } else { 1.0 };
        scored.push((name, score));
    }
    scored
}
