//! The notes of `cx-related`.

use cx_record::count_of;
use serde::{Deserialize, Serialize};

use crate::terms::{Flag, Terms, Tool};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum RelatedNote {
    FollowedQuickly { files: usize },
    NotExamined { importers: usize },
    NothingRelated,
}

impl RelatedNote {
    pub fn say(&self, terms: &dyn Terms) -> String {
        let limit = terms.flag(Flag::Limit);
        match self {
            Self::FollowedQuickly { files } => {
                format!(
                    "{} followed by history and names only; {limit} 0 for all relations",
                    count_of(*files, "given file")
                )
            }
            Self::NotExamined { importers } => {
                format!("{} not examined; {limit} 0 for all", count_of(*importers, "unlikely importer"))
            }
            Self::NothingRelated => {
                let like = format!("{} {}", terms.tool(Tool::Sem), terms.flag(Flag::Like));
                format!("no other file is related; name fewer files, or search by meaning with `{like} PATH`")
            }
        }
    }
}
