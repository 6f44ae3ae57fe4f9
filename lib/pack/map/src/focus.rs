//! Moves the weight of a map toward some paths, or toward the files that a query finds.

use anyhow::{Result, bail};
use cx_note::{Culprit, MapNote, Note, Notes};
use cx_record::Choice;
use cx_search::sem;
use cx_store::{FileSet, Index, Selection};
use rustc_hash::FxHashMap;

use crate::graph::FileGraph;

const QUERY_FILES: usize = 25;
/// The weight that is added, where the whole codebase has about 1.
const FOCUS_WEIGHT: f64 = 2.0;
const NEIGHBOUR_WEIGHT: f64 = 0.3;
/// The rank that the best match gains, against the highest rank before.
const FOCUS_RANK: f64 = 20.0;

pub fn apply(index: &Index, graph: &mut FileGraph, focus: &[String], notes: &mut Notes) -> Result<()> {
    let mut shares = vec![0.0; graph.files.len()];
    for text in focus {
        let found = matches(index, graph, text, notes)?;
        let total: f64 = found.iter().map(|(_, score)| score).sum();
        if found.is_empty() {
            notes.remark(MapNote::FocusMatchesNothing { text: text.clone() });
        }
        for (at, score) in found {
            shares[at] += score / total / focus.len() as f64;
        }
    }
    let top_rank = graph.files.iter().map(|file| file.rank).fold(1.0, f64::max);
    let top_share = shares.iter().copied().fold(0.0, f64::max);
    for (at, share) in shares.into_iter().enumerate().filter(|(_, share)| *share > 0.0) {
        let file = &mut graph.files[at];
        file.weight += FOCUS_WEIGHT * share;
        file.rank += FOCUS_RANK * top_rank * share / top_share;
        let neighbours = [file.uses.as_slice(), &file.users].concat();
        for &other in &neighbours {
            graph.files[other].weight += NEIGHBOUR_WEIGHT * share / neighbours.len() as f64;
        }
    }
    Ok(())
}

/// The files that one focus means, each with a score above 0.
fn matches(index: &Index, graph: &FileGraph, text: &str, notes: &mut Notes) -> Result<Vec<(usize, f64)>> {
    if text.trim().is_empty() {
        bail!(Note::from(MapNote::FocusIsEmpty));
    }
    let files = &graph.files;
    if let Some(place) = index.real_location(text) {
        let mut inside: Vec<_> =
            (0..files.len()).filter(|&at| index.location(files[at].id).starts_with(&place)).collect();
        if inside.iter().any(|&at| files[at].is_core) {
            inside.retain(|&at| files[at].is_core);
        }
        return Ok(inside.into_iter().map(|at| (at, (files[at].rank + 1.0).sqrt())).collect());
    }
    if text.contains('/') && !text.contains(' ') {
        notes.remark(MapNote::FocusIsNoPath { text: text.to_owned() });
    }
    let positions: FxHashMap<_, _> = graph.core().map(|at| (files[at].id, at)).collect();
    let scope = Choice { wanted: vec![FileSet::of(positions.keys().copied())], unwanted: Vec::new() };
    let selection = Selection { scopes: vec![(Culprit::GivenPaths, scope)], ..Selection::default() };
    let options = sem::Options { mode: sem::Mode::Hybrid, limit: QUERY_FILES, per_file: 1, explain: false };
    let found = sem::search(index, text, options, &selection, &mut Notes::default())?;
    let scored =
        found.iter().zip(2..).filter_map(|(found, nth)| Some((*positions.get(&found.file)?, 1.0 / nth as f64)));
    Ok(scored.collect())
}
