//! The notes of `cx-related --pattern`. They name parts by their labels.

use cx_record::{count_of, first_of};
use serde::{Deserialize, Serialize};

use crate::terms::{Flag, Terms, Tool};

const MAX_NAMED_PARTS: usize = 8;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum PatternNote {
    NoSiblings { path: String },
    Family { name: String, siblings: usize, parts: Vec<String> },
    Target { name: String, lacks: Vec<String> },
    BestExample { path: String, lacks: Vec<String> },
}

impl PatternNote {
    pub fn say(&self, terms: &dyn Terms) -> String {
        match self {
            Self::NoSiblings { path } => {
                let like = format!("{} {}", terms.tool(Tool::Sem), terms.flag(Flag::Like));
                format!(
                    "{path} has no siblings with parts in common; try a file or folder in or around it, or `{like}`"
                )
            }
            Self::Family { name, siblings, parts } => {
                format!("{name} has {}; most have {}", count_of(*siblings, "sibling"), first_of(parts, MAX_NAMED_PARTS))
            }
            Self::Target { name, lacks } => format!("{name} {}", completeness(lacks)),
            Self::BestExample { path, lacks } => format!("the best example is {path}, which {}", completeness(lacks)),
        }
    }
}

/// What is said of a file or folder that `lacks` these parts.
pub fn completeness(lacks: &[String]) -> String {
    if lacks.is_empty() { "has every part".to_owned() } else { format!("lacks {}", first_of(lacks, MAX_NAMED_PARTS)) }
}
