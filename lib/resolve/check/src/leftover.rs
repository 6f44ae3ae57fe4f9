//! A place that a change has left behind, and its record.

use cx_navigate::{definition_record, score_of, word_record};
use cx_record::{Confidence, Kind};
use cx_resolver::{DefRef, symbol};
use cx_store::{FileId, Found, Index};

pub enum Leftover {
    Declaration { def: DefRef, confidence: Confidence, why: String },
    Use { spot: Spot, name: String, cause: Cause },
}

/// An offset in a file, and how sure it is that what stands there is left over.
pub struct Spot {
    pub file: FileId,
    pub at: u32,
    pub confidence: Confidence,
}

/// The symbol or file that has changed, and how.
#[derive(Clone)]
pub struct Cause {
    pub kind: Option<Kind>,
    pub symbol: String,
    pub why: String,
}

impl Cause {
    pub fn of(index: &Index, def: DefRef, why: String) -> Self {
        Self { kind: Some(def.get(index).kind), symbol: symbol::of(index, def), why }
    }
}

impl Leftover {
    pub fn into_record(self, index: &Index) -> Found {
        let (mut found, confidence, why) = match self {
            Self::Declaration { def, confidence, why } => {
                (Found { file: def.file, record: definition_record(index, def) }, confidence, why)
            }
            Self::Use { spot, name, cause } => {
                let mut found = word_record(index, spot.file, spot.at, &name);
                found.record.kind = cause.kind;
                found.record.symbol = cause.symbol;
                (found, spot.confidence, cause.why)
            }
        };
        found.record.confidence = Some(confidence);
        found.record.score = score_of(confidence);
        found.record.why = why;
        found
    }
}
