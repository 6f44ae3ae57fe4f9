//! Finds the workspace around the current folder, and its roots.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use cx_record::path::{locate, to_text};
use cx_record::shell_word;

use crate::access::{Access, is_confined};
use crate::config::Config;
use crate::home::{Home, newest_file};
use crate::roots::{self, RootList};

/// The files whose patterns leave paths out of a root, from the weakest to the strongest.
pub const IGNORE_FILES: [&str; 3] = [".gitignore", ".ignore", ".cxignore"];
/// Version control's own folders, and cx's. They are never part of a root's content.
pub const INTERNAL_NAMES: [&str; 5] = [".git", ".hg", ".svn", ".jj", ".cx"];

#[derive(Clone, Debug, PartialEq)]
pub struct Root {
    /// Its path from the workspace's folder (`.` for that folder), or its absolute path if it lies outside.
    pub name: String,
    pub folder: PathBuf,
}

#[derive(Clone, Debug)]
pub struct Workspace {
    pub folder: PathBuf,
    /// What paths in records are relative to.
    pub current: PathBuf,
    /// In order of name.
    pub roots: Vec<Root>,
    pub config: Config,
    pub access: Access,
    /// For a throwaway copy: how many files of the original the query had to do without.
    pub not_copied: usize,
    homes: Vec<Home>,
    /// Whether the roots came from a copied list, which may not lead outside `folder`.
    is_foreign: bool,
}

impl Workspace {
    fn current_folder() -> Result<PathBuf> {
        let current = std::env::current_dir().and_then(|folder| folder.canonicalize());
        current.context("the current folder is gone or unreadable; change to another")
    }

    /// The workspace around the current folder, for a query.
    pub fn find() -> Result<Self> {
        Self::find_from(&Self::current_folder()?)
    }

    /// The workspace around `current`, which must be a real path. It starts out confined if this process is.
    pub fn find_from(current: &Path) -> Result<Self> {
        let Some(workspace) = Self::around(current)? else {
            bail!("{} is in no repository and has no index; run `cx-index` in the folder to search", current.display());
        };
        let access = Access { is_confined: is_confined(), shows_secrets: false };
        Ok(Self { access, ..workspace })
    }

    /// The workspace for `cx-index`: the current folder with exactly `roots` if there are any, and else the
    /// workspace around it, or the folder itself, with its list edited. It is never confined, since all share the index.
    pub fn to_index(roots: &[PathBuf], add: &[PathBuf], remove: &[PathBuf]) -> Result<Self> {
        let current = Self::current_folder()?;
        let found = if roots.is_empty() { Self::around(&current)? } else { None };
        let mut workspace = found.clone().unwrap_or_else(|| Self::at(&current, &current));
        if found.is_none() && roots.is_empty() && add.is_empty() {
            workspace.load_roots()?;
        } else if found.is_none() {
            // Adding to a workspace that does not exist yet must not take in all of the current folder.
            workspace.config = Config::read(&current)?;
            workspace.roots.clear();
        }
        workspace.edit_roots(&[roots, add].concat(), remove)?;
        Ok(workspace)
    }

    /// The nearest indexed folder or repository, unless a workspace further up lists that as a root.
    fn around(current: &Path) -> Result<Option<Self>> {
        let mut found: Option<Self> = None;
        for folder in current.ancestors() {
            let mut candidate = Self::at(folder, current);
            let is_indexed = candidate.homes.iter().any(Home::exists);
            match &found {
                None if is_indexed || cx_git::is_repository(folder) => {
                    candidate.load_roots()?;
                    // A folder beside the roots of a workspace may still lie in a repository further up.
                    if folder == current || candidate.holds(current) || !folder.ancestors().any(cx_git::is_repository) {
                        found = Some(candidate);
                    }
                }
                Some(inner) if is_indexed && candidate.load_roots().is_ok() && candidate.lists(&inner.folder) => {
                    found = Some(candidate);
                }
                _ => {}
            }
        }
        found.iter().flat_map(|workspace| &workspace.homes).for_each(Home::close_to_others);
        Ok(found)
    }

    /// The workspace whose only root is `folder`, whatever is stored there.
    pub fn at(folder: &Path, current: &Path) -> Self {
        Self {
            folder: folder.to_owned(),
            current: current.to_owned(),
            roots: vec![Root { name: ".".into(), folder: folder.to_owned() }],
            homes: Home::candidates(folder, current),
            config: Config::default(),
            access: Access::default(),
            not_copied: 0,
            is_foreign: false,
        }
    }

    /// The workspace of some published repositories, each a root by its name. It has no index or settings, and its
    /// folder is one that cannot exist, so that no path in it leads to a file of this machine.
    pub fn of_published<'a>(names: impl Iterator<Item = &'a str>) -> Self {
        let folder = PathBuf::from("/dev/null/published");
        Self {
            roots: names.map(|name| Root { name: name.to_owned(), folder: folder.join(name) }).collect(),
            current: folder.clone(),
            folder,
            homes: Vec::new(),
            config: Config::default(),
            access: Access { is_confined: true, shows_secrets: false },
            not_copied: 0,
            is_foreign: false,
        }
    }

    fn lists(&self, folder: &Path) -> bool {
        self.roots.iter().any(|root| root.folder == folder)
    }

    /// Whether `folder` lies in a root, or on the way to one.
    fn holds(&self, folder: &Path) -> bool {
        self.roots.iter().any(|root| folder.starts_with(&root.folder) || root.folder.starts_with(folder))
    }

    /// Takes the roots that `cx-index` was given, or else those of `.cx.toml`.
    fn load_roots(&mut self) -> Result<()> {
        self.config = Config::read(&self.folder)?;
        let mut names = self.config.roots.clone();
        names.sort();
        names.dedup();
        // Like a copied list, it may not lead outside, not even by a link.
        let configured = (!names.is_empty()).then_some(RootList { names, is_own: false });
        let Some(list) = roots::read(&self.homes)?.or(configured) else { return Ok(()) };
        let root = |name: String| {
            let folder = locate(&self.folder, &name);
            Root { folder: folder.canonicalize().unwrap_or(folder), name }
        };
        self.roots = list.names.into_iter().map(root).collect();
        self.is_foreign = !list.is_own;
        Ok(())
    }

    /// Fails if a root is gone, since answers would then silently lack it, or may not be read.
    pub fn check_roots(&self) -> Result<()> {
        for root in &self.roots {
            let workspace = self.folder.display();
            let name = shell_word(&root.name);
            if self.is_foreign && !root.folder.starts_with(&self.folder) {
                bail!(
                    "the index in {workspace} was copied from elsewhere, or .cx.toml is there, and lists {name}, outside that folder; \
                     name the roots again there with `cx-index ROOT...`"
                );
            }
            if !root.folder.is_dir() {
                bail!("the root {name} is gone; restore it, or run `cx-index --remove {name}` in {workspace}");
            }
        }
        Ok(())
    }

    /// Drops the roots in `remove` and adds those in `add`. Both are paths from the current folder.
    fn edit_roots(&mut self, add: &[PathBuf], remove: &[PathBuf]) -> Result<()> {
        for path in remove {
            let folder = self.current.join(path);
            let folder = folder.canonicalize().unwrap_or(folder);
            if !self.lists(&folder) {
                let names: Vec<_> = self.roots.iter().map(|root| root.name.as_str()).collect();
                bail!("{} is not a root; the roots are: {}", path.display(), names.join(", "));
            }
            self.roots.retain(|root| root.folder != folder);
        }
        if self.is_foreign {
            self.check_roots()?;
            self.is_foreign = false;
        }
        for path in add {
            let Some(folder) = self.current.join(path).canonicalize().ok().filter(|folder| folder.is_dir()) else {
                bail!("{} is not a folder; name the folders to index", path.display());
            };
            let name = to_text(folder.strip_prefix(&self.folder).unwrap_or(&folder));
            if !self.lists(&folder) {
                self.roots.push(Root { name: if name.is_empty() { ".".into() } else { name }, folder });
            }
        }
        if self.roots.is_empty() {
            bail!("that would leave no root; name the new ones with `cx-index ROOT...`");
        }
        self.roots.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(())
    }

    /// The caller must hold the lock of `home`.
    pub fn save_roots(&self, home: &Home) -> Result<()> {
        let is_default = self.roots.len() == 1 && self.lists(&self.folder);
        if is_default && newest_file(&self.homes, roots::FILE_NAME).is_none() && self.config.roots.is_empty() {
            return Ok(());
        }
        roots::write(home, self.roots.iter().map(|root| root.name.clone()).collect())
    }

    /// The places where the index may live, best first.
    pub fn homes(&self) -> &[Home] {
        &self.homes
    }

    /// The homes that hold an index, newest first.
    pub fn indexed_homes(&self) -> Vec<&Home> {
        let mut homes: Vec<_> = self.homes.iter().filter(|home| home.committed_at().is_some()).collect();
        homes.sort_by_key(|home| Reverse(home.committed_at()));
        homes
    }
}
