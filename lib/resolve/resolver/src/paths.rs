//! Finds files by their paths: above a file, near it, or by the end of a path whose start cx does not know.

use cx_facts::keys;
use cx_record::path::{ancestors, folder_of, join, stem_of};
use cx_store::{FileId, Index};

use crate::memo;

/// Of more files that fit equally well, the nearest count.
const MAX_CANDIDATES: usize = 8;

/// The files of code whose name, up to its last dot, is `stem`.
pub fn with_stem(index: &Index, stem: &str) -> impl Iterator<Item = FileId> + use<> {
    code_with_key(index, &keys::stem(stem))
}

/// The files of code in any folder that is called `name`.
pub fn in_folder(index: &Index, name: &str) -> impl Iterator<Item = FileId> + use<> {
    code_with_key(index, &keys::folder(name))
}

fn code_with_key(index: &Index, key: &str) -> impl Iterator<Item = FileId> + use<> {
    let mut files = memo::files_with_key(index, key).to_vec();
    files.retain(|&file| index.info(file).code.has_references());
    files.into_iter()
}

/// How many of the last parts agree.
fn shared_tail(one: &[&str], other: &[&str]) -> usize {
    one.iter().rev().zip(other.iter().rev()).take_while(|(ours, theirs)| ours == theirs).count()
}

/// The files that spell the most of the end of `parts`, and at least `least` of them. A file with the stem `unnamed`
/// goes by its folder.
pub fn files_ending(index: &Index, from: FileId, parts: &[&str], least: usize, unnamed: &str) -> Vec<FileId> {
    let Some(last) = parts.last() else { return Vec::new() };
    let unnamed_files = in_folder(index, last).filter(|&file| stem_of(index.path(file)) == unnamed);
    let files = with_stem(index, last).chain(unnamed_files);
    let files = files.filter(|&file| file != from && index.info(file).code.mixes_with(index.info(from).code));
    let shared = |file: FileId| shared_tail(parts, &module_path(index.path(file), &[unnamed]));
    let mut files: Vec<_> = files.map(|file| (shared(file), file)).collect();
    let most = files.iter().map(|(shared, _)| *shared).max().unwrap_or(0).max(least);
    files.retain(|(shared, _)| *shared == most);
    nearest(index, from, files.into_iter().map(|(_, file)| file).collect())
}

/// The few of `files` that are nearest to `from`, in that order.
pub fn nearest(index: &Index, from: FileId, mut files: Vec<FileId>) -> Vec<FileId> {
    files.sort_by_cached_key(|&file| (distance(index, from, file), file));
    files.dedup();
    files.truncate(MAX_CANDIDATES);
    files
}

/// The files called `name` in the folder of `file` and in those above it, nearest first.
pub fn files_above<'a>(index: &'a Index, file: FileId, name: &'a str) -> impl Iterator<Item = FileId> {
    ancestors(folder_of(index.path(file)))
        .filter_map(move |folder| index.find_file(index.root_of(file), &join(folder, name)))
}

/// Sorts files by how near they are to `from`: its own root first, then by the length of the shared path.
pub fn distance(index: &Index, from: FileId, to: FileId) -> (bool, std::cmp::Reverse<usize>, usize) {
    let is_elsewhere = index.root_of(from) != index.root_of(to);
    let (ours, theirs) = (index.path(from).split('/'), index.path(to).split('/'));
    let shared = if is_elsewhere { 0 } else { ours.zip(theirs.clone()).take_while(|(a, b)| a == b).count() };
    (is_elsewhere, std::cmp::Reverse(shared), theirs.count())
}

/// A path's folders and its file's stem, unless that is one of `unnamed`.
pub fn module_path<'p>(path: &'p str, unnamed: &[&str]) -> Vec<&'p str> {
    let stem = stem_of(path);
    let stem = Some(stem).filter(|stem| !unnamed.contains(stem));
    folder_of(path).split('/').chain(stem).filter(|part| !part.is_empty()).collect()
}
