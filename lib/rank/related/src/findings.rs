//! What has been found out about the files around one given file.

use std::collections::BTreeMap;

use cx_store::{FileId, Index};

use super::weights::{SIGNAL_COUNT, Signal};
use super::{Evidence, Related, Relation};

#[derive(Default)]
struct Candidate {
    signals: [f32; SIGNAL_COUNT],
    score: f32,
    /// Each with what it adds to the score.
    evidence: Vec<(f32, Evidence)>,
}

pub struct Findings<'a> {
    pub index: &'a Index,
    pub seed: FileId,
    is_quick: bool,
    candidates: BTreeMap<FileId, Candidate>,
}

impl<'a> Findings<'a> {
    pub fn new(index: &'a Index, seed: FileId, is_quick: bool) -> Self {
        Self { index, seed, is_quick, candidates: BTreeMap::new() }
    }

    pub fn files(&self) -> Vec<FileId> {
        self.candidates.keys().copied().collect()
    }

    /// Of several values for one signal, the largest counts. Gives the weighted value.
    pub fn measure(&mut self, file: FileId, signal: Signal, value: f32) -> f32 {
        let weight = if self.is_quick { signal.weights().1 } else { signal.weights().0 };
        if file != self.seed {
            let candidate = self.candidates.entry(file).or_default();
            let known = &mut candidate.signals[signal as usize];
            candidate.score += weight * (value - *known).max(0.0);
            *known = known.max(value);
        }
        weight * value
    }

    /// The first evidence for a relation stays, unless only a later one has a place.
    pub fn add(&mut self, file: FileId, signal: Signal, value: f32, evidence: Evidence) {
        let strength = self.measure(file, signal, value);
        let Some(candidate) = self.candidates.get_mut(&file) else { return };
        match candidate.evidence.iter_mut().find(|(_, known)| known.relation == evidence.relation) {
            Some((_, known)) if known.offset.is_none() && evidence.offset.is_some() => *known = evidence,
            Some(_) => {}
            None => candidate.evidence.push((strength, evidence)),
        }
    }

    pub fn into_related(self) -> Vec<Related> {
        let seed = self.seed;
        let related = |(file, mut candidate): (FileId, Candidate)| {
            let tier = |evidence: &Evidence| Relation::tier(evidence.relation);
            candidate.evidence.sort_by(|a, b| tier(&a.1).cmp(&tier(&b.1)).then(b.0.total_cmp(&a.0)));
            let evidence = candidate.evidence.into_iter().map(|(_, evidence)| evidence).collect();
            Related::new(file, seed, 1.0 / (1.0 + (-candidate.score).exp()), evidence)
        };
        self.candidates.into_iter().filter_map(related).collect()
    }
}
