//! The files of a map: what each depends on, and how much each matters.

use std::collections::BTreeSet;

use cx_language::conventions::keywords::ENTRY_POINT;
use cx_note::{Culprit, Flag, MapNote, Notes, Removed};
use cx_record::Area;
use cx_record::path::folder_of;
use cx_resolver::{DefRef, file_uses};
use cx_store::{FileId, Index, Part, Selection};
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

/// A file with a `main` function counts as much as this many files of average weight.
const ENTRY_POINT_FILES: f64 = 2.0;
/// Folders whose code is not the product, though it is no test either.
const AUXILIARY_FOLDERS: [&str; 12] = [
    "examples",
    "example",
    "samples",
    "docs",
    "bench",
    "benches",
    "benchmarks",
    "scripts",
    "hack",
    "deps",
    "testing",
    "fake",
];
const AUXILIARY_WEIGHT: f64 = 0.15;

pub struct MapFile {
    pub id: FileId,
    /// It starts from the current folder.
    pub path: String,
    pub lines: u32,
    pub area: Area,
    /// Whether it is of the code that the map is about.
    pub is_core: bool,
    /// Whether it is an example, a script or the like.
    pub is_auxiliary: bool,
    /// The files that it uses, and those that use it.
    pub uses: Vec<usize>,
    pub users: Vec<usize>,
    /// Its share of what there is to know, for ranking folders.
    pub weight: f64,
    /// How much its own interface is worth showing.
    pub rank: f64,
}

pub struct FileGraph {
    /// They are in the order of their paths, and the map names a file by its position here.
    pub files: Vec<MapFile>,
    /// For each definition, the files that use it.
    def_users: FxHashMap<DefRef, Vec<usize>>,
}

fn is_auxiliary(index: &Index, file: FileId) -> bool {
    let is_listed = |folder: &str| AUXILIARY_FOLDERS.contains(&folder.trim_start_matches('_'));
    let mut folders = folder_of(index.path(file)).split('/');
    index.info(file).lang.spec().files.are_scripts || folders.any(|folder| folder.starts_with('.') || is_listed(folder))
}

/// The `files` that pass the user's filters.
fn selected(index: &Index, files: &[FileId], selection: &Selection, notes: &mut Notes) -> Vec<FileId> {
    let mut filters = BTreeSet::new();
    let mut kept = files.to_vec();
    kept.retain(|&file| {
        let is_other_area = !selection.filter.area.keeps_word(Some(index.info(file).area));
        let rejection = selection.file_rejection(index, file).or(is_other_area.then_some(Culprit::Flag(Flag::Area)));
        filters.extend(rejection);
        rejection.is_none()
    });
    if files.is_empty() {
        notes.remark(MapNote::NothingIndexed);
    } else if kept.is_empty() {
        notes.blame(filters, Removed::Files(files.len()));
    }
    kept
}

impl FileGraph {
    pub fn of(index: &Index, files: &[FileId], selection: &Selection, notes: &mut Notes) -> Self {
        let kept = selected(index, files, selection, notes);
        // The core is the best class that there is: whoever asks for a folder of tests wants a map of that.
        let class = |file: FileId| (!index.info(file).lang.is_code(), index.info(file).area);
        let core_class = kept.iter().map(|&file| class(file)).min();
        let unlinked = |id: FileId| MapFile {
            id,
            path: index.shown_path(id),
            lines: index.info(id).lines,
            area: index.info(id).area,
            is_core: Some(class(id)) == core_class,
            is_auxiliary: is_auxiliary(index, id),
            uses: Vec::new(),
            users: Vec::new(),
            weight: 0.0,
            rank: 0.0,
        };
        let mut files: Vec<_> = kept.into_par_iter().map(unlinked).collect();
        files.sort_by(|one, other| one.path.cmp(&other.path));
        files.dedup_by_key(|file| file.id);
        let mut graph = Self { files, def_users: FxHashMap::default() };
        graph.link(index);
        graph.weigh(index);
        graph
    }

    pub fn users_of(&self, def: DefRef) -> &[usize] {
        self.def_users.get(&def).map_or(&[], Vec::as_slice)
    }

    pub fn core(&self) -> impl Iterator<Item = usize> {
        (0..self.files.len()).filter(|&at| self.files[at].is_core)
    }

    fn link(&mut self, index: &Index) {
        let positions: FxHashMap<_, _> = self.files.iter().enumerate().map(|(at, file)| (file.id, at)).collect();
        let (core, files): (Vec<_>, Vec<_>) = self.core().map(|at| (at, self.files[at].id)).unzip();
        index.will_read(files.iter().copied(), &[Part::Outline, Part::Body]);
        for (at, found) in core.into_iter().zip(file_uses(index, &files)) {
            let uses: Vec<_> = found.files.iter().filter_map(|file| positions.get(file).copied()).collect();
            for &used in &uses {
                self.files[used].users.push(at);
            }
            self.files[at].uses = uses;
            for def in found.defs.into_iter().filter(|def| positions.contains_key(&def.file)) {
                self.def_users.entry(def).or_default().push(at);
            }
        }
    }

    /// Counts users so that those in one folder count less than as many in different ones.
    fn reach<'u>(&self, users: impl ExactSizeIterator<Item = &'u usize>) -> f64 {
        let count = users.len();
        let folders = users.map(|&user| folder_of(&self.files[user].path)).dedup().count();
        (folders as f64 * count as f64).sqrt()
    }

    /// Sets the weight and the rank of each core file.
    fn weigh(&mut self, index: &Index) {
        // Importing a folder says nothing of the file that stands for it, so only used definitions rank a file.
        let mut name_users = FxHashMap::<FileId, BTreeSet<usize>>::default();
        for (def, users) in &self.def_users {
            name_users.entry(def.file).or_default().extend(users);
        }
        let core = self.core().collect_vec();
        let size = |at: &usize| f64::from(self.files[*at].lines.clamp(1, 3000)).powf(0.7);
        let popularity = |at: &usize| self.reach(self.files[*at].users.iter()).powf(0.7);
        let total_size = core.iter().map(size).sum::<f64>().max(1.0);
        let total_popularity = core.iter().map(popularity).sum::<f64>().max(1.0);
        let scores = core.par_iter().map(|at| {
            let file = &self.files[*at];
            let entry_point = if has_main(index, file.id) { ENTRY_POINT_FILES / core.len() as f64 } else { 0.0 };
            let weight = 0.7 * size(at) / total_size + 0.3 * popularity(at) / total_popularity + entry_point;
            let users = name_users.get(&file.id).map_or(0.0, |users| self.reach(users.iter()));
            (*at, weight, (users + 1.0).powf(0.8) * f64::from(file.lines.min(2000) + 2).powf(0.4))
        });
        for (at, weight, rank) in scores.collect::<Vec<_>>() {
            let file = &mut self.files[at];
            let discount = if file.is_auxiliary { AUXILIARY_WEIGHT } else { 1.0 };
            file.weight = weight * discount;
            file.rank = rank * discount;
        }
    }
}

fn has_main(index: &Index, file: FileId) -> bool {
    let outline = index.outline(file);
    outline.defs.iter().any(|def| def.kind.is_callable() && outline.name(def.name) == ENTRY_POINT)
}
