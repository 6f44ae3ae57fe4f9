//! The code that a whole task needs.

use std::time::Duration;

use anyhow::{Result, ensure};
use cx_gather::TaskKind;
use cx_gather::ask::Asking;
use cx_note::{Failure, Notes, Setback};
use cx_record::Record;
use cx_store::Index;
use serde::{Deserialize, Serialize};

use crate::query::{Answer, Query};
use crate::response::{Results, Rows};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Gather {
    pub task: String,
    /// Without it, the kind is guessed from the task's words.
    pub kind: Option<TaskKind>,
    /// The budget of the pack that the records are for.
    pub tokens: Option<u32>,
    /// It runs a command, so it cannot come with a request that was sent from elsewhere.
    #[serde(skip)]
    pub ask: Option<Ask>,
}

/// A model's command-line client, which searches on from the plain result and chooses the files.
#[derive(Clone, Debug)]
pub struct Ask {
    pub command: String,
    pub rounds: u32,
    /// For each round.
    pub time_limit: Duration,
}

impl Answer for Gather {
    fn answer(&self, query: &Query<'_>, notes: &mut Notes) -> Result<Results> {
        ensure!(!self.task.trim().is_empty(), "the task is empty; say in a few words what is to be done");
        let Some(ask) = &self.ask else {
            return query.rows(notes, |index, notes| Ok(limited(self.records(index, query, notes)?, query, notes)));
        };
        let candidates = query.with_index(notes, |index, notes| self.records(index, query, notes))?;
        self.let_model_choose(ask, &candidates, query, notes).or_else(|error| {
            notes.warn(Setback::AskFailed(Failure::of(&error)));
            // Files may have changed while the model ran. The notes of this second run have been given already.
            query.rows(notes, |index, notes| {
                Ok(limited(self.records(index, query, &mut Notes::default())?, query, notes))
            })
        })
    }
}

impl Gather {
    fn kind(&self) -> TaskKind {
        self.kind.unwrap_or_else(|| TaskKind::guess(&self.task))
    }

    fn budget(&self, query: &Query<'_>) -> usize {
        query.budget(self.tokens).unwrap_or(cx_gather::DEFAULT_TOKENS)
    }

    fn records(&self, index: &mut Index, query: &Query<'_>, notes: &mut Notes) -> Result<Vec<Record>> {
        let selection = query.filters.selection(index)?;
        cx_gather::for_task(index, &self.task, self.kind, self.budget(query), &selection, notes)
    }

    fn let_model_choose(
        &self,
        ask: &Ask,
        candidates: &[Record],
        query: &Query<'_>,
        notes: &mut Notes,
    ) -> Result<Results> {
        let asking = Asking {
            command: &ask.command,
            rounds: ask.rounds,
            time_limit: ask.time_limit,
            task: &self.task,
            kind: self.kind(),
            tokens: self.budget(query),
        };
        let chosen = asking.choose(&query.context.workspace, candidates)?;
        query.rows(notes, |index, notes| {
            let selection = query.filters.selection(index)?;
            Ok(limited(chosen.records(index, &selection, notes)?, query, notes))
        })
    }
}

/// The limit counts files, as the lines of text do.
fn limited(records: Vec<Record>, query: &Query<'_>, notes: &mut Notes) -> Rows {
    let mut files: Vec<_> = records.chunk_by(|a, b| a.path == b.path).collect();
    notes.limit(&mut files, query.filters.limit_or_all());
    Rows::ByFile(files.concat())
}
