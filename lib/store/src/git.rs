//! The little that the index needs to know about git.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// Whether `folder` is the top of a repository or worktree.
pub fn is_repository(folder: &Path) -> bool {
    folder.join(".git").exists()
}

/// The folder with the `HEAD` and `index` of the checkout at `folder`.
pub fn git_dir(folder: &Path) -> Option<PathBuf> {
    let dot_git = folder.join(".git");
    if dot_git.is_dir() {
        return Some(dot_git);
    }
    let pointer = dot_git.is_file().then(|| std::fs::read_to_string(dot_git).ok())??;
    Some(folder.join(pointer.strip_prefix("gitdir:")?.trim()))
}

/// Whether `folder` is a second checkout made by `git worktree`. A submodule is not.
pub fn is_linked_worktree(folder: &Path) -> bool {
    git_dir(folder).is_some_and(|git_dir| git_dir.join("commondir").exists())
}

/// The files below the entry `name` of `folder` that git tracks, relative to `folder`. None without git.
pub fn tracked_files(folder: &Path, name: &std::ffi::OsStr) -> Vec<PathBuf> {
    if !folder.ancestors().any(is_repository) {
        return Vec::new();
    }
    let mut git = Command::new("git");
    // The repository's settings could name a monitor program, which listing would run.
    git.args(["-c", "core.fsmonitor=false", "--literal-pathspecs", "ls-files", "-z", "--"]).arg(name);
    // Inside a git hook these point at the hook's repository.
    git.env_remove("GIT_DIR").env_remove("GIT_INDEX_FILE").env_remove("GIT_WORK_TREE");
    let Ok(listing) = git.current_dir(folder).stdin(Stdio::null()).output() else { return Vec::new() };
    let paths = listing.stdout.split(|&byte| byte == 0).filter(|path| !path.is_empty());
    paths.map(|path| cx_record::path::from_bytes(path.to_vec())).collect()
}
