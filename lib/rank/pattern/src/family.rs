//! The siblings of a file or folder, and the parts that most of them have.
//!
//! Each file of a sibling is translated into the path that it would have if it were the given one's. Files that
//! translate alike are one part.

use std::collections::BTreeMap;

use cx_record::Area;
use cx_record::path::{folder_of, is_within, join, name_of};
use cx_store::{FileId, Index};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::members::{self, Given, Member, Reading};
use super::names::{self, base, flat};

/// A name that more files have says nothing about those far away.
const MAX_MENTIONS: usize = 300;
/// A folder with more files is a subsystem, not one of a kind.
const MAX_FOLDER_FILES: usize = 400;

/// With so many right beside it, those further away add nothing.
const ENOUGH_SIBLINGS: usize = 8;

pub struct Relative {
    pub member: Member,
    /// By the flat form of their translated paths.
    pub files: BTreeMap<String, FileId>,
}

pub struct Part {
    pub key: String,
    /// How many siblings have it.
    pub count: usize,
}

pub struct Family {
    pub is_folder: bool,
    pub own: Relative,
    pub siblings: Vec<Relative>,
    /// Source first, and then the most common.
    pub parts: Vec<Part>,
}

impl Family {
    /// The reading of `given` that explains most.
    pub fn of(index: &Index, given: &Given) -> Option<Self> {
        let files = members::written_files(index, given);
        let readings = members::readings(index, given, &files);
        let mentions = mentions(index, &files, &readings);
        let family = |reading| Self::of_reading(index, given, reading, &files, &mentions);
        let families: Vec<_> = readings.into_par_iter().filter_map(family).collect();
        families.into_iter().rev().max_by(|one, other| one.strength(given).total_cmp(&other.strength(given)))
    }

    fn of_reading(
        index: &Index,
        given: &Given,
        reading: Reading,
        files: &[FileId],
        mentions: &FxHashMap<String, Vec<FileId>>,
    ) -> Option<Self> {
        let (is_folder, own) = (reading.is_folder, reading.members[0].clone());
        if is_folder && index.files_below(given.root, &own.path).len() > MAX_FOLDER_FILES {
            return None;
        }
        let relative = |member: Member| {
            let below = if is_folder { index.files_below(given.root, &member.path) } else { 0..0 };
            let inner = &files[files.partition_point(|file| file.0 < below.start)..];
            let inner = &inner[..inner.partition_point(|file| file.0 < below.end)];
            // A folder's namesakes cannot tell whose a file elsewhere is.
            let is_namesake = member.name == own.name && member.path != own.path;
            let outer = mentions.get(&flat(&member.name)).filter(|_| !is_namesake).map_or(&[][..], Vec::as_slice);
            let is_near = |file: &&FileId| {
                outer.len() <= MAX_MENTIONS || folder_of(index.path(**file)) == folder_of(&member.path)
            };
            let all = inner.iter().filter(|_| inner.len() <= MAX_FOLDER_FILES).chain(outer.iter().filter(is_near));
            let files = all.map(|&file| (flat(&translate(index.path(file), &member, &own, is_folder)), file)).collect();
            Relative { member, files }
        };
        let mut siblings: Vec<_> = reading.members.into_iter().map(relative).collect();
        let own = siblings.remove(0);
        let anchor = flat(&given.path);
        siblings.retain(
            |sibling| if given.is_folder { !sibling.files.is_empty() } else { sibling.files.contains_key(&anchor) },
        );
        // The files of a folder matter more than those elsewhere that bear its name.
        let home = if is_folder { format!("{}/", flat(&own.member.path)) } else { String::new() };
        keep_alike(index, &own, &home, &mut siblings);
        let parts = common_parts(index, &home, &siblings);
        let has_enough = |sibling: &Relative| 3 * parts.iter().filter(|part| sibling.has(part)).count() >= parts.len();
        siblings.retain(has_enough);
        let parts = common_parts(index, &home, &siblings);
        let family = Self { is_folder, own, siblings, parts };
        let has_code = family.parts.iter().any(|part| {
            family.siblings.iter().filter_map(|sibling| sibling.file(part)).any(|file| index.info(file).parsed)
        });
        // One sibling shows a pattern only if it has more in common than a place.
        let shared = family.parts.iter().filter(|part| family.own.has(part) || part.key == anchor).count();
        let is_evident = family.siblings.len() > 1
            || shared > 1 && is_folder == given.is_folder
            || !is_folder && base(name_of(&given.path)) != family.own.member.name;
        (is_evident && !family.parts.is_empty() && (has_code || !given.is_folder)).then_some(family)
    }

    fn strength(&self, given: &Given) -> f64 {
        let count = self.siblings.len() as f64;
        let support = |part: &Part| part.count as f64 / count * if self.own.has(part) { 1.0 } else { 0.6 };
        // Files that share an affix are more alike than files that share a folder.
        let has_affix = !self.is_folder && base(name_of(&given.path)) != self.own.member.name;
        let confidence = (1.0 + count.min(8.0)).ln() * if has_affix { 1.5 } else { 1.0 };
        self.parts.iter().map(support).sum::<f64>().min(2.0 * count).powf(0.8) * confidence
    }

    /// The path that a sibling's file would have as the given one's.
    pub fn own_path(&self, index: &Index, sibling: &Relative, file: FileId) -> String {
        translate(index.path(file), &sibling.member, &self.own.member, self.is_folder)
    }
}

impl Relative {
    pub fn file(&self, part: &Part) -> Option<FileId> {
        self.files.get(&part.key).copied()
    }

    pub fn has(&self, part: &Part) -> bool {
        self.files.contains_key(&part.key)
    }
}

/// For each member's flat name, the files whose names hold it.
fn mentions(index: &Index, files: &[FileId], readings: &[Reading]) -> FxHashMap<String, Vec<FileId>> {
    let wanted: FxHashSet<_> =
        readings.iter().flat_map(|reading| &reading.members).map(|member| flat(&member.name)).collect();
    let in_file = |&file: &FileId| {
        let name = name_of(index.path(file));
        let found = names::spans(base(name)).into_iter().map(|span| flat(&name[span]));
        found.filter(|name| wanted.contains(name)).map(move |name| (name, file))
    };
    let mut mentions = FxHashMap::<_, Vec<_>>::default();
    for (name, file) in files.par_iter().flat_map_iter(in_file).collect::<Vec<_>>() {
        mentions.entry(name).or_default().push(file);
    }
    mentions
}

/// `path` with the name and the folders of `from` replaced by those of `to`.
fn translate(path: &str, from: &Member, to: &Member, is_folder: bool) -> String {
    let (old, file_name) = (flat(&from.name), name_of(path));
    let renamed = |name: &str, span: std::ops::Range<usize>| {
        format!("{}{}{}", &name[..span.start], names::styled(&to.name, name, span.clone()), &name[span.end..])
    };
    let file_name = names::find(file_name, &old).map_or_else(|| file_name.to_owned(), |span| renamed(file_name, span));
    if is_folder && is_within(path, &from.path) {
        return join(&format!("{}{}", to.path, &folder_of(path)[from.path.len()..]), &file_name);
    }
    if folder_of(path) == folder_of(&from.path) {
        return join(folder_of(&to.path), &file_name);
    }
    let places = || folder_of(&from.path).rsplit('/').zip(folder_of(&to.path).rsplit('/'));
    let folder = |name: &str| match places().find(|(old, _)| *old == name) {
        Some((_, new)) => new.to_owned(),
        None if flat(name) == old => renamed(name, 0..name.len()),
        None => name.to_owned(),
    };
    join(&Vec::from_iter(folder_of(path).split('/').map(folder)).join("/"), &file_name)
}

/// Keeps the siblings that share about as much with the given one as the closest do. Of something new nothing is
/// known but its place, so there the nearest are kept.
fn keep_alike(index: &Index, own: &Relative, home: &str, siblings: &mut Vec<Relative>) {
    let shared = |sibling: &Relative| {
        let is_shared = |(key, file): &(&String, &FileId)| {
            key.starts_with(home) && index.info(**file).parsed && own.files.contains_key(*key)
        };
        sibling.files.iter().filter(is_shared).count()
    };
    let mut counts: Vec<_> = siblings.iter().map(shared).collect();
    counts.sort_unstable_by(|one, other| other.cmp(one));
    let close = counts.iter().take(3).next_back().copied().unwrap_or(0);
    siblings.retain(|sibling| 2 * shared(sibling) >= close);
    let beside = siblings.iter().filter(|sibling| sibling.member.distance == 0).count();
    if beside >= ENOUGH_SIBLINGS || beside >= 2 && close <= 1 {
        siblings.retain(|sibling| sibling.member.distance == 0);
    }
}

/// The parts that most siblings have; two thirds, for a part outside `home`.
fn common_parts(index: &Index, home: &str, siblings: &[Relative]) -> Vec<Part> {
    let mut counts = BTreeMap::<&String, (usize, Area)>::new();
    for (key, &file) in siblings.iter().flat_map(|sibling| &sibling.files) {
        counts.entry(key).or_insert((0, index.info(file).area)).0 += 1;
    }
    let needed =
        |key: &str| if key.starts_with(home) { siblings.len() / 2 + 1 } else { (2 * siblings.len()).div_ceil(3) };
    let mut common: Vec<_> = counts.into_iter().filter(|(key, (count, _))| *count >= needed(key)).collect();
    common.sort_by_key(|(key, (count, area))| (*area, std::cmp::Reverse(*count), key.len()));
    common.into_iter().map(|(key, (count, _))| Part { key: key.clone(), count }).collect()
}
