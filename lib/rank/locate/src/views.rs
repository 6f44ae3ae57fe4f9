//! Scores the same matches again under each [`View`] of the task's terms.

use cx_rank::locate::View;
use cx_rank::{Features, features};
use cx_search::sem::{Search, Section, Term};
use cx_store::FileId;

/// How much each view counts a term.
pub fn weights(term: &Term) -> Features<View> {
    let count = |section: Section| (term.counts[section as usize] as f32).ln_1p();
    let total = (term.counts.iter().sum::<u32>() as f32).ln_1p();
    let is_identifier = term.word.is_none() && !term.is_phrase;
    let whole = if term.is_phrase { 0.4 } else { 1.0 };
    features! {
        View::Leading => term.weight,
        View::Even => whole * total,
        View::Title => whole * count(Section::Title),
        View::Prose => whole * count(Section::Prose),
        View::Code => whole * count(Section::Code),
        View::Error => whole * count(Section::Error),
        View::Identifiers => if is_identifier { total } else { 0.0 },
        View::Phrases => if term.is_phrase { total } else { 0.0 },
    }
}

pub fn add(sums: &mut Features<View>, weights: &Features<View>, score: f32) {
    for (sum, weight) in sums.values_mut().zip(weights.values()) {
        *sum += weight * score;
    }
}

/// Divides each view's scores by the best of them.
pub fn scale_to_best(scores: &mut [Features<View>]) {
    let best = best_of(scores);
    for (view, score) in scores.iter_mut().flatten() {
        *score /= best[view].max(f32::MIN_POSITIVE);
    }
}

fn best_of(scores: &[Features<View>]) -> Features<View> {
    Features::from_fn(|view| scores.iter().map(|score| score[view]).fold(0.0, f32::max))
}

/// The BM25 scores of each of `files` as a whole, and of its best chunk.
pub fn of_files(search: &Search<'_>, files: &[FileId]) -> [Vec<Features<View>>; 2] {
    let whole = scores(search, files.iter().map(|file| file.index()), |term| &search.matches_of(term).files);
    let chunks = files.iter().flat_map(|&file| search.chunk_numbers(file));
    let by_chunk = scores(search, chunks, |term| &search.matches_of(term).chunks);
    let mut rest = &by_chunk[..];
    let best_chunks =
        files.iter().map(|&file| best_of(rest.split_off(..search.chunk_numbers(file).len()).unwrap_or_default()));
    [whole, best_chunks.collect()]
}

/// The scores of some files or chunks, which are given by their numbers.
fn scores<'a>(
    search: &Search<'_>,
    numbers: impl Iterator<Item = usize>,
    matches_of: impl Fn(usize) -> &'a Vec<(u32, f32)>,
) -> Vec<Features<View>> {
    let mut slots: Vec<Option<u32>> = Vec::new();
    let mut sums = Vec::new();
    for number in numbers {
        slots.resize(slots.len().max(number + 1), None);
        slots[number] = Some(sums.len() as u32);
        sums.push(Features::default());
    }
    let mut best = vec![0f32; sums.len()];
    for (nth, term) in search.query().terms.iter().enumerate() {
        let in_slot = |&(number, score): &(u32, f32)| Some(((*slots.get(number as usize)?)? as usize, score));
        let found: Vec<_> = matches_of(nth).iter().filter_map(in_slot).collect();
        // Of a word and its synonyms only the best counts.
        for &(slot, score) in &found {
            best[slot] = best[slot].max(score);
        }
        let weights = weights(term);
        for (slot, _) in found {
            add(&mut sums[slot], &weights, std::mem::take(&mut best[slot]) / term.weight);
        }
    }
    sums
}
