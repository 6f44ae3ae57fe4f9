//! The work tree's change, for a review. `cx-diff` works it out, as that takes the grammars.

use std::process::Stdio;

use anyhow::{Context, Result};
use cx_navigate::Piped;
use cx_note::Notes;
use cx_record::{Reader, Record};
use cx_store::{Found, Index};

/// Empty if nothing has changed, or there is no repository.
pub fn of_work_tree(index: &mut Index, notes: &mut Notes) -> Result<Vec<Found>> {
    let mut diff = cx_store::tool("cx-diff");
    let output = diff.args(["--format", "json"]).current_dir(&index.workspace().current).stdin(Stdio::null()).output();
    let output = output.context("a review needs cx-diff; install it beside this tool")?;
    let mut incoming = Reader::new(&output.stdout[..], |_| false).collect::<Result<Vec<_>>>()?;
    incoming.retain(|it| cx_record::path::locate(&index.workspace().current, &it.record.path).is_file());
    if incoming.is_empty() {
        notes.remark("the work tree has no change to review, so this is the code that the task describes");
        return Ok(Vec::new());
    }
    let piped = Piped::locate(index, &incoming, notes)?;
    let found = |Piped { file, record, .. }| {
        let Record { lang, root, .. } = index.record(file);
        Found { file, record: Record { lang, root, ..record } }
    };
    Ok(piped.into_iter().map(found).collect())
}
