//! Changes the index atomically.
//!
//! 1. A file is written under a temporary name, synced and then renamed, so a name never shows half a file.
//! 2. Parts never change, and mean nothing until a manifest names them.
//! 3. The manifest is replaced last, after the folder is synced. A crash leaves the old index or the new one.
//! 4. Parts that it no longer names are deleted after that. Readers that have them mapped keep them; one that
//!    comes too late reads the manifest again.
//! 5. Writers take turns by a lock that the system releases when its holder dies. Readers never take it.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use cx_disk::{TEMPORARY_PREFIX, faults, list_folder, open_lock, open_regular, read_regular, write_atomically};
use cx_workspace::{Home, Workspace};

use super::container::PartRef;
use super::manifest::Manifest;

/// The right to write one index, held until it is dropped.
pub struct Transaction {
    home: Home,
    folder: PathBuf,
    _lock: File,
}

impl Transaction {
    /// Takes the lock in the first home that can be written. If another writer has it, this calls `on_wait` and waits.
    pub fn begin(workspace: &Workspace, on_wait: impl Fn()) -> Result<Self> {
        let mut failures = Vec::new();
        for home in workspace.homes() {
            match Self::begin_in(home, &on_wait) {
                Ok(transaction) => return Ok(transaction),
                Err(error) => failures.push(format!("{}: {error}", home.folder().display())),
            }
        }
        bail!("there is no place to write the index ({}); set CX_INDEX_DIR to a writable folder", failures.join("; "))
    }

    fn begin_in(home: &Home, on_wait: impl FnOnce()) -> io::Result<Self> {
        create_home(home)?;
        let folder = home.data_folder();
        let lock = open_lock(&folder.join("lock"))?;
        if lock.try_lock().is_err() {
            on_wait();
            lock.lock()?;
        }
        Ok(Self { home: home.clone(), folder, _lock: lock })
    }

    pub fn home(&self) -> &Home {
        &self.home
    }

    /// Where new parts go.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Starts from the index in `other`, which cannot be written.
    pub fn copy_from(&self, other: &Home) -> Result<()> {
        let Some(manifest) = Manifest::read(&other.data_folder())? else { return Ok(()) };
        let manifest = Manifest { stamps: manifest.stamps.filter(|_| other.is_own()), ..manifest };
        manifest.parts().try_for_each(|part| self.take_part(other, part))?;
        self.commit(&manifest)
    }

    /// Parts never change, so two indexes can share one.
    pub fn take_part(&self, other: &Home, part: PartRef) -> Result<()> {
        let from = other.data_folder().join(part.file_name());
        let to = self.folder.join(part.file_name());
        // A link to what cannot be read would be no better.
        open_regular(&from)?;
        if fs::hard_link(&from, &to).is_err() {
            write_atomically(&to, &read_regular(&from, part.length)?)?;
        }
        Ok(())
    }

    pub fn commit(&self, manifest: &Manifest) -> Result<()> {
        let sync_folder = || File::open(&self.folder)?.sync_all();
        // Some file systems cannot sync a folder. Checksums catch what they then lose in a crash.
        sync_folder().ok();
        faults::reach("manifest")?;
        manifest.write(&self.folder)?;
        sync_folder().ok();
        self.remove_unused(manifest);
        Ok(())
    }

    fn remove_unused(&self, manifest: &Manifest) {
        let used: HashSet<String> = manifest.parts().map(PartRef::file_name).collect();
        for entry in list_folder(&self.folder) {
            let name = entry.file_name().to_string_lossy().into_owned();
            let is_part =
                name.strip_suffix(".part").is_some_and(|id| id.len() == 16 && u64::from_str_radix(id, 16).is_ok());
            if (is_part || name.starts_with(TEMPORARY_PREFIX)) && !used.contains(&name) {
                // What stays is only waste, and the next commit tries again.
                faults::reach("remove").and_then(|()| fs::remove_file(entry.path())).ok();
            }
        }
    }
}

/// Makes a home ready for writing.
pub fn create_home(home: &Home) -> io::Result<()> {
    home.create(clean_copy)
}

/// Of an index from elsewhere, keeps only what is checked against the content of files, and no link or device.
fn clean_copy(folder: &Path) -> io::Result<()> {
    for entry in fs::read_dir(folder)?.flatten() {
        let is_history = entry.path().extension().is_some_and(|extension| extension == "history");
        if entry.file_type().is_ok_and(|kind| !kind.is_dir() && (!kind.is_file() || is_history)) {
            fs::remove_file(entry.path()).ok();
        }
    }
    match Manifest::read(folder) {
        Ok(Some(copied)) => Manifest { stamps: None, ..copied }.write(folder).map_err(io::Error::other),
        _ => Ok(()),
    }
}
