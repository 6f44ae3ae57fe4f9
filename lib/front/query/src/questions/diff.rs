//! What a change touches, and what it has left undone.

use anyhow::Result;
use cx_diff::Comparison;
use cx_note::{Culprit, DiffNote, Flag, Notes, Removed};
use cx_record::{ChangeKind, Choice};
use serde::{Deserialize, Serialize};

use crate::filters::choice_of;
use crate::query::{Answer, Context, Query};
use crate::response::{Results, Rows};

/// The symbols that a change touches.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Changes {
    pub comparison: Comparison,
    /// A filter, written like the others.
    pub kinds: Vec<String>,
}

impl Answer for Changes {
    fn answer(&self, query: &Query<'_>, notes: &mut Notes) -> Result<Results> {
        let kinds: Choice<ChangeKind> = choice_of(Flag::Change, &self.kinds)?;
        query.rows(notes, |index, notes| {
            let changes = cx_diff::changes(index, &self.comparison, notes)?;
            let mut records: Vec<_> = changes.into_iter().map(|changed| changed.record).collect();
            let total = records.len();
            let mut culprits = query.filters.apply_by_path(&query.context.workspace, &mut records)?;
            if records.iter().any(|record| !kinds.keeps_word(record.change_kind())) {
                records.retain(|record| kinds.keeps_word(record.change_kind()));
                culprits.insert(Culprit::Flag(Flag::Change));
            }
            if total == 0 {
                notes.remark(DiffNote::NothingChanged);
            } else if records.is_empty() {
                notes.blame(culprits, Removed::Changes(total));
            }
            notes.limit(&mut records, query.filters.limit_or_all());
            Ok(Rows::Records(records))
        })
    }
}

/// The declarations and uses that a change should have touched, and has not.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Check {
    pub comparison: Comparison,
}

impl Answer for Check {
    fn answer(&self, query: &Query<'_>, notes: &mut Notes) -> Result<Results> {
        let Context { workspace, session, cancel } = query.context;
        let Some(check) = cx_diff::PreparedCheck::prepare(workspace, &self.comparison, session, cancel, notes)? else {
            return Ok(Results::Rows(Rows::Records(Vec::new())));
        };
        // A version that is not the work tree's is checked in a copy of the workspace.
        let context = Context { workspace: check.workspace().clone(), ..query.context.clone() };
        Query { context: &context, ..*query }.rows(notes, |index, notes| {
            let mut left = check.run(index, notes)?;
            let total = left.len();
            let culprits = query.filters.apply_by_path(workspace, &mut left)?;
            if left.is_empty() && total > 0 {
                notes.blame(culprits, Removed::Results(total));
            }
            notes.limit(&mut left, query.filters.limit_or_all());
            Ok(Rows::Records(left))
        })
    }
}
