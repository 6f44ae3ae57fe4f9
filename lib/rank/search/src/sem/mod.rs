//! The code that a plain-language query is about.
//!
//! The text is read as a [`query`], and gets [`synonyms`]. The [`ranker`] scores every chunk by its words
//! ([`lexical`]) and its vector ([`semantic`]). From those scores [`files`] computes the features of each file and
//! ranks the files, [`places`] chooses the definitions in each, and [`results`] makes the list.

mod copies;
mod embedders;
mod files;
mod functions;
mod history;
mod lexical;
mod like;
mod matcher;
mod mentions;
mod options;
mod passages;
mod places;
mod prior;
mod query;
mod quotes;
mod ranked;
mod ranker;
mod results;
mod semantic;
mod statement;
mod synonyms;

use std::sync::OnceLock;

use anyhow::Result;
use cx_embed::Table;
use cx_note::{GeneralNote, Notes, Removed, SearchNote};
use cx_rank::search::FileFeature;
use cx_rank::{explanation, name_of};
use cx_record::Record;
use cx_resolver::{DefRef, symbol};
use cx_store::{FileId, Found, History, Index, Selection};
use rayon::prelude::*;

use embedders::Embedders;
pub use files::{Candidate, companions_of};
use files::{Ranking, SHORTLIST};
pub use history::precedents;
use lexical::Chunks;
pub use lexical::{Matches, idf};
pub use like::like;
pub use matcher::Matcher;
pub use mentions::Mention;
pub use options::{Mode, Options};
pub use places::Place;
pub use query::{Form, Query, Term, form_of, is_written_as_code};
pub use quotes::fixed_letters;
use ranker::Ranker;
use results::FileResult;
pub use statement::{Line, Section, lines as lines_of};

/// A score this far below the best is shown as 1/e of it.
const SCORE_SCALE: f32 = 8.0;
/// How many passages a record lists for a task. A question is better served by whole definitions.
const PASSAGES: usize = 10;

/// The best places of the best files.
pub fn search(
    index: &Index,
    text: &str,
    options: Options,
    selection: &Selection,
    notes: &mut Notes,
) -> Result<Vec<Found>> {
    let search = Search::run(index, Query::read(text, None), options.mode, &OnceLock::new(), selection, notes)?;
    Ok(search.records(options, notes))
}

/// Of published repositories a search ranks only some files, which the first search of a query chooses. It then looks
/// only in their repositories, and in those of the `needed` files.
pub fn choose_ranked_files(index: &Index, query: &Query, mode: Mode, needed: &[FileId], selection: &Selection) {
    if index.is_published() && index.ranked_files().is_empty() {
        let table = Table::of(index).filter(|_| mode != Mode::Keyword);
        ranked::choose_files(index, query, table.as_ref(), needed, selection);
    }
}

/// The files that match a query, ranked.
pub struct Search<'a> {
    ranker: Ranker<'a>,
    selection: &'a Selection,
    ranking: Ranking,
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
        choose_ranked_files(index, &query, mode, &[], selection);
        if let words @ 1.. = query.shorten(index) {
            notes.remark(SearchNote::LongQuery { words });
        }
        let uses_history = query.form == Form::Task && mode.uses(FileFeature::Precedent);
        let (embedders, (chunks, history)) = rayon::join(
            || Embedders::open(index, mode, notes),
            || (Chunks::of(index), uses_history.then(|| history.get_or_init(|| History::open(index)))),
        );
        let Embedders { table, deep } = embedders?;
        let text = query.text.clone();
        let ((), deep_scores) = rayon::join(
            || synonyms::add(index, &mut query, table.as_ref()),
            || deep?.scores_of_text(index, &text, notes),
        );
        let mut ranker = Ranker::new(index, chunks, query, mode, table, deep_scores);
        if let Some(history) = history {
            ranker.history_scores = precedents(history, &ranker.query, index.file_count());
        }
        let ranking = ranker.rank_files(selection);
        ranked::tell(index, notes);
        Ok(Self { ranker, selection, ranking })
    }

    pub fn records(&self, options: Options, notes: &mut Notes) -> Vec<Found> {
        let mut list = results::list(&self.ranker, &self.ranking.candidates, options, self.selection);
        let Some(best) = list.files.first().map(|result| result.candidate) else {
            list.culprits.extend(&self.ranking.culprits);
            match self.ranking.matched {
                0 => notes.remark(SearchNote::NoWordMatches),
                matched => notes.blame(list.culprits, Removed::MatchingFiles(matched)),
            }
            return Vec::new();
        };
        let strength = results::strength(&self.ranker, best, notes);
        let mut rows: Vec<_> =
            list.files.iter().flat_map(|it| (0..it.places.len()).map(move |nth| (it, nth))).collect();
        let total = rows.len() + list.unopened;
        if options.limit != 0 && total > options.limit {
            rows.truncate(options.limit);
            notes.warn(GeneralNote::Limited { shown: rows.len(), total });
        }
        let defs = rows.iter().filter_map(|(result, nth)| result.places[*nth].def_ref());
        symbol::will_print(self.ranker.index, defs);
        let found = |matcher: &mut _, (result, nth): (&FileResult<'_>, usize)| {
            let score = strength * ((result.candidate.score - best.score) / SCORE_SCALE).exp() * result.places[nth].fit;
            let record = Record { score, ..self.result_record(result, nth, options.explain, matcher) };
            Found { file: result.candidate.file, record }
        };
        rows.into_par_iter().with_min_len(8).map_init(|| self.ranker.matcher(), found).collect()
    }

    /// The record of a file's `nth` place. Only the first lists the copies and passages.
    fn result_record(&self, result: &FileResult<'_>, nth: usize, explain: bool, matcher: &mut Matcher<'_>) -> Record {
        let ranker = &self.ranker;
        let has_passages = nth == 0 && ranker.query.form == Form::Task;
        let terms = ranker.model.terms(&result.candidate.features).map(|(feature, term)| (name_of(feature), term));
        Record {
            copies: Some(copies::listed(ranker.index, if nth == 0 { &result.copies } else { &[] })),
            passages: Some(if has_passages { ranker.passages(result.candidate.file, PASSAGES) } else { Vec::new() }),
            explain: explain.then(|| explanation(terms)),
            ..ranker.record(result.places[nth], matcher)
        }
    }

    /// The best files, in order.
    pub fn shortlist(&self) -> &[Candidate] {
        &self.ranking.candidates[..SHORTLIST.min(self.ranking.candidates.len())]
    }

    /// Tells `notes` if even the best file hardly fits.
    pub fn warn_if_weak(&self, notes: &mut Notes) {
        if let Some(best) = self.shortlist().first() {
            results::strength(&self.ranker, best, notes);
        }
    }

    /// The functions that do what the query is about, best first, each with its odds against the best.
    pub fn functions(&self) -> Vec<(DefRef, f32)> {
        self.ranker.functions(&self.ranking.candidates, self.selection)
    }

    pub fn query(&self) -> &Query {
        &self.ranker.query
    }

    pub fn matcher(&self) -> Matcher<'_> {
        self.ranker.matcher()
    }

    /// Where the query's term at this position is found.
    pub fn matches_of(&self, term: usize) -> &Matches {
        &self.ranker.lexical.matches[term]
    }

    pub fn idf_of(&self, term: usize) -> f32 {
        self.ranker.lexical.importance[term] / self.query().terms[term].weight
    }

    /// The numbers that [`Matches`] has for the file's chunks.
    pub fn chunk_numbers(&self, file: FileId) -> std::ops::Range<usize> {
        self.ranker.chunks.of_file(file)
    }

    /// How close the static vector of each of the file's chunks is to the query's. It is empty without a model.
    pub fn chunk_cosines(&self, file: FileId) -> &[f32] {
        self.ranker.semantic.by_chunk.get(self.chunk_numbers(file)).unwrap_or_default()
    }

    pub fn mentions(&self) -> &[Mention] {
        &self.ranker.mentions
    }

    /// How well the words of each of the file's chunks match, relative to the best chunk anywhere.
    pub fn chunk_words(&self, file: FileId) -> &[f32] {
        self.ranker.chunk_words(file)
    }

    /// The place to point at in any file, unless the filters remove it.
    pub fn best_place(&self, file: FileId) -> Option<Place> {
        let cited = self.shortlist().iter().find(|candidate| candidate.file == file).and_then(|it| it.cited);
        Some(self.ranker.places(file, cited, 1, self.selection, &mut self.ranker.matcher()).ok()?[0])
    }

    /// The record of a place, whose `why` lists the words that it shares with the query.
    pub fn record(&self, place: Place) -> Found {
        Found { file: place.file, record: self.ranker.record(place, &mut self.ranker.matcher()) }
    }
}
