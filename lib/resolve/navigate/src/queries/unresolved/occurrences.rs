//! Finds the lines that spell a name and are not listed, and tells which of them may be uses.

use std::collections::{BTreeMap, BTreeSet};

use cx_facts::{Flags, Ref};
use cx_language::Lang;
use cx_record::{Area, Kind};
use cx_resolver::uses::Sample;
use cx_resolver::{DefRef, Navigator, Resolution};
use cx_store::{FileId, Index, Lookup, Part};
use cx_text::words::is_identifier_char;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::names_in_text::may_name_code;
use crate::queries::use_search::Names;

/// A file is searched once for each of up to so many names. For more, it is split into words.
const MAX_SEARCHES: usize = 8;

const MAX_FETCHED_FOR_COUNT: u64 = 32 << 20;

/// Which of the files that have a name are examined.
#[derive(Clone, Copy)]
pub enum Extent<'a> {
    Everywhere,
    /// The lines are only counted, so of published repositories not too many files are fetched.
    ForCount,
    Near(&'a Sample<'a>),
}

pub struct Examined {
    pub files: usize,
    pub passed_over: usize,
}

pub type Line = (FileId, u32);

/// A line that has one of the names.
pub struct Occurrence<'a> {
    pub file: FileId,
    pub line: u32,
    pub at: u32,
    pub name: &'a str,
    /// If not, it means something else, or is a comment or prose.
    pub may_be_use: bool,
}

/// What is known of the names already.
#[derive(Default)]
pub struct Known {
    /// The files and offsets at which a use could not be resolved.
    pub unresolved: FxHashSet<(FileId, u32)>,
    pub listed: FxHashSet<Line>,
}

/// The lines that have one of the names and are not listed, in order, and how many files were examined.
pub fn occurrences<'a>(
    index: &Index,
    names: &Names<'a>,
    known: &Known,
    extent: Extent<'_>,
) -> (Vec<Occurrence<'a>>, Examined) {
    let names = names.iter().filter(|(name, _)| !name.is_empty());
    let wanted: Vec<_> = names.map(|(name, defs)| (Wanted::new(index, name, defs), defs.first())).collect();
    index.will_look_up(wanted.iter().map(|(wanted, _)| wanted.lookup()));
    let mut by_file = BTreeMap::<_, Vec<_>>::new();
    let mut passed_over = 0;
    for (wanted, def) in &wanted {
        let mut files = index.files_for(&wanted.lookup());
        files.retain(|&file| index.may_be_listed(file));
        if let (Extent::Near(sample), Some(def)) = (extent, def) {
            passed_over += sample.thin(index, def.file, &mut files);
        }
        for file in files {
            by_file.entry(file).or_default().push(wanted);
        }
    }
    if index.is_published() && !matches!(extent, Extent::Everywhere) {
        for file in too_costly(index, by_file.keys().copied().collect(), known) {
            by_file.remove(&file);
            passed_over += 1;
        }
    }
    let examined = Examined { files: by_file.len(), passed_over };
    index.will_read(by_file.keys().copied(), &[Part::Text]);
    let found = by_file.into_par_iter().flat_map_iter(|(file, wanted)| in_file(index, file, &wanted, known));
    (found.collect(), examined)
}

/// The published files that are not worth fetching for a count. Those with an unresolved use come first, and then those
/// of the repositories that have results.
fn too_costly(index: &Index, mut files: Vec<FileId>, known: &Known) -> Vec<FileId> {
    let doubtful = FxHashSet::from_iter(known.unresolved.iter().map(|(file, _)| *file));
    let roots = FxHashSet::from_iter(known.listed.iter().map(|(file, _)| index.root_of(*file)));
    files.sort_by_cached_key(|&file| {
        (!doubtful.contains(&file), !roots.contains(&index.root_of(file)), index.info(file).bytes)
    });
    let mut bytes = 0;
    files.retain(|&file| {
        bytes += u64::from(index.info(file).bytes);
        bytes > MAX_FETCHED_FOR_COUNT
    });
    files
}

fn in_file<'a>(index: &Index, file: FileId, wanted: &[&Wanted<'a>], known: &Known) -> Vec<Occurrence<'a>> {
    // Most of these files are wanted for nothing else, so their text is not kept.
    let text = index.read_text(file);
    let navigator = Navigator::new(index);
    let mut found = Vec::<Occurrence<'a>>::new();
    let (mut line, mut counted) = (1, 0);
    for (at, nth) in whole_words(&text, wanted) {
        line += memchr::memchr_iter(b'\n', &text.as_bytes()[counted..at]).count() as u32;
        counted = at;
        let earlier = found.last_mut().filter(|earlier| earlier.line == line);
        if known.listed.contains(&(file, line)) || earlier.as_ref().is_some_and(|earlier| earlier.may_be_use) {
            continue;
        }
        // A line is given by its first word that may be a use, or else by its first word.
        let may_be_use = wanted[nth].may_be_used_at(&navigator, file, &text, at, known);
        let occurrence = Occurrence { file, line, at: at as u32, name: wanted[nth].name, may_be_use };
        match earlier {
            Some(earlier) if may_be_use => *earlier = occurrence,
            Some(_) => {}
            None => found.push(occurrence),
        }
    }
    index.spend(size_of_val(found.as_slice()));
    found
}

/// The offsets at which the names stand as whole words, in order, each with the name's position in `wanted`.
fn whole_words(text: &str, wanted: &[&Wanted<'_>]) -> Vec<(usize, usize)> {
    let mut found = Vec::new();
    let mut words = FxHashMap::default();
    for (nth, Wanted { name, .. }) in wanted.iter().enumerate() {
        if wanted.len() > MAX_SEARCHES && name.chars().all(is_identifier_char) {
            words.insert(*name, nth);
            continue;
        }
        let is_whole = |&at: &usize| {
            !text[..at].ends_with(is_identifier_char) && !text[at + name.len()..].starts_with(is_identifier_char)
        };
        found.extend(memchr::memmem::find_iter(text.as_bytes(), name).filter(is_whole).map(|at| (at, nth)));
    }
    if !words.is_empty() {
        for word in text.split(|c: char| !is_identifier_char(c)) {
            found.extend(words.get(word).map(|&nth| (word.as_ptr().addr() - text.as_ptr().addr(), nth)));
        }
    }
    found.sort_unstable();
    found
}

/// A name, with what limits where it can mean its definitions.
struct Wanted<'a> {
    name: &'a str,
    languages: Vec<Lang>,
    /// The files that alone see the definitions, if these are all local.
    only_in: Option<BTreeSet<FileId>>,
}

impl<'a> Wanted<'a> {
    fn new(index: &Index, name: &'a str, defs: &[DefRef]) -> Self {
        let defs = Vec::from_iter(defs.iter().copied().filter(|def| def.get(index).kind != Kind::Section));
        let languages = Vec::from_iter(BTreeSet::from_iter(defs.iter().map(|def| index.info(def.file).lang)));
        let mut found = defs.iter().map(|def| def.get(index));
        let are_local = found.all(|def| def.flags.has(Flags::LOCAL) && !matches!(def.kind, Kind::Field | Kind::Method));
        let only_in = are_local.then(|| defs.iter().map(|def| def.file).collect());
        Self { name, languages, only_in }
    }

    fn lookup(&self) -> Lookup {
        Lookup::Word(self.name.to_owned())
    }

    fn may_be_used_at(&self, navigator: &Navigator<'_>, file: FileId, text: &str, at: usize, known: &Known) -> bool {
        let (index, offset) = (navigator.resolver.index, at as u32);
        if self.only_in.as_ref().is_some_and(|files| !files.contains(&file)) {
            return false;
        }
        let info = index.info(file);
        let is_template_of_it =
            || self.languages.iter().any(|lang| lang.mixes_with(info.code)) && info.code.has_references();
        if info.parsed && (info.lang.has_references() || is_template_of_it()) {
            let facts = index.facts(file);
            if facts.local_at(offset).is_some() || facts.def_at(offset).is_some() {
                return false;
            } else if let Some(used) = facts.refs_at(offset).first() {
                let is_outside_code = !self.languages.iter().all(|lang| lang.has_references());
                return known.unresolved.contains(&(file, offset))
                    || is_outside_code && may_be_generated(navigator, file, used);
            }
        }
        may_name_code(index, file, text, at..at + self.name.len(), &self.languages)
    }
}

/// Code reaches a table, a message or a setting by names that are generated from it.
fn may_be_generated(navigator: &Navigator<'_>, file: FileId, used: &Ref) -> bool {
    match navigator.answer(file, used).resolution {
        Some(Resolution::Defs(defs, _)) => navigator.resolver.index.info(defs[0].file).area == Area::Generated,
        Some(Resolution::Local(_) | Resolution::Module(_)) => false,
        Some(Resolution::Outside) | None => true,
    }
}
