//! Turns ranked files into answers: their places, with copies folded, and a verdict on how well they fit.

use cx_note::{Culprit, Notes};
use cx_store::Selection;
use rayon::prelude::*;

use super::places::Place;
use super::ranker::{Candidate, Ranker, SHORTLIST};
use super::weights::Signal;
use super::{Options, copies};

/// Matches are weak if the best file holds less than this share of the query.
const WEAK_SHARE: f32 = 0.4;
pub const WEAK_NOTICE: &str = "the matches are weak";

/// A file's places, and the copies of the first.
pub struct Answer<'a> {
    pub candidate: &'a Candidate,
    pub places: Vec<Place>,
    pub copies: Vec<Place>,
}

/// Opens candidates in order until there are enough places, and tells how many are left.
pub fn answers<'a>(
    ranker: &Ranker<'_>,
    candidates: &'a [Candidate],
    options: Options,
    selection: &Selection,
    blame: &mut dyn FnMut(Culprit),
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
pub fn strength(ranker: &Ranker<'_>, best: &Candidate, notes: &mut Notes) -> f32 {
    let Ranker { index, query, lexical, .. } = ranker;
    let evidence = &best.evidence;
    if [Signal::Named, Signal::Mention, Signal::Quote].into_iter().any(|signal| evidence[signal] >= 0.5) {
        return 1.0;
    }
    // Only the first file is read, so that the limit does not change the verdict.
    let file = best.file;
    let mut shares = vec![0f32; query.terms.len()];
    let mut matcher = ranker.matcher();
    let text = index.source(file).text();
    let lines = text[..text.floor_char_boundary(200_000)].lines();
    for text in lines.chain([index.workspace_path(file).as_str()]) {
        matcher.scan(text, |_, term, share| shares[term] = shares[term].max(share));
    }
    let (mut held, mut whole) = (0.0, 0.0);
    for (nth, term) in query.terms.iter().enumerate().filter(|(_, term)| term.is_typed && !term.is_order()) {
        let importance = lexical.importance[nth];
        let weight = if importance > 0.0 { importance } else { term.weight * lexical.greatest_rarity };
        (held, whole) = (held + weight * shares[nth], whole + weight);
    }
    let share = if whole > 0.0 { held / whole } else { 1.0 };
    if share < WEAK_SHARE {
        let unknown = query.words().filter(|(nth, _)| !lexical.is_known[*nth]).map(|(_, word)| word);
        let reason = match Vec::from_iter(unknown.take(5)).join(", ") {
            unknown if unknown.is_empty() => "no file has most of the query".to_owned(),
            unknown => format!("no file has {unknown}"),
        };
        notes.warn(format!("{WEAK_NOTICE}: {reason}; what is sought may not be here"));
    }
    (share / (2.0 * WEAK_SHARE)).clamp(0.05, 1.0)
}
