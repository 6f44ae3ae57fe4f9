//! The files to read or change along with some others, from structure, names and history.
//!
//! Each given file is a seed. Every module but [`candidates`], [`evidence`] and [`records`] looks for one sort of
//! relation to it, and measures the features of the files that it finds.
//!
//! Internal to cx: the API may change in any release.

mod candidates;
mod cochange;
mod dependencies;
mod evidence;
mod generated;
mod mentions;
mod paths;
mod records;
mod vocabulary;
mod wrappers;

use std::collections::{BTreeMap, BTreeSet};

use cx_note::{Notes, RelatedNote};
use cx_rank::Linear;
use cx_rank::related::{Feature, RELATED};
use cx_record::Area;
use cx_store::{FileId, History, Index};
use rayon::prelude::*;

use candidates::Candidates;
pub use candidates::Reach;
pub use evidence::{Evidence, Related};
pub use records::{AskedRelation, records};

/// Beyond this many, the given files are followed by history and paths alone.
const MAX_SEEDS: usize = 16;

/// The files related to `seeds`, best first and without the seeds themselves.
pub fn of(index: &Index, history: &History, seeds: &[FileId], reach: Reach, notes: &mut Notes) -> Vec<Related> {
    let (first, rest) = seeds.split_at(seeds.len().min(reach.at_most(MAX_SEEDS)));
    let (mut lists, unexamined): (Vec<_>, Vec<_>) =
        first.par_iter().map(|&seed| by_every_relation(index, history, seed, reach)).unzip();
    lists.par_extend(rest.par_iter().map(|&seed| by_history_and_paths(index, history, seed)));
    if !rest.is_empty() {
        notes.warn(RelatedNote::FollowedQuickly { files: rest.len() });
    }
    if let importers @ 1.. = unexamined.iter().sum() {
        notes.warn(RelatedNote::NotExamined { importers });
    }
    merged(lists, seeds)
}

/// Also tells how many importers were not examined.
fn by_every_relation(index: &Index, history: &History, seed: FileId, reach: Reach) -> (Vec<Related>, usize) {
    let (graph, (mentions, overlaps)) = rayon::join(
        || dependencies::Graph::around(index, seed, reach),
        || (mentions::find(index, seed, reach), vocabulary::find(index, seed)),
    );
    let mut candidates = Candidates::new(index, seed);
    paths::add(&mut candidates);
    paths::add_guides(&mut candidates);
    cochange::add(&mut candidates, history);
    graph.add_to(&mut candidates);
    wrappers::add(&mut candidates, &graph.importers);
    generated::add(&mut candidates);
    mentions::add(&mut candidates, &mentions);
    vocabulary::add(&mut candidates, &overlaps);
    (scored(candidates, history, &RELATED.full()), graph.unexamined)
}

/// This reads no file and resolves nothing.
fn by_history_and_paths(index: &Index, history: &History, seed: FileId) -> Vec<Related> {
    let mut candidates = Candidates::new(index, seed);
    paths::add(&mut candidates);
    cochange::add(&mut candidates, history);
    scored(candidates, history, &RELATED.quick())
}

/// Measures the features that relate no file by themselves, and applies the model.
fn scored(mut candidates: Candidates<'_>, history: &History, model: &Linear<Feature>) -> Vec<Related> {
    let Candidates { index, seed, .. } = candidates;
    let is_vendored = |file| index.info(file).area == Area::Vendored;
    for file in candidates.files() {
        candidates.measure(file, Feature::Bias, 1.0);
        candidates.measure(file, Feature::Activity, cochange::activity(history, file).ln_1p());
        candidates.measure(file, Feature::Nearness, paths::nearness(index, seed, file));
        candidates.measure(file, Feature::Vendored, f32::from(is_vendored(file) && !is_vendored(seed)));
    }
    candidates.into_related(model)
}

/// Makes one list of those of the seeds.
fn merged(lists: Vec<Vec<Related>>, seeds: &[FileId]) -> Vec<Related> {
    let seeds = BTreeSet::from_iter(seeds);
    let mut all: Vec<_> = lists.into_iter().flatten().filter(|related| !seeds.contains(&related.file)).collect();
    all.sort_by(|a, b| b.score.total_cmp(&a.score));
    let mut by_file = BTreeMap::<_, Related>::new();
    for related in all {
        if let Some(best) = by_file.get_mut(&related.file) {
            best.merge(related);
        } else {
            by_file.insert(related.file, related);
        }
    }
    let mut ranked: Vec<_> = by_file.into_values().collect();
    ranked.sort_by(|a, b| b.score.total_cmp(&a.score));
    ranked
}
