//! The notes of `cx-gather --ask`.

use cx_record::count_of;
use serde::{Deserialize, Serialize};

use crate::terms::{Flag, Terms};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum AskNote {
    /// `unknown` counts the model's choices that name nothing.
    Selected {
        files: usize,
        rounds: usize,
        unknown: usize,
    },
    OutOfRounds {
        rounds: usize,
    },
    OutOfTime {
        seconds: u64,
    },
}

impl AskNote {
    pub fn say(&self, terms: &dyn Terms) -> String {
        match *self {
            Self::Selected { files, rounds, unknown } => {
                let ask = terms.flag(Flag::Ask);
                let text = format!("{ask} selected {} in {}", count_of(files, "file"), count_of(rounds, "round"));
                match unknown {
                    0 => text,
                    _ => format!("{text}; ignored {} not in the workspace", count_of(unknown, "path")),
                }
            }
            Self::OutOfRounds { rounds } => {
                format!("it selected nothing in {}; raise {}", count_of(rounds, "round"), terms.flag(Flag::AskRounds))
            }
            Self::OutOfTime { seconds } => format!("it took over {seconds} s; raise {}", terms.flag(Flag::AskTimeout)),
        }
    }
}
