//! The answer of `cx-diff --check`: what a change leaves undone, in the tree that it leads to.

use anyhow::Result;
use cx_check::untouched;
use cx_navigate::{Piped, Target};
use cx_note::{DiffNote, Notes};
use cx_record::Record;
use cx_store::{Index, with_current_index};
use cx_workspace::Workspace;

use crate::comparison::Comparison;
use crate::files::{self, content::ChangedFile};
use crate::records::{self, Changed};
use crate::symbols::changes::{self, Change};
use crate::symbols::file_diff::compare_all;
use crate::symbols::version::Parser;
use crate::tree_copy::TreeCopy;

/// A change that is ready to be checked.
pub struct Check<'a> {
    checkout: &'a Workspace,
    files: Vec<ChangedFile>,
    parser: Parser,
    /// The tree that the change leads to, if the work tree cannot stand for it.
    copy: Option<TreeCopy>,
    /// The records of the change, if preparing has already compared its symbols.
    records: Option<Vec<Changed>>,
}

impl<'a> Check<'a> {
    /// `None` if nothing has changed.
    pub fn prepare(
        checkout: &'a Workspace,
        comparison: &Comparison,
        parser: Parser,
        notes: &mut Notes,
    ) -> Result<Option<Self>> {
        let files = files::changed(checkout, comparison, notes)?;
        if files.is_empty() {
            notes.remark(DiffNote::NothingToCheck);
            return Ok(None);
        }
        let mut check = Self { checkout, files, parser, copy: None, records: None };
        let Some(drift) = comparison.drift() else { return Ok(Some(check)) };
        let drift = files::changed(checkout, &drift, &mut Notes::default())?;
        if !drift.is_empty() {
            (check.copy, check.records) = with_current_index(checkout, |index| {
                let diffs = compare_all(index, &check.files, parser)?;
                let changes = changes::of(&diffs);
                // Copying is slow, and a change that can break nothing passes in any tree.
                if changes.iter().flatten().any(Change::may_break_users) {
                    return Ok((Some(TreeCopy::make(index, &drift)?), None));
                }
                Ok((None, Some(records::of(index, &diffs, changes))))
            })?;
        }
        Ok(Some(check))
    }

    /// The workspace whose index [`Self::run`] needs.
    pub fn workspace(&self) -> &Workspace {
        self.copy.as_ref().map_or(self.checkout, |copy| &copy.workspace)
    }

    /// The records of what is left. There are none if the change is complete.
    pub fn run(&self, index: &Index, notes: &mut Notes) -> Result<Vec<Record>> {
        let changed = match &self.records {
            Some(records) if records.iter().all(|changed| changed.is_of(index)) => records.clone(),
            _ => records::of_files(index, &self.files, self.parser)?,
        };
        let targets = Vec::from_iter(changed.into_iter().map(|Changed { file, record }| match file {
            Some(file) => Target::Piped(Piped { file, record, resolved: true }.into()),
            None => Target::Gone(record.into()),
        }));
        let left = untouched(index, self.checkout, &targets, false, notes);
        if self.copy.is_some() && !left.is_empty() {
            notes.warn(DiffNote::LinesOfCheckedVersion);
        }
        Ok(Record::with_same_keys(left.into_iter().map(|found| found.record).collect()))
    }
}

// INTERIM
pub fn check(workspace: &Workspace, comparison: &Comparison, parser: Parser) -> Result<(Vec<Record>, Notes)> {
    let mut notes = Notes::default();
    let Some(check) = Check::prepare(workspace, comparison, parser, &mut notes)? else {
        return Ok((Vec::new(), notes));
    };
    with_current_index(check.workspace(), |index| {
        let mut notes = notes.clone();
        Ok((check.run(index, &mut notes)?, notes))
    })
}
