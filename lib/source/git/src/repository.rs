//! Finds repositories and their worktrees by looking at files, without running git.

use std::path::{Path, PathBuf};

use cx_disk::{list_folder, read_regular};

const MAX_POINTER_BYTES: u64 = 4096;

/// Whether `folder` is the top of a repository or worktree.
pub fn is_repository(folder: &Path) -> bool {
    folder.join(".git").exists()
}

/// The top folder of the nearest repository that holds `place`.
pub fn repository_around(place: &Path) -> Option<&Path> {
    place.ancestors().find(|folder| is_repository(folder))
}

/// The folder with the `HEAD` and `index` of the checkout at `folder`.
pub fn git_dir(folder: &Path) -> Option<PathBuf> {
    let dot_git = folder.join(".git");
    if dot_git.is_dir() {
        return Some(dot_git);
    }
    let pointer = String::from_utf8(read_regular(&dot_git, MAX_POINTER_BYTES).ok()?).ok()?;
    Some(folder.join(pointer.strip_prefix("gitdir:")?.trim()))
}

/// Whether `folder` is a second checkout made by `git worktree`. A submodule is not.
pub fn is_linked_worktree(folder: &Path) -> bool {
    git_dir(folder).is_some_and(|git_dir| git_dir.join("commondir").exists())
}

/// The folder that all worktrees share, if `folder` is the top of one.
pub fn common_dir(folder: &Path) -> Option<PathBuf> {
    let own = git_dir(folder)?;
    follow_pointer(&own.join("commondir")).or_else(|| own.canonicalize().ok())
}

/// The other checkouts of the repository whose top is `folder`.
pub fn other_worktrees(folder: &Path) -> Vec<PathBuf> {
    let Some(common) = common_dir(folder) else { return Vec::new() };
    let linked =
        list_folder(&common.join("worktrees")).filter_map(|entry| follow_pointer(&entry.path().join("gitdir")));
    // Each must point back, or a repository could claim any folder for its worktree.
    let points_back = |other: &Path| {
        git_dir(other).and_then(|dir| dir.canonicalize().ok()).is_some_and(|dir| dir.starts_with(&common))
    };
    let checkouts = linked.chain([common.clone()]).filter_map(|dot_git| Some(dot_git.parent()?.to_owned()));
    checkouts.filter(|other| other != folder && points_back(other)).collect()
}

/// Follows the path that a small file holds, from that file's folder.
fn follow_pointer(file: &Path) -> Option<PathBuf> {
    let target = read_regular(file, MAX_POINTER_BYTES).ok()?.trim_ascii().to_vec();
    file.parent()?.join(cx_record::path::from_bytes(target)).canonicalize().ok()
}

/// The file that `git config --global` writes.
pub fn user_settings() -> Option<PathBuf> {
    let chosen = std::env::var_os("GIT_CONFIG_GLOBAL").map(PathBuf::from);
    let file = chosen.or_else(|| Some(std::env::home_dir()?.join(".gitconfig")))?;
    Some(file.canonicalize().unwrap_or(file))
}
