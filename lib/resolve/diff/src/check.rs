//! The answer of `cx-diff --check`: what a change leaves undone, in the tree that it leads to.

use anyhow::Result;
use cx_check::untouched;
use cx_navigate::{Piped, Target};
use cx_note::Notes;
use cx_record::{ChangeKind, Record};
use cx_store::{Index, Workspace, with_current_index};

use super::files::{self, ChangedFile};
use super::snapshot::Snapshot;
use super::{Changed, Comparison, Parser, changes_in};

/// Empty if the change is complete.
pub fn check(workspace: &Workspace, comparison: &Comparison, parser: Parser) -> Result<(Vec<Record>, Notes)> {
    let mut notes = Notes::default();
    let changed = files::changed(workspace, comparison, &mut notes)?;
    if changed.is_empty() {
        notes.remark("nothing has changed; `cx-diff --check HEAD~1` checks the last commit");
        return Ok((Vec::new(), notes));
    }
    let drift = match comparison.drift() {
        Some(drift) => files::changed(workspace, &drift, &mut Notes::default())?,
        None => Vec::new(),
    };
    let snapshot = with_current_index(workspace, |index| {
        let needs_copy = !drift.is_empty() && may_break(&changes_in(index, changed.clone(), parser)?);
        needs_copy.then(|| Snapshot::enter(index, &drift)).transpose()
    })?;
    with_current_index(snapshot.as_ref().map_or(workspace, |snapshot| &snapshot.workspace), |index| {
        let mut notes = notes.clone();
        let left = left_by(index, workspace, changed.clone(), parser, &mut notes)?;
        if snapshot.is_some() && !left.is_empty() {
            notes.warn("these lines are those of the version that was checked, from which the work tree differs");
        }
        Ok((left, notes))
    })
}

fn may_break(changes: &[Changed]) -> bool {
    let moves = |record: &Record| record.change.as_ref().is_some_and(|change| !change.old_path.is_empty());
    changes.iter().any(|changed| changed.record.change_kind() != Some(ChangeKind::Modified) || moves(&changed.record))
}

fn left_by(
    index: &Index,
    checkout: &Workspace,
    changed: Vec<ChangedFile>,
    parser: Parser,
    notes: &mut Notes,
) -> Result<Vec<Record>> {
    let target = |Changed { file, record }| match file {
        Some(file) => Target::Piped(Piped { file, record, resolved: true }.into()),
        None => Target::Gone(record.into()),
    };
    let targets = Vec::from_iter(changes_in(index, changed, parser)?.into_iter().map(target));
    let left = untouched(index, checkout, &targets, false, notes);
    Ok(Record::with_same_keys(left.into_iter().map(|found| found.record).collect()))
}
