//! Writes files so that nobody sees half of one, and folders so that no other user sees into them.

use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::path::Path;
use std::sync::atomic::{AtomicU32, Ordering};

use anyhow::{Context, Result};
use rustix::fs::{Mode, OFlags};

use crate::faults;

/// The name of a file starts so until it is complete.
pub const TEMPORARY_PREFIX: &str = "cx-writing-";

/// Writes the file under a temporary name, syncs it, and then renames it.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    static COUNTER: AtomicU32 = AtomicU32::new(0);
    let serial = COUNTER.fetch_add(1, Ordering::Relaxed);
    let temporary = path.with_file_name(format!("{TEMPORARY_PREFIX}{}-{serial}", std::process::id()));
    let written = write_and_rename(&temporary, path, bytes);
    if written.is_err() {
        fs::remove_file(&temporary).ok();
    }
    written.with_context(|| {
        format!("cannot write {}; free some space there, or set CX_INDEX_DIR to another folder", path.display())
    })
}

fn write_and_rename(temporary: &Path, path: &Path, bytes: &[u8]) -> io::Result<()> {
    // A process that died may have had the same id.
    fs::remove_file(temporary).ok();
    let mut file = File::create_new(temporary)?;
    faults::reach("create")?;
    file.write_all(bytes)?;
    faults::reach("write")?;
    file.sync_all()?;
    fs::rename(temporary, path)?;
    faults::reach("rename")
}

/// Opens a file to take a lock on. The system releases that lock when its holder dies.
pub fn open_lock(path: &Path) -> io::Result<File> {
    let flags = OFlags::CREATE | OFlags::RDWR | OFlags::NOFOLLOW | OFlags::CLOEXEC;
    Ok(File::from(rustix::fs::open(path, flags, Mode::from_raw_mode(0o666))?))
}

/// Creates a folder that only its user can enter. One that is there already is made so.
pub fn create_private(folder: &Path) -> io::Result<()> {
    fs::DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
    make_private(folder)
}

/// Fails for another user's folder, since that user could read whatever is put there.
pub fn make_private(folder: &Path) -> io::Result<()> {
    let found = folder.metadata()?;
    if found.uid() != rustix::process::geteuid().as_raw() {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it belongs to another user"));
    }
    if found.mode() & 0o077 != 0 {
        // A file system without permissions has none for the source either.
        fs::set_permissions(folder, fs::Permissions::from_mode(found.mode() & 0o700)).ok();
    }
    Ok(())
}
