//! The code that a plain-language query is about.
//!
//! The [`ranker`] scores files by the signals of [`weights`], and [`places`] chooses the definitions in each.

mod answers;
mod copies;
mod functions;
mod lexical;
mod like;
mod meaning;
mod mentions;
mod names;
mod passages;
mod places;
mod precedents;
mod query;
mod quotes;
mod ranker;
mod standing;
mod synonyms;
mod weights;

use std::collections::BTreeSet;
use std::sync::OnceLock;

use anyhow::{Result, bail};
use cx_embed::Table;
use cx_note::{Culprit, Notes, Removed};
use cx_record::{Record, printable};
use cx_resolver::DefRef;
use cx_store::{FileId, Found, History, Index, Selection};
use rayon::prelude::*;

pub use answers::WEAK_NOTICE;
use answers::{Answer, answers, strength};
pub use copies::are_copies;
pub use like::like;
pub use mentions::Mention;
pub use places::Place;
pub use query::{Form, Query, form_of};
use ranker::{Candidate, Ranker, SHORTLIST};
use weights::Signal;

use crate::models::Deep;

/// A score this far below the best is shown as 1/e of it.
const SCORE_SCALE: f32 = 8.0;
/// How many passages a record lists for a task. A question is better served by whole definitions.
const PASSAGES: usize = 10;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    Keyword,
    Semantic,
    #[default]
    Hybrid,
}

impl Mode {
    fn uses(self, signal: Signal) -> bool {
        use Signal::*;
        match signal {
            Meaning | Gist | Deep | Card => self != Self::Keyword,
            Words | Extent | Opening | Name | Folder | Symbol | Named | Mention | Quote | Precedent => {
                self != Self::Semantic
            }
            _ => true,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub mode: Mode,
    /// The most records; 0 for all.
    pub limit: usize,
    /// The most records of one file, from 1.
    pub per_file: usize,
    pub explain: bool,
}

struct Models {
    table: Option<Table>,
    deep: Option<Deep>,
}

impl Models {
    fn open(index: &Index, mode: Mode, notes: &mut Notes) -> Result<Self> {
        if mode == Mode::Keyword {
            return Ok(Self { table: None, deep: None });
        }
        let (table, deep) = rayon::join(|| Table::of(index), || Deep::open(index, notes));
        match (&table, &deep, mode) {
            (None, None, Mode::Semantic) => bail!("--mode semantic needs the model; `cx-index` downloads it"),
            (None, None, _) => {
                notes.remark("no model, so ranking by words and structure only; `cx-index` downloads it")
            }
            _ => {}
        }
        Ok(Self { table, deep })
    }
}

/// The files that match a query, ranked.
pub struct Search<'a> {
    ranker: Ranker<'a>,
    selection: &'a Selection,
    candidates: Vec<Candidate>,
    /// How many files matched before the filters, and which of those removed any.
    matched: usize,
    culprits: BTreeSet<Culprit>,
}

/// The best places of the best files.
pub fn search(
    index: &Index,
    text: &str,
    options: Options,
    selection: &Selection,
    notes: &mut Notes,
) -> Result<Vec<Found>> {
    let history = OnceLock::new();
    Ok(Search::run(index, Query::read(text, None), options.mode, &history, selection, notes)?.records(options, notes))
}

impl<'a> Search<'a> {
    /// `history` is opened only for a task.
    pub fn run(
        index: &'a Index,
        mut query: Query,
        mode: Mode,
        history: &OnceLock<History>,
        selection: &'a Selection,
        notes: &mut Notes,
    ) -> Result<Self> {
        let with_precedents = query.form == Form::Task && mode.uses(Signal::Precedent);
        let (models, history) = rayon::join(
            || Models::open(index, mode, notes),
            || with_precedents.then(|| history.get_or_init(|| History::open(index))),
        );
        let (Models { table, deep }, text) = (models?, query.text.clone());
        let embed = || deep.map(|deep| anyhow::Ok(deep.scores(index, &deep.of_text(&text)?)));
        let ((), deep) = rayon::join(|| synonyms::add(index, &mut query, table.as_ref()), embed);
        let deep = deep.and_then(|it| it.map_err(|error| notes.remark(format!("ranking less well: {error:#}"))).ok());
        let mut ranker = Ranker::new(index, query, mode, table, deep);
        ranker.precedents =
            history.map(|it| precedents::score(it, &ranker.query, index.file_count())).unwrap_or_default();
        let (candidates, matched, culprits) = ranker.rank(selection);
        Ok(Self { ranker, selection, candidates, matched, culprits })
    }

    pub fn records(&self, options: Options, notes: &mut Notes) -> Vec<Found> {
        let (Self { ranker, candidates, .. }, mut culprits) = (self, self.culprits.clone());
        let (answers, unread) = answers(ranker, candidates, options, self.selection, &mut |it| _ = culprits.insert(it));
        let Some(best) = answers.first().map(|answer| answer.candidate) else {
            notes.remark(match self.matched {
                0 => "no file has any word of the query; try other words, or cx-grep for a pattern".to_owned(),
                matched => cx_note::GeneralNote::AllRemoved { removed: Removed::MatchingFiles(matched), culprits }
                    .say(&cx_note::CommandLine),
            });
            return Vec::new();
        };
        let strength = strength(ranker, best, notes);
        let record = |matcher: &mut _, (answer, nth): (&Answer<'_>, usize)| {
            let (Answer { candidate, places, copies }, place) = (answer, answer.places[nth]);
            let parts = || ranker.parts(&candidate.evidence).map(|(signal, part)| (signal.name(), part));
            let record = Record {
                score: strength * ((candidate.score - best.score) / SCORE_SCALE).exp() * places[nth].fit,
                copies: Some(listed_copies(ranker.index, if nth == 0 { copies } else { &[] })),
                passages: Some(if nth == 0 && ranker.query.form == Form::Task {
                    ranker.passages(place.file, PASSAGES, &[])
                } else {
                    Vec::new()
                }),
                explain: options.explain.then(|| explanation(parts())),
                ..ranker.record(place, matcher)
            };
            Found { file: place.file, record }
        };
        let mut rows: Vec<_> = answers.iter().flat_map(|it| (0..it.places.len()).map(move |nth| (it, nth))).collect();
        if options.limit != 0 && rows.len() + unread > options.limit {
            notes.warn(cx_note::GeneralNote::Limited {
                shown: rows.len().min(options.limit),
                total: rows.len() + unread,
            });
            rows.truncate(options.limit);
        }
        rows.into_par_iter().with_min_len(8).map_init(|| ranker.matcher(), record).collect()
    }

    /// The best files, in order.
    pub fn leads(&self) -> impl Iterator<Item = Lead> {
        let lead = |it: &Candidate| Lead {
            file: it.file,
            score: it.score,
            named: it.evidence[Signal::Named],
            cited: it.evidence[Signal::Mention].max(it.evidence[Signal::Quote]),
        };
        self.candidates.iter().take(SHORTLIST).map(lead)
    }

    /// How well the best file fits, from 0 to 1. If it hardly does, `notes` is told.
    pub fn strength(&self, notes: &mut Notes) -> f32 {
        self.candidates.first().map_or(0.0, |best| strength(&self.ranker, best, notes))
    }

    /// Up to `count` functions that do what the query is about. A `score` is the odds relative to the first.
    pub fn functions(&self, count: usize) -> Vec<Found> {
        let mut matcher = self.ranker.matcher();
        let found = |(def, score): (DefRef, f32)| {
            let record = self.ranker.record(Place::of(self.ranker.index, def), &mut matcher);
            Found { file: def.file, record: Record { score, ..record } }
        };
        self.ranker.functions(&self.candidates, self.selection).into_iter().take(count).map(found).collect()
    }

    pub fn mentions(&self) -> &[Mention] {
        &self.ranker.mentions
    }

    /// How well the words of each of the file's chunks match, relative to the best chunk anywhere.
    pub fn chunk_words(&self, file: FileId) -> &[f32] {
        &self.ranker.lexical.by_chunk[self.ranker.chunks.of_file(file)]
    }

    /// The place to point at in any file, unless the filters remove it.
    pub fn best_place(&self, file: FileId) -> Option<(Place, Record)> {
        let known = self.candidates.iter().take(SHORTLIST).find(|candidate| candidate.file == file).cloned();
        let candidate = known.unwrap_or(Candidate { file, score: 0.0, evidence: Default::default(), cited: None });
        let mut matcher = self.ranker.matcher();
        let place = self.ranker.places(&candidate, 1, self.selection, &mut matcher).ok()?[0];
        Some((place, self.ranker.record(place, &mut matcher)))
    }

    pub fn passages(&self, file: FileId, count: usize, names: &[(&str, f32)]) -> Vec<(u32, u32)> {
        self.ranker.passages(file, count, names)
    }
}

/// A file that matches.
#[derive(Clone, Copy, Debug)]
pub struct Lead {
    pub file: FileId,
    /// The natural logarithm of its odds, but for a constant.
    pub score: f32,
    /// How surely the query names one of its definitions, from 0 to 1.
    pub named: f32,
    /// The same for its path, or one of its messages.
    pub cited: f32,
}

/// `PATH:LINE` of each, one a line.
pub fn listed_copies(index: &Index, copies: &[Place]) -> String {
    let listed = |place: &Place| {
        let at = place.def_ref().map_or(place.start, |def| def.get(index).at);
        format!("{}:{}", printable(&index.shown_path(place.file)), index.source(place.file).line_of(at))
    };
    Vec::from_iter(copies.iter().map(listed)).join("\n")
}

/// `words=3.10 name=1.25 test=-2.00`, the largest first.
fn explanation(parts: impl Iterator<Item = (&'static str, f32)>) -> String {
    let mut parts: Vec<_> = parts.filter(|(_, part)| part.abs() >= 0.005).collect();
    parts.sort_by(|a, b| b.1.total_cmp(&a.1));
    Vec::from_iter(parts.iter().map(|(name, part)| format!("{name}={part:.2}"))).join(" ")
}
