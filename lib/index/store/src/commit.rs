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
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering};

use anyhow::{Context, Result};
use rustix::fs::{Mode, OFlags};

use crate::{Home, Manifest, PartRef, faults};

pub(crate) const TEMPORARY_PREFIX: &str = "cx-writing-";

pub(crate) fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    static COUNTER: AtomicU32 = AtomicU32::new(0);
    let serial = COUNTER.fetch_add(1, Ordering::Relaxed);
    let temporary = path.with_file_name(format!("{TEMPORARY_PREFIX}{}-{serial}", std::process::id()));
    let write = || {
        // A process that died may have had the same id.
        fs::remove_file(&temporary).ok();
        let mut file = File::create_new(&temporary)?;
        faults::reach("create")?;
        file.write_all(bytes)?;
        faults::reach("write")?;
        file.sync_all()?;
        fs::rename(&temporary, path)?;
        faults::reach("rename")
    };
    write().inspect_err(|_| drop(fs::remove_file(&temporary))).with_context(|| {
        format!("cannot write {}; free some space there, or set CX_INDEX_DIR to another folder", path.display())
    })
}

pub(crate) fn open_lock(path: &Path) -> std::io::Result<File> {
    let flags = OFlags::CREATE | OFlags::RDWR | OFlags::NOFOLLOW | OFlags::CLOEXEC;
    Ok(File::from(rustix::fs::open(path, flags, Mode::from_raw_mode(0o666))?))
}

/// The right to write one index, held until it is dropped.
pub struct Transaction {
    home: Home,
    folder: PathBuf,
    _lock: File,
}

impl Transaction {
    /// Waits for any other writer, calling `on_wait` first if there is one.
    pub fn begin(home: &Home, on_wait: impl FnOnce()) -> std::io::Result<Self> {
        home.create()?;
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
        let (from, to) = (other.data_folder().join(part.file_name()), self.folder.join(part.file_name()));
        // A link to what cannot be read would be no better.
        crate::regular::open_regular(&from)?;
        if fs::hard_link(&from, &to).is_err() {
            write_atomically(&to, &crate::read_regular(&from, part.length)?)?;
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
        for entry in fs::read_dir(&self.folder).into_iter().flatten().flatten() {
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
