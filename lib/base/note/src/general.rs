//! The notes that any query can give: about its input, its filters and its limit.

use std::collections::BTreeSet;

use cx_record::count_of;
use serde::{Deserialize, Serialize};

use crate::terms::{Flag, Terms, Tool};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum GeneralNote {
    /// The limit has cut the list.
    Limited {
        shown: usize,
        total: usize,
    },
    /// There were results, but the filters left none.
    AllRemoved {
        removed: Removed,
        culprits: BTreeSet<Culprit>,
    },
    /// A filter was given a word that is not in its set.
    UnknownWord {
        flag: Flag,
        word: String,
        known: Vec<String>,
    },
    NoRecordsCameIn,
    /// The records that came in are not those of a change.
    NeedsChange,
    /// The results show stars in place of a secret.
    SecretsAreMasked,
}

/// A filter that has removed something. A note lists them in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Culprit {
    Flag(Flag),
    GivenPaths,
    PipedRecords,
    /// A server leaves out the repository that the checkout answers for.
    Checkout,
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
            Self::UnknownWord { flag, word, known } => {
                format!("{} does not know `{word}`; use one of: {}", terms.flag(*flag), known.join(", "))
            }
            Self::NoRecordsCameIn => "no records came in".to_owned(),
            Self::NeedsChange => format!(
                "--untouched needs the records of a change; run `{} | {} --untouched`",
                terms.tool(Tool::Diff),
                terms.tool(Tool::Refs)
            ),
            Self::SecretsAreMasked => "secrets are masked with *; --no-mask shows them".to_owned(),
        }
    }
}

impl Culprit {
    pub fn say(self, terms: &dyn Terms) -> String {
        match self {
            Self::Flag(flag) => terms.flag(flag),
            Self::GivenPaths => "the given paths".to_owned(),
            Self::PipedRecords => "the piped records".to_owned(),
            Self::Checkout => "the checkout's own answer".to_owned(),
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
