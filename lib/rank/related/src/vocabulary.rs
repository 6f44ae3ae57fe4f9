//! Files that speak of the same things: they use the same uncommon identifiers, wherever those are defined.

use std::collections::{BTreeMap, BTreeSet};

use cx_rank::related::Feature;
use cx_record::{Relation, first_of};
use cx_store::{FileId, Index};
use cx_text::words;
use rayon::prelude::*;

use crate::candidates::Candidates;
use crate::evidence::Evidence;

const MAX_IDENTIFIERS: usize = 600;
const MAX_HOLDERS: usize = 100;
/// Only this many are related by their identifiers alone. For other files the overlap only adds to the score.
const MAX_SIMILAR: usize = 15;
const MIN_SHARED: usize = 3;

/// The identifiers that a file shares with the seed.
pub struct Overlap<'a> {
    file: FileId,
    weight: f32,
    /// Rarest first.
    shared: Vec<&'a str>,
}

/// The largest overlap comes first.
pub fn find(index: &Index, seed: FileId) -> Vec<Overlap<'_>> {
    let mut names = Vec::from_iter(BTreeSet::from_iter(words::identifiers(index.source(seed).text())));
    names.sort_by_key(|name| std::cmp::Reverse(name.len()));
    names.truncate(MAX_IDENTIFIERS);
    let terms: BTreeMap<_, _> =
        names.into_iter().filter_map(|name| Some((words::compound(&words::parts(name))?, name))).collect();
    let mut holders: Vec<_> =
        terms.into_par_iter().map(|(term, name)| (name, index.files_with_search_term(&term))).collect();
    holders.retain(|(_, files)| (2..=MAX_HOLDERS).contains(&files.len()));
    holders.sort_by_key(|(_, files)| files.len());

    let mut by_file = BTreeMap::new();
    let mut total = 1.0;
    for (name, files) in holders {
        let rarity = (files.len() as f32).sqrt().recip();
        total += rarity;
        for file in files.into_iter().filter(|&file| file != seed) {
            let overlap = by_file.entry(file).or_insert(Overlap { file, weight: 0.0, shared: Vec::new() });
            overlap.weight += rarity;
            overlap.shared.push(name);
        }
    }
    let mut overlaps: Vec<_> = by_file.into_values().collect();
    for overlap in &mut overlaps {
        // A long file has many identifiers by chance.
        let length = (index.info(overlap.file).lines.max(50) as f32 / 400.0).sqrt();
        overlap.weight = (overlap.weight / total / length).sqrt();
    }
    overlaps.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    overlaps
}

pub fn add(candidates: &mut Candidates<'_>, overlaps: &[Overlap<'_>]) {
    let known = candidates.files();
    for (rank, Overlap { file, weight, shared }) in overlaps.iter().enumerate() {
        if rank < MAX_SIMILAR && shared.len() >= MIN_SHARED {
            let why = format!("speaks of {}", first_of(shared, 2));
            let offset = candidates.index.source(*file).text().find(shared[0]).map(|at| at as u32);
            let evidence = Evidence { relation: Relation::Similar, offset, count: shared.len() as u32, why };
            candidates.add(*file, Feature::Vocabulary, *weight, evidence);
        } else if known.binary_search(file).is_ok() {
            candidates.measure(*file, Feature::Vocabulary, *weight);
        }
    }
}
