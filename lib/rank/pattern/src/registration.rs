//! The file that lists the siblings, and so must list a new one.

use std::cmp::Reverse;

use cx_record::path::{folder_of, is_within, name_of};
use cx_record::{Area, Kind};
use cx_resolver::file_uses;
use cx_store::{FileId, Index};
use cx_text::words::is_identifier_char;
use itertools::Itertools;

use crate::family::{Family, Relative};
use crate::names::base;

/// Candidates are sought by the names of so many siblings, and so many of them are opened.
const SAMPLE: usize = 8;
const MAX_CANDIDATES: usize = 40;

pub struct Registration {
    pub file: FileId,
    /// Where it names the best sibling that it lists.
    pub line: u32,
    /// For each sibling, whether it is listed.
    pub lists: Vec<bool>,
    pub lists_own: bool,
}

impl Registration {
    pub fn count(&self) -> usize {
        self.lists.iter().filter(|is_listed| **is_listed).count()
    }
}

pub fn find(index: &Index, family: &Family) -> Option<Registration> {
    let files = candidates(index, family);
    let found =
        files.iter().zip(file_uses(index, &files)).map(|(&file, uses)| examine(index, family, file, &uses.files));
    found.filter(|found| found.count() >= needed(family.siblings.len())).min_by_key(|found| {
        let info = index.info(found.file);
        (info.area, Reverse(found.count()), Reverse(nearness(index, family, found.file)), info.lines)
    })
}

/// How many of some siblings a file must list.
fn needed(siblings: usize) -> usize {
    siblings.div_ceil(2).max(2)
}

/// How many folders from the top a file shares with the target.
fn nearness(index: &Index, family: &Family, file: FileId) -> usize {
    index.path(file).split('/').zip(family.own.member.path.split('/')).take_while(|(one, other)| one == other).count()
}

/// The files outside the family that may have the names of most siblings, likeliest first.
fn candidates(index: &Index, family: &Family) -> Vec<FileId> {
    let sample = &family.siblings[..family.siblings.len().min(SAMPLE)];
    let votes = sample.iter().flat_map(|sibling| index.files_that_may_hold(spelling(sibling).as_bytes())).counts();
    let is_part =
        |file: FileId| family.siblings.iter().chain([&family.own]).any(|it| family.files_of(it).contains(&file));
    let candidates = votes.into_iter().filter(|&(file, count)| {
        count >= needed(sample.len()) && matches!(index.info(file).area, Area::Source | Area::Config) && !is_part(file)
    });
    let ranked = candidates.sorted_by_key(|&(file, count)| (Reverse(count + 2 * nearness(index, family, file)), file));
    ranked.map(|(file, _)| file).take(MAX_CANDIDATES).collect()
}

/// Which of the family `file` lists, given the files that it `uses`.
fn examine(index: &Index, family: &Family, file: FileId, uses: &[FileId]) -> Registration {
    let is_listed = |relative: &Relative| {
        let is_inside = |used: &FileId| family.is_folder && is_within(index.path(*used), &relative.member.path);
        let is_used = uses.iter().any(is_inside) || family.files_of(relative).any(|part| uses.contains(&part));
        is_used && index.source(file).text().contains(spelling(relative)) || lists_by_name(index, file, relative)
    };
    let lists = family.siblings.iter().map(is_listed).collect_vec();
    let best = lists.iter().position(|is_listed| *is_listed).map(|nth| &family.siblings[nth]);
    let at = best.and_then(|sibling| whole_words(index.source(file).text(), spelling(sibling)).last());
    let line = at.map_or(1, |at| index.source(file).line_of(at as u32));
    Registration { file, line, lists, lists_own: is_listed(&family.own) }
}

fn spelling(relative: &Relative) -> &str {
    base(name_of(&relative.member.path))
}

/// Where nothing is imported: a module's declaration, or a class or path in a configuration file.
fn lists_by_name(index: &Index, file: FileId, relative: &Relative) -> bool {
    let name = spelling(relative);
    if index.info(file).area != Area::Config {
        let outline = index.outline(file);
        let is_near = is_within(&relative.member.path, folder_of(index.path(file)));
        return is_near && outline.defs.iter().any(|def| def.kind == Kind::Module && outline.name(def.name) == name);
    }
    let is_distinctive = name.chars().skip(1).any(char::is_uppercase);
    let word = if is_distinctive { name } else { &format!("{}/{name}", name_of(folder_of(&relative.member.path))) };
    whole_words(index.source(file).text(), word).next().is_some()
}

/// The places where `text` has `word` as a whole.
fn whole_words(text: &str, word: &str) -> impl Iterator<Item = usize> {
    text.match_indices(word).map(|(at, _)| at).filter(|&at| {
        !text[..at].ends_with(is_identifier_char) && !text[at + word.len()..].starts_with(is_identifier_char)
    })
}
