//! Which files differ in one repository, and what must be compared in the repositories inside it.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Result, bail};
use cx_git::{Difference, Entry, Git, Sides};
use cx_note::{DiffNote, Note, Notes};
use cx_record::path::{bytes_to_text, from_bytes};
use cx_workspace::{Access, Denied};

use crate::comparison::Comparison;

const REGULAR_MODE: &str = "100644";

pub struct Differences {
    pub files: Vec<Difference>,
    /// The path of each repository inside, and what to compare there.
    pub nested: Vec<(Vec<u8>, Comparison)>,
}

/// The part of a repository below `folder`.
pub struct Repository<'a> {
    pub git: Git,
    pub denied: &'a Denied,
    access: Access,
    folder: PathBuf,
}

impl<'a> Repository<'a> {
    pub fn open(folder: PathBuf, access: Access, denied: &'a Denied) -> Result<Self> {
        Ok(Self { git: Git::open(&folder)?, denied, access, folder })
    }

    pub fn location(&self, path: &[u8]) -> PathBuf {
        self.folder.join(from_bytes(path.to_vec()))
    }

    pub fn differences(&self, comparison: &Comparison, notes: &mut Notes) -> Result<Differences> {
        let git = &self.git;
        let listed = match comparison {
            Comparison::WorkTree(revision) => git.differences(Sides::TreeAndWorkTree(&self.base(revision)?))?,
            Comparison::Staged(revision) => git.differences(Sides::TreeAndStaged(&self.base(revision)?))?,
            Comparison::Unstaged => git.differences(Sides::StagedAndWorkTree)?,
            Comparison::Between(old, new) => {
                git.differences(Sides::Trees(&self.resolve(old, "tree")?, &self.resolve(new, "tree")?))?
            }
            Comparison::SinceFork(other, new) => {
                let tip = self.resolve(new, "commit")?;
                let Some(fork) = git.merge_base(&self.resolve(other, "commit")?, &tip) else {
                    bail!("`{other}` and `{new}` share no history here; compare them with two dots, or fetch more");
                };
                git.differences(Sides::Trees(&fork, &tip))?
            }
            Comparison::Patch(_) => Vec::new(),
        };
        match comparison {
            Comparison::WorkTree(_) | Comparison::Unstaged => self.with_work_tree(listed, notes),
            _ => Ok(self.with_submodules(listed, notes)),
        }
    }

    fn resolve(&self, revision: &str, kind: &str) -> Result<String> {
        let revision = if revision.is_empty() { "HEAD" } else { revision };
        let mut name = self.git.resolve(revision, kind);
        // A folder's tree, as in `HEAD:private`, has its files under names that no rule denies.
        if self.access.is_confined
            && self.git.resolve(revision, "commit").is_none()
            && name != Some(self.git.empty_tree()?)
        {
            name = None;
        }
        name.ok_or_else(|| Note::from(DiffNote::UnknownRevision { revision: revision.to_owned() }).into())
    }

    /// The tree of `revision`. The default is HEAD, and before the first commit the empty tree.
    fn base(&self, revision: &Option<String>) -> Result<String> {
        match revision {
            Some(revision) => self.resolve(revision, "tree"),
            None => self.git.resolve("HEAD", "tree").map_or_else(|| self.git.empty_tree(), Ok),
        }
    }

    /// Turns each submodule among the differences of two stored trees into a comparison of its two commits.
    fn with_submodules(&self, listed: Vec<Difference>, notes: &mut Notes) -> Differences {
        let (submodules, files): (Vec<_>, Vec<_>) = listed.into_iter().partition(Difference::is_submodule);
        let mut nested = Vec::new();
        for Difference { path, old, new } in submodules.into_iter().filter(|one| !self.is_denied(&one.path)) {
            match (old.and_then(|old| old.blob), new.and_then(|new| new.blob)) {
                (_, None) => notes.warn(DiffNote::SubmoduleRemoved { path: bytes_to_text(&path) }),
                (Some(old), Some(new)) if self.has_commits(&path, &[&old, &new], notes) => {
                    nested.push((path, Comparison::Between(old, new)));
                }
                _ => {}
            }
        }
        Differences { files, nested }
    }

    /// Adds the untracked files, and all repositories that are checked out inside, to the `tracked` differences.
    fn with_work_tree(&self, tracked: Vec<Difference>, notes: &mut Notes) -> Result<Differences> {
        let mut old_commits = self.git.staged_submodules()?;
        let mut files = BTreeMap::new();
        for one in tracked {
            if !one.is_submodule() {
                files.insert(one.path.clone(), one);
                continue;
            }
            if one.new.is_none() && !self.is_denied(&one.path) {
                notes.warn(DiffNote::SubmoduleRemoved { path: bytes_to_text(&one.path) });
            }
            if let Some(commit) = one.old.and_then(|old| old.blob) {
                old_commits.insert(one.path, commit);
            }
        }
        let mut nested = Vec::new();
        for (path, commit) in old_commits {
            if !self.is_denied(&path) && self.is_checked_out(&path) && self.has_commits(&path, &[&commit], notes) {
                nested.push((path, Comparison::WorkTree(Some(commit))));
            }
        }
        for path in self.git.untracked_files()? {
            // git lists a clone of its own as a folder.
            match path.strip_suffix(b"/") {
                Some(clone) if cx_git::is_linked_worktree(&self.location(clone)) => {}
                Some(clone) => nested.push((clone.to_vec(), Comparison::WorkTree(None))),
                None => {
                    let old = files.remove(&path).and_then(|one| one.old);
                    let mode = old.as_ref().map_or(REGULAR_MODE, |old| &old.mode).to_owned();
                    let new = Some(Entry { mode, blob: None });
                    files.insert(path.clone(), Difference { path, old, new });
                }
            }
        }
        Ok(Differences { files: files.into_values().collect(), nested })
    }

    fn is_denied(&self, path: &[u8]) -> bool {
        self.denied.covers(&self.location(path))
    }

    fn is_checked_out(&self, submodule: &[u8]) -> bool {
        let location = self.location(submodule);
        !location.is_symlink() && cx_git::is_repository(&location)
    }

    /// Whether a submodule has the commits to compare. If not, a warning says so.
    fn has_commits(&self, submodule: &[u8], commits: &[&str], notes: &mut Notes) -> bool {
        let has_all = self.is_checked_out(submodule)
            && Git::open(&self.location(submodule))
                .is_ok_and(|git| commits.iter().all(|commit| git.resolve(commit, "tree").is_some()));
        if !has_all {
            notes.warn(DiffNote::SubmoduleNotFetched { path: bytes_to_text(submodule) });
        }
        has_all
    }
}
