//! Counts the lines that an answer does not list, and that may be uses all the same.

mod names_in_text;
mod occurrences;

use std::collections::BTreeSet;

use cx_note::{NavigationNote, Notes};
use cx_resolver::DefRef;
use cx_resolver::uses::Sample;
use cx_store::{Index, Lookup};
use rustc_hash::FxHashSet;

use super::use_search::{Names, Uses, by_name};
pub use occurrences::{Examined, Extent, Known, Line, Occurrence, occurrences};

/// Where an answer is itself a selection, the count goes by so many of its definitions, and their nearest files.
const MAX_SAMPLED_DEFINITIONS: usize = 64;
const MAX_FETCHED_FOR_HINT: usize = 200;
const SAMPLE: Sample<'static> = Sample { max_files: 48, preferred: &[] };

/// The unresolved uses of some definitions.
#[derive(Default)]
pub struct Unresolved<'a> {
    pub lines: FxHashSet<Line>,
    pub names: BTreeSet<&'a str>,
    /// Whether this very query lists them when it is asked for all lines.
    pub is_listed_by_all: bool,
    is_estimate: bool,
}

impl<'a> Unresolved<'a> {
    /// Searches the whole workspace.
    pub fn of(index: &'a Index, defs: &[DefRef]) -> Self {
        let mut unresolved = Self::default();
        unresolved.search(index, defs, None);
        unresolved
    }

    /// Searches only near the first of `defs`.
    pub fn add_estimate(&mut self, index: &'a Index, defs: &[DefRef]) {
        self.is_estimate |= defs.len() > MAX_SAMPLED_DEFINITIONS;
        self.search(index, &defs[..defs.len().min(MAX_SAMPLED_DEFINITIONS)], Some(&SAMPLE));
    }

    pub fn add(&mut self, occurrences: &[Occurrence<'a>], examined: &Examined) {
        self.is_estimate |= examined.passed_over > 0;
        for found in occurrences.iter().filter(|found| found.may_be_use) {
            self.lines.insert((found.file, found.line));
            self.names.insert(found.name);
        }
    }

    fn search(&mut self, index: &'a Index, defs: &[DefRef], sample: Option<&Sample<'_>>) {
        let uses = Uses::search(index, &[], defs, sample);
        let places = uses.places(defs).into_iter().chain(defs.iter().map(|def| (def.file, def.get(index).at)));
        let listed = places.map(|(file, at)| (file, index.source(file).line_of(at))).collect();
        let known = Known { unresolved: uses.unresolved, listed };
        let (found, examined) =
            occurrences(index, &by_name(index, defs), &known, sample.map_or(Extent::ForCount, Extent::Near));
        self.add(&found, &examined);
    }

    pub fn report(&self, notes: &mut Notes) {
        if !self.lines.is_empty() {
            notes.warn(NavigationNote::UnresolvedUses {
                uses: self.lines.len(),
                names: self.names.iter().map(|name| name.to_string()).collect(),
                is_estimate: self.is_estimate,
                is_listed_by_all: self.is_listed_by_all,
            });
        }
    }
}

/// How many lines of the workspace have `word` as a whole word, unless too many files would have to be fetched.
pub fn lines_with_word(index: &Index, word: &str) -> Option<usize> {
    if index.is_published() && index.files_for(&Lookup::Word(word.to_owned())).len() > MAX_FETCHED_FOR_HINT {
        return None;
    }
    let (found, examined) = occurrences(index, &Names::from([(word, Vec::new())]), &Known::default(), Extent::ForCount);
    (examined.passed_over == 0).then_some(found.len())
}
