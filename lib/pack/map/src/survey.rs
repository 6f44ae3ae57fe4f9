//! The files of a map: what each depends on, and how much each matters.

use std::collections::BTreeSet;

use cx_language::Lang;
use cx_note::{Culprit, Flag, Notes, Removed};
use cx_record::Area;
use cx_record::path::folder_of;
use cx_resolver::{DefRef, file_uses};
use cx_store::{FileId, Index, Selection};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

/// A file with a `main` function counts as much as this many files of average weight.
const ENTRY_POINT_FILES: f64 = 2.0;
/// Folders whose code is not the product, though it is no test either.
const SIDELINES: [&str; 12] = [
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
const SIDELINE_WEIGHT: f64 = 0.15;

pub struct Entry {
    pub file: FileId,
    /// From the current folder.
    pub path: String,
    pub lines: u32,
    pub area: Area,
    /// Whether it is of the code that the map is about.
    pub is_core: bool,
    /// Whether it is an example, a script or the like.
    pub is_sideline: bool,
    /// Positions of the entries that it uses.
    pub uses: Vec<usize>,
    pub users: Vec<usize>,
    /// Its share of what there is to know, for ranking folders.
    pub weight: f64,
    /// How much its own interface is worth showing.
    pub rank: f64,
}

pub struct Survey {
    /// In the order of their paths.
    pub entries: Vec<Entry>,
    /// For each definition, the entries that use it.
    pub def_users: FxHashMap<DefRef, Vec<usize>>,
}

fn is_code(lang: Lang) -> bool {
    use Lang::*;
    !matches!(lang, Markdown | Yaml | Toml | Json | Xml | Html | Css | Text)
}

fn is_sideline(index: &Index, file: FileId) -> bool {
    let is_aside = |folder: &str| folder.starts_with('.') || SIDELINES.contains(&folder.trim_start_matches('_'));
    index.info(file).lang == Lang::Shell || folder_of(index.path(file)).split('/').any(is_aside)
}

impl Survey {
    pub fn of(index: &Index, files: &[FileId], selection: &Selection, notes: &mut Notes) -> Self {
        let mut culprits = BTreeSet::new();
        let is_kept = |&file: &FileId| {
            let by_area = || {
                (!selection.filter.area.keeps_word(Some(index.info(file).area))).then_some(Culprit::Flag(Flag::Area))
            };
            selection.file_rejection(index, file).or_else(by_area).map(|name| culprits.insert(name)).is_none()
        };
        let kept: Vec<_> = files.iter().copied().filter(is_kept).collect();
        if kept.is_empty() {
            notes.remark(match files.len() {
                0 => "no indexed files to map; `cx-index --skipped` lists those left out".to_owned(),
                count => cx_note::GeneralNote::AllRemoved { removed: Removed::Files(count), culprits }
                    .say(&cx_note::CommandLine),
            });
        }
        // Someone who asks for a folder of tests, or of vendored code, wants a map of that.
        let standing = |file: FileId| (!is_code(index.info(file).lang), index.info(file).area);
        let best = kept.iter().map(|&file| standing(file)).min();
        let entry = |file: FileId| Entry {
            file,
            path: index.shown_path(file),
            lines: index.info(file).lines,
            area: index.info(file).area,
            is_core: Some(standing(file)) == best,
            is_sideline: is_sideline(index, file),
            uses: Vec::new(),
            users: Vec::new(),
            weight: 0.0,
            rank: 0.0,
        };
        let mut entries: Vec<_> = kept.into_par_iter().map(entry).collect();
        entries.sort_by(|one, other| one.path.cmp(&other.path));
        entries.dedup_by_key(|entry| entry.file);
        let mut survey = Self { entries, def_users: FxHashMap::default() };
        survey.link(index);
        survey.weigh(index);
        survey
    }

    pub fn core(&self) -> impl Iterator<Item = usize> {
        (0..self.entries.len()).filter(|&at| self.entries[at].is_core)
    }

    fn link(&mut self, index: &Index) {
        let positions: FxHashMap<_, _> = self.entries.iter().enumerate().map(|(at, entry)| (entry.file, at)).collect();
        let (core, files): (Vec<_>, Vec<_>) = self.core().map(|at| (at, self.entries[at].file)).unzip();
        for (at, found) in core.into_iter().zip(file_uses(index, &files)) {
            let uses: Vec<_> = found.files.iter().filter_map(|file| positions.get(file).copied()).collect();
            uses.iter().for_each(|&used| self.entries[used].users.push(at));
            self.entries[at].uses = uses;
            for def in found.defs.into_iter().filter(|def| positions.contains_key(&def.file)) {
                self.def_users.entry(def).or_default().push(at);
            }
        }
    }

    /// Users in one folder count less than as many in different ones.
    pub fn reach(&self, users: &[usize]) -> f64 {
        let mut folders: Vec<_> = users.iter().map(|&user| folder_of(&self.entries[user].path)).collect();
        folders.dedup();
        (folders.len() as f64 * users.len() as f64).sqrt()
    }

    fn weigh(&mut self, index: &Index) {
        // Importing a folder says nothing of the file that stands for it, so only used definitions rank a file.
        let mut name_users = FxHashMap::<FileId, BTreeSet<usize>>::default();
        self.def_users.iter().for_each(|(def, users)| name_users.entry(def.file).or_default().extend(users));
        let core: Vec<_> = self.core().collect();
        let size = |entry: &Entry| f64::from(entry.lines.clamp(1, 3000)).powf(0.7);
        let fame = |entry: &Entry| self.reach(&entry.users).powf(0.7);
        let total = |of: &dyn Fn(&Entry) -> f64| core.iter().map(|&at| of(&self.entries[at])).sum::<f64>().max(1.0);
        let (all_size, all_fame) = (total(&size), total(&fame));
        let scores = |&at: &usize| {
            let entry = &self.entries[at];
            let discount = if entry.is_sideline { SIDELINE_WEIGHT } else { 1.0 };
            let outline = index.outline(entry.file);
            let is_main = outline.defs.iter().any(|def| def.kind.is_callable() && outline.name(def.name) == "main");
            let start = if is_main { ENTRY_POINT_FILES / core.len() as f64 } else { 0.0 };
            let users = name_users.get(&entry.file).map_or(0.0, |users| self.reach(&Vec::from_iter(users.clone())));
            let weight = 0.7 * size(entry) / all_size + 0.3 * fame(entry) / all_fame + start;
            (weight * discount, (users + 1.0).powf(0.8) * f64::from(entry.lines.min(2000) + 2).powf(0.4) * discount)
        };
        let scores: Vec<_> = core.par_iter().map(scores).collect();
        for (at, (weight, rank)) in core.into_iter().zip(scores) {
            (self.entries[at].weight, self.entries[at].rank) = (weight, rank);
        }
    }
}
