//! The files that a change touches, with their content before and after.

pub mod content;
mod from_git;
mod from_patch;
mod patch;
mod renames;
mod repository;

use std::path::Path;

use anyhow::Result;
use cx_note::{Failure, Notes, Setback};
use cx_workspace::{Denied, Workspace};

use crate::comparison::Comparison;
use content::{ChangedFile, Content};

/// A root that cannot be compared is skipped with a warning, unless none can.
pub fn changed(workspace: &Workspace, comparison: &Comparison, notes: &mut Notes) -> Result<Vec<ChangedFile>> {
    let denied = Denied::if_confined(workspace)?;
    if let Comparison::Patch(patch) = comparison {
        return Ok(renames::pair(from_patch::changed(workspace, &denied, patch, notes)?));
    }
    let (mut files, mut faults) = (Vec::new(), Vec::new());
    for (nth, root) in workspace.roots.iter().enumerate() {
        match from_git::changed(workspace, &denied, nth, comparison, notes) {
            Ok(found) => files.extend(without_denied(renames::pair(found), &root.folder, &denied)),
            Err(fault) => faults.push((root.name.clone(), fault)),
        }
    }
    if faults.len() == workspace.roots.len() && !faults.is_empty() {
        return Err(faults.swap_remove(0).1);
    }
    for (root, fault) in faults {
        notes.warn(Setback::SkippedRoot { root, failure: Failure::of(&fault) });
    }
    Ok(files)
}

/// Renames must be paired first: the old name of a file that is now denied still leads to its text.
fn without_denied(mut files: Vec<ChangedFile>, root: &Path, denied: &Denied) -> Vec<ChangedFile> {
    let is_denied = |content: &Content| denied.covers(&root.join(&content.path));
    files.retain(|file| !file.new.as_ref().or(file.old.as_ref()).is_some_and(is_denied));
    for file in &mut files {
        file.old.take_if(|old| is_denied(old));
    }
    files
}
