//! The ways to read a path as one of a kind, and the others of that kind.

use std::collections::BTreeSet;

use cx_record::Area;
use cx_record::path::{ancestors, folder_of, is_within, name_of, stem_of};
use cx_store::{FileId, Index};
use cx_text::twins;
use rustc_hash::{FxHashMap, FxHashSet};

use super::names::{self, base, flat};

const MAX_CANDIDATES: usize = 600;
/// How far above a file or folder the tree of its siblings may branch off.
const MAX_LEVELS_UP: usize = 3;

/// The file or folder that is asked about. It need not exist.
pub struct Given {
    pub root: usize,
    pub path: String,
    pub is_folder: bool,
}

#[derive(Clone)]
pub struct Member {
    pub name: String,
    /// The folder, or the file by which it was found.
    pub path: String,
    /// In how many folder names its place differs from that of the given one.
    pub distance: usize,
}

/// The first member is the given one.
pub struct Reading {
    pub is_folder: bool,
    pub members: Vec<Member>,
}

/// The files that people write, and so can copy. Vendored code is a world of its own.
pub fn written_files(index: &Index, given: &Given) -> Vec<FileId> {
    let area = |file| index.info(file).area;
    let mut near = index.files_below(given.root, folder_of(&given.path)).map(FileId);
    let is_vendored = near.all(|file| area(file) == Area::Vendored);
    let files = index.files_below(given.root, "").map(FileId);
    files.filter(|&file| area(file) != Area::Generated && (is_vendored || area(file) != Area::Vendored)).collect()
}

pub fn readings(index: &Index, given: &Given, files: &[FileId]) -> Vec<Reading> {
    let top = ancestors(&given.path).take(MAX_LEVELS_UP + 3).last().unwrap_or_default();
    let paths: Vec<_> = files.iter().map(|&file| index.path(file)).filter(|path| is_within(path, top)).collect();
    let folders: BTreeSet<_> = paths.iter().flat_map(|path| ancestors(folder_of(path))).collect();
    let mut readings = Vec::new();
    if given.is_folder {
        readings.push(as_folder(&given.path, &folders));
    } else {
        let distances: FxHashMap<_, _> =
            folders.iter().filter_map(|&folder| Some((folder, distance(folder_of(&given.path), folder)?))).collect();
        let near = paths.iter().filter_map(|&path| Some((path, *distances.get(folder_of(path))?)));
        // A test is a part of its subject, and a folder's index is about the folder.
        let standing = |path: &str| (twins::subject(path) == stem_of(path), twins::topic(path) == stem_of(path));
        let near: Vec<_> =
            near.filter(|(path, distance)| *distance <= 1 && standing(path) == standing(&given.path)).collect();
        let (file_name, subject) = (base(name_of(&given.path)), base(twins::subject(&given.path)));
        let start = file_name.find(subject).unwrap_or(0);
        let mut spans = names::spans(file_name);
        spans.retain(|span| span.start >= start && span.end <= start + subject.len());
        readings.extend(spans.into_iter().map(|span| as_name(&given.path, span, &near)));
        let around = ancestors(folder_of(&given.path)).take(2).filter(|folder| !folder.is_empty());
        readings.extend(around.map(|folder| as_folder(folder, &folders)));
    }
    for reading in &mut readings {
        reading.members[1..].sort_by_key(|member| member.distance);
        reading.members.truncate(MAX_CANDIDATES);
    }
    readings.retain(|reading| reading.members.len() > 1);
    readings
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
fn as_folder(path: &str, folders: &BTreeSet<&str>) -> Reading {
    let member = |path: &str, distance| Member { name: name_of(path).to_owned(), path: path.to_owned(), distance };
    let sibling = |&other: &&str| {
        let distance = distance(folder_of(path), folder_of(other)).filter(|_| other != path && !other.is_empty())?;
        let is_cousin = folder_of(folder_of(other)) == folder_of(folder_of(path));
        (is_cousin || name_of(other) == name_of(path) && distance <= 2).then(|| member(other, distance))
    };
    Reading {
        is_folder: true,
        members: [member(path, 0)].into_iter().chain(folders.iter().filter_map(sibling)).collect(),
    }
}

/// Its siblings are the nearby files whose names differ only at `span`.
fn as_name(path: &str, span: std::ops::Range<usize>, near: &[(&str, usize)]) -> Reading {
    let file_name = name_of(path);
    let (before, own, after) = (&file_name[..span.start], &file_name[span.clone()], &file_name[span.end..]);
    let sibling = |&(path, distance): &(&str, usize)| {
        let name = name_of(path).strip_prefix(before)?.strip_suffix(after)?;
        let is_whole = names::spans(base(name_of(path))).contains(&(before.len()..before.len() + name.len()));
        is_whole.then(|| Member { name: name.to_owned(), path: path.to_owned(), distance })
    };
    let mut members = vec![Member { name: own.to_owned(), path: path.to_owned(), distance: 0 }];
    members.extend(near.iter().filter_map(sibling));
    members.sort_by_key(|member| member.distance);
    let mut seen = FxHashSet::default();
    members.retain(|member| seen.insert(flat(&member.name)));
    Reading { is_folder: false, members }
}
