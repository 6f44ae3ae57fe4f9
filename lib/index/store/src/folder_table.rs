//! Where the files below each folder are among the ids, for the queries that look up very many paths.

use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use cx_record::path::{ancestors, folder_of, is_within};
use rustc_hash::FxHashMap;

/// Making the table costs about one search by halving for so many files.
const FILES_PER_SEARCH: usize = 32;

type Ranges = FxHashMap<Box<str>, Range<u32>>;

/// For one root.
#[derive(Default)]
pub struct FolderTable {
    ranges: OnceLock<Ranges>,
    searches: AtomicUsize,
}

impl FolderTable {
    /// The ids below `folder`, or `None` while the caller does better to search. The paths of `ids` must be in order.
    pub fn below<'a>(&self, folder: &str, ids: Range<u32>, path_of: impl Fn(u32) -> &'a str) -> Option<Range<u32>> {
        if self.ranges.get().is_none() && self.searches.fetch_add(1, Ordering::Relaxed) < ids.len() / FILES_PER_SEARCH {
            return None;
        }
        Some(self.ranges.get_or_init(|| ranges(ids, path_of)).get(folder).cloned().unwrap_or_default())
    }
}

fn ranges<'a>(ids: Range<u32>, path_of: impl Fn(u32) -> &'a str) -> Ranges {
    let mut ranges = Ranges::from_iter([("".into(), ids.clone())]);
    // The folders around the last file, outermost first, each with its first id.
    let mut open: Vec<(&str, u32)> = Vec::new();
    for id in ids.clone() {
        let own = folder_of(path_of(id));
        while let Some((folder, start)) = open.pop_if(|(folder, _)| !is_within(own, folder)) {
            ranges.insert(folder.into(), start..id);
        }
        let (depth, known) = (open.len(), open.last().map_or(0, |(folder, _)| folder.len()));
        open.extend(ancestors(own).take_while(|folder| folder.len() > known).map(|folder| (folder, id)));
        open[depth..].reverse();
    }
    ranges.extend(open.into_iter().map(|(folder, start)| (folder.into(), start..ids.end)));
    ranges
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_holds_what_is_below_it_and_not_what_starts_like_it() {
        let paths = ["a-b/x", "a.txt", "a/b/c/x", "a/b/y", "a/m", "a/z/x", "ab/x", "z"];
        let table = FolderTable::default();
        let below = |folder| table.below(folder, 10..18, |id| paths[id as usize - 10]).unwrap();
        assert_eq!(
            ["", "a", "a/b", "a/b/c", "a/z", "ab", "a-b"].map(below),
            [10..18, 12..16, 12..14, 12..13, 15..16, 16..17, 10..11]
        );
        assert!(below("a/m").is_empty() && below("b").is_empty());
    }
}
