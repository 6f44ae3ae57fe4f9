//! Turns ranked files into the list of results, with copies folded, and judges how well the best one fits.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use cx_note::{Culprit, Notes, SearchNote};
use cx_rank::search::FileFeature as Feature;
use cx_store::{Part, Selection};
use rayon::prelude::*;

use super::copies;
use super::files::{Candidate, SHORTLIST};
use super::matcher::{Matcher, head};
use super::options::Options;
use super::places::Place;
use super::query::{Form, Term};
use super::ranker::Ranker;
use super::statement::Section;

/// Matches are weak if the best file holds less than this share of the query.
const WEAK_SHARE: f32 = 0.4;

/// A file's places, and the copies of the first.
pub struct FileResult<'a> {
    pub candidate: &'a Candidate,
    pub places: Vec<Place>,
    pub copies: Vec<Place>,
}

#[derive(Default)]
pub struct ResultList<'a> {
    pub files: Vec<FileResult<'a>>,
    /// How many candidates were left when the limit was reached.
    pub unopened: usize,
    /// The filters that removed every place of a file.
    pub culprits: BTreeSet<Culprit>,
}

/// Opens candidates in order until there are enough places.
pub fn list<'a>(
    ranker: &Ranker<'_>,
    ranked: &'a [Candidate],
    options: Options,
    selection: &Selection,
) -> ResultList<'a> {
    let opened: Vec<_> = ranked.iter().map(|_| OnceLock::new()).collect();
    let places_of = |matcher: &mut Matcher<'_>, nth: usize| {
        let Candidate { file, cited, .. } = ranked[nth];
        opened[nth].get_or_init(|| ranker.places(file, cited, options.per_file, selection, matcher))
    };
    let mut missing = if options.limit == 0 { usize::MAX } else { options.limit };
    let mut is_taken = vec![false; ranked.len()];
    let mut list = ResultList::default();
    let mut matcher = ranker.matcher();
    for (nth, candidate) in ranked.iter().enumerate() {
        if missing == 0 {
            break;
        } else if is_taken[nth] {
            continue;
        }
        is_taken[nth] = true;
        if opened[nth].get().is_none() {
            // Files are opened side by side, ahead of their turn.
            let batch = nth..ranked.len().min(nth + missing.clamp(4, 256));
            ranker.index.will_read(ranked[batch.clone()].iter().map(|it| it.file), &[Part::Outline, Part::Text]);
            batch.into_par_iter().with_min_len(4).for_each_init(
                || ranker.matcher(),
                |matcher, nth| {
                    places_of(matcher, nth);
                },
            );
        }
        let places = match places_of(&mut matcher, nth) {
            Ok(places) => places.clone(),
            Err(culprit) => {
                list.culprits.insert(*culprit);
                continue;
            }
        };
        let mut later: Vec<_> = (nth + 1..SHORTLIST.min(ranked.len())).filter(|&other| !is_taken[other]).collect();
        if !later.is_empty() {
            let may_have_copy = copies::prefilter(ranker.index, places[0]);
            later.retain(|&other| may_have_copy(ranked[other].file));
        }
        let copy_in = |matcher: &mut Matcher<'_>, &other: &usize| {
            let place = places_of(matcher, other).as_ref().ok()?[0];
            copies::are_copies(ranker.index, places[0], place).then_some((other, place))
        };
        let (holders, copies): (Vec<_>, Vec<_>) =
            later.par_iter().map_init(|| ranker.matcher(), copy_in).flatten().unzip();
        for holder in holders {
            is_taken[holder] = true;
        }
        missing = missing.saturating_sub(places.len());
        list.files.push(FileResult { candidate, places, copies });
    }
    list.unopened = is_taken.iter().filter(|is_taken| !**is_taken).count();
    list
}

/// How well the best file fits, from 0 to 1. If it hardly does, `notes` is told.
pub fn strength(ranker: &Ranker<'_>, best: &Candidate, notes: &mut Notes) -> f32 {
    let Ranker { index, query, lexical, .. } = ranker;
    if [Feature::Named, Feature::Mention, Feature::Quote].into_iter().any(|feature| best.features[feature] >= 0.5) {
        return 1.0;
    }
    // Only the first file is read, so that the limit does not change the verdict.
    let mut shares = vec![0f32; query.terms.len()];
    let mut matcher = ranker.matcher();
    let path = index.workspace_path(best.file);
    for text in head(index.source(best.file).text(), 200_000).lines().chain([path.as_str()]) {
        matcher.scan(text, |_, term, share| shares[term] = shares[term].max(share));
    }
    let mut held = 0.0;
    let mut whole = 0.0;
    // No one file holds a whole report, so only its opening counts.
    let counts = |term: &Term| {
        term.is_typed && !term.is_command() && (query.form != Form::Task || term.counts[Section::Title as usize] > 0)
    };
    for (nth, term) in query.terms.iter().enumerate().filter(|(_, term)| counts(term)) {
        let importance = lexical.importance[nth];
        let weight = if importance > 0.0 { importance } else { term.weight * lexical.greatest_idf };
        held += weight * shares[nth];
        whole += weight;
    }
    let share = if whole > 0.0 { held / whole } else { 1.0 };
    if share < WEAK_SHARE {
        let unknown = query
            .words()
            .filter(|(nth, _)| !lexical.is_known[*nth] && counts(&query.terms[*nth]))
            .map(|(_, word)| word.to_owned());
        notes.warn(SearchNote::WeakMatch { unknown_words: unknown.take(5).collect() });
    }
    (share / (2.0 * WEAK_SHARE)).clamp(0.05, 1.0)
}
