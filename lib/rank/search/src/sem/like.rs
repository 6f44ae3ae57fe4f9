//! The definitions that resemble a given one.

use anyhow::{Result, bail};
use cx_navigate::{Target, definition_record, definitions_at};
use cx_note::Notes;
use cx_record::Record;
use cx_resolver::DefRef;
use cx_store::{FileId, Found, Index, Selection};
use cx_text::words;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::copies::Shingles;
use super::lexical::Lexical;
use super::places::{self, Place};
use super::query::Query;
use super::ranker::Ranker;
use super::weights::{Evidence, Signal};
use super::{Mode, Models, Options, explanation, listed_copies, standing};

/// The definitions in this many of the closest chunks are compared with the given one.
const CLOSEST_CHUNKS: usize = 150;
const MAX_COMPARED_BYTES: usize = 16_000;
/// Below this score two definitions have little more than their language in common.
const WEAK_SCORE: f32 = 0.25;
/// How much a point against a file's area lowers the score, as a share.
const AREA_COST: f32 = 0.25;

struct Likeness {
    place: Place,
    parts: Vec<(&'static str, f32)>,
    score: f32,
}

pub fn like(
    index: &Index,
    target: &Target,
    options: Options,
    selection: &Selection,
    notes: &mut Notes,
) -> Result<Vec<Found>> {
    let original = original(index, target, notes)?;
    let text = head(original.text(index));
    let models = Models::open(index, options.mode, notes)?;
    let deep = models.deep.as_ref().and_then(|deep| {
        let nth = index.chunks(original.file).partition_point(|chunk| chunk.end <= original.start);
        Some(deep.scores(index, &deep.of_chunk(original.file, nth)?))
    });
    let ranker = Ranker::new(index, Query::of_code(text), options.mode, models.table, deep);
    let (own_pairs, own_area) = (Shingles::of(text), index.info(original.file).area);
    let query = Query { asks_for: vec![own_area], ..Query::default() };
    let vector = |text: &str| ranker.table.as_ref().map(|table| vector_of(table, text));
    let own_vector = vector(text);

    let compare = |place: Place| {
        let other = head(place.text(index));
        let mut parts = Vec::new();
        if options.mode != Mode::Semantic {
            parts.push(("words", shared_words(&ranker.query, &ranker.lexical, other)));
            parts.push(("order", own_pairs.overlap(&Shingles::of(other))));
        }
        if let Some((own, other)) = own_vector.as_ref().zip(vector(other)) {
            // Any two pieces of one codebase have a fair cosine.
            parts.push(("meaning", cx_embed::similarity(own, &other).clamp(0.0, 1.0).powi(3)));
        }
        let count = parts.len() as f32;
        parts.iter_mut().for_each(|(_, part)| *part /= count);
        let mut evidence = Evidence::default();
        standing::by_area(index, &query, place.file, &mut evidence);
        let against =
            if index.info(place.file).area == own_area { 0.0 } else { evidence[Signal::Test] + evidence[Signal::Area] };
        parts.push(("area", -AREA_COST * against * parts.iter().map(|(_, part)| part).sum::<f32>()));
        Likeness { place, score: parts.iter().map(|(_, part)| part).sum(), parts }
    };
    let mut found: Vec<_> = candidates(&ranker, original, selection).into_par_iter().map(compare).collect();
    found.sort_by(|a, b| {
        b.score.total_cmp(&a.score).then((a.place.file, a.place.start).cmp(&(b.place.file, b.place.start)))
    });

    let mut leaders: Vec<(Likeness, Vec<Place>)> = Vec::new();
    let mut per_file: FxHashMap<FileId, usize> = FxHashMap::default();
    for likeness in found {
        let is_copy = |leader: &Likeness| super::copies::are_copies(index, leader.place, likeness.place);
        let shown = per_file.entry(likeness.place.file).or_default();
        if let Some((_, copies)) = leaders.iter_mut().find(|(leader, _)| is_copy(leader)) {
            copies.push(likeness.place);
        } else if *shown < options.per_file {
            *shown += 1;
            leaders.push((likeness, Vec::new()));
        }
    }
    match leaders.first() {
        None => notes.remark("nothing resembles it within the given paths and filters"),
        Some((best, _)) if best.score < WEAK_SCORE => {
            notes.remark(format!("{}: nothing here is much like it", super::WEAK_NOTICE))
        }
        Some(_) => {}
    }
    notes.limit(&mut leaders, options.limit);
    let name = original.def_ref().map_or(index.path(original.file), |def| def.name(index));
    let record = |(Likeness { place, parts, score }, copies): &(Likeness, Vec<Place>)| {
        let own = place.def_ref().map(|def| definition_record(index, def));
        let record = Record {
            score: score.min(1.0),
            scored: true,
            why: format!("like {name}"),
            copies: Some(listed_copies(index, copies)),
            explain: options.explain.then(|| explanation(parts.iter().copied())),
            ..own.unwrap_or_else(|| ranker.record(*place, &mut ranker.matcher()))
        };
        Found { file: place.file, record }
    };
    Ok(leaders.par_iter().map(record).collect())
}

fn head(text: &str) -> &str {
    &text[..text.floor_char_boundary(MAX_COMPARED_BYTES)]
}

/// The definition that is meant. Where there is none, as in a language that cx does not parse, the chunk.
fn original(index: &Index, target: &Target, notes: &mut Notes) -> Result<Place> {
    let place = target.place().filter(|place| place.line > 0);
    let offset = place.as_ref().map(|place| (place.file, index.source(place.file).first_word(place.line)));
    let around = offset.filter(|_| place.as_ref().is_some_and(|place| place.col == 0 && place.name.is_empty()));
    let enclosing = around.and_then(|(file, at)| Some(DefRef { file, id: index.outline(file).enclosing(at)? }));
    let mut lookup = Notes::default();
    let defs = enclosing.map_or_else(|| definitions_at(index, target, &mut lookup), |def| vec![def]);
    if let (Some(first), Target::Symbol(name), true) = (defs.first(), target, defs.len() > 1) {
        let record = definition_record(index, *first);
        notes.remark(format!("{name} has {} definitions; taking {}:{}", defs.len(), record.path, record.line));
    }
    let chunk = || {
        let (file, at) = offset?;
        let chunk = index.chunks(file).into_iter().find(|chunk| at < chunk.end)?;
        Some(Place { file, def: None, start: chunk.start, end: chunk.end, fit: 1.0 })
    };
    match defs.first().map(|def| Place::of(index, *def)).or_else(chunk) {
        Some(place) => Ok(place),
        None => bail!(
            "{}; give --like the PATH:LINE of a definition",
            lookup.remarks.first().map_or("nothing is there".to_owned(), ToString::to_string)
        ),
    }
}

/// The places of the same sort as `original` in the chunks closest to it.
fn candidates(ranker: &Ranker<'_>, original: Place, selection: &Selection) -> Vec<Place> {
    let index = ranker.index;
    let files = index.files().filter(|&file| selection.file_rejection(index, file).is_none());
    let keeps_area = |file: &FileId| selection.filter.area.keeps_word(Some(index.info(*file).area));
    let own_area = index.info(original.file).area;
    let scored = |file: FileId| {
        let standing = if index.info(file).area == own_area { 1.0 } else { 1.0 - AREA_COST };
        ranker
            .chunks
            .of_file(file)
            .enumerate()
            .map(move |(nth, chunk)| (standing * ranker.chunk_score(chunk), file, nth))
    };
    let mut chunks: Vec<_> = files.filter(keeps_area).flat_map(scored).filter(|(score, ..)| *score > 0.0).collect();
    chunks.par_sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then((a.1, a.2).cmp(&(b.1, b.2))));

    let sort_of = |def: DefRef| (def.get(index).kind.is_callable(), def.get(index).kind.is_type());
    let mut seen = FxHashSet::default();
    let mut found = Vec::new();
    for &(_, file, nth) in chunks.iter().take(CLOSEST_CHUNKS) {
        let chunk = index.chunks(file)[nth];
        let Some(own) = original.def_ref() else {
            found.push(Place { file, def: None, start: chunk.start, end: chunk.end, fit: 1.0 });
            continue;
        };
        let inside = index.outline(file).defs().filter(|(_, def)| def.start < chunk.end && def.end > chunk.start);
        let defs = inside.map(|(id, _)| DefRef { file, id }).filter(|def| sort_of(*def) == sort_of(own));
        found.extend(
            defs.filter(|def| places::is_destination(index, *def) && seen.insert(*def))
                .map(|def| Place::of(index, def)),
        );
    }
    let overlaps =
        |place: &Place| place.file == original.file && place.start < original.end && place.end > original.start;
    found.retain(|place| !overlaps(place) && places::rejection(index, selection, place.file, place.def).is_none());
    found
}

/// The harmonic mean of how much of the query's importance `text` has, and how many of its own terms the query has.
fn shared_words(query: &Query, lexical: &Lexical, text: &str) -> f32 {
    let terms: FxHashSet<_> =
        FxHashSet::from_iter(words::identifiers(text)).into_iter().flat_map(words::terms).collect();
    let shared = || query.terms.iter().zip(&lexical.importance).filter(|(term, _)| terms.contains(&term.text));
    let recall = shared().map(|(_, importance)| importance).sum::<f32>() / lexical.importance.iter().sum::<f32>();
    let precision = shared().count() as f32 / terms.len() as f32;
    if recall > 0.0 { 2.0 * recall * precision / (recall + precision) } else { 0.0 }
}

fn vector_of(table: &cx_embed::Table, text: &str) -> Vec<u8> {
    let mut tally = cx_embed::Tally::default();
    super::names::words_of(text).for_each(|word| tally.add(&table.pieces(&word)));
    tally.take_vector(table)
}
