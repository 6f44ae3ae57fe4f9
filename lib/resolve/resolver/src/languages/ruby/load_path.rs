//! The file that a `require` loads.

use crate::paths::{nearest, with_stem};
use crate::prelude::*;
use cx_record::path::{ancestors, folder_of, join, stem_of};

/// The candidates, the likeliest first.
/// `spelling` is a path on the load path, or a call of `require_relative` up to the end of its path.
pub fn required_files(index: &Index, from: FileId, spelling: &str) -> Vec<FileId> {
    let (call, feature) = spelling.rsplit_once(['"', '\'']).unwrap_or(("", spelling));
    let path = format!("{}.rb", feature.trim_end_matches(".rb"));
    if !call.is_empty() || path.starts_with('.') {
        return Vec::from_iter(index.find_beside(from, &path));
    }
    let root = index.root_of(from);
    let nearby = ancestors(folder_of(index.path(from)))
        .flat_map(|folder| ["lib", "test", "spec"].map(|below| join(&join(folder, below), &path)))
        .chain([path.clone()])
        .filter_map(|candidate| index.find_file(root, &candidate));
    let mut files: Vec<_> = nearby.collect();
    let is_in_other_gem = |file: &FileId| {
        let folder = index.path(*file).strip_suffix(&path);
        folder.is_some_and(|folder| folder == "lib/" || folder.ends_with("/lib/")) && !files.contains(file)
    };
    let in_gems = with_stem(index, stem_of(&path)).filter(is_in_other_gem).collect();
    files.extend(nearest(index, from, in_gems));
    files.dedup();
    files
}
