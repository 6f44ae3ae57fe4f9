//! The work tree's change, for a review. `cx-diff` works it out, in a process of its own.

use std::process::Stdio;

use anyhow::{Context, Result, bail};
use cx_navigate::Piped;
use cx_note::{GatherNote, Notes};
use cx_record::{Incoming, Reader, Record, path};
use cx_store::{Found, Index};
use cx_workspace::CONFINED;

/// The exit codes below this one mean that there is an answer.
const FAILED: i32 = 2;

/// The records of the change, and those of the places that it has broken. Outside a repository there are none.
pub fn of_work_tree(index: &mut Index, notes: &mut Notes) -> Result<(Vec<Found>, Vec<Found>)> {
    let roots = &index.workspace().roots;
    let has_repository =
        !index.is_published() && roots.iter().any(|root| cx_git::repository_around(&root.folder).is_some());
    let changed = if has_repository { run_diff(index, &[])? } else { Vec::new() };
    if changed.is_empty() {
        notes.remark(GatherNote::NoChange);
        return Ok(Default::default());
    }
    let broken = run_diff(index, &["--check"])?;
    let (changed, gone): (Vec<_>, Vec<_>) =
        changed.into_iter().partition(|it| path::locate(&index.workspace().current, &it.record.path).is_file());
    let mut paths: Vec<_> = gone.into_iter().map(|it| it.record.path).collect();
    paths.dedup();
    if !paths.is_empty() {
        notes.warn(GatherNote::Deleted { paths });
    }
    Ok((located(index, &changed, notes)?, located(index, &broken, notes)?))
}

fn run_diff(index: &Index, flags: &[&str]) -> Result<Vec<Incoming>> {
    let workspace = index.workspace();
    let mut diff = cx_store::tool("cx-diff");
    diff.args(["--format", "json"]).args(flags).current_dir(&workspace.current).stdin(Stdio::null());
    if workspace.access.is_confined {
        diff.env(CONFINED, "1");
    }
    let output = diff.output().context("a review needs cx-diff; install it beside this tool")?;
    if output.status.code().is_none_or(|code| code >= FAILED) {
        bail!("the change to review cannot be read: {}", String::from_utf8_lossy(&output.stderr).trim());
    }
    Reader::new(&output.stdout[..], |_| false).collect()
}

fn located(index: &mut Index, incoming: &[Incoming], notes: &mut Notes) -> Result<Vec<Found>> {
    let piped = Piped::locate(index, incoming, notes)?;
    let found = |Piped { file, record, .. }| {
        let Record { lang, root, .. } = index.record(file);
        Found { file, record: Record { lang, root, ..record } }
    };
    Ok(piped.into_iter().map(found).collect())
}
