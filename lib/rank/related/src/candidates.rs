//! Collects the features and the evidence of the files around one seed.

use std::collections::BTreeMap;

use cx_rank::related::Feature;
use cx_rank::{Features, Linear};
use cx_record::Relation;
use cx_store::{FileId, Index};

use crate::evidence::{Evidence, Related};

/// How many candidates of each relation are examined.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reach {
    Likeliest,
    All,
}

impl Reach {
    pub(crate) fn at_most(self, usual: usize) -> usize {
        if self == Self::All { usize::MAX } else { usual }
    }
}

#[derive(Default)]
struct Candidate {
    features: Features<Feature>,
    /// Each with the feature and the value that it came with.
    evidence: Vec<(Feature, f32, Evidence)>,
}

pub struct Candidates<'a> {
    pub index: &'a Index,
    pub seed: FileId,
    by_file: BTreeMap<FileId, Candidate>,
}

impl<'a> Candidates<'a> {
    pub fn new(index: &'a Index, seed: FileId) -> Self {
        Self { index, seed, by_file: BTreeMap::new() }
    }

    pub fn files(&self) -> Vec<FileId> {
        self.by_file.keys().copied().collect()
    }

    /// Of several values for one feature, the largest counts.
    pub fn measure(&mut self, file: FileId, feature: Feature, value: f32) {
        if file != self.seed {
            let known = &mut self.by_file.entry(file).or_default().features[feature];
            *known = known.max(value);
        }
    }

    /// Measures a feature and says why. The first evidence for a relation stays, unless only a later one has a place.
    pub fn add(&mut self, file: FileId, feature: Feature, value: f32, evidence: Evidence) {
        self.measure(file, feature, value);
        let Some(candidate) = self.by_file.get_mut(&file) else { return };
        match candidate.evidence.iter_mut().find(|(.., known)| known.relation == evidence.relation) {
            Some((.., known)) if known.offset.is_none() && evidence.offset.is_some() => *known = evidence,
            Some(_) => {}
            None => candidate.evidence.push((feature, value, evidence)),
        }
    }

    /// The files that have any evidence.
    pub fn into_related(self, model: &Linear<Feature>) -> Vec<Related> {
        let term = |&(feature, value, _): &(Feature, f32, Evidence)| model.weights[feature] * value;
        let mut related = Vec::new();
        for (file, Candidate { features, mut evidence }) in self.by_file {
            evidence.sort_by(|a, b| tier(a.2.relation).cmp(&tier(b.2.relation)).then(term(b).total_cmp(&term(a))));
            let evidence = evidence.into_iter().map(|(.., evidence)| evidence).collect();
            related.extend(Related::new(file, self.seed, model.probability(&features), evidence));
        }
        related
    }
}

/// Relations of one tier compete by their part in the score. A lower tier says more, whatever it weighs.
fn tier(relation: Relation) -> Relation {
    match relation {
        Relation::Import | Relation::Mention | Relation::Cochange => Relation::Importer,
        other => other,
    }
}
