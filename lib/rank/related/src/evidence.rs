//! A related file, and the reasons to hold it related.

use cx_record::Relation;
use cx_store::FileId;

/// One reason to hold a file related.
#[derive(Clone, Debug, PartialEq)]
pub struct Evidence {
    pub relation: Relation,
    /// Where the found file shows it, unless it is about the file as a whole.
    pub offset: Option<u32>,
    /// How many commits, names or strings show it; 0 where nothing is counted.
    pub count: u32,
    pub why: String,
}

impl Evidence {
    pub(crate) fn of_file(relation: Relation, why: impl Into<String>) -> Self {
        Self { relation, offset: None, count: 0, why: why.into() }
    }

    pub(crate) fn at(relation: Relation, offset: u32, count: usize, why: String) -> Self {
        Self { relation, offset: Some(offset), count: count as u32, why }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Related {
    pub file: FileId,
    /// The given file that it is closest to.
    pub seed: FileId,
    /// Roughly the probability that it changes when the given files do.
    pub score: f32,
    /// The strongest of its relations.
    pub relation: Relation,
    /// The place of the strongest evidence that has one.
    pub offset: Option<u32>,
    pub why: String,
    /// One for each relation, strongest first. It is never empty.
    pub evidence: Vec<Evidence>,
}

impl Related {
    pub(crate) fn new(file: FileId, seed: FileId, score: f32, evidence: Vec<Evidence>) -> Option<Self> {
        let relation = evidence.first()?.relation;
        let offset = evidence.iter().find_map(|evidence| evidence.offset);
        // The path already shows a like name or folder.
        let shown = evidence.iter().filter(|one| one.relation < Relation::Namesake || one.relation == relation);
        let why = Vec::from_iter(shown.take(3).map(|evidence| evidence.why.as_str())).join("; ");
        Some(Self { file, seed, score, relation, offset, why, evidence })
    }

    /// Adds what another seed has found of the same file. Each seed is a separate chance for it to change.
    pub(crate) fn merge(&mut self, other: Self) {
        self.score += (1.0 - self.score) * other.score;
        for evidence in other.evidence {
            if !self.has(evidence.relation) {
                self.evidence.push(evidence);
            }
        }
    }

    pub(crate) fn has(&self, relation: Relation) -> bool {
        self.evidence.iter().any(|evidence| evidence.relation == relation)
    }
}
