//! The answer of `cx-diff --check`: what a change leaves undone, in the tree that it leads to.

use anyhow::Result;
use cx_check::untouched;
use cx_navigate::{Piped, Target};
use cx_note::{DiffNote, Notes};
use cx_record::Record;
use cx_store::{Cancel, Index, Session};
use cx_workspace::Workspace;

use crate::comparison::Comparison;
use crate::files::{self, content::ChangedFile};
use crate::records::{self, Changed};
use crate::symbols::changes::{self, Change};
use crate::symbols::file_diff::compare_all;
use crate::tree_copy::TreeCopy;

/// A change that is ready to be checked.
pub struct PreparedCheck<'a> {
    checkout: &'a Workspace,
    files: Vec<ChangedFile>,
    plan: Plan,
}

enum Plan {
    /// The work tree is the tree that the change leads to.
    WorkTree,
    /// It is not, but the change can break nothing, so any tree will do. Finding that out has given these records.
    Harmless(Vec<Changed>),
    Copy(Box<TreeCopy>),
}

impl<'a> PreparedCheck<'a> {
    /// `None` if nothing has changed.
    pub fn prepare(
        checkout: &'a Workspace,
        comparison: &Comparison,
        session: &Session,
        cancel: &Cancel,
        notes: &mut Notes,
    ) -> Result<Option<Self>> {
        let files = files::changed(checkout, comparison, notes)?;
        if files.is_empty() {
            notes.remark(DiffNote::NothingToCheck);
            return Ok(None);
        }
        let drift = match comparison.drift() {
            Some(drift) => files::changed(checkout, &drift, &mut Notes::default())?,
            None => Vec::new(),
        };
        let plan = if drift.is_empty() {
            Plan::WorkTree
        } else {
            session.run(checkout, cancel, notes, |index| plan_for_drift(index, &files, &drift))?
        };
        Ok(Some(Self { checkout, files, plan }))
    }

    /// The workspace whose index [`Self::run`] needs.
    pub fn workspace(&self) -> &Workspace {
        if let Plan::Copy(copy) = &self.plan { &copy.workspace } else { self.checkout }
    }

    /// The records of what is left. There are none if the change is complete.
    pub fn run(&self, index: &Index, notes: &mut Notes) -> Result<Vec<Record>> {
        let changed = match &self.plan {
            Plan::Harmless(records) if records.iter().all(|changed| changed.is_of(index)) => records.clone(),
            _ => records::of_files(index, &self.files)?,
        };
        let targets = Vec::from_iter(changed.into_iter().map(|Changed { file, record }| match file {
            Some(file) => Target::Piped(Piped { file, record, resolved: true }.into()),
            None => Target::Gone(record.into()),
        }));
        let left = untouched(index, self.checkout, &targets, false, notes);
        if matches!(self.plan, Plan::Copy(_)) && !left.is_empty() {
            notes.warn(DiffNote::LinesOfCheckedVersion);
        }
        Ok(Record::with_same_keys(left.into_iter().map(|found| found.record).collect()))
    }
}

fn plan_for_drift(index: &Index, files: &[ChangedFile], drift: &[ChangedFile]) -> Result<Plan> {
    let diffs = compare_all(index, files)?;
    let changes = changes::of(&diffs);
    if changes.iter().flatten().any(Change::may_break_users) {
        return Ok(Plan::Copy(TreeCopy::make(index, drift)?.into()));
    }
    Ok(Plan::Harmless(records::of(index, &diffs, changes)))
}
