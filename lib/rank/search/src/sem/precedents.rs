//! The files that were changed by earlier commits whose messages read like the query.

use aho_corasick::AhoCorasick;
use cx_store::History;
use rayon::prelude::*;

use super::lexical::scale_to_best;
use super::query::Query;

/// A commit of more files says less about each.
const USUAL_COMMIT_FILES: f32 = 4.0;
/// What a file without precedent has, as a share of the best.
const FLOOR: f32 = 0.01;

/// By file, from 0 to 1. Empty without history.
pub fn score(history: &History, query: &Query, file_count: usize) -> Vec<f32> {
    let words: Vec<_> = query.words().map(|(nth, _)| &query.terms[nth]).collect();
    // A stem is nearly always the start of its words, which spares stemming every message.
    let starts = words.iter().map(|term| term.text.strip_suffix('i').filter(|it| it.len() > 3).unwrap_or(&term.text));
    let finder = AhoCorasick::builder().ascii_case_insensitive(true).build(starts);
    let (Ok(finder), commits @ [_, ..]) = (finder, history.commits()) else { return Vec::new() };
    let words_in = |message: &str| {
        let found = finder.find_overlapping_iter(message).filter(|it| is_word(message.as_bytes(), it.range()));
        let mut found: Vec<_> = found.map(|it| it.pattern().as_usize()).collect();
        found.sort_unstable();
        found.dedup();
        found
    };
    let shared: Vec<_> = commits.par_iter().map(|commit| words_in(&commit.message)).collect();
    let mut counts = vec![0f32; words.len()];
    shared.iter().flatten().for_each(|&word| counts[word] += 1.0);

    let total = commits.len() as f32;
    let mean_length = commits.iter().map(|commit| commit.message.len() as f32).sum::<f32>() / total + 1.0;
    let likeness = |(commit, shared): (&cx_store::Commit, &Vec<usize>)| {
        let sum: f32 = shared.iter().map(|&word| words[word].weight * (total / counts[word]).ln()).sum();
        sum / (0.5 + 0.5 * commit.message.len() as f32 / mean_length).sqrt()
    };
    let mut likenesses: Vec<_> = commits.iter().zip(&shared).map(likeness).collect();
    scale_to_best(&mut likenesses);
    let mut scores = vec![0.0; file_count];
    for (commit, likeness) in commits.iter().zip(likenesses) {
        let recency = 0.3 + (commit.age as f32 / -600.0).exp();
        let weight = likeness.powi(4) * recency / (commit.size as f32 / USUAL_COMMIT_FILES).max(1.0);
        commit.files.iter().for_each(|file| scores[file.index()] += weight);
    }
    scale_to_best(&mut scores);
    scores.iter_mut().for_each(|score| *score = (*score / FLOOR).ln_1p() / FLOOR.recip().ln_1p());
    scores
}

/// Whether a word, or a part of an identifier, starts with the match and has no more than an ending after it.
fn is_word(text: &[u8], range: std::ops::Range<usize>) -> bool {
    let before = range.start.checked_sub(1).map_or(b' ', |at| text[at]);
    let starts = !before.is_ascii_alphabetic() || before.is_ascii_lowercase() && text[range.start].is_ascii_uppercase();
    let ending = text[range.end..].iter().take_while(|byte| byte.is_ascii_lowercase()).count();
    starts && ending <= if range.len() < 4 { 1 } else { 5 }
}
