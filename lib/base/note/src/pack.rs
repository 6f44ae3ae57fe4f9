//! The notes of `cx-pack`.

use cx_record::count_of;
use serde::{Deserialize, Serialize};

use crate::terms::{Flag, Terms, Tool};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum PackNote {
    NothingIndexed,
    PinNotIndexed {
        pin: String,
    },
    BudgetTooSmall {
        budget: usize,
        needed: usize,
    },
    /// It is for a pack as records, which has no section that says what is left out.
    Incomplete {
        files: usize,
    },
    SeenUnreadable {
        path: String,
        cause: String,
    },
    SeenUnwritable {
        path: String,
        cause: String,
    },
    SeenIsNoPack {
        path: String,
    },
}

impl PackNote {
    pub fn say(&self, terms: &dyn Terms) -> String {
        let tokens = terms.flag(Flag::Tokens);
        let seen = terms.flag(Flag::Seen);
        match self {
            Self::NothingIndexed => "no indexed file is there; `cx-index --skipped` tells what is left out".to_owned(),
            Self::PinNotIndexed { pin } => format!("{pin} is pinned in .cx.toml, but is no indexed file"),
            Self::BudgetTooSmall { budget, needed } => {
                let needed = count_of(*needed, "token");
                format!("{tokens} {budget} is too small even to say what was left out; that takes {needed}")
            }
            Self::Incomplete { files } => {
                format!("{} left out or cut short; raise {tokens} for more", count_of(*files, "file"))
            }
            Self::SeenUnreadable { path, cause } => format!("cannot read {path}; give {seen} a file: {cause}"),
            Self::SeenUnwritable { path, cause } => {
                format!("cannot write {path}; give {seen} a file in a writable folder: {cause}")
            }
            Self::SeenIsNoPack { path } => {
                let tool = terms.tool(Tool::Pack);
                format!("{path} is not from {tool}; give {seen} an earlier pack, or a new file to keep track in")
            }
        }
    }
}
