//! The notes of `cx-gather`.

use cx_record::{count_of, first_of};
use serde::{Deserialize, Serialize};

use crate::terms::{Flag, Terms, Tool};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum GatherNote {
    Kind { name: String, is_guessed: bool },
    NoWordMatches,
    AllFits { tokens: usize, files: usize },
    NoChange,
    Deleted { paths: Vec<String> },
    NotInWorkspace { names: Vec<String>, more: usize },
    NoDefinitionNamed,
    ManyDefinitions { name: String, definitions: usize },
    Uses { places: usize, names: Vec<String> },
}

impl GatherNote {
    pub fn say(&self, terms: &dyn Terms) -> String {
        match self {
            Self::Kind { name, is_guessed: true } => {
                format!("task: {name} (guessed; {} sets it)", terms.flag(Flag::Task))
            }
            Self::Kind { name, is_guessed: false } => format!("task: {name}"),
            Self::NoWordMatches => {
                let map = format!("{} . {} 6000", terms.tool(Tool::Iface), terms.flag(Flag::Tokens));
                format!("no file has any word of the task; try other words, or start from `{map}`")
            }
            Self::AllFits { tokens, files } => {
                format!("all of the code fits {tokens} tokens, so here is all of it: {}", count_of(*files, "file"))
            }
            Self::NoChange => {
                "the work tree has no change to review, so this is the code that the task describes".into()
            }
            Self::Deleted { paths } => format!("the change deletes {}", first_of(paths, 8)),
            Self::NotInWorkspace { names, more: 0 } => format!("not in the workspace: {}", names.join(", ")),
            Self::NotInWorkspace { names, more } => {
                format!("not in the workspace: {} and {more} more", names.join(", "))
            }
            Self::NoDefinitionNamed => {
                "no definition is named in the task, so no uses are listed; name one as Type.method".into()
            }
            Self::ManyDefinitions { name, definitions } => {
                format!("{name} has {definitions} definitions, and only the likeliest are followed; qualify it")
            }
            Self::Uses { places, names } => {
                let all = format!("{} {}", terms.tool(Tool::Refs), terms.flag(Flag::All));
                format!("{} of {}; `{all}` adds comments and strings", count_of(*places, "place"), names.join(", "))
            }
        }
    }
}
