//! The notes of `cx-grep` and `cx-sem`.

use cx_record::count_of;
use serde::{Deserialize, Serialize};

use crate::general::Culprit;
use crate::terms::{Flag, Terms, Tool};

const WEAK: &str = "the matches are weak";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum SearchNote {
    // The errors of a pattern or a file type hold the message of the library that read it.
    BadRegex(String),
    UnusableRegex(String),
    UnknownFileType(String),
    NoLineMatches { files: usize },
    MatchElsewhere { culprit: Culprit, path: String },
    MatchesOutsidePiped { matches: usize },
    SecretsNotSearched { files: usize },

    NoModel,
    SemanticNeedsModel,
    DeepModelGone { name: String },
    NoDeepVectors,
    NoWordMatches,
    LongQuery { words: usize },
    // Even the best file holds little of the query. The hook then adds nothing to the message.
    WeakMatch { unknown_words: Vec<String> },

    // The original is the code that `--like` names.
    SeveralOriginals { name: String, definitions: usize, path: String, line: u32 },
    NothingSimilar,
    WeakSimilarity,
}

impl SearchNote {
    pub fn say(&self, terms: &dyn Terms) -> String {
        let fixed_strings = terms.flag(Flag::FixedStrings);
        match self {
            Self::BadRegex(error) => format!("{error}\nto search for the text as it is, add {fixed_strings}"),
            Self::UnusableRegex(error) => format!(
                "{error}\na pattern must match within one line; shorten it, or add {fixed_strings} to search for the \
                text as it is"
            ),
            Self::UnknownFileType(error) => {
                format!("{error}; -t takes ripgrep's types, such as go, rust, py, java, ts, js and md")
            }
            Self::NoLineMatches { files } => format!(
                "no match in {}; try {}, or {} to search by meaning",
                count_of(*files, "file"),
                terms.flag(Flag::IgnoreCase),
                terms.tool(Tool::Sem)
            ),
            Self::MatchElsewhere { culprit, path } => {
                format!("no match within {}, but there is one in {path}", culprit.say(terms))
            }
            Self::MatchesOutsidePiped { matches } => {
                format!("no match within the piped records, but {matches} elsewhere in their files")
            }
            Self::SecretsNotSearched { files } => {
                format!("the secrets in {} are searched only with --no-mask", count_of(*files, "file"))
            }
            Self::NoModel => "no model, so ranking by words and structure only; `cx-index` downloads it".to_owned(),
            Self::SemanticNeedsModel => {
                format!("{} semantic needs the model; `cx-index` downloads it", terms.flag(Flag::Mode))
            }
            Self::DeepModelGone { name } => {
                format!("ranking without deep vectors, as their model {name} is gone; `cx-index` gets it")
            }
            Self::NoDeepVectors => "no deep vectors yet; `cx-index` adds them".to_owned(),
            Self::LongQuery { words } => {
                format!("the text is long; not searched for: {} of little weight", count_of(*words, "word"))
            }
            Self::NoWordMatches => {
                format!(
                    "no file has any word of the query; try other words, or {} for a pattern",
                    terms.tool(Tool::Grep)
                )
            }
            Self::WeakMatch { unknown_words } => {
                let lacked = if unknown_words.is_empty() { "most of the query" } else { &unknown_words.join(", ") };
                format!("{WEAK}: no file has {lacked}; what is sought may not be here")
            }
            Self::SeveralOriginals { name, definitions, path, line } => {
                format!("{name} has {definitions} definitions; taking {path}:{line}")
            }
            Self::NothingSimilar => "nothing resembles it within the given paths and filters".to_owned(),
            Self::WeakSimilarity => format!("{WEAK}: nothing here is much like it"),
        }
    }
}
