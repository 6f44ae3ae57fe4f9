//! The notes of `cx-iface`, about interfaces and about maps.

use cx_record::count_of;
use serde::{Deserialize, Serialize};

use crate::terms::{Flag, Terms, Tool};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum MapNote {
    NoInterface {
        files: usize,
    },
    PlainTextLeftOut {
        files: usize,
    },
    NothingIndexed,
    WithoutDefinitions {
        files: usize,
    },
    /// The map has rows for so many folders, and for so many of all files.
    Partial {
        folders: usize,
        files: usize,
        total: usize,
    },
    BudgetTooSmall {
        budget: usize,
        needed: usize,
    },
    FocusIsEmpty,
    FocusIsNoPath {
        text: String,
    },
    FocusMatchesNothing {
        text: String,
    },
}

impl MapNote {
    pub fn say(&self, terms: &dyn Terms) -> String {
        let tokens = terms.flag(Flag::Tokens);
        let focus = terms.flag(Flag::Focus);
        match self {
            Self::NoInterface { files } => {
                let tool = terms.tool(Tool::Pack);
                format!("no imports or definitions in {}; {tool} shows text of any kind", count_of(*files, "file"))
            }
            Self::PlainTextLeftOut { files } => format!("{} of plain text left out", count_of(*files, "file")),
            Self::NothingIndexed => "no indexed files to map; `cx-index --skipped` lists those left out".to_owned(),
            Self::WithoutDefinitions { files } => format!("{} without definitions left out", count_of(*files, "file")),
            Self::Partial { folders, files, total } => {
                let shown = format!("{} and {files} of {}", count_of(*folders, "folder"), count_of(*total, "file"));
                format!("{shown}; +N is what a list leaves out. For more, raise {tokens}, or give a folder or {focus}")
            }
            Self::BudgetTooSmall { budget, needed } => {
                format!("{tokens} {budget} is too small for a map; its first row takes {}", count_of(*needed, "token"))
            }
            Self::FocusIsEmpty => format!("{focus} is empty; give it a path or some words"),
            Self::FocusIsNoPath { text } => format!("{focus} {text} is no file or folder, so it is taken as words"),
            Self::FocusMatchesNothing { text } => {
                format!("{focus} {text} matches none of the mapped files; give a path among them, or words")
            }
        }
    }
}
