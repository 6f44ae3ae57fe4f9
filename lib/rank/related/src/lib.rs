//! The files to read or change along with some others, from structure, names and history.

mod cochange;
mod dependencies;
mod findings;
mod generated;
mod mentions;
mod paths;
mod records;
mod relation;
mod similar;
mod weights;
mod wrappers;

use std::collections::{BTreeMap, BTreeSet};

use cx_note::Notes;
use cx_record::{Area, count_of};
use cx_store::{FileId, History, Index};
use rayon::prelude::*;

use findings::Findings;
pub use records::records;
pub use relation::Relation;
use weights::Signal;

/// Beyond these, the given files are followed by history and names alone.
const MAX_SEEDS: usize = 16;

/// How much is examined.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reach {
    /// The likeliest candidates of each relation.
    Likeliest,
    All,
}

impl Reach {
    fn at_most(self, usual: usize) -> usize {
        if self == Self::All { usize::MAX } else { usual }
    }
}

/// One reason to hold a file related.
#[derive(Clone, Debug, PartialEq)]
pub struct Evidence {
    pub relation: Relation,
    /// Where the found file shows it, unless it is about the file as a whole.
    pub offset: Option<u32>,
    /// Of commits, names or strings; 0 where nothing is counted.
    pub count: u32,
    pub why: String,
}

impl Evidence {
    fn of_file(relation: Relation, why: impl Into<String>) -> Self {
        Self { relation, offset: None, count: 0, why: why.into() }
    }

    fn at(relation: Relation, offset: u32, count: usize, why: String) -> Self {
        Self { relation, offset: Some(offset), count: count as u32, why }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Related {
    pub file: FileId,
    /// The given file that it is closest to.
    pub seed: FileId,
    /// Roughly the chance that it changes when the given files do.
    pub score: f32,
    /// The strongest.
    pub relation: Relation,
    /// The place of the strongest evidence that has one.
    pub offset: Option<u32>,
    pub why: String,
    /// One for each relation, strongest first. Never empty.
    pub evidence: Vec<Evidence>,
}

impl Related {
    fn new(file: FileId, seed: FileId, score: f32, evidence: Vec<Evidence>) -> Option<Self> {
        let relation = evidence.first()?.relation;
        let offset = evidence.iter().find_map(|evidence| evidence.offset);
        // The path already shows a like name or folder.
        let telling = evidence.iter().filter(|one| one.relation < Relation::Namesake || one.relation == relation);
        let why = Vec::from_iter(telling.take(3).map(|evidence| evidence.why.as_str())).join("; ");
        Some(Self { file, seed, score, relation, offset, why, evidence })
    }
}

/// The files related to `seeds`, best first and without the seeds themselves.
pub fn of(index: &Index, history: &History, seeds: &[FileId], reach: Reach, notes: &mut Notes) -> Vec<Related> {
    let (first, rest) = seeds.split_at(seeds.len().min(reach.at_most(MAX_SEEDS)));
    let (mut lists, unexamined): (Vec<_>, Vec<_>) =
        first.par_iter().map(|&seed| of_one(index, history, seed, reach)).unzip();
    lists.par_extend(rest.par_iter().map(|&seed| quick_of_one(index, history, seed)));
    if !rest.is_empty() {
        let rest = count_of(rest.len(), "given file");
        notes.warn(format!("{rest} followed by history and names only; --limit 0 for all relations"));
    }
    if let unexamined @ 1.. = unexamined.iter().sum() {
        notes.warn(format!("{} not examined; --limit 0 for all", count_of(unexamined, "unlikely importer")));
    }
    merged(lists, seeds)
}

/// Like [`of`], from history and paths alone. It reads no file and resolves nothing.
pub fn quick(index: &Index, history: &History, seeds: &[FileId]) -> Vec<Related> {
    merged(seeds.iter().map(|&seed| quick_of_one(index, history, seed)).collect(), seeds)
}

fn of_one(index: &Index, history: &History, seed: FileId, reach: Reach) -> (Vec<Related>, usize) {
    let mut findings = Findings::new(index, seed, false);
    let in_text = || (mentions::find(index, seed, reach), similar::find(index, seed));
    let (graph, (mentions, alike)) = rayon::join(|| dependencies::Graph::around(index, seed, reach), in_text);
    paths::add(&mut findings);
    paths::add_guides(&mut findings);
    cochange::add(&mut findings, history);
    graph.add_to(&mut findings);
    wrappers::add(&mut findings, &graph.importers);
    generated::add(&mut findings);
    mentions::add(&mut findings, mentions);
    similar::add(&mut findings, &alike);
    (scored(findings, history), graph.unexamined)
}

fn quick_of_one(index: &Index, history: &History, seed: FileId) -> Vec<Related> {
    let mut findings = Findings::new(index, seed, true);
    paths::add(&mut findings);
    cochange::add(&mut findings, history);
    scored(findings, history)
}

/// Adds the signals that relate nothing by themselves.
fn scored(mut findings: Findings<'_>, history: &History) -> Vec<Related> {
    let (index, seed) = (findings.index, findings.seed);
    let is_vendored = |file| index.info(file).area == Area::Vendored;
    for file in findings.files() {
        findings.measure(file, Signal::Base, 1.0);
        findings.measure(file, Signal::Activity, cochange::activity(history, file).ln_1p());
        findings.measure(file, Signal::Nearness, paths::nearness(index, seed, file));
        findings.measure(file, Signal::IsVendored, f32::from(is_vendored(file) && !is_vendored(seed)));
    }
    findings.into_related()
}

/// Each given file is a separate chance for another to change.
fn merged(lists: Vec<Vec<Related>>, seeds: &[FileId]) -> Vec<Related> {
    let seeds = BTreeSet::from_iter(seeds);
    let mut by_file = BTreeMap::<_, Vec<Related>>::new();
    for related in lists.into_iter().flatten().filter(|related| !seeds.contains(&related.file)) {
        by_file.entry(related.file).or_default().push(related);
    }
    let merge = |mut all: Vec<Related>| {
        all.sort_by(|a, b| b.score.total_cmp(&a.score));
        let mut all = all.into_iter();
        let mut best = all.next()?;
        for other in all {
            best.score += (1.0 - best.score) * other.score;
            for evidence in other.evidence {
                if best.evidence.iter().all(|known| known.relation != evidence.relation) {
                    best.evidence.push(evidence);
                }
            }
        }
        Some(best)
    };
    let mut ranked: Vec<_> = by_file.into_values().filter_map(merge).collect();
    ranked.sort_by(|a, b| b.score.total_cmp(&a.score));
    ranked
}

/// "a, b and 3 more".
fn listed<'a>(names: impl ExactSizeIterator<Item = &'a str>) -> String {
    let rest = names.len().saturating_sub(2);
    let first = Vec::from_iter(names.take(2)).join(", ");
    if rest == 0 { first } else { format!("{first} and {rest} more") }
}
