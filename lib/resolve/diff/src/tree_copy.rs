//! A throwaway copy of the workspace as the new side of a change has it.
//!
//! A commit must be checked as it will be: a caller that is mended but not staged is still broken there.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use cx_record::path::locate;
use cx_store::Index;
use cx_workspace::{Config, IGNORE_FILES, Workspace};
use tempfile::TempDir;

use crate::files::content::ChangedFile;

const NO_ROOM: &str = "cannot copy the tree to check; set TMPDIR to a folder with room, or stash the other changes";

pub struct TreeCopy {
    pub workspace: Workspace,
    _folder: TempDir,
}

impl TreeCopy {
    /// `drift` leads from the wanted files to those of the work tree.
    pub fn make(index: &Index, drift: &[ChangedFile]) -> Result<Self> {
        let folder = tempfile::Builder::new()
            .prefix("cx-check-")
            .permissions(fs::Permissions::from_mode(0o700))
            .tempdir()
            .context(NO_ROOM)?;
        let top = folder.path().canonicalize()?;
        // Whole paths are mirrored, so that the way from the current folder to each file stays the same.
        let mirror = |real: &Path| top.join(real.strip_prefix("/").unwrap_or(real));
        let real = index.workspace();
        copy_files(index, drift, &mirror).context(NO_ROOM)?;

        let home = mirror(&real.folder);
        let current = mirror(&real.current);
        let roots = Vec::from_iter(real.roots.iter().map(|root| mirror(&root.folder)));
        roots.iter().chain([&home, &current]).try_for_each(fs::create_dir_all).context(NO_ROOM)?;
        Config::declare_encoding(&home, real.config.encoding)?;
        copy_index(real, &Workspace::at(&home, &current)).context(NO_ROOM)?;
        update_index(&home, &current, &roots)?;
        let mut workspace = Workspace::find_from(&current)?;
        workspace.access = real.access;
        workspace.not_copied = index.left_out();
        Ok(Self { workspace, _folder: folder })
    }
}

impl Drop for TreeCopy {
    /// With `CX_INDEX_DIR`, its index lies outside the copy.
    fn drop(&mut self) {
        for home in self.workspace.indexed_homes() {
            fs::remove_dir_all(home.folder()).ok();
        }
    }
}

/// Only indexed files are copied, so the ignore files have done their work, and could only drop what git tracks.
fn is_ignore_file(path: &Path) -> bool {
    path.file_name().is_some_and(|name| IGNORE_FILES.iter().any(|known| name == *known))
}

/// Creates the folder that `path` is in.
fn with_folder(path: PathBuf) -> Result<PathBuf> {
    fs::create_dir_all(path.parent().unwrap_or(&path))?;
    Ok(path)
}

fn copy_files(index: &Index, drift: &[ChangedFile], mirror: &dyn Fn(&Path) -> PathBuf) -> Result<()> {
    let roots = &index.workspace().roots;
    let drifted = drift.iter().filter_map(|file| Some(roots[file.root].folder.join(&file.new.as_ref()?.path)));
    let drifted: rustc_hash::FxHashSet<_> = drifted.collect();
    for location in index.files().map(|file| index.location(file)) {
        if !is_ignore_file(&location) && !drifted.contains(&location) {
            fs::copy(&location, with_folder(mirror(&location))?)?;
        }
    }
    for file in drift {
        if let Some(wanted) = file.old.as_ref().filter(|wanted| !is_ignore_file(&wanted.path)) {
            fs::write(with_folder(mirror(&roots[file.root].folder.join(&wanted.path)))?, &wanted.bytes)?;
        }
    }
    // Last, so that nothing is written through one.
    for (root, entry) in roots.iter().zip(&index.manifest().roots) {
        for (link, target) in &entry.links {
            let [link, target] = [link, target].map(|path| mirror(&locate(&root.folder, path)));
            // The wanted tree may have a file in its place.
            std::os::unix::fs::symlink(target, with_folder(link)?).ok();
        }
    }
    Ok(())
}

/// A copied index is compared with the files by content, so only those that differ are parsed.
fn copy_index(real: &Workspace, copy: &Workspace) -> Result<()> {
    let (Some(from), Some(to)) = (real.indexed_homes().first().copied(), copy.homes().first()) else { return Ok(()) };
    fs::create_dir_all(to.data_folder())?;
    for entry in fs::read_dir(from.data_folder())?.flatten() {
        if entry.file_type().is_ok_and(|kind| kind.is_file()) {
            // A part that an update has just replaced is built again.
            fs::copy(entry.path(), to.data_folder().join(entry.file_name())).ok();
        }
    }
    Ok(())
}

fn update_index(home: &Path, current: &Path, roots: &[PathBuf]) -> Result<()> {
    let mut indexer = cx_store::tool("cx-index");
    // A query takes a relative folder from `current`, but the indexer runs in `home`.
    if let Some(folder) = std::env::var_os("CX_INDEX_DIR").filter(|folder| !folder.is_empty()) {
        indexer.env("CX_INDEX_DIR", current.join(folder));
    }
    indexer.arg("--").args(roots).current_dir(home).env("CX_OFFLINE", "1");
    let output = indexer.output().context("the check needs cx-index; install it beside this tool")?;
    ensure!(output.status.success(), "{NO_ROOM} ({})", String::from_utf8_lossy(&output.stderr).trim());
    Ok(())
}
