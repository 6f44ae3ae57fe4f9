//! The notes that any query can give: about its input, its filters and its limit.

use std::collections::BTreeSet;

use cx_record::count_of;
use serde::{Deserialize, Serialize};

use crate::terms::{Flag, Terms};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum GeneralNote {
    /// The limit has cut the list.
    Limited { shown: usize, total: usize },
    /// There were results, but the filters left none.
    AllRemoved { removed: Removed, culprits: BTreeSet<Culprit> },
}

/// A filter that has removed something. A note lists them in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Culprit {
    Flag(Flag),
    GivenPaths,
    PipedRecords,
}

/// What the filters removed, and how many.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Removed {
    Results(usize),
    Matches(usize),
    Changes(usize),
    Files(usize),
    MatchingFiles(usize),
    RelatedFiles(usize),
    FilesToPack,
}

impl GeneralNote {
    pub fn say(&self, terms: &dyn Terms) -> String {
        match self {
            Self::Limited { shown, total } => format!("{shown} of {total}; {} 0 for all", terms.flag(Flag::Limit)),
            Self::AllRemoved { removed, culprits } => {
                let names: Vec<_> = culprits.iter().map(|culprit| culprit.say(terms)).collect();
                format!("{}, all removed by {}", removed.say(), names.join(" and "))
            }
        }
    }
}

impl Culprit {
    pub fn say(self, terms: &dyn Terms) -> String {
        match self {
            Self::Flag(flag) => terms.flag(flag),
            Self::GivenPaths => "the given paths".to_owned(),
            Self::PipedRecords => "the piped records".to_owned(),
        }
    }
}

impl Removed {
    fn say(self) -> String {
        match self {
            Self::Results(count) => count_of(count, "result"),
            Self::Matches(count) => count_of(count, "match"),
            Self::Changes(count) => count_of(count, "change"),
            Self::Files(count) => count_of(count, "file"),
            Self::MatchingFiles(count) => count_of(count, "matching file"),
            Self::RelatedFiles(count) => count_of(count, "related file"),
            Self::FilesToPack => "there were files to pack".to_owned(),
        }
    }
}
