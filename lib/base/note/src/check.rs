//! The notes of the check for what an unfinished change has left.

use cx_record::count_of;
use serde::{Deserialize, Serialize};

use crate::navigation::UseTotals;
use crate::terms::{Flag, Terms};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum CheckNote {
    NoChange,
    NothingLeft { checked: Checked, saw_all: bool },
    Left { checked: Checked, declarations: usize, uses: UseTotals },
    WordsLeftOut { lines: usize },
    OutsideSparseCheckout { files: usize },
    WithoutCheckout { submodules: usize },
    Unreadable { files: usize },
}

/// How many changed signatures, moved names and removed names were checked.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Checked {
    pub signatures: usize,
    pub moved: usize,
    pub removed: usize,
}

impl CheckNote {
    pub fn say(&self, terms: &dyn Terms) -> String {
        match self {
            Self::NoChange => "no change came in, so nothing was checked".to_owned(),
            Self::NothingLeft { checked, saw_all: true } => format!("nothing is left of {checked}"),
            Self::NothingLeft { checked, .. } => format!("the files that were seen have no leftover of {checked}"),
            Self::Left { checked, declarations, uses } => {
                format!("left of {checked}: {} and {uses}", count_of(*declarations, "declaration"))
            }
            Self::WordsLeftOut { lines } => {
                format!(
                    "{} would add {} with a removed name as a word",
                    terms.flag(Flag::All),
                    count_of(*lines, "line")
                )
            }
            Self::OutsideSparseCheckout { files } => format!(
                "not seen: {} outside the sparse checkout; `git sparse-checkout disable` brings them in",
                count_of(*files, "file")
            ),
            Self::WithoutCheckout { submodules } => format!(
                "not seen: {} without a checkout; `git submodule update --init` brings them in",
                count_of(*submodules, "submodule")
            ),
            Self::Unreadable { files } => {
                format!("not seen: {} that this query may not or cannot read", count_of(*files, "file"))
            }
        }
    }
}

impl std::fmt::Display for Checked {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if self.moved > 0 {
            write!(formatter, "{}, ", count_of(self.moved, "moved name"))?;
        }
        let signatures = count_of(self.signatures, "changed signature");
        write!(formatter, "{signatures} and {}", count_of(self.removed, "removed name"))
    }
}
