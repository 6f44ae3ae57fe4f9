//! Finds files by the end of their path, for an import whose start cx does not know.

use std::sync::Arc;

use cx_record::path::{folder_of, name_of, stem_of};
use cx_store::{FileId, Index};
use rustc_hash::FxHashMap;

use super::{are_compatible, distance, has_references, module_path};
use crate::memo;
use crate::resolver::{Meaning, Module, Value};

/// Of more files that fit equally well, the nearest count.
pub const MAX_CANDIDATES: usize = 8;

/// The files of code, by their stems and by the names of their folders.
#[derive(Default)]
pub struct Paths {
    by_stem: FxHashMap<String, Vec<FileId>>,
    by_folder: FxHashMap<String, Vec<FileId>>,
}

impl Paths {
    pub fn of(index: &Index) -> Arc<Self> {
        let work = || {
            let mut paths = Self::default();
            for file in index.files().filter(|&file| has_references(index.info(file).lang)) {
                let path = index.path(file);
                paths.by_stem.entry(stem_of(path).to_owned()).or_default().push(file);
                paths.by_folder.entry(name_of(folder_of(path)).to_owned()).or_default().push(file);
            }
            paths
        };
        memo::keep(index, String::new(), work, |_| true)
    }

    pub fn with_stem(&self, stem: &str) -> impl Iterator<Item = FileId> + use<'_> {
        self.by_stem.get(stem).into_iter().flatten().copied()
    }

    pub fn in_folder(&self, name: &str) -> impl Iterator<Item = FileId> + use<'_> {
        self.by_folder.get(name).into_iter().flatten().copied()
    }
}

/// How many of the last parts agree.
pub fn shared_tail(one: &[&str], other: &[&str]) -> usize {
    one.iter().rev().zip(other.iter().rev()).take_while(|(ours, theirs)| ours == theirs).count()
}

/// The files that spell the most of the end of `parts`, and at least `least` of them. A file with the stem `unnamed`
/// goes by its folder.
pub fn files_ending(index: &Index, from: FileId, parts: &[&str], least: usize, unnamed: &str) -> Vec<FileId> {
    let (paths, Some(last)) = (Paths::of(index), parts.last()) else { return Vec::new() };
    let in_folder = paths.in_folder(last).filter(|&file| stem_of(index.path(file)) == unnamed);
    let files = paths.with_stem(last).chain(in_folder);
    let files = files.filter(|&file| file != from && are_compatible(index.info(file).lang, index.info(from).lang));
    let shared = |file: FileId| shared_tail(parts, &module_path(index.path(file), &[unnamed]));
    let mut files: Vec<_> = files.map(|file| (shared(file), file)).collect();
    let most = files.iter().map(|(shared, _)| *shared).max().unwrap_or(0).max(least);
    files.retain(|(shared, _)| *shared == most);
    nearest(index, from, files.into_iter().map(|(_, file)| file).collect())
}

pub fn nearest(index: &Index, from: FileId, mut files: Vec<FileId>) -> Vec<FileId> {
    files.sort_by_cached_key(|&file| (distance(index, from, file), file));
    files.dedup();
    files.truncate(MAX_CANDIDATES);
    files
}

/// One of these modules; `None` if there are none.
pub fn any_module<'a>(modules: impl IntoIterator<Item = Module>) -> Option<Meaning<'a>> {
    Value::union(modules.into_iter().map(Value::Module)).known().map(Meaning::Value)
}
