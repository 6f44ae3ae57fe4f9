//! Which files differ in a repository, and in those inside it.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, anyhow, bail};
use cx_note::Notes;
use cx_record::path::{bytes_to_text, from_bytes};
use cx_store::{Denied, is_confined};

use super::Comparison;
use super::git::{Difference, Entry, Git, fields};

/// The differences of one repository, and what to compare in each repository inside it.
pub struct Differences {
    pub files: Vec<Difference>,
    pub nested: Vec<(Vec<u8>, Comparison)>,
}

fn resolve(git: &Git, revision: &str, kind: &str) -> Result<String> {
    let revision = if revision.is_empty() { "HEAD" } else { revision };
    let unknown =
        || anyhow!("`{revision}` is no revision; `git log --oneline` lists them, and --scope PATH picks files");
    let name = git.resolve(revision, kind);
    // A folder's tree, as in `HEAD:private`, has its files under names that no rule denies.
    if is_confined() && git.resolve(revision, "commit").is_none() && name != Some(git.empty_tree()?) {
        return Err(unknown());
    }
    name.ok_or_else(unknown)
}

/// HEAD by default, and before the first commit the empty tree.
fn base(git: &Git, revision: Option<&str>) -> Result<String> {
    match revision {
        Some(revision) => resolve(git, revision, "tree"),
        None => git.resolve("HEAD", "tree").map_or_else(|| git.empty_tree(), Ok),
    }
}

/// `folder` is where `git` runs.
pub fn differences(
    git: &Git,
    folder: &Path,
    comparison: &Comparison,
    denied: &Denied,
    notes: &mut Notes,
) -> Result<Differences> {
    let listed = match comparison {
        Comparison::Staged(revision) => {
            git.differences("diff-index", &["--cached", &base(git, revision.as_deref())?])?
        }
        Comparison::Between(old, new) => {
            git.differences("diff-tree", &[&resolve(git, old, "tree")?, &resolve(git, new, "tree")?])?
        }
        Comparison::SinceFork(other, new) => {
            let tip = resolve(git, new, "commit")?;
            let Ok(fork) = git.line(&["merge-base", &resolve(git, other, "commit")?, &tip]) else {
                bail!("`{other}` and `{new}` share no history here; compare them with two dots, or fetch more");
            };
            git.differences("diff-tree", &[&fork, &tip])?
        }
        Comparison::WorkTree(revision) => {
            return with_work_tree(git, folder, Some(&base(git, revision.as_deref())?), denied, notes);
        }
        Comparison::Unstaged => return with_work_tree(git, folder, None, denied, notes),
        Comparison::Patch(_) => Vec::new(),
    };
    let (links, files): (Vec<_>, Vec<_>) = listed.into_iter().partition(Difference::is_submodule);
    let mut nested = Vec::new();
    for link in links.into_iter().filter(|link| !denied.covers(&folder.join(from_bytes(link.path.clone())))) {
        let [old, new] = [&link.old, &link.new].map(|side| side.as_ref().and_then(|entry| entry.blob.clone()));
        if new.is_none() {
            warn_of_removal(&link.path, notes);
        }
        if let (Some(old), Some(new)) = (old, new)
            && has_commits(folder, &link.path, &[&old, &new], notes)
        {
            nested.push((link.path, Comparison::Between(old, new)));
        }
    }
    Ok(Differences { files, nested })
}

/// Compares the work tree with the tree `base`, or else with what is staged.
fn with_work_tree(
    git: &Git,
    folder: &Path,
    base: Option<&str>,
    denied: &Denied,
    notes: &mut Notes,
) -> Result<Differences> {
    let tracked = match base {
        Some(base) => git.differences("diff-index", &[base])?,
        None => git.differences("diff-files", &[])?,
    };
    let mut submodules = git.staged_submodules()?;
    let mut files = BTreeMap::new();
    for one in tracked {
        if one.is_submodule() && one.new.is_none() && !denied.covers(&folder.join(from_bytes(one.path.clone()))) {
            warn_of_removal(&one.path, notes);
        }
        match one.old.as_ref().and_then(|old| old.blob.clone()) {
            Some(commit) if one.is_submodule() => submodules.extend([(one.path, commit)]),
            _ if one.is_submodule() => {}
            _ => files.extend([(one.path.clone(), one)]),
        }
    }
    submodules.retain(|path, _| !denied.covers(&folder.join(from_bytes(path.clone()))));
    submodules.retain(|path, commit| is_checked_out(folder, path) && has_commits(folder, path, &[commit], notes));
    let mut nested =
        Vec::from_iter(submodules.into_iter().map(|(path, commit)| (path, Comparison::WorkTree(Some(commit)))));
    let untracked = git.run(&["ls-files", "-z", "--others", "--exclude-standard"])?;
    for path in fields(&untracked) {
        // git lists a clone of its own as a folder.
        if let Some(clone) = path.strip_suffix(b"/") {
            let is_worktree = cx_store::git::is_linked_worktree(&folder.join(from_bytes(clone.to_vec())));
            nested.extend((!is_worktree).then(|| (clone.to_vec(), Comparison::WorkTree(None))));
            continue;
        }
        let one = files.entry(path.to_vec()).or_insert(Difference { path: path.to_vec(), old: None, new: None });
        one.new = Some(Entry { mode: one.old.as_ref().map_or("100644", |old| &old.mode).to_owned(), blob: None });
    }
    Ok(Differences { files: files.into_values().collect(), nested })
}

fn warn_of_removal(path: &[u8], notes: &mut Notes) {
    let path = bytes_to_text(path);
    notes.warn(format!("not seen: the files of the submodule {path}, which was moved or removed; search for its path"));
}

fn is_checked_out(folder: &Path, path: &[u8]) -> bool {
    let location = folder.join(from_bytes(path.to_vec()));
    !location.is_symlink() && cx_store::git::is_repository(&location)
}

/// Whether the submodule at `path` has the commits to compare.
fn has_commits(folder: &Path, path: &[u8], commits: &[&str], notes: &mut Notes) -> bool {
    let git = is_checked_out(folder, path).then(|| Git::open(&folder.join(from_bytes(path.to_vec()))).ok()).flatten();
    let has_all = git.is_some_and(|git| commits.iter().all(|commit| git.resolve(commit, "tree").is_some()));
    if !has_all {
        let path = bytes_to_text(path);
        notes.warn(format!("not seen: the change in the submodule {path}; `git submodule update --init` and `git fetch` there bring it in"));
    }
    has_all
}
