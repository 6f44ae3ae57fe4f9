//! The notes of `cx-eval`.

use cx_record::count_of;
use serde::{Deserialize, Serialize};

use crate::terms::Terms;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum EvalNote {
    NoModel,
    NothingToReplay,
    Replayed { commits: usize, skipped: usize },
}

impl EvalNote {
    pub fn say(&self, _terms: &dyn Terms) -> String {
        match self {
            Self::NoModel => "no model, so cx scores lower than it could; `cx-index` downloads it".to_owned(),
            Self::NothingToReplay => "no commit to replay: one needs a single parent, a message and a few modified \
                files; `git fetch --unshallow` completes a shallow clone"
                .to_owned(),
            Self::Replayed { commits, skipped } => {
                let commits = count_of(*commits, "commit");
                format!("replayed {commits}; skipped {skipped}: merges, bulk commits and those that modify no file")
            }
        }
    }
}
