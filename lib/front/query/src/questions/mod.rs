//! The questions. Each is a type that holds its options and implements [`Answer`].

mod diff;
mod gather;
mod interface;
mod listing;
mod navigation;
mod pack;
mod related;
mod search;

use anyhow::Result;
use cx_note::Notes;
use serde::{Deserialize, Serialize};

use crate::query::{Answer, Query};
use crate::response::Results;

pub use diff::{Changes, Check};
pub use gather::{Ask, Gather};
pub use interface::{Interface, Map};
pub use listing::ContextLines;
pub use navigation::{Definitions, Follow, References, Wanted};
pub use pack::Pack;
pub use related::{Pattern, Related};
pub use search::{Grep, Search, Sought};

macro_rules! any_question {
    ($($question:ident),*) => {
        /// Any of the questions.
        #[derive(Clone, Debug, Serialize, Deserialize)]
        pub enum Question {
            $($question($question)),*
        }

        $(impl From<$question> for Question {
            fn from(question: $question) -> Self {
                Self::$question(question)
            }
        })*

        impl Question {
            pub fn name(&self) -> &'static str {
                match self {
                    $(Self::$question(_) => stringify!($question)),*
                }
            }
        }

        impl Answer for Question {
            fn answer(&self, query: &Query<'_>, notes: &mut Notes) -> Result<Results> {
                match self {
                    $(Self::$question(question) => question.answer(query, notes)),*
                }
            }
        }
    };
}

any_question!(Grep, Search, Definitions, References, Interface, Map, Related, Pattern, Gather, Pack, Changes, Check);

impl Question {
    /// Whether it reads a work tree or runs git, and so cannot be asked of published repositories.
    pub fn needs_checkout(&self) -> bool {
        match self {
            Self::Related(_) | Self::Pattern(_) | Self::Changes(_) | Self::Check(_) => true,
            Self::References(references) => {
                matches!(references.wanted, Wanted::Untouched { .. }) || references.targets.has_change()
            }
            Self::Grep(_) | Self::Search(_) | Self::Definitions(_) | Self::Interface(_) => false,
            Self::Map(_) | Self::Gather(_) | Self::Pack(_) => false,
        }
    }
}
