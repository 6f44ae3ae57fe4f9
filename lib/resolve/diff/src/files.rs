//! The files that a change touches, with their content before and after.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use cx_note::Notes;
use cx_record::path::{bytes_to_text, from_bytes, to_text};
use cx_store::{Denied, MAX_FILE_BYTES, Workspace, is_confined};

use super::Comparison;
use super::git::{Difference, Entry, Git};
use super::patch::{self, FilePatch};
use super::repositories::{self, Differences};

/// Comparing more pairs of deleted and added files would take seconds.
const MAX_RENAME_PAIRS: usize = 250_000;

#[derive(Clone, Debug)]
pub struct Content {
    /// Within its root.
    pub path: PathBuf,
    pub bytes: Vec<u8>,
}

#[derive(Clone, Debug)]
pub struct ChangedFile {
    pub root: usize,
    pub old: Option<Content>,
    pub new: Option<Content>,
}

/// Stands for content that has no text to compare: the NUL makes it binary.
fn opaque(bytes: &[u8]) -> Vec<u8> {
    [b"\0", bytes].concat()
}

/// What the work tree has at `location`. Links are not followed.
fn read(location: &Path) -> Option<Vec<u8>> {
    let metadata = location.symlink_metadata().ok()?;
    if metadata.is_symlink() {
        return Some(opaque(location.read_link().ok()?.as_os_str().as_encoded_bytes()));
    }
    let bytes = || (metadata.len() <= MAX_FILE_BYTES).then(|| std::fs::read(location).ok()).flatten();
    metadata.is_file().then(|| bytes().unwrap_or_else(|| opaque(b"")))
}

/// The innermost root that holds `location`, and the path within it.
fn place_in(workspace: &Workspace, location: &Path) -> Option<(usize, PathBuf)> {
    let inside = workspace
        .roots
        .iter()
        .enumerate()
        .filter_map(|(nth, root)| Some((nth, location.strip_prefix(&root.folder).ok()?)));
    inside.min_by_key(|(_, path)| path.as_os_str().len()).map(|(nth, path)| (nth, path.to_owned()))
}

pub fn changed(workspace: &Workspace, comparison: &Comparison, notes: &mut Notes) -> Result<Vec<ChangedFile>> {
    let (denied, mut files) = (Denied::if_confined(workspace)?, Vec::new());
    if let Comparison::Patch(patch) = comparison {
        let patches = patch::parse(patch)?;
        for file in &patches {
            files.extend(patched(workspace, &denied, file)?);
        }
        if files.len() < patches.len() {
            notes.warn("the patch's files that Claude Code's Read rules deny are left out");
        }
        return Ok(pair_renames(files));
    }
    let mut faults = Vec::new();
    for (nth, root) in workspace.roots.iter().enumerate() {
        match in_root(workspace, &denied, nth, comparison, notes) {
            Ok(found) => files.extend(without_denied(pair_renames(found), &root.folder, &denied)),
            Err(fault) => faults.push((&root.name, fault)),
        }
    }
    if faults.len() == workspace.roots.len() && !faults.is_empty() {
        return Err(faults.swap_remove(0).1);
    }
    faults.iter().for_each(|(root, fault)| notes.warn(format!("skipped the root {root}: {fault:#}")));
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

fn in_root(
    workspace: &Workspace,
    denied: &Denied,
    root: usize,
    comparison: &Comparison,
    notes: &mut Notes,
) -> Result<Vec<ChangedFile>> {
    let folder = &workspace.roots[root].folder;
    if !folder.ancestors().any(cx_store::git::is_repository) {
        bail!("{} is in no git repository; pipe a patch into `cx-diff -`", folder.display());
    }
    let (mut files, mut open) = (Vec::new(), vec![(PathBuf::new(), comparison.clone())]);
    while let Some((inner, comparison)) = open.pop() {
        let git = Git::open(&folder.join(&inner))?;
        let Differences { files: mut differences, mut nested } =
            repositories::differences(&git, &folder.join(&inner), &comparison, denied, notes)?;
        let is_own = |path: &[u8]| {
            let location = folder.join(&inner).join(from_bytes(path.to_vec()));
            place_in(workspace, &location).is_some_and(|(own, _)| own == root)
        };
        differences.retain(|one| is_own(&one.path));
        nested.retain(|(path, _)| is_own(path));
        files.extend(with_content(&git, denied, root, folder, &inner, &differences)?);
        open.extend(nested.into_iter().map(|(path, comparison)| (inner.join(from_bytes(path)), comparison)));
    }
    Ok(files)
}

/// `inner` leads from the root's `folder` to where `git` runs.
fn with_content(
    git: &Git,
    denied: &Denied,
    root: usize,
    folder: &Path,
    inner: &Path,
    differences: &[Difference],
) -> Result<Vec<ChangedFile>> {
    let entries = differences.iter().flat_map(|one| [&one.old, &one.new]).flatten();
    let mut blobs = git.blobs(&Vec::from_iter(entries.filter_map(|entry| entry.blob.as_deref())))?.into_iter();
    let mut files = Vec::new();
    for Difference { path, old, new } in differences {
        let path = inner.join(from_bytes(path.clone()));
        let mut content = |entry: &Option<Entry>| -> Result<_> {
            let bytes = match entry {
                None => None,
                Some(Entry { blob: None, .. }) => read(&folder.join(&path)),
                Some(entry) => {
                    // That a denied file is missing must not be told.
                    let bytes = blobs.next().flatten().or_else(|| denied.covers(&folder.join(&path)).then(Vec::new));
                    let bytes = bytes.with_context(|| {
                        format!(
                            "the repository lacks a version of {}; `git diff` fetches it in a partial clone",
                            path.display()
                        )
                    })?;
                    Some(if entry.is_regular() { bytes } else { opaque(&bytes) })
                }
            };
            Ok(bytes.map(|bytes| Content { path: path.clone(), bytes }))
        };
        let has_same_mode = old.as_ref().map(|old| &old.mode) == new.as_ref().map(|new| &new.mode);
        let (old, new) = (content(old)?, content(new)?);
        // git lists a file whose time stamp alone has changed, and a checkout may have other line endings.
        let is_same = match (&old, &new) {
            (Some(old), Some(new)) if old.bytes.contains(&0) => has_same_mode && old.bytes == new.bytes,
            (Some(old), Some(new)) => has_same_mode && patch::lines(&old.bytes).eq(patch::lines(&new.bytes)),
            (old, new) => old.is_none() && new.is_none(),
        };
        files.extend((!is_same).then_some(ChangedFile { root, old, new }));
    }
    Ok(files)
}

/// Makes one file of a deleted and an added one that share most of their lines. git cannot, for an untracked file.
fn pair_renames(mut files: Vec<ChangedFile>) -> Vec<ChangedFile> {
    let only = |content: &Option<Content>, other: &Option<Content>| {
        let bytes = &content.as_ref().filter(|_| other.is_none())?.bytes;
        let mut lines: Vec<_> =
            patch::lines(bytes).filter(|line| line.trim_ascii().len() > 2).map(cx_store::hash).collect();
        lines.sort_unstable();
        (!lines.is_empty()).then_some(lines)
    };
    let deleted: Vec<_> =
        files.iter().enumerate().filter_map(|(nth, file)| Some((nth, only(&file.old, &file.new)?))).collect();
    let added: Vec<_> =
        files.iter().enumerate().filter_map(|(nth, file)| Some((nth, only(&file.new, &file.old)?))).collect();
    let is_few = deleted.len() * added.len() <= MAX_RENAME_PAIRS;
    let mut pairs = Vec::new();
    for (from, old) in &deleted {
        for (to, new) in added.iter().filter(|(to, _)| files[*to].root == files[*from].root) {
            let likeness = if is_few { super::likeness(old, new) } else { 100 * u32::from(old == new) };
            if likeness > 50 {
                let name = |content: &Option<Content>| {
                    content.as_ref().and_then(|content| Some(content.path.file_name()?.to_owned()))
                };
                pairs.push((std::cmp::Reverse(likeness), name(&files[*from].old) != name(&files[*to].new), *from, *to));
            }
        }
    }
    pairs.sort();
    for (.., from, to) in pairs {
        if files[to].old.is_none() {
            files[to].old = files[from].old.take();
        }
    }
    files.retain(|file| file.old.is_some() || file.new.is_some());
    files
}

/// Where a path of a patch may lie, likeliest first. It never leads out of the workspace.
fn readings(workspace: &Workspace, path: &[u8]) -> Vec<(usize, PathBuf)> {
    let parts: Vec<_> = path.split(|&byte| byte == b'/').filter(|part| !part.is_empty() && *part != b".").collect();
    let has_prefix = parts.len() > 1 && parts[0].len() == 1;
    let top = cx_store::git::repository_around(&workspace.current);
    let bases: Vec<_> =
        top.into_iter().chain([&*workspace.current]).chain(workspace.roots.iter().map(|root| &*root.folder)).collect();
    // Only `diff` on two trees puts more than one folder in front.
    let most = if has_prefix { 2 } else { parts.len() };
    let strips = (usize::from(has_prefix)..most).chain(has_prefix.then_some(0));
    let paths = strips
        .filter(|&strip| !parts[strip..].contains(&&b".."[..]))
        .map(|strip| from_bytes(parts[strip..].join(&b'/')));
    let is_direct = |location: &PathBuf| {
        location.parent().is_some_and(|folder| folder.canonicalize().map_or(true, |real| real == folder))
    };
    let locations = paths.flat_map(|path| Vec::from_iter(bases.iter().map(|base| base.join(&path))));
    locations.filter(is_direct).filter_map(|location| place_in(workspace, &location)).collect()
}

/// `None` for a denied file, since even whether the patch fits would tell of its text.
fn patched(workspace: &Workspace, denied: &Denied, file: &FilePatch) -> Result<Option<ChangedFile>> {
    let location = |(root, path): &(usize, PathBuf)| workspace.roots[*root].folder.join(path);
    let locate = |path: &Option<Vec<u8>>| -> Result<Option<(usize, PathBuf)>> {
        let Some(path) = path else { return Ok(None) };
        let readings = readings(workspace, path);
        let existing = readings.iter().find(|place| location(place).is_file());
        let in_folder = || {
            readings.iter().find(|place| location(place).parent().is_some_and(Path::is_dir)).filter(|_| !file.is_git)
        };
        let best = existing.or_else(in_folder).or(readings.first());
        let outside =
            || format!("the patch names {}, outside the workspace; run cx-diff where it applies", bytes_to_text(path));
        Ok(Some(best.with_context(outside)?.clone()))
    };
    let (mut old, mut new) = (locate(&file.old_path)?, locate(&file.new_path)?);
    if old.iter().chain(&new).any(|place| denied.covers(&location(place))) {
        return Ok(None);
    }
    if !file.is_git && old.is_some() && new.is_some() {
        // `diff` compares two names of one file, and with -N takes a missing one as empty.
        let place = new.clone().filter(|new| location(new).is_file()).or(old.clone());
        let has = |side: usize| file.hunks.iter().any(|hunk| hunk.starts[side] > 0 || !hunk.sides[side].is_empty());
        (old, new) = (place.clone().filter(|_| has(0)), place.filter(|_| has(1)));
    }
    let Some((root, shown)) = new.clone().or(old.clone()) else {
        bail!("the patch has a file without a name; make it with `git diff` or `diff -u`");
    };
    let on_disk = |place: &Option<_>| place.as_ref().map_or(Some(Vec::new()), |place| read(&location(place)));
    let forward = |before: Vec<u8>| Some((file.apply(&before, 0)?, before)).map(|(after, before)| (before, after));
    let applied = || on_disk(&new).and_then(|after| Some((file.apply(&after, 1)?, after)));
    let pending = || on_disk(&old).and_then(forward);
    let recorded = || {
        let (git, blob) = (Git::open(&workspace.roots[root].folder).ok()?, file.old_blob.as_deref()?);
        // A patch can name any object, such as the content of a denied file.
        if is_confined() && !git.has_stored(blob, &old.as_ref()?.1) {
            return None;
        }
        git.blobs(&[blob]).ok()?.pop()?.and_then(forward)
    };
    // Where both sides fit, the longer is the better evidence.
    let length = |side: usize| file.hunks.iter().map(|hunk| hunk.sides[side].len()).sum::<usize>();
    let sides = match (&old, &new) {
        (None, _) => pending(),
        (_, None) => applied(),
        _ if length(1) >= length(0) => applied().or_else(pending),
        _ => pending().or_else(applied),
    };
    let (before, after) =
        sides.or_else(recorded).or_else(|| file.hunks.is_empty().then(Default::default)).with_context(|| {
            format!("the patch does not fit {}, applied or not; check out what it was made from", to_text(&shown))
        })?;
    let content = |place: Option<(usize, PathBuf)>, bytes| place.map(|(_, path)| Content { path, bytes });
    Ok(Some(ChangedFile { root, old: content(old.filter(|_| !file.is_copy), before), new: content(new, after) }))
}
