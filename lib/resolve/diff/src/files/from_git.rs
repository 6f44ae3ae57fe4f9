//! Reads the changed files of one root from git, and from the repositories inside it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use cx_git::{Difference, Entry};
use cx_note::{DiffNote, Note, Notes};
use cx_record::path::from_bytes;
use cx_workspace::{Denied, Workspace};

use super::content::{ChangedFile, Content, lines, opaque, place_in, read};
use super::repository::{Differences, Repository};
use crate::comparison::Comparison;

pub fn changed(
    workspace: &Workspace,
    denied: &Denied,
    root: usize,
    comparison: &Comparison,
    notes: &mut Notes,
) -> Result<Vec<ChangedFile>> {
    let folder = &workspace.roots[root].folder;
    if !folder.ancestors().any(cx_git::is_repository) {
        bail!(Note::from(DiffNote::NoRepository { folder: folder.display().to_string() }));
    }
    let mut files = Vec::new();
    // Each repository is given by its path within the root.
    let mut waiting = vec![(PathBuf::new(), comparison.clone())];
    while let Some((inner, comparison)) = waiting.pop() {
        let repository = Repository::open(folder.join(&inner), workspace.access, denied)?;
        let Differences { files: mut differences, mut nested } = repository.differences(&comparison, notes)?;
        let is_own = |path: &[u8]| place_in(workspace, &repository.location(path)).is_some_and(|(own, _)| own == root);
        differences.retain(|one| is_own(&one.path));
        nested.retain(|(path, _)| is_own(path));
        files.extend(with_content(&repository, root, &inner, &differences)?);
        waiting.extend(nested.into_iter().map(|(path, comparison)| (inner.join(from_bytes(path)), comparison)));
    }
    Ok(files)
}

/// Reads both sides of each difference, and keeps those that do differ.
fn with_content(
    repository: &Repository<'_>,
    root: usize,
    inner: &Path,
    differences: &[Difference],
) -> Result<Vec<ChangedFile>> {
    let entries = differences.iter().flat_map(|one| [&one.old, &one.new]).flatten();
    let names = Vec::from_iter(entries.filter_map(|entry| entry.blob.as_deref()));
    let mut blobs = repository.git.blobs(&names)?.into_iter();
    let mut files = Vec::new();
    for Difference { path, old, new } in differences {
        let (location, path) = (repository.location(path), inner.join(from_bytes(path.clone())));
        let mut content = |entry: &Option<Entry>| -> Result<_> {
            let Some(entry) = entry else { return Ok(None) };
            if entry.blob.is_none() {
                return Ok(read(&location).map(|bytes| Content { path: path.clone(), bytes }));
            }
            // That a denied file is missing must not be told.
            let bytes = blobs.next().flatten().or_else(|| repository.denied.covers(&location).then(Vec::new));
            let bytes = bytes.with_context(|| {
                format!(
                    "the repository lacks a version of {}; `git diff` fetches it in a partial clone",
                    path.display()
                )
            })?;
            Ok(Some(Content { path: path.clone(), bytes: if entry.is_regular() { bytes } else { opaque(&bytes) } }))
        };
        let has_same_mode = old.as_ref().map(|old| &old.mode) == new.as_ref().map(|new| &new.mode);
        let file = ChangedFile { root, old: content(old)?, new: content(new)? };
        if differs(&file, has_same_mode) {
            files.push(file);
        }
    }
    Ok(files)
}

/// git lists a file whose time stamp alone has changed, and a checkout may have other line endings.
fn differs(file: &ChangedFile, has_same_mode: bool) -> bool {
    match (&file.old, &file.new) {
        (Some(_), Some(_)) if !has_same_mode => true,
        (Some(old), Some(new)) if old.bytes.contains(&0) => old.bytes != new.bytes,
        (Some(old), Some(new)) => lines(&old.bytes).ne(lines(&new.bytes)),
        (old, new) => old.is_some() || new.is_some(),
    }
}
