//! The ways to read a path as one of a kind, and the others of that kind.

use std::collections::BTreeSet;

use cx_record::Area;
use cx_record::path::{ancestors, folder_of, is_within, name_of, stem_of};
use cx_store::{FileId, Index};
use cx_text::companions;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::names::{self, base, flat};

const MAX_CANDIDATES: usize = 600;
/// How far above a file or folder the tree of its siblings may branch off.
const MAX_LEVELS_UP: usize = 3;

/// The file or folder that is asked about. It need not exist.
pub struct Target {
    pub root: usize,
    pub path: String,
    pub is_folder: bool,
}

/// The target, or something that may be its sibling.
#[derive(Clone)]
pub struct Member {
    pub name: String,
    /// The folder, or the file by which it was found.
    pub path: String,
    /// In how many folder names its place differs from that of the target.
    pub distance: usize,
}

/// One way to read the target as one of a kind. It is the first member itself.
pub struct Grouping {
    pub is_folder: bool,
    pub members: Vec<Member>,
}

/// The files that people write, and so can copy. Vendored code is a world of its own.
pub fn written_files(index: &Index, target: &Target) -> Vec<FileId> {
    let area = |file| index.info(file).area;
    let mut near = index.files_below(target.root, folder_of(&target.path)).map(FileId);
    let is_vendored = near.all(|file| area(file) == Area::Vendored);
    let files = index.files_below(target.root, "").map(FileId);
    files.filter(|&file| area(file) != Area::Generated && (is_vendored || area(file) != Area::Vendored)).collect()
}

pub fn groupings(index: &Index, target: &Target, files: &[FileId]) -> Vec<Grouping> {
    let top = ancestors(&target.path).take(MAX_LEVELS_UP + 3).last().unwrap_or_default();
    let paths: Vec<_> = files.iter().map(|&file| index.path(file)).filter(|path| is_within(path, top)).collect();
    let folders: BTreeSet<_> = paths.iter().flat_map(|path| ancestors(folder_of(path))).collect();
    let mut groupings = Vec::new();
    if target.is_folder {
        groupings.push(as_folder(&target.path, &folders));
    } else {
        groupings.extend(by_name(&target.path, &paths, &folders));
        let around = ancestors(folder_of(&target.path)).take(2).filter(|folder| !folder.is_empty());
        groupings.extend(around.map(|folder| as_folder(folder, &folders)));
    }
    for grouping in &mut groupings {
        grouping.members[1..].sort_by_key(|member| member.distance);
        grouping.members.truncate(MAX_CANDIDATES);
    }
    groupings.retain(|grouping| grouping.members.len() > 1);
    groupings
}

/// A grouping for each run of words in a file's name that may be what tells it from its siblings.
fn by_name(path: &str, paths: &[&str], folders: &BTreeSet<&str>) -> Vec<Grouping> {
    let distances: FxHashMap<_, _> =
        folders.iter().filter_map(|&folder| Some((folder, distance(folder_of(path), folder)?))).collect();
    // A test is a part of its subject, and a folder's index is about the folder, so each compares only with its like.
    let class = |path: &str| (companions::subject(path) == stem_of(path), companions::topic(path) == stem_of(path));
    let near = paths.iter().filter_map(|&other| Some((other, *distances.get(folder_of(other))?)));
    let near = near.filter(|(other, distance)| *distance <= 1 && class(other) == class(path)).collect_vec();
    let file_name = base(name_of(path));
    let subject = base(companions::subject(path));
    let start = file_name.find(subject).unwrap_or(0);
    let spans =
        names::spans(file_name).into_iter().filter(|span| span.start >= start && span.end <= start + subject.len());
    spans.map(|span| as_name(path, span, &near)).collect()
}

/// In how many names two folders differ, if they are equally deep and differ only near their ends.
fn distance(one: &str, other: &str) -> Option<usize> {
    let depth = |folder: &str| ancestors(folder).count();
    let pairs = one.rsplit('/').zip(other.rsplit('/')).enumerate();
    let mut differences = pairs.filter(|(_, (one, other))| one != other);
    let count = differences.try_fold(0, |count, (level, _)| (level < MAX_LEVELS_UP).then_some(count + 1))?;
    (depth(one) == depth(other)).then_some(count)
}

/// Its siblings are the folders beside it, their cousins, and its namesakes in parallel trees.
fn as_folder(path: &str, folders: &BTreeSet<&str>) -> Grouping {
    let member = |path: &str, distance| Member { name: name_of(path).to_owned(), path: path.to_owned(), distance };
    let sibling = |&other: &&str| {
        let distance = distance(folder_of(path), folder_of(other)).filter(|_| other != path && !other.is_empty())?;
        let is_cousin = folder_of(folder_of(other)) == folder_of(folder_of(path));
        (is_cousin || name_of(other) == name_of(path) && distance <= 2).then(|| member(other, distance))
    };
    let members = [member(path, 0)].into_iter().chain(folders.iter().filter_map(sibling)).collect();
    Grouping { is_folder: true, members }
}

/// Its siblings are the nearby files whose names differ only at `span`.
fn as_name(path: &str, span: std::ops::Range<usize>, near: &[(&str, usize)]) -> Grouping {
    let file_name = name_of(path);
    let before = &file_name[..span.start];
    let after = &file_name[span.end..];
    let sibling = |&(path, distance): &(&str, usize)| {
        let name = name_of(path).strip_prefix(before)?.strip_suffix(after)?;
        let is_whole = names::spans(base(name_of(path))).contains(&(before.len()..before.len() + name.len()));
        is_whole.then(|| Member { name: name.to_owned(), path: path.to_owned(), distance })
    };
    let own = Member { name: file_name[span].to_owned(), path: path.to_owned(), distance: 0 };
    let members = [own].into_iter().chain(near.iter().filter_map(sibling)).sorted_by_key(|member| member.distance);
    Grouping { is_folder: false, members: members.unique_by(|member| flat(&member.name)).collect() }
}
