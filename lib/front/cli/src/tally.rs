//! `-l`, `-c` and `--summary`: results counted instead of listed.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use anyhow::Result;
use clap::Args;
use cx_note::Notes;
use cx_record::path::folder_of;
use cx_record::{COUNT_REMARK, Record, Role, Row, Word};
use cx_store::{FileId, Index};
use serde::Serialize;

use crate::{Exit, Output};

/// A summary groups by the deepest folders that are no more than this many.
const MAX_FOLDERS: usize = 24;

#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Output")]
#[group(multiple = false)]
pub struct Tallies {
    /// List the files that have results
    #[arg(short = 'l', long)]
    files_with_matches: bool,

    /// Count the results in each file
    #[arg(short, long)]
    count: bool,

    /// Count the results by role and folder
    #[arg(long)]
    summary: bool,
}

#[derive(Debug, Serialize)]
pub struct FileRow {
    path: String,
    lang: &'static str,
    area: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    count: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    root: Option<String>,
}

#[derive(Debug, Serialize)]
pub struct SummaryRow {
    path: String,
    role: &'static str,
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

/// What a query prints.
pub enum Listing {
    Records(Vec<Record>),
    Files(Vec<FileRow>),
    Summary(Vec<SummaryRow>),
}

impl Listing {
    pub fn print(&self, output: &Output, notes: &Notes) -> Result<Exit> {
        match self {
            Self::Records(rows) => output.print(rows, notes),
            Self::Files(rows) => output.print(rows, notes),
            Self::Summary(rows) => output.print(rows, notes),
        }
    }
}

impl Tallies {
    /// The rows to print in place of records, if any were asked for. `results` come best first.
    pub fn of(
        &self,
        index: &Index,
        results: impl Iterator<Item = (FileId, Role)>,
        output: &Output,
        limit: Option<usize>,
        notes: &mut Notes,
    ) -> Option<Listing> {
        let limit = limit.unwrap_or(0);
        if self.summary {
            let mut rows = summary(index, results);
            notes.limit(&mut rows, limit);
            Some(Listing::Summary(rows))
        } else if self.files_with_matches || self.count || output.lists_paths() {
            let mut rows = by_file(index, results, self.count);
            notes.limit(&mut rows, limit);
            Some(Listing::Files(rows))
        } else {
            None
        }
    }
}

fn by_file(index: &Index, results: impl Iterator<Item = (FileId, Role)>, with_count: bool) -> Vec<FileRow> {
    let (mut files, mut counts) = (Vec::new(), HashMap::new());
    for (file, _) in results {
        *counts.entry(file).or_insert_with(|| {
            files.push(file);
            0
        }) += 1;
    }
    let row = |file: FileId| {
        let (Record { path, root, .. }, info) = (index.record(file), index.info(file));
        FileRow {
            path,
            lang: info.lang.as_str(),
            area: info.area.as_str(),
            count: with_count.then(|| counts[&file]),
            root,
        }
    };
    files.into_iter().map(row).collect()
}

fn summary(index: &Index, results: impl Iterator<Item = (FileId, Role)>) -> Vec<SummaryRow> {
    let mut counts: BTreeMap<(FileId, Role), usize> = BTreeMap::new();
    results.for_each(|result| *counts.entry(result).or_default() += 1);
    let paths: Vec<_> = counts.keys().map(|(file, _)| index.shown_path(*file)).collect();
    let cut = |path: &'_ str, depth: usize| folder_of(path).split('/').take(depth).collect::<Vec<_>>().join("/");
    let deepest = paths.iter().map(|path| path.matches('/').count()).max().unwrap_or(0);
    let is_readable =
        |&depth: &usize| BTreeSet::from_iter(paths.iter().map(|path| cut(path, depth))).len() <= MAX_FOLDERS;
    let depth = (1..=deepest).take_while(is_readable).last().unwrap_or(1);

    let mut groups: BTreeMap<(Role, String), (usize, usize)> = BTreeMap::new();
    for (((_, role), count), path) in counts.into_iter().zip(&paths) {
        let group = groups.entry((role, cut(path, depth))).or_default();
        *group = (group.0 + count, group.1 + 1);
    }
    let mut groups = Vec::from_iter(groups);
    groups.sort_by_key(|((role, _), (count, _))| (*role, std::cmp::Reverse(*count)));
    let row = |((role, folder), (count, files)): ((Role, String), _)| SummaryRow {
        path: if folder.is_empty() { ".".into() } else { folder },
        role: role.as_str(),
        count,
        files,
    };
    groups.into_iter().map(row).collect()
}
