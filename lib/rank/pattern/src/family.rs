//! The siblings of a file or folder, and the parts that most of them have.
//!
//! Each file of a sibling is translated into the path that it would have if it were the target's. Files that
//! translate alike are one part.

use std::collections::BTreeMap;

use cx_record::Area;
use cx_record::path::{folder_of, is_within, join, name_of};
use cx_store::{FileId, Index};
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::members::{self, Grouping, Member, Target};
use crate::names::{self, base, flat};

/// A name that more files have says nothing about those far away.
const MAX_MENTIONS: usize = 300;
/// A folder with more files is a subsystem, not one of a kind.
const MAX_FOLDER_FILES: usize = 400;

/// With so many right beside it, those further away add nothing.
const ENOUGH_SIBLINGS: usize = 8;

/// For each member's flat name, the files whose names hold it.
type Mentions = FxHashMap<String, Vec<FileId>>;

/// A member with its files.
pub struct Relative {
    pub member: Member,
    /// They go by the keys of the parts that they would be.
    pub files: BTreeMap<String, FileId>,
}

pub struct Part {
    /// The flat form of the path that it has, or would have, for the target.
    pub key: String,
    /// How many siblings have it.
    pub count: usize,
}

pub struct Family {
    pub is_folder: bool,
    pub own: Relative,
    pub siblings: Vec<Relative>,
    /// Source comes first, and then the most common.
    pub parts: Vec<Part>,
}

impl Family {
    /// The grouping of `target` that explains most.
    pub fn of(index: &Index, target: &Target) -> Option<Self> {
        let files = members::written_files(index, target);
        let groupings = members::groupings(index, target, &files);
        let mentions = mentions(index, &files, &groupings);
        let family = |grouping| Self::of_grouping(index, target, grouping, &files, &mentions);
        let families: Vec<_> = groupings.into_par_iter().filter_map(family).collect();
        families.into_iter().rev().max_by(|one, other| one.strength(target).total_cmp(&other.strength(target)))
    }

    fn of_grouping(
        index: &Index,
        target: &Target,
        grouping: Grouping,
        files: &[FileId],
        mentions: &Mentions,
    ) -> Option<Self> {
        let is_folder = grouping.is_folder;
        let own = grouping.members[0].clone();
        if is_folder && index.files_below(target.root, &own.path).len() > MAX_FOLDER_FILES {
            return None;
        }
        let relative = |member: Member| {
            let inside = if is_folder { files_inside(index, target.root, &member, files) } else { &[] };
            let all = inside.iter().copied().chain(files_elsewhere(index, &member, &own, mentions));
            let files = all.map(|file| (flat(&translate(index.path(file), &member, &own, is_folder)), file)).collect();
            Relative { member, files }
        };
        let mut siblings: Vec<_> = grouping.members.into_iter().map(relative).collect();
        let own = siblings.remove(0);
        let own_key = flat(&target.path);
        siblings.retain(|it| if target.is_folder { !it.files.is_empty() } else { it.files.contains_key(&own_key) });
        // The files of a folder matter more than those elsewhere that bear its name.
        let home = if is_folder { format!("{}/", flat(&own.member.path)) } else { String::new() };
        keep_alike(index, &own, &home, &mut siblings);
        let parts = common_parts(index, &home, &siblings);
        let has_enough = |sibling: &Relative| 3 * parts.iter().filter(|part| sibling.has(part)).count() >= parts.len();
        siblings.retain(has_enough);
        let parts = common_parts(index, &home, &siblings);
        Some(Self { is_folder, own, siblings, parts }).filter(|family| family.is_pattern(index, target))
    }

    fn is_pattern(&self, index: &Index, target: &Target) -> bool {
        let has_code =
            self.siblings.iter().flat_map(|sibling| self.files_of(sibling)).any(|file| index.info(file).parsed);
        // One sibling shows a pattern only if it has more in common than a place.
        let shared = self.parts.iter().filter(|part| self.own.has(part) || part.key == flat(&target.path)).count();
        let is_evident =
            self.siblings.len() > 1 || shared > 1 && self.is_folder == target.is_folder || self.has_affix(target);
        is_evident && !self.parts.is_empty() && (has_code || !target.is_folder)
    }

    /// Whether the files' names share a prefix or suffix. Those are more alike than files that share only a folder.
    fn has_affix(&self, target: &Target) -> bool {
        !self.is_folder && base(name_of(&target.path)) != self.own.member.name
    }

    fn strength(&self, target: &Target) -> f64 {
        let count = self.siblings.len() as f64;
        let support = |part: &Part| part.count as f64 / count * if self.own.has(part) { 1.0 } else { 0.6 };
        let confidence = (1.0 + count.min(8.0)).ln() * if self.has_affix(target) { 1.5 } else { 1.0 };
        self.parts.iter().map(support).sum::<f64>().min(2.0 * count).powf(0.8) * confidence
    }

    /// A relative's files for the common parts, in their order.
    pub fn files_of(&self, relative: &Relative) -> impl Iterator<Item = FileId> {
        self.parts.iter().filter_map(|part| relative.file(part))
    }

    /// The best sibling that has `part`, and its file.
    pub fn model_of(&self, part: &Part) -> Option<(&Relative, FileId)> {
        self.siblings.iter().find_map(|sibling| Some((sibling, sibling.file(part)?)))
    }

    /// The path that a sibling's file would have as the target's.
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

/// Those of the sorted `files` that are in a member's folder, unless they are too many.
fn files_inside<'a>(index: &Index, root: usize, member: &Member, files: &'a [FileId]) -> &'a [FileId] {
    let ids = index.files_below(root, &member.path);
    let inside =
        &files[files.partition_point(|file| file.0 < ids.start)..files.partition_point(|file| file.0 < ids.end)];
    if inside.len() <= MAX_FOLDER_FILES { inside } else { &[] }
}

/// The files that bear a member's name. A member that has the target's name has none, since they could be either's.
fn files_elsewhere(index: &Index, member: &Member, own: &Member, mentions: &Mentions) -> Vec<FileId> {
    let is_ambiguous = member.name == own.name && member.path != own.path;
    let Some(all) = mentions.get(&flat(&member.name)).filter(|_| !is_ambiguous) else { return Vec::new() };
    let is_beside = |file: FileId| folder_of(index.path(file)) == folder_of(&member.path);
    all.iter().copied().filter(|&file| all.len() <= MAX_MENTIONS || is_beside(file)).collect()
}

fn mentions(index: &Index, files: &[FileId], groupings: &[Grouping]) -> Mentions {
    let wanted: FxHashSet<_> =
        groupings.iter().flat_map(|grouping| &grouping.members).map(|member| flat(&member.name)).collect();
    let in_file = |&file: &FileId| {
        let name = name_of(index.path(file));
        let found = names::spans(base(name)).into_iter().map(|span| flat(&name[span]));
        found.filter(|name| wanted.contains(name)).map(move |name| (name, file))
    };
    let mut mentions = Mentions::default();
    for (name, file) in files.par_iter().flat_map_iter(in_file).collect::<Vec<_>>() {
        mentions.entry(name).or_default().push(file);
    }
    mentions
}

/// `path` with the name and the folders of `from` replaced by those of `to`.
fn translate(path: &str, from: &Member, to: &Member, is_folder: bool) -> String {
    let old = flat(&from.name);
    let file_name = name_of(path);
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
    join(&folder_of(path).split('/').map(folder).join("/"), &file_name)
}

/// Keeps the siblings that share about as much with the target as the closest do. Of something new nothing is
/// known but its place, so there the nearest are kept.
fn keep_alike(index: &Index, own: &Relative, home: &str, siblings: &mut Vec<Relative>) {
    let shared = |sibling: &Relative| {
        let is_shared = |(key, file): &(&String, &FileId)| {
            key.starts_with(home) && index.info(**file).parsed && own.files.contains_key(*key)
        };
        sibling.files.iter().filter(is_shared).count()
    };
    // The third best count is taken, so that one or two near copies do not set the bar.
    let close = siblings.iter().map(shared).k_largest(3).next_back().unwrap_or(0);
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
    let common = counts.into_iter().filter(|(key, (count, _))| *count >= needed(key));
    let sorted = common.sorted_by_key(|(key, (count, area))| (*area, std::cmp::Reverse(*count), key.len()));
    sorted.map(|(key, (count, _))| Part { key: key.clone(), count }).collect()
}
