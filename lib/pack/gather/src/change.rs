//! The work tree's change, for a review. `cx-diff` works it out, as that takes the grammars.

use std::process::Stdio;

use anyhow::{Context, Result};
use cx_navigate::Piped;
use cx_note::{GatherNote, Notes};
use cx_record::{Reader, Record, path};
use cx_store::{Found, Index};
use cx_workspace::CONFINED;

/// The records of the change. There are none if nothing has changed, or if there is no repository.
pub fn of_work_tree(index: &mut Index, notes: &mut Notes) -> Result<Vec<Found>> {
    let workspace = index.workspace();
    let mut diff = cx_store::tool("cx-diff");
    diff.args(["--format", "json"]).current_dir(&workspace.current).stdin(Stdio::null());
    if workspace.access.is_confined {
        diff.env(CONFINED, "1");
    }
    let output = diff.output().context("a review needs cx-diff; install it beside this tool")?;
    let mut incoming = Reader::new(&output.stdout[..], |_| false).collect::<Result<Vec<_>>>()?;
    incoming.retain(|it| path::locate(&workspace.current, &it.record.path).is_file());
    if incoming.is_empty() {
        notes.remark(GatherNote::NoChange);
        return Ok(Vec::new());
    }
    let piped = Piped::locate(index, &incoming, notes)?;
    let found = |Piped { file, record, .. }| {
        let Record { lang, root, .. } = index.record(file);
        Found { file, record: Record { lang, root, ..record } }
    };
    Ok(piped.into_iter().map(found).collect())
}
