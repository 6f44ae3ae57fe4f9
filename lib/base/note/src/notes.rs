//! The notes of one query.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::general::{Culprit, GeneralNote, Removed};
use crate::note::Note;

/// What a query says besides its results.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Notes {
    /// Totals and hints. The command line writes them to stderr.
    pub remarks: Vec<Note>,
    /// What was left out, or changes how the results are to be read. Text output ends with these, since an agent may
    /// never see stderr.
    pub warnings: Vec<Note>,
}

impl Notes {
    pub fn remark(&mut self, remark: impl Into<Note>) {
        self.remarks.push(remark.into());
    }

    pub fn warn(&mut self, warning: impl Into<Note>) {
        self.warnings.push(warning.into());
    }

    pub fn append(&mut self, mut other: Self) {
        self.remarks.append(&mut other.remarks);
        self.warnings.append(&mut other.warnings);
    }

    /// The remarks, and then the warnings.
    pub fn iter(&self) -> impl Iterator<Item = &Note> {
        self.remarks.iter().chain(&self.warnings)
    }

    /// Keeps the first `limit` rows (0 keeps all), and says so if that drops any.
    pub fn limit<T>(&mut self, rows: &mut Vec<T>, limit: usize) {
        if limit != 0 && rows.len() > limit {
            self.warn(GeneralNote::Limited { shown: limit, total: rows.len() });
            rows.truncate(limit);
        }
    }

    /// Says which filters have left no result.
    pub fn blame(&mut self, culprits: BTreeSet<Culprit>, removed: Removed) {
        self.remark(GeneralNote::AllRemoved { removed, culprits });
    }
}
