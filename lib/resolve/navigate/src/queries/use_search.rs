//! Finds the uses of many definitions, with one search for each name.

use std::collections::BTreeMap;

use cx_resolver::DefRef;
use cx_resolver::uses::{self, Sample, Use};
use cx_store::{FileId, Index};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

/// The definitions of each name. A name may have none.
pub type Names<'a> = BTreeMap<&'a str, Vec<DefRef>>;

pub fn by_name<'a>(index: &'a Index, defs: &[DefRef]) -> Names<'a> {
    let mut names = Names::new();
    for &def in defs {
        names.entry(def.name(index)).or_default().push(def);
    }
    names
}

#[derive(Default)]
pub struct Uses {
    pub by_def: FxHashMap<DefRef, Vec<Use>>,
    /// The files and offsets at which one of the names could not be resolved.
    pub unresolved: FxHashSet<(FileId, u32)>,
}

impl Uses {
    /// Finds the uses of `defs` and of `direct`. Only the former get the calls of the methods that they override.
    pub fn search(index: &Index, defs: &[DefRef], direct: &[DefRef], sample: Option<&Sample<'_>>) -> Self {
        let with_indirect = by_name(index, defs);
        let names = by_name(index, &[defs, direct].concat());
        let searches: Vec<_> = names
            .par_iter()
            .map(|(name, defs)| uses::search(index, defs, with_indirect.get(name).map_or(0, Vec::len), sample))
            .collect();
        let mut all = Self::default();
        for (defs, (found, unresolved)) in names.into_values().zip(searches) {
            all.by_def.extend(defs.into_iter().zip(found.into_iter().map(|found| found.uses)));
            all.unresolved.extend(unresolved);
        }
        all
    }

    /// The files and offsets of the uses of `defs`.
    pub fn places(&self, defs: &[DefRef]) -> FxHashSet<(FileId, u32)> {
        defs.iter().flat_map(|def| &self.by_def[def]).map(|found| (found.file, found.at)).collect()
    }
}

/// All uses of each definition.
pub fn find_uses(index: &Index, defs: impl Iterator<Item = DefRef>) -> FxHashMap<DefRef, Vec<Use>> {
    Uses::search(index, &Vec::from_iter(defs), &[], None).by_def
}
