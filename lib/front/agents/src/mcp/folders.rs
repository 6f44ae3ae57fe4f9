//! Which workspace a call is about, and whether the server may answer from it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use cx_git::{other_worktrees, repository_around};
use cx_record::first_of;
use cx_record::path::to_text;
use cx_workspace::Workspace;

pub struct Folders {
    /// The one that the user named, or else the one in which the server was started.
    start: PathBuf,
    is_named: bool,
    allowed: Vec<PathBuf>,
}

fn real_folder(path: &Path) -> Option<PathBuf> {
    path.canonicalize().ok().filter(|folder| folder.is_dir())
}

/// Whether the workspace is the user's home folder, or lies above it.
fn holds_home(workspace: &Workspace) -> bool {
    std::env::home_dir().and_then(|home| real_folder(&home)).is_some_and(|home| home.starts_with(&workspace.folder))
}

/// The other checkouts of the workspace's repositories.
pub fn worktrees_of(workspace: &Workspace) -> Vec<PathBuf> {
    workspace.roots.iter().filter_map(|root| repository_around(&root.folder)).flat_map(other_worktrees).collect()
}

fn is_worktree_of(workspace: &Workspace, other: &Workspace) -> bool {
    repository_around(&workspace.folder).is_some_and(|top| worktrees_of(other).iter().any(|worktree| worktree == top))
}

/// Whether both are the same, or checkouts of the same repository.
fn is_checkout_of(workspace: &Workspace, other: &Workspace) -> bool {
    workspace.folder == other.folder || is_worktree_of(workspace, other)
}

impl Folders {
    pub fn new(named: Option<&Path>, allowed: &[PathBuf]) -> Result<Self> {
        let real =
            |path: &Path| real_folder(path).with_context(|| format!("cannot enter {}; name a folder", path.display()));
        let allowed = allowed.iter().map(|folder| real(folder)).collect::<Result<_>>()?;
        Ok(Self { start: real(named.unwrap_or(Path::new(".")))?, is_named: named.is_some(), allowed })
    }

    /// Some clients start a server in the home folder, which may well be a repository of dotfiles.
    fn workspace_at(&self, folder: &Path) -> Result<Workspace> {
        let workspace = Workspace::find_from(folder)?;
        let is_asked_for = self.is_named && workspace.folder == self.start || !workspace.indexed_homes().is_empty();
        ensure!(
            is_asked_for || !holds_home(&workspace),
            "{} holds the home folder, which is not indexed unless the user runs `cx-index` there",
            workspace.folder.display()
        );
        Ok(workspace)
    }

    /// The workspace that the server was started for, if it was started for one.
    pub fn served(&self) -> Option<Workspace> {
        self.workspace_at(&self.start).ok().filter(|workspace| self.is_named || !holds_home(workspace))
    }

    /// The workspace of a call, if the client's roots can make no difference to it.
    pub fn without_roots(&self, folder: Option<&str>) -> Option<Workspace> {
        match folder {
            Some(folder) => self.named_by_call(folder, &[]).ok(),
            None => self.served().filter(|served| worktrees_of(served).is_empty()),
        }
    }

    pub fn with_roots(&self, folder: Option<&str>, roots: &[PathBuf]) -> Result<Workspace> {
        folder.map_or_else(|| self.by_default(roots), |folder| self.named_by_call(folder, roots))
    }

    fn named_by_call(&self, given: &str, roots: &[PathBuf]) -> Result<Workspace> {
        let opened = [roots, &self.allowed].concat();
        let known = opened.iter().filter_map(|folder| self.workspace_at(folder).ok()).filter(|it| !holds_home(it));
        let known = Vec::from_iter(self.served().into_iter().chain(known));
        let is_opened = |folder: &Path| opened.iter().any(|opened| folder.starts_with(opened));
        let is_permitted = |workspace: &Workspace| {
            is_opened(&workspace.folder) || known.iter().any(|known| is_checkout_of(workspace, known))
        };
        // The refusal is the same whatever is wrong, so that it tells nothing of other folders.
        match real_folder(&self.start.join(given)).map(|folder| (self.workspace_at(&folder), folder)) {
            Some((Ok(workspace), _)) if is_permitted(&workspace) => Ok(workspace),
            Some((Err(fault), folder)) if is_opened(&folder) => Err(fault),
            _ => {
                let checkouts = known.iter().flat_map(|it| [vec![it.folder.clone()], worktrees_of(it)].concat());
                let choices = listed(checkouts.chain(opened.iter().cloned()));
                bail!(
                    "{given} is no folder that this server may read{choices}; the user can add one with `cx-mcp --allow`"
                )
            }
        }
    }

    fn by_default(&self, roots: &[PathBuf]) -> Result<Workspace> {
        let workspaces_at = |folders: &[PathBuf]| {
            let mut found = Vec::from_iter(folders.iter().filter_map(|folder| self.workspace_at(folder).ok()));
            found.sort_by(|a, b| a.folder.cmp(&b.folder));
            found.dedup_by(|a, b| a.folder == b.folder);
            found
        };
        let mut open = workspaces_at(roots);
        if let Some(served) = self.served() {
            // A client that has moved into a worktree has that for its only checkout.
            open.retain(|workspace| is_checkout_of(workspace, &served));
            let has_moved = matches!(&open[..], [only] if only.folder != served.folder);
            return Ok(if has_moved { open.remove(0) } else { served });
        } else if open.is_empty() {
            open = workspaces_at(&self.allowed);
        }
        match open.len() {
            1 => Ok(open.remove(0)),
            0 if roots.is_empty() && self.allowed.is_empty() => self.workspace_at(&self.start).map_err(|fault| {
                anyhow::anyhow!("{fault}. To serve a project, the user starts this server as `cx-mcp FOLDER`")
            }),
            0 => bail!(
                "no repository is open; give `folder`, a repository or an indexed folder{}",
                listed([roots, &self.allowed].concat())
            ),
            _ => bail!("several repositories are open; give `folder`{}", listed(open.into_iter().map(|it| it.folder))),
        }
    }
}

fn listed(folders: impl IntoIterator<Item = PathBuf>) -> String {
    let folders = std::collections::BTreeSet::from_iter(folders.into_iter().map(|folder| to_text(&folder)));
    if folders.is_empty() {
        String::new()
    } else {
        format!(" (it may be in {})", first_of(&Vec::from_iter(folders), 10))
    }
}
