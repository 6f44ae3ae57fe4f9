//! Moves the weight of a map toward some paths, or toward the files that a query finds.

use anyhow::{Result, bail};
use cx_note::Notes;
use cx_record::Choice;
use cx_record::path::locate;
use cx_search::sem;
use cx_store::{FileSet, Index, Selection};
use rustc_hash::FxHashMap;

use super::survey::Survey;

const QUERY_FILES: usize = 25;
/// The weight that is added, where the whole codebase has about 1.
const FOCUS_WEIGHT: f64 = 2.0;
const NEIGHBOUR_WEIGHT: f64 = 0.3;

pub fn apply(index: &Index, survey: &mut Survey, focus: &[String], notes: &mut Notes) -> Result<()> {
    let mut shares = vec![0.0; survey.entries.len()];
    for text in focus {
        let found = matches(index, survey, text, notes)?;
        let total: f64 = found.iter().map(|(_, score)| score).sum();
        if found.is_empty() {
            notes.remark(format!("--focus {text} matches none of the mapped files; give a path among them, or words"));
        }
        found.into_iter().for_each(|(at, score)| shares[at] += score / total / focus.len() as f64);
    }
    let top_rank = survey.entries.iter().map(|entry| entry.rank).fold(1.0, f64::max);
    let top_share = shares.iter().copied().fold(0.0, f64::max);
    for (at, share) in shares.into_iter().enumerate().filter(|(_, share)| *share > 0.0) {
        let entry = &mut survey.entries[at];
        entry.weight += FOCUS_WEIGHT * share;
        entry.rank += 20.0 * top_rank * share / top_share;
        let neighbours = [entry.uses.as_slice(), &entry.users].concat();
        for &other in &neighbours {
            survey.entries[other].weight += NEIGHBOUR_WEIGHT * share / neighbours.len() as f64;
        }
    }
    Ok(())
}

/// The entries that one focus means, each with a score above 0.
fn matches(index: &Index, survey: &Survey, text: &str, notes: &mut Notes) -> Result<Vec<(usize, f64)>> {
    if text.trim().is_empty() {
        bail!("--focus is empty; give it a path or some words");
    }
    let entries = &survey.entries;
    if let Ok(place) = locate(&index.workspace().current, text).canonicalize() {
        let mut inside: Vec<_> =
            (0..entries.len()).filter(|&at| index.location(entries[at].file).starts_with(&place)).collect();
        if inside.iter().any(|&at| entries[at].is_core) {
            inside.retain(|&at| entries[at].is_core);
        }
        return Ok(inside.into_iter().map(|at| (at, (entries[at].rank + 1.0).sqrt())).collect());
    }
    if text.contains('/') && !text.contains(' ') {
        notes.remark(format!("--focus {text} is no file or folder, so it is taken as words"));
    }
    let positions: FxHashMap<_, _> = survey.core().map(|at| (entries[at].file, at)).collect();
    let scope = Choice { wanted: vec![FileSet::of(positions.keys().copied())], unwanted: Vec::new() };
    let selection = Selection { scopes: vec![(cx_note::Culprit::GivenPaths, scope)], ..Selection::default() };
    let options = sem::Options { mode: sem::Mode::Hybrid, limit: QUERY_FILES, per_file: 1, explain: false };
    let found = sem::search(index, text, options, &selection, &mut Notes::default())?;
    let scored =
        found.iter().zip(2..).filter_map(|(found, nth)| Some((*positions.get(&found.file)?, 1.0 / nth as f64)));
    Ok(scored.collect())
}
