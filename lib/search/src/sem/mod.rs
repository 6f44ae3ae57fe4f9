//! The code that a plain-language query is about.
//!
//! The [`ranker`] scores files by the signals of [`weights`], and [`places`] chooses the definitions in each.

mod copies;
mod lexical;
mod like;
mod meaning;
mod mentions;
mod names;
mod places;
mod query;
mod ranker;
mod standing;
mod synonyms;
mod weights;

use anyhow::{Result, bail};
use cx_embed::Table;
use cx_record::{Notes, Record, count_of, printable};
use cx_store::{Found, Index, Selection};
use rayon::prelude::*;

pub use like::like;
use places::Place;
use query::Query;
use ranker::{Candidate, Ranker, SHORTLIST};
use weights::Signal;

use crate::models::{self, Deep};

/// A score this far below the best is shown as 1/e of it.
const SCORE_SCALE: f32 = 8.0;
/// Matches are weak if the best places hold less than this share of the query.
const WEAK_SHARE: f32 = 0.4;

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
            Words | Opening | Name | Folder | Symbol | Named | Mention | Quote => self != Self::Semantic,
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
        let (table, deep) = rayon::join(|| models::table(index), || Deep::open(index, notes));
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

/// A file's places, and the copies of the first.
struct Answer<'a> {
    candidate: &'a Candidate,
    places: Vec<Place>,
    copies: Vec<Place>,
}

/// The best places of the best files.
pub fn search(
    index: &Index,
    text: &str,
    options: Options,
    selection: &Selection,
    notes: &mut Notes,
) -> Result<Vec<Found>> {
    let Models { table, deep } = Models::open(index, options.mode, notes)?;
    let read = || {
        let mut query = Query::read(text);
        synonyms::add(index, &mut query, table.as_ref());
        query
    };
    let (query, deep) = rayon::join(read, || deep.map(|deep| anyhow::Ok(deep.scores(index, &deep.of_text(text)?))));
    let deep =
        deep.and_then(|scores| scores.map_err(|error| notes.remark(format!("ranking less well: {error:#}"))).ok());
    let ranker = Ranker::new(index, query, options.mode, table.as_ref(), deep);
    let (candidates, matched, mut culprits) = ranker.rank(selection);
    let (answers, unread) = answers(&ranker, &candidates, options, selection, &mut |name| _ = culprits.insert(name));
    let Some(best) = answers.first() else {
        notes.remark(match matched {
            0 => "no file has any word of the query; try other words, or cx-grep for a pattern".to_owned(),
            _ => Selection::blame(&culprits, &count_of(matched, "matching file")),
        });
        return Ok(Vec::new());
    };

    let strength = strength(&ranker, &answers, notes);
    let record = |matcher: &mut _, (answer, nth): (&Answer<'_>, usize)| {
        let (Answer { candidate, places, copies }, place) = (answer, answer.places[nth]);
        let parts = || ranker.parts(&candidate.evidence).map(|(signal, part)| (signal.name(), part));
        let record = Record {
            score: strength * ((candidate.score - best.candidate.score) / SCORE_SCALE).exp() * places[nth].fit,
            copies: Some(listed_copies(index, if nth == 0 { copies } else { &[] })),
            explain: options.explain.then(|| explanation(parts())),
            ..ranker.record(place, matcher)
        };
        Found { file: place.file, record }
    };
    let mut rows: Vec<_> = answers.iter().flat_map(|it| (0..it.places.len()).map(move |nth| (it, nth))).collect();
    if options.limit != 0 && rows.len() + unread > options.limit {
        notes.cut(rows.len().min(options.limit), rows.len() + unread);
        rows.truncate(options.limit);
    }
    Ok(rows.into_par_iter().with_min_len(8).map_init(|| ranker.matcher(), record).collect())
}

/// Opens candidates in order until there are enough places, and tells how many are left.
fn answers<'a>(
    ranker: &Ranker<'_>,
    candidates: &'a [Candidate],
    options: Options,
    selection: &Selection,
    blame: &mut dyn FnMut(&'static str),
) -> (Vec<Answer<'a>>, usize) {
    let (index, wanted) = (ranker.index, if options.limit == 0 { usize::MAX } else { options.limit });
    let opened: Vec<_> = candidates.iter().map(|_| std::sync::OnceLock::new()).collect();
    let open_all = |positions: &[usize]| {
        positions.par_iter().with_min_len(4).for_each_init(
            || ranker.matcher(),
            |matcher, &nth| {
                _ = opened[nth].get_or_init(|| ranker.places(&candidates[nth], options.per_file, selection, matcher))
            },
        );
    };
    let (mut answers, mut rows, mut is_taken) = (Vec::new(), 0, vec![false; candidates.len()]);
    for nth in 0..candidates.len() {
        if rows >= wanted {
            break;
        }
        if std::mem::replace(&mut is_taken[nth], true) {
            continue;
        }
        if opened[nth].get().is_none() {
            open_all(&Vec::from_iter((nth..candidates.len()).take((wanted - rows).clamp(4, 256))));
        }
        let places = match opened[nth].get().cloned() {
            Some(Ok(places)) => places,
            rejected => {
                rejected.and_then(Result::err).into_iter().for_each(&mut *blame);
                continue;
            }
        };
        let later = (nth + 1..SHORTLIST.min(candidates.len())).filter(|&other| !is_taken[other]);
        let is_suspect = (nth < SHORTLIST).then(|| copies::suspects(index, places[0]));
        let suspects: Vec<_> =
            later.filter(|&other| is_suspect.as_ref().is_some_and(|is| is(candidates[other].file))).collect();
        open_all(&suspects);
        let copy = |&other: &usize| {
            let place = *opened[other].get()?.as_ref().ok()?.first()?;
            copies::are_copies(index, places[0], place).then_some((other, place))
        };
        let (others, copies): (Vec<_>, Vec<_>) = suspects.par_iter().filter_map(copy).unzip();
        others.into_iter().for_each(|other| is_taken[other] = true);
        rows += places.len();
        answers.push(Answer { candidate: &candidates[nth], places, copies });
    }
    (answers, is_taken.iter().filter(|is_taken| !**is_taken).count())
}

/// How well the best answer fits, from 0 to 1. If none does, `notes` is told.
fn strength(ranker: &Ranker<'_>, answers: &[Answer<'_>], notes: &mut Notes) -> f32 {
    let Ranker { index, query, lexical, .. } = ranker;
    let evidence = &answers[0].candidate.evidence;
    if [Signal::Named, Signal::Mention, Signal::Quote].into_iter().any(|signal| evidence[signal] >= 0.5) {
        return 1.0;
    }
    // Only the first answer is read, so that the limit does not change the verdict.
    let file = answers[0].candidate.file;
    let mut shares = vec![0f32; query.terms.len()];
    let mut matcher = ranker.matcher();
    let text = index.source(file).text();
    for word in [&index.workspace_path(file), &text[..text.floor_char_boundary(200_000)]]
        .map(|text| matcher.words(text))
        .concat()
    {
        matcher.term_of(&word).into_iter().for_each(|(term, share)| shares[term] = shares[term].max(share));
    }
    let (mut held, mut whole) = (0.0, f32::MIN_POSITIVE);
    for (nth, term) in query.terms.iter().enumerate().filter(|(_, term)| term.is_typed) {
        let importance = lexical.importance[nth];
        let weight = if importance > 0.0 { importance } else { term.weight * lexical.greatest_rarity };
        (held, whole) = (held + weight * shares[nth], whole + weight);
    }
    if held / whole < WEAK_SHARE {
        let unknown = query.words().filter(|(nth, _)| !lexical.is_known[*nth]).map(|(_, word)| word);
        let reason = match Vec::from_iter(unknown.take(5)).join(", ") {
            unknown if unknown.is_empty() => "no file has most of the query".to_owned(),
            unknown => format!("no file has {unknown}"),
        };
        notes.warn(format!("the matches are weak: {reason}; what is sought may not be here"));
    }
    (held / whole / (2.0 * WEAK_SHARE)).clamp(0.05, 1.0)
}

/// `PATH:LINE` of each, one a line.
fn listed_copies(index: &Index, copies: &[Place]) -> String {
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
