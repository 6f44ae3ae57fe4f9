//! The file that lists the siblings, and so must list a new one.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use cx_record::path::{folder_of, is_within, name_of};
use cx_record::{Area, Kind};
use cx_resolver::file_uses;
use cx_store::{FileId, Index};
use cx_text::words::is_identifier_char;

use super::example;
use super::family::{Family, Relative};
use super::names::base;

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
    let needed = |count: usize| count.div_ceil(2).max(2);
    let mut votes = BTreeMap::<FileId, usize>::new();
    for sibling in family.siblings.iter().take(SAMPLE) {
        let holders = index.files_that_may_hold(spelling(sibling).as_bytes());
        holders.into_iter().for_each(|file| *votes.entry(file).or_default() += 1);
    }
    let is_part = |file: FileId| {
        let holds = |relative: &Relative| example::files(family, relative).any(|own| own == file);
        holds(&family.own) || family.siblings.iter().any(holds)
    };
    let is_candidate = |&(file, count): &(FileId, usize)| {
        count >= needed(family.siblings.len().min(SAMPLE))
            && matches!(index.info(file).area, Area::Source | Area::Config)
            && !is_part(file)
    };
    let nearness = |file: FileId| {
        index
            .path(file)
            .split('/')
            .zip(family.own.member.path.split('/'))
            .take_while(|(one, other)| one == other)
            .count()
    };
    let mut candidates: Vec<_> = votes.into_iter().filter(is_candidate).collect();
    candidates.sort_by_key(|&(file, count)| Reverse(count + 2 * nearness(file)));
    let files: Vec<_> = candidates.into_iter().map(|(file, _)| file).take(MAX_CANDIDATES).collect();
    let found = files.iter().zip(file_uses(index, &files)).map(|(&file, uses)| {
        let lists = |relative: &Relative| {
            let is_inside = |used: &FileId| family.is_folder && is_within(index.path(*used), &relative.member.path);
            let is_used = uses.files.iter().any(is_inside)
                || example::files(family, relative).any(|part| uses.files.contains(&part));
            is_used && index.source(file).text().contains(spelling(relative)) || lists_by_name(index, file, relative)
        };
        let first = family.siblings.iter().find(|sibling| lists(sibling));
        let at = first.and_then(|sibling| word_at(index.source(file).text(), spelling(sibling), true));
        let line = at.map_or(1, |at| index.source(file).line_of(at as u32));

        Registration { file, line, lists: family.siblings.iter().map(lists).collect(), lists_own: lists(&family.own) }
    });
    let found = found.filter(|found| found.count() >= needed(family.siblings.len()));
    found.min_by_key(|found| {
        let info = index.info(found.file);
        (info.area, Reverse(found.count()), Reverse(nearness(found.file)), info.lines)
    })
}

fn spelling(relative: &Relative) -> &str {
    base(name_of(&relative.member.path))
}

/// Where nothing is imported: a module's declaration, or a class or path in a configuration file.
fn lists_by_name(index: &Index, file: FileId, relative: &Relative) -> bool {
    let (name, outline) = (spelling(relative), index.outline(file));
    if index.info(file).area != Area::Config {
        let is_near = is_within(&relative.member.path, folder_of(index.path(file)));
        return is_near && outline.defs.iter().any(|def| def.kind == Kind::Module && outline.name(def.name) == name);
    }
    let (text, folder) = (index.source(file).text(), name_of(folder_of(&relative.member.path)));
    let is_distinctive = name.chars().skip(1).any(char::is_uppercase);
    word_at(text, &if is_distinctive { name.to_owned() } else { format!("{folder}/{name}") }, false).is_some()
}

/// The first or the last place where `text` has `word` as a whole.
fn word_at(text: &str, word: &str, is_last: bool) -> Option<usize> {
    let is_whole = |&at: &usize| {
        !text[..at].ends_with(is_identifier_char) && !text[at + word.len()..].starts_with(is_identifier_char)
    };
    let mut places = text.match_indices(word).map(|(at, _)| at).filter(is_whole);
    if is_last { places.last() } else { places.next() }
}
