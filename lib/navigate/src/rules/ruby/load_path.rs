//! The file that a `require` loads.

use cx_record::path::{ancestors, folder_of, join};
use cx_store::{FileId, Index};

use crate::rules::distance;

/// `spelling` is a path on the load path, or a call of `require_relative` up to the end of its path.
pub fn required_file(index: &Index, from: FileId, spelling: &str) -> Option<FileId> {
    let (call, feature) = spelling.rsplit_once(['"', '\'']).unwrap_or(("", spelling));
    let path = format!("{}.rb", feature.trim_end_matches(".rb"));
    if !call.is_empty() || path.starts_with('.') {
        return index.find_beside(from, &path);
    }
    let root = index.root_of(from);
    let nearby = ancestors(folder_of(index.path(from)))
        .flat_map(|folder| ["lib", "test", "spec"].map(|below| join(&join(folder, below), &path)))
        .chain([path.clone()])
        .find_map(|candidate| index.find_file(root, &candidate));
    nearby.or_else(|| {
        let is_in_gem = |file: &FileId| {
            index.path(*file).strip_suffix(&path).is_some_and(|folder| folder == "lib/" || folder.ends_with("/lib/"))
        };
        index.files().filter(is_in_gem).min_by_key(|&file| distance(index, from, file))
    })
}
