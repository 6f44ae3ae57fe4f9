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
    let pointer = String::from_utf8(crate::read_regular(&dot_git, 4096).ok()?).ok()?;
    Some(folder.join(pointer.strip_prefix("gitdir:")?.trim()))
}

/// Whether `folder` is a second checkout made by `git worktree`. A submodule is not.
pub fn is_linked_worktree(folder: &Path) -> bool {
    git_dir(folder).is_some_and(|git_dir| git_dir.join("commondir").exists())
}

/// The path in a small file, from that file's folder.
fn pointer(file: PathBuf) -> Option<PathBuf> {
    let target = cx_record::path::from_bytes(crate::read_regular(&file, 4096).ok()?.trim_ascii().to_vec());
    file.parent()?.join(target).canonicalize().ok()
}

/// The folder that all worktrees share, if `folder` is the top of one.
pub fn common_dir(folder: &Path) -> Option<PathBuf> {
    let own = git_dir(folder)?;
    pointer(own.join("commondir")).or_else(|| own.canonicalize().ok())
}

/// The other checkouts of the repository whose top is `folder`.
pub fn other_worktrees(folder: &Path) -> Vec<PathBuf> {
    let Some(common) = common_dir(folder) else { return Vec::new() };
    let linked = std::fs::read_dir(common.join("worktrees")).into_iter().flatten().flatten();
    let dot_gits = linked.filter_map(|entry| pointer(entry.path().join("gitdir"))).chain([common.clone()]);
    // Each must point back, or a repository could claim any folder for its worktree.
    let is_member = |other: &PathBuf| {
        git_dir(other).and_then(|dir| dir.canonicalize().ok()).is_some_and(|dir| dir.starts_with(&common))
    };
    dot_gits
        .filter_map(|dot_git| Some(dot_git.parent()?.to_owned()))
        .filter(|other| other != folder && is_member(other))
        .collect()
}

/// git in `folder`, kept from running any program that the repository's settings name, from the network, and from
/// writing. Commands that compare content must also turn off filters, text conversion and external diffs.
pub fn command(folder: &Path) -> Command {
    const SETTINGS: [&str; 5] = [
        "core.fsmonitor=false",
        "core.hooksPath=/dev/null",
        "log.showSignature=false",
        "protocol.allow=never",
        "gc.auto=0",
    ];
    let mut git = Command::new("git");
    git.args(["--no-pager", "--no-optional-locks", "--literal-pathspecs"]);
    git.args(SETTINGS.iter().flat_map(|setting| ["-c", setting]));
    // A partial clone would fetch what it lacks, by whatever transport its settings name.
    git.env("GIT_NO_LAZY_FETCH", "1").env("GIT_ALLOW_PROTOCOL", "").env("GIT_TERMINAL_PROMPT", "0").env("LC_ALL", "C");
    // Inside a git hook these point at the hook's repository.
    git.env_remove("GIT_DIR").env_remove("GIT_INDEX_FILE").env_remove("GIT_WORK_TREE");
    git.current_dir(folder).stdin(Stdio::null());
    git
}

/// The files that git tracks at or below the entry `name` of `folder`, from `folder`. `None` if git does not say.
pub fn tracked_files(folder: &Path, name: &str) -> Option<Vec<Vec<u8>>> {
    repository_around(folder)?;
    let listing = command(folder).args(["ls-files", "-z", "--", name]).output().ok()?;
    let paths = listing.stdout.split(|&byte| byte == 0).filter(|path| !path.is_empty());
    listing.status.success().then(|| paths.map(<[u8]>::to_vec).collect())
}

/// The file that `git config --global` writes.
pub fn user_settings() -> Option<PathBuf> {
    let chosen = std::env::var_os("GIT_CONFIG_GLOBAL").map(PathBuf::from);
    let file = chosen.or_else(|| Some(std::env::home_dir()?.join(".gitconfig")))?;
    Some(file.canonicalize().unwrap_or(file))
}

/// The top folder of the nearest repository that holds `place`.
pub fn repository_around(place: &Path) -> Option<&Path> {
    place.ancestors().find(|folder| is_repository(folder))
}
