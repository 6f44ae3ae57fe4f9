//! The definitions that resemble a given one.

use anyhow::Result;
use cx_embed::{Table, Tally, similarity};
use cx_navigate::{Target, definition_record, look_up};
use cx_note::{Note, Notes, SearchNote, Setback};
use cx_rank::explanation;
use cx_rank::search::{FileFeature, SEARCH};
use cx_record::Record;
use cx_resolver::DefRef;
use cx_store::{FileId, Found, Index, Part, Selection};
use cx_text::words;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::copies::{self, Shingles};
use super::embedders::Embedders;
use super::lexical::Chunks;
use super::matcher::{head, words_of};
use super::options::{Mode, Options};
use super::places::{Place, is_destination};
use super::prior;
use super::query::Query;
use super::ranked;
use super::ranker::Ranker;

/// The definitions in this many of the closest chunks are compared with the given one.
const CLOSEST_CHUNKS: usize = 150;
const MAX_COMPARED_BYTES: usize = 16_000;
/// Below this score two definitions have little more than their language in common.
const WEAK_SCORE: f32 = 0.25;

struct Similar {
    place: Place,
    /// The named terms of the score.
    terms: Vec<(&'static str, f32)>,
    score: f32,
    copies: Vec<Place>,
}

pub fn like(
    index: &Index,
    target: &Target,
    options: Options,
    selection: &Selection,
    notes: &mut Notes,
) -> Result<Vec<Found>> {
    let original = original(index, target, notes)?;
    let text = head(original.text(index), MAX_COMPARED_BYTES);
    let Embedders { table, deep } = Embedders::open(index, options.mode, notes)?;
    let query = Query { asks_for: vec![index.info(original.file).area], ..Query::of_code(text) };
    ranked::choose_files(index, &query, None, &[original.file], selection);
    ranked::tell(index, notes);
    let chunk = index.chunks(original.file).partition_point(|chunk| chunk.end <= original.start);
    let deep_scores = deep.and_then(|deep| deep.scores_of_chunk(index, original.file, chunk));
    let ranker = Ranker::new(index, Chunks::of(index), query, options.mode, table, deep_scores);

    let shingles = Shingles::of(text);
    let vector = ranker.table.as_ref().map(|table| text_vector(table, text)).unwrap_or_default();
    let candidates = candidates(&ranker, original, selection);
    let mut found: Vec<_> = candidates.into_par_iter().map(|it| compare(&ranker, &shingles, &vector, it)).collect();
    let position = |it: &Similar| (it.place.file, it.place.start);
    found.sort_by(|a, b| b.score.total_cmp(&a.score).then(position(a).cmp(&position(b))));
    let mut found = fold_copies(index, found, options.per_file);
    match found.first() {
        None => notes.remark(SearchNote::NothingSimilar),
        Some(best) if best.score < WEAK_SCORE => notes.remark(SearchNote::WeakSimilarity),
        Some(_) => {}
    }
    notes.limit(&mut found, options.limit);

    let name = original.def_ref().map_or(index.path(original.file), |def| def.name(index));
    let record = |Similar { place, terms, score, copies }: &Similar| {
        let of_def = place.def_ref().map(|def| definition_record(index, def));
        let record = Record {
            score: score.min(1.0),
            scored: true,
            why: format!("like {name}"),
            copies: Some(copies::listed(index, copies)),
            explain: options.explain.then(|| explanation(terms.iter().copied())),
            ..of_def.unwrap_or_else(|| ranker.record(*place, &mut ranker.matcher()))
        };
        Found { file: place.file, record }
    };
    Ok(found.par_iter().map(record).collect())
}

/// The definition that is meant. Where there is none, as in a language that cx does not parse, it is the chunk.
fn original(index: &Index, target: &Target, notes: &mut Notes) -> Result<Place, Note> {
    let mut chunk = None;
    if let Some(place) = target.place().filter(|place| place.line > 0) {
        let file = place.file;
        let offset = index.source(file).first_word(place.line);
        let is_whole_line = place.col == 0 && place.name.is_empty();
        if let Some(id) = index.outline(file).enclosing(offset).filter(|_| is_whole_line) {
            return Ok(Place::of_def(index, DefRef { file, id }));
        }
        chunk = index.chunks(file).into_iter().find(|chunk| offset < chunk.end).map(|it| Place::of_chunk(file, it));
    }
    let looked_up = look_up(index, target);
    let defs = looked_up.as_deref().unwrap_or_default();
    if let (Target::Symbol(name), [first, _, ..]) = (target, defs) {
        let Record { path, line, .. } = definition_record(index, *first);
        notes.remark(SearchNote::SeveralOriginals { name: name.to_string(), definitions: defs.len(), path, line });
    }
    let place = defs.first().map(|def| Place::of_def(index, *def)).or(chunk);
    place.ok_or_else(|| Setback::NoOriginal { reason: looked_up.err().map(Box::new) }.into())
}

/// The places of the same sort as `original` in the chunks closest to it.
fn candidates(ranker: &Ranker<'_>, original: Place, selection: &Selection) -> Vec<Place> {
    let index = ranker.index;
    let mut chunks = Vec::new();
    for file in index.ranked_files().into_iter().filter(|&file| selection.file_rejection(index, file).is_none()) {
        let area = index.info(file).area;
        if selection.filter.area.keeps_word(Some(area)) {
            let factor = if area == index.info(original.file).area { 1.0 } else { 1.0 - SEARCH.like.other_area };
            let scores = ranker.chunks.of_file(file).map(|chunk| factor * ranker.chunk_score(chunk)).enumerate();
            chunks.extend(scores.filter(|(_, score)| *score > 0.0).map(|(nth, score)| (score, file, nth)));
        }
    }
    chunks.par_sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then((a.1, a.2).cmp(&(b.1, b.2))));

    let sort_of = |def: DefRef| (def.get(index).kind.is_callable(), def.get(index).kind.is_type());
    let mut seen = FxHashSet::default();
    let mut found = Vec::new();
    index.will_read(chunks.iter().take(CLOSEST_CHUNKS).map(|(_, file, _)| *file), &[Part::Outline, Part::Text]);
    for &(_, file, nth) in chunks.iter().take(CLOSEST_CHUNKS) {
        let chunk = index.chunks(file)[nth];
        let Some(own) = original.def_ref() else {
            found.push(Place::of_chunk(file, chunk));
            continue;
        };
        for (id, _) in index.outline(file).defs().filter(|(_, def)| def.start < chunk.end && def.end > chunk.start) {
            let def = DefRef { file, id };
            if sort_of(def) == sort_of(own) && is_destination(index, def) && seen.insert(def) {
                found.push(Place::of_def(index, def));
            }
        }
    }
    let overlaps = |it: &Place| it.file == original.file && it.start < original.end && it.end > original.start;
    found.retain(|place| !overlaps(place) && place.rejection(index, selection).is_none());
    found
}

/// Scores a place by the mean of its similarities to the original, whose `shingles` and `vector` are given.
fn compare(ranker: &Ranker<'_>, shingles: &Shingles, vector: &[u8], place: Place) -> Similar {
    let text = head(place.text(ranker.index), MAX_COMPARED_BYTES);
    let mut terms = Vec::new();
    if ranker.mode != Mode::Semantic {
        terms.push(("words", shared_words(ranker, text)));
        terms.push(("order", shingles.overlap(&Shingles::of(text))));
    }
    if let Some(table) = &ranker.table {
        // Any two pieces of one codebase have a fair cosine.
        terms.push(("meaning", similarity(vector, &text_vector(table, text)).clamp(0.0, 1.0).powi(3)));
    }
    let count = terms.len() as f32;
    terms.iter_mut().for_each(|(_, term)| *term /= count);
    let sum = |terms: &[(&str, f32)]| terms.iter().map(|(_, term)| term).sum::<f32>();
    let prior = prior::area_features(ranker.index, &ranker.query, place.file);
    let is_same_area = ranker.query.asks_for.contains(&ranker.index.info(place.file).area);
    let against = if is_same_area { 0.0 } else { prior[FileFeature::Test] + prior[FileFeature::Area] };
    terms.push(("area", -SEARCH.like.other_area * against * sum(&terms)));
    Similar { place, score: sum(&terms), terms, copies: Vec::new() }
}

/// Lists each copy under the best place that it is a copy of, and keeps `per_file` of the others for each file.
fn fold_copies(index: &Index, ranked: Vec<Similar>, per_file: usize) -> Vec<Similar> {
    let mut kept: Vec<Similar> = Vec::new();
    let mut counts: FxHashMap<FileId, usize> = FxHashMap::default();
    for similar in ranked {
        let count = counts.entry(similar.place.file).or_default();
        if let Some(better) = kept.iter_mut().find(|better| copies::are_copies(index, better.place, similar.place)) {
            better.copies.push(similar.place);
        } else if *count < per_file {
            *count += 1;
            kept.push(similar);
        }
    }
    kept
}

/// The harmonic mean of how much of the query's importance `text` has, and how many of its own terms the query has.
fn shared_words(Ranker { query, lexical, .. }: &Ranker<'_>, text: &str) -> f32 {
    let identifiers = FxHashSet::from_iter(words::identifiers(text));
    let terms = FxHashSet::from_iter(identifiers.into_iter().flat_map(words::terms));
    let shared = || query.terms.iter().zip(&lexical.importance).filter(|(term, _)| terms.contains(&term.text));
    let recall = shared().map(|(_, importance)| importance).sum::<f32>() / lexical.importance.iter().sum::<f32>();
    let precision = shared().count() as f32 / terms.len() as f32;
    if recall > 0.0 { 2.0 * recall * precision / (recall + precision) } else { 0.0 }
}

fn text_vector(table: &Table, text: &str) -> Vec<u8> {
    let mut tally = Tally::default();
    words_of(text).for_each(|word| tally.add(&table.pieces(&word)));
    tally.take_vector(table)
}
