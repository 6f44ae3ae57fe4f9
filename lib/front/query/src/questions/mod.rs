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
