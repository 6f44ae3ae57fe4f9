//! The feature `Precedent`: the files that were changed by earlier commits whose messages read like the query.

use std::ops::Range;

use aho_corasick::AhoCorasick;
use cx_rank::search::SEARCH;
use cx_store::{Commit, History};
use rayon::prelude::*;

use super::lexical::scale_to_best;
use super::query::Query;

/// Scores are put on a logarithmic scale that begins at this share of the best one.
const FLOOR: f32 = 0.01;

/// By file, from 0 to 1. Empty without history.
pub fn precedents(history: &History, query: &Query, file_count: usize) -> Vec<f32> {
    let Some(similarities) = similarities(history.commits(), query) else { return Vec::new() };
    let mut scores = vec![0.0; file_count];
    for (commit, similarity) in history.commits().iter().zip(similarities) {
        let weight = SEARCH.commits.apply(similarity.powi(4), commit.age, commit.size);
        for file in &commit.files {
            scores[file.index()] += weight;
        }
    }
    scale_to_best(&mut scores);
    scores.into_iter().map(|score| (score / FLOOR).ln_1p() / FLOOR.recip().ln_1p()).collect()
}

/// How much each commit's message reads like the query, where the best has 1.
fn similarities(commits: &[Commit], query: &Query) -> Option<Vec<f32>> {
    commits.first()?;
    let terms: Vec<_> = query.words().map(|(nth, _)| &query.terms[nth]).collect();
    // A stem is nearly always the start of its words, so no message has to be stemmed.
    let starts = terms.iter().map(|term| term.text.strip_suffix('i').filter(|it| it.len() > 3).unwrap_or(&term.text));
    let finder = AhoCorasick::builder().ascii_case_insensitive(true).build(starts).ok()?;
    let shared: Vec<_> = commits.par_iter().map(|commit| terms_in(&finder, &commit.message)).collect();
    let mut counts = vec![0f32; terms.len()];
    for &term in shared.iter().flatten() {
        counts[term] += 1.0;
    }
    let total = commits.len() as f32;
    let mean_length = commits.iter().map(|commit| commit.message.len() as f32).sum::<f32>() / total + 1.0;
    let mut similarities = Vec::new();
    for (commit, shared) in commits.iter().zip(&shared) {
        let sum: f32 = shared.iter().map(|&term| terms[term].weight * ((total + 1.0) / counts[term]).ln()).sum();
        similarities.push(sum / (0.5 + 0.5 * commit.message.len() as f32 / mean_length).sqrt());
    }
    scale_to_best(&mut similarities);
    Some(similarities)
}

fn terms_in(finder: &AhoCorasick, message: &str) -> Vec<usize> {
    let found = finder.find_overlapping_iter(message).filter(|it| is_word(message.as_bytes(), it.range()));
    let mut terms: Vec<_> = found.map(|it| it.pattern().as_usize()).collect();
    terms.sort_unstable();
    terms.dedup();
    terms
}

/// Whether a word, or a part of an identifier, starts with the match and has no more than an ending after it.
fn is_word(text: &[u8], range: Range<usize>) -> bool {
    let before = range.start.checked_sub(1).map_or(b' ', |at| text[at]);
    let starts = !before.is_ascii_alphabetic() || before.is_ascii_lowercase() && text[range.start].is_ascii_uppercase();
    let ending = text[range.end..].iter().take_while(|byte| byte.is_ascii_lowercase()).count();
    starts && ending <= if range.len() < 4 { 1 } else { 5 }
}
