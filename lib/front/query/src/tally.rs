//! Results that are counted by file or by folder, in place of being listed.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use cx_language::Lang;
use cx_record::path::folder_of;
use cx_record::{Area, COUNT_REMARK, Record, Role, Row};
use cx_store::{FileId, Index};
use serde::{Deserialize, Serialize};

/// A summary groups by the deepest folders that are no more than this many.
const MAX_FOLDERS: usize = 24;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Tally {
    /// The files that have results.
    Files,
    /// Those files, each with the number of its results.
    Counts,
    /// The number of results for each role and folder.
    Summary,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FileRow {
    path: String,
    lang: Lang,
    area: Area,
    #[serde(skip_serializing_if = "Option::is_none")]
    count: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    root: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    commit: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SummaryRow {
    path: String,
    role: Role,
    count: usize,
    files: usize,
}

impl Row for FileRow {
    fn path(&self) -> &str {
        &self.path
    }

    fn as_text(&self) -> String {
        self.count.map_or_else(|| self.path.clone(), |count| format!("{}:{count}{COUNT_REMARK}", self.path))
    }
}

impl Row for SummaryRow {
    fn path(&self) -> &str {
        &self.path
    }

    fn as_text(&self) -> String {
        format!("{:>7} {:14} {}", self.count, self.role, self.path)
    }
}

/// The files keep the order of their first results.
pub(crate) fn by_file(index: &Index, results: impl Iterator<Item = (FileId, Role)>, with_count: bool) -> Vec<FileRow> {
    let mut files = Vec::new();
    let mut counts: HashMap<FileId, usize> = HashMap::new();
    for (file, _) in results {
        let count = counts.entry(file).or_default();
        if *count == 0 {
            files.push(file);
        }
        *count += 1;
    }
    let row = |file: FileId| {
        let Record { path, root, commit, .. } = index.record(file);
        let info = index.info(file);
        FileRow { path, lang: info.lang, area: info.area, count: with_count.then(|| counts[&file]), root, commit }
    };
    files.into_iter().map(row).collect()
}

pub(crate) fn summary(index: &Index, results: impl Iterator<Item = (FileId, Role)>) -> Vec<SummaryRow> {
    let mut counts: BTreeMap<(FileId, Role), usize> = BTreeMap::new();
    for result in results {
        *counts.entry(result).or_default() += 1;
    }
    let paths: Vec<_> = counts.keys().map(|(file, _)| index.shown_path(*file)).collect();
    let depth = readable_depth(&paths);

    let mut groups = BTreeMap::new();
    for (((_, role), count), path) in counts.into_iter().zip(&paths) {
        let folder = folder_at_depth(path, depth);
        let shown = if folder.is_empty() { ".".to_owned() } else { folder.clone() };
        let row = groups.entry((role, folder)).or_insert(SummaryRow { path: shown, role, count: 0, files: 0 });
        row.count += count;
        row.files += 1;
    }
    let mut rows: Vec<_> = groups.into_values().collect();
    rows.sort_by_key(|row| (row.role, Reverse(row.count)));
    rows
}

fn readable_depth(paths: &[String]) -> usize {
    let deepest = paths.iter().map(|path| path.matches('/').count()).max().unwrap_or(0);
    let folder_count = |depth| BTreeSet::from_iter(paths.iter().map(|path| folder_at_depth(path, depth))).len();
    (1..=deepest).take_while(|&depth| folder_count(depth) <= MAX_FOLDERS).last().unwrap_or(1)
}

fn folder_at_depth(path: &str, depth: usize) -> String {
    folder_of(path).split('/').take(depth).collect::<Vec<_>>().join("/")
}
