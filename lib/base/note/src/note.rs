//! One note of any area, and the notes of one query.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::general::{Culprit, GeneralNote, Removed};
use crate::terms::{CommandLine, Terms};

macro_rules! note_of_areas {
    ($($area:ident($note:ty)),* $(,)?) => {
        /// Something that a query has to say. It holds data, and each front words it in its own [`Terms`].
        ///
        /// A note can also be returned as an error.
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        pub enum Note {
            $($area($note),)*
        }

        impl Note {
            pub fn say(&self, terms: &dyn Terms) -> String {
                match self {
                    $(Self::$area(note) => note.say(terms),)*
                }
            }
        }

        $(impl From<$note> for Note {
            fn from(note: $note) -> Self {
                Self::$area(note)
            }
        })*
    };
}

note_of_areas! {
    General(GeneralNote),
    Index(crate::index::IndexNote),
    Navigation(crate::navigation::NavigationNote),
    Check(crate::check::CheckNote),
    Diff(crate::diff::DiffNote),
    Search(crate::search::SearchNote),
    Related(crate::related::RelatedNote),
    Pattern(crate::pattern::PatternNote),
    Pack(crate::pack::PackNote),
    Map(crate::map::MapNote),
    Gather(crate::gather::GatherNote),
    Ask(crate::ask::AskNote),
    Eval(crate::eval::EvalNote),
}

impl std::fmt::Display for Note {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&self.say(&CommandLine))
    }
}

impl std::error::Error for Note {}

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
