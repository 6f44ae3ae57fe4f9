//! Files that speak of the same things: they use the same uncommon identifiers, wherever those are defined.

use std::collections::{BTreeMap, BTreeSet};

use cx_store::{FileId, Index};
use cx_text::words;
use rayon::prelude::*;

use super::mentions::files_with_term;
use super::weights::Signal;
use super::{Evidence, Findings, Relation, listed};

const MAX_IDENTIFIERS: usize = 600;
const MAX_HOLDERS: usize = 100;
/// Only this many are related by their identifiers alone. For other files the likeness just adds to the score.
const MAX_SIMILAR: usize = 15;
const MIN_SHARED: usize = 3;

pub struct Likeness<'a> {
    file: FileId,
    weight: f32,
    /// Rarest first.
    shared: Vec<&'a str>,
}

/// The most alike first.
pub fn find(index: &Index, seed: FileId) -> Vec<Likeness<'_>> {
    let mut names = Vec::from_iter(BTreeSet::from_iter(words::identifiers(index.source(seed).text())));
    names.sort_by_key(|name| std::cmp::Reverse(name.len()));
    names.truncate(MAX_IDENTIFIERS);
    let terms: BTreeMap<_, _> =
        names.into_iter().filter_map(|name| Some((words::compound(&words::parts(name))?, name))).collect();
    let mut holders: Vec<_> = terms.into_par_iter().map(|(term, name)| (name, files_with_term(index, &term))).collect();
    holders.retain(|(_, files)| (2..=MAX_HOLDERS).contains(&files.len()));
    holders.sort_by_key(|(_, files)| files.len());

    let (mut by_file, mut total) = (BTreeMap::new(), 1.0);
    for (name, files) in holders {
        let rarity = (files.len() as f32).sqrt().recip();
        total += rarity;
        for file in files.into_iter().filter(|&file| file != seed) {
            let likeness = by_file.entry(file).or_insert(Likeness { file, weight: 0.0, shared: Vec::new() });
            likeness.weight += rarity;
            likeness.shared.push(name);
        }
    }
    let mut alike: Vec<_> = by_file.into_values().collect();
    for likeness in &mut alike {
        // A long file has many identifiers by chance.
        let length = (index.info(likeness.file).lines.max(50) as f32 / 400.0).sqrt();
        likeness.weight = (likeness.weight / total / length).sqrt();
    }
    alike.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    alike
}

pub fn add(findings: &mut Findings<'_>, alike: &[Likeness<'_>]) {
    let known = findings.files();
    for (rank, Likeness { file, weight, shared }) in alike.iter().enumerate() {
        if rank < MAX_SIMILAR && shared.len() >= MIN_SHARED {
            let why = format!("speaks of {}", listed(shared.iter().copied()));
            let offset = findings.index.source(*file).text().find(shared[0]).map(|at| at as u32);
            let evidence = Evidence { relation: Relation::Similar, offset, count: shared.len() as u32, why };
            findings.add(*file, Signal::Vocabulary, *weight, evidence);
        } else if known.binary_search(file).is_ok() {
            findings.measure(*file, Signal::Vocabulary, *weight);
        }
    }
}
