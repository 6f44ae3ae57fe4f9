//! Finds the files of a patch in the workspace, and works out both of their sides, whether or not it is applied.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use cx_git::Git;
use cx_note::{DiffNote, Note, Notes};
use cx_record::path::{bytes_to_text, from_bytes, to_text};
use cx_workspace::{Denied, Workspace};

use super::content::{ChangedFile, Content, place_in, read};
use super::patch::{self, FilePatch, NEW, OLD};

/// Where a path of the patch lies.
#[derive(Clone)]
struct Place {
    root: usize,
    /// Within the root.
    path: PathBuf,
    location: PathBuf,
}

pub fn changed(workspace: &Workspace, denied: &Denied, patch: &[u8], notes: &mut Notes) -> Result<Vec<ChangedFile>> {
    let patches = patch::parse(patch)?;
    let mut files = Vec::new();
    for patch in &patches {
        let old = patch.old_path.as_ref().map(|path| locate(workspace, path, patch.is_git)).transpose()?;
        let new = patch.new_path.as_ref().map(|path| locate(workspace, path, patch.is_git)).transpose()?;
        // Even whether the patch fits would tell of a denied file's text.
        if !old.iter().chain(&new).any(|place| denied.covers(&place.location)) {
            files.push(changed_file(workspace, patch, old, new)?);
        }
    }
    if files.len() < patches.len() {
        notes.warn(DiffNote::DeniedFilesInPatch);
    }
    Ok(files)
}

fn locate(workspace: &Workspace, path: &[u8], is_git: bool) -> Result<Place> {
    let places = possible_places(workspace, path);
    let existing = places.iter().find(|place| place.location.is_file());
    let in_folder = || places.iter().find(|place| !is_git && place.location.parent().is_some_and(Path::is_dir));
    match existing.or_else(in_folder).or(places.first()) {
        Some(place) => Ok(place.clone()),
        None => bail!(Note::from(DiffNote::PatchOutsideWorkspace { path: bytes_to_text(path) })),
    }
}

/// Where a path of a patch may lie, likeliest first. It never leads out of the workspace.
fn possible_places(workspace: &Workspace, path: &[u8]) -> Vec<Place> {
    let parts: Vec<_> = path.split(|&byte| byte == b'/').filter(|part| !part.is_empty() && *part != b".").collect();
    // git puts one letter in front, unless it is told not to. Only `diff` on two trees puts more.
    let has_prefix = parts.len() > 1 && parts[0].len() == 1;
    let strips = if has_prefix { vec![1, 0] } else { Vec::from_iter(0..parts.len()) };
    let mut bases = Vec::from_iter(cx_git::repository_around(&workspace.current));
    bases.push(&workspace.current);
    bases.extend(workspace.roots.iter().map(|root| &*root.folder));
    let mut places = Vec::new();
    for rest in strips.into_iter().map(|strip| &parts[strip..]).filter(|rest| !rest.contains(&&b".."[..])) {
        for location in bases.iter().map(|base| base.join(from_bytes(rest.join(&b'/')))) {
            let is_direct = location.parent().is_some_and(|it| it.canonicalize().map_or(true, |real| real == it));
            if is_direct && let Some((root, path)) = place_in(workspace, &location) {
                places.push(Place { root, location: workspace.roots[root].folder.join(&path), path });
            }
        }
    }
    places
}

fn changed_file(
    workspace: &Workspace,
    patch: &FilePatch,
    mut old: Option<Place>,
    mut new: Option<Place>,
) -> Result<ChangedFile> {
    if !patch.is_git && old.is_some() && new.is_some() {
        // `diff` compares two names of one file, and with -N takes a missing one as empty.
        let place = new.filter(|new| new.location.is_file()).or(old);
        old = place.clone().filter(|_| patch.has_side(OLD));
        new = place.filter(|_| patch.has_side(NEW));
    }
    let Some(Place { root, path, .. }) = new.clone().or(old.clone()) else {
        bail!("the patch has a file without a name; make it with `git diff` or `diff -u`");
    };
    let on_disk = |place: &Option<Place>| place.as_ref().map_or(Some(Vec::new()), |place| read(&place.location));
    let from_old = |before: Vec<u8>| patch.apply(&before, OLD).map(|after| (before, after));
    let if_applied = || on_disk(&new).and_then(|after| Some((patch.apply(&after, NEW)?, after)));
    let if_pending = || on_disk(&old).and_then(from_old);
    let sides = match (&old, &new) {
        (None, _) => if_pending(),
        (_, None) => if_applied(),
        // Where both sides fit, the longer is the better evidence.
        _ if patch.line_count(NEW) >= patch.line_count(OLD) => if_applied().or_else(if_pending),
        _ => if_pending().or_else(if_applied),
    };
    let (before, after) = sides
        .or_else(|| stored_old_side(workspace, root, patch, old.as_ref()).and_then(from_old))
        .or_else(|| patch.hunks.is_empty().then(Default::default))
        .with_context(|| {
            format!("the patch does not fit {}, applied or not; check out what it was made from", to_text(&path))
        })?;
    let content = |place: Option<Place>, bytes| place.map(|place| Content { path: place.path, bytes });
    Ok(ChangedFile { root, old: content(old.filter(|_| !patch.is_copy), before), new: content(new, after) })
}

/// The old content, if the patch names it and the root's repository has it.
fn stored_old_side(workspace: &Workspace, root: usize, patch: &FilePatch, old: Option<&Place>) -> Option<Vec<u8>> {
    let blob = patch.old_blob.as_deref()?;
    let git = Git::open(&workspace.roots[root].folder).ok()?;
    // A patch can name any object, such as the content of a denied file.
    if workspace.access.is_confined && !git.has_stored(blob, &old?.path) {
        return None;
    }
    git.blobs(&[blob]).ok()?.pop()?
}
