//! The lines that spell a name and are not listed as its uses, and which of them may be uses all the same.

use std::collections::{BTreeMap, BTreeSet};

use cx_facts::{Flags, Ref};
use cx_language::Lang;
use cx_note::Notes;
use cx_record::{Area, Kind, count_of};
use cx_store::{FileId, Index};
use cx_text::words::is_identifier_char;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::unrecorded;
use cx_resolver::DefRef;
use cx_resolver::resolution::{Navigator, Resolution};
use cx_resolver::rules::has_references;
use cx_resolver::uses::{self, Sample};

/// A file is searched for each of this many names. For more, it is split into words once.
const MAX_SEARCHES: usize = 8;
/// Where an answer is itself a selection, the count goes by so many of its definitions, and their nearest files.
const MAX_SAMPLED_DEFINITIONS: usize = 64;
const SAMPLE: Sample<'static> = Sample { max_files: 48, preferred: &[] };

pub type Line = (FileId, u32);
/// The definitions of each name. A name may have none.
pub type Names<'a> = BTreeMap<&'a str, Vec<DefRef>>;

/// One for a line.
pub struct Occurrence<'a> {
    pub file: FileId,
    pub line: u32,
    pub at: u32,
    pub name: &'a str,
    /// Whether it may be a use. If not, it means something else, or is a comment or prose.
    pub is_unresolved: bool,
}

/// What is known of the names already.
#[derive(Default)]
pub struct Known {
    /// Where a use could not be resolved.
    pub open: FxHashSet<(FileId, u32)>,
    pub listed: FxHashSet<Line>,
}

/// A name, with what limits where it can mean its definitions.
struct Wanted<'a> {
    name: &'a str,
    languages: Vec<Lang>,
    /// The files that alone see the definitions, if these are all local.
    homes: Option<BTreeSet<FileId>>,
    /// Whether a test gets it by naming a parameter so, as with pytest.
    is_fixture: bool,
}

impl<'a> Wanted<'a> {
    fn new(index: &Index, name: &'a str, defs: &[DefRef]) -> Self {
        let defs = defs.iter().filter(|def| def.get(index).kind != Kind::Section);
        let is_local = |def: &DefRef| {
            def.get(index).flags.has(Flags::LOCAL) && !matches!(def.get(index).kind, Kind::Field | Kind::Method)
        };
        let mut languages = Vec::new();
        for lang in defs.clone().map(|def| index.info(def.file).lang) {
            languages.extend((!languages.contains(&lang)).then_some(lang));
        }
        let lead = |def: &DefRef| index.source(def.file).slice(def.get(index).head, def.get(index).at);
        let is_fixture =
            defs.clone().any(|def| index.info(def.file).lang == Lang::Python && lead(def).contains("fixture"));
        let homes = defs.clone().all(is_local).then(|| defs.map(|def| def.file).collect());
        Self { name, languages, homes, is_fixture }
    }

    fn may_be_used_at(&self, navigator: &Navigator<'_>, file: FileId, text: &str, at: usize, known: &Known) -> bool {
        let index = navigator.resolver.index;
        if self.homes.as_ref().is_some_and(|homes| !homes.contains(&file)) {
            return false;
        }
        let offset = at as u32;
        if has_references(index.info(file).lang) && index.info(file).parsed {
            let facts = index.facts(file);
            if let Some(local) = facts.local_at(offset) {
                return self.is_fixture && facts.body.locals[local.index()].kind == Kind::Parameter;
            } else if facts.def_at(offset).is_some() {
                return false;
            }
            if let Some(used) = facts.refs_at(offset).first() {
                let has_no_references = !self.languages.iter().all(|&lang| has_references(lang));
                return known.open.contains(&(file, offset))
                    || has_no_references && may_be_generated(navigator, file, used);
            }
        }
        unrecorded::may_name_code(index, file, text, at..at + self.name.len(), &self.languages)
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

/// Where the names stand as whole words, in order, each with its position in `wanted`.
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

fn in_file<'a>(index: &Index, file: FileId, wanted: &[&Wanted<'a>], known: &Known) -> Vec<Occurrence<'a>> {
    // Most of these files are wanted for nothing else, so their text is not kept.
    let text = index.read_text(file);
    let (mut line, mut counted) = (1, 0);
    let mut unlisted = Vec::new();
    for (at, nth) in whole_words(&text, wanted) {
        line += memchr::memchr_iter(b'\n', &text.as_bytes()[std::mem::replace(&mut counted, at)..at]).count() as u32;
        if !known.listed.contains(&(file, line)) {
            unlisted.push((line, at, wanted[nth]));
        }
    }
    let navigator = Navigator::new(index);
    let of_line = |matches: &[(u32, usize, &Wanted<'a>)]| {
        let unresolved =
            matches.iter().find(|(_, at, wanted)| wanted.may_be_used_at(&navigator, file, &text, *at, known));
        let &(line, at, wanted) = unresolved.unwrap_or(&matches[0]);
        Occurrence { file, line, at: at as u32, name: wanted.name, is_unresolved: unresolved.is_some() }
    };
    unlisted.chunk_by(|one, next| one.0 == next.0).map(of_line).collect()
}

/// The lines that have one of the names and are not listed, in order, and whether all files were examined.
pub fn occurrences<'a>(
    index: &Index,
    names: &Names<'a>,
    known: &Known,
    sample: Option<&Sample<'_>>,
) -> (Vec<Occurrence<'a>>, bool) {
    let names = names.iter().filter(|(name, _)| !name.is_empty());
    let wanted: Vec<_> = names.map(|(name, defs)| (Wanted::new(index, name, defs), defs.first())).collect();
    let mut by_file = BTreeMap::<_, Vec<_>>::new();
    let mut is_complete = true;
    for (wanted, def) in &wanted {
        let mut files = index.files_that_may_hold(wanted.name.as_bytes());
        if let (Some(sample), Some(def)) = (sample, def) {
            is_complete &= sample.thin(index, def.file, &mut files) == 0;
        }
        files.into_iter().for_each(|file| by_file.entry(file).or_default().push(wanted));
    }
    (
        by_file.into_par_iter().flat_map_iter(|(file, wanted)| in_file(index, file, &wanted, known)).collect(),
        is_complete,
    )
}

pub fn by_name(index: &Index, defs: impl IntoIterator<Item = DefRef>) -> Names<'_> {
    let mut names = Names::new();
    defs.into_iter().for_each(|def| names.entry(def.name(index)).or_default().push(def));
    names
}

/// The unresolved occurrences of some definitions.
#[derive(Default)]
pub struct Tally<'a> {
    lines: FxHashSet<Line>,
    names: BTreeSet<&'a str>,
    is_partial: bool,
}

impl<'a> Tally<'a> {
    pub fn add(&mut self, occurrences: &[Occurrence<'a>]) {
        for found in occurrences.iter().filter(|found| found.is_unresolved) {
            self.lines.insert((found.file, found.line));
            self.names.insert(found.name);
        }
    }

    /// Searches the whole workspace for these definitions.
    pub fn count(&mut self, index: &'a Index, defs: &[DefRef]) {
        self.search(index, defs, None);
    }

    /// Searches near the first of these definitions.
    pub fn estimate(&mut self, index: &'a Index, defs: &[DefRef]) {
        self.is_partial |= defs.len() > MAX_SAMPLED_DEFINITIONS;
        self.search(index, &defs[..defs.len().min(MAX_SAMPLED_DEFINITIONS)], Some(&SAMPLE));
    }

    fn search(&mut self, index: &'a Index, defs: &[DefRef], sample: Option<&Sample<'_>>) {
        let names = by_name(index, defs.iter().copied());
        let searches: Vec<_> = names.par_iter().map(|(_, defs)| uses::search(index, defs, 0, sample)).collect();
        let mut known = Known::default();
        for (found, open) in searches {
            known.open.extend(open);
            let uses = found.iter().flat_map(|found| &found.uses);
            known.listed.extend(uses.map(|found| (found.file, index.source(found.file).line_of(found.at))));
        }
        known.listed.extend(defs.iter().map(|def| (def.file, index.source(def.file).line_of(def.get(index).at))));
        let (occurrences, is_complete) = occurrences(index, &names, &known, sample);
        self.is_partial |= !is_complete;
        self.add(&occurrences);
    }

    pub fn has(&self, name: &str) -> bool {
        self.names.contains(name)
    }

    pub fn retain(&mut self, is_wanted: impl Fn(Line) -> bool) {
        self.lines.retain(|line| is_wanted(*line));
    }

    /// Says how many there are. `option` is what lists them, if this very query takes one.
    pub fn report(&self, option: Option<&str>, notes: &mut Notes) {
        const MAX_NAMED: usize = 4;
        if self.lines.is_empty() {
            return;
        }
        let mut names: Vec<_> = self.names.iter().copied().take(MAX_NAMED).collect();
        names.extend((self.names.len() > MAX_NAMED).then_some("…"));
        let at_least = if self.is_partial { "at least " } else { "" };
        let (count, them) =
            (count_of(self.lines.len(), "unresolved use"), if self.lines.len() > 1 { "them" } else { "it" });
        let remedy = option.unwrap_or("`cx-refs NAME --all`");
        notes.warn(format!("{at_least}{count} may also be of {}; {remedy} lists {them} first", names.join(", ")));
    }
}
