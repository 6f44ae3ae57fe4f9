//! What a query has read of one file so far.

use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use cx_facts::{Body, DefId, Outline};
use cx_text::Source;

use crate::published::{Part, RankingPart};

#[derive(Default)]
pub struct Loaded {
    pub outline: OnceLock<Box<Outline>>,
    pub defs_by_name: OnceLock<Box<[DefId]>>,
    pub body: OnceLock<Box<Body>>,
    pub source: OnceLock<Box<Source>>,
    /// Only of a published file. A segment's chunks and vectors are read in place.
    pub ranking: OnceLock<Box<RankingPart>>,
}

impl Loaded {
    pub fn has(&self, part: Part) -> bool {
        match part {
            Part::Outline => self.outline.get().is_some(),
            Part::Body => self.body.get().is_some(),
            Part::Text => self.source.get().is_some(),
            Part::Ranking => self.ranking.get().is_some(),
            Part::Whole | Part::NameTable | Part::WordTable => false,
        }
    }
}

/// No lock of a query guards anything that a cancellation could leave half done.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
