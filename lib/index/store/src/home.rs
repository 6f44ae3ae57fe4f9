//! The folders in which a workspace's index may live.

use std::fs;
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use crate::{FORMAT_VERSION, Manifest, git, hash, manifest};

pub(crate) const IN_TREE: &str = ".cx";
/// Marks a folder as cx's, and holds its seal.
const ORIGIN: &str = "origin";
const MEMORY: &str = "/dev/shm";

fn folder_from(variable: &str) -> Option<PathBuf> {
    std::env::var_os(variable).filter(|value| !value.is_empty()).and_then(|value| std::path::absolute(value).ok())
}

/// cx's folder in the user's cache, if the user has one.
pub fn cache_folder() -> Option<PathBuf> {
    Some(folder_from("XDG_CACHE_HOME").or_else(|| Some(folder_from("HOME")?.join(".cache")))?.join("cx"))
}

/// Makes a folder that only its user can enter, or makes one so that is there.
pub fn create_private(folder: &Path) -> io::Result<()> {
    fs::DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
    make_private(folder)
}

/// Fails for another user's folder, since that user could read whatever is put there.
fn make_private(folder: &Path) -> io::Result<()> {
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

#[derive(Clone, Debug, PartialEq)]
pub struct Home {
    folder: PathBuf,
    place: Place,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Place {
    Tree,
    Chosen,
    Cache,
    /// Shared with other users.
    Temporary,
    /// Likewise, and in memory. An agent's read-only sandbox has nothing else to write to.
    Memory,
}

impl Home {
    /// The places for the index of the workspace at `workspace`, best first.
    pub(crate) fn candidates(workspace: &Path) -> Vec<Self> {
        let label = workspace.file_name().unwrap_or_default().to_string_lossy();
        let label: String = label.chars().filter(char::is_ascii_alphanumeric).take(40).collect();
        let name = format!("{label}-{:016x}", hash(workspace.as_os_str().as_encoded_bytes()));
        let own = format!("cx-{}", rustix::process::getuid().as_raw());
        let first = match folder_from("CX_INDEX_DIR") {
            Some(chosen) => Self { folder: chosen.join(&name), place: Place::Chosen },
            None => Self { folder: workspace.join(IN_TREE), place: Place::Tree },
        };
        // Each chosen folder has fallbacks of its own, so that it never sees another's workspaces.
        let name = match first.place {
            Place::Chosen => format!("{label}-{:016x}", hash(first.folder.as_os_str().as_encoded_bytes())),
            _ => name,
        };
        let cached = cache_folder().map(|cache| Self { folder: cache.join("index").join(&name), place: Place::Cache });
        let shared = |folder: &Path, place| Self { folder: folder.join(&own).join(&name), place };
        let in_memory = Path::new(MEMORY).is_dir().then(|| shared(Path::new(MEMORY), Place::Memory));
        let homes = [Some(first), cached, Some(shared(&std::env::temp_dir(), Place::Temporary)), in_memory];
        homes.into_iter().flatten().filter(Self::is_trusted).collect()
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The folder of this format version.
    pub fn data_folder(&self) -> PathBuf {
        self.folder.join(format!("v{FORMAT_VERSION}"))
    }

    pub(crate) fn exists(&self) -> bool {
        self.folder.join(ORIGIN).exists() || self.committed_at().is_some()
    }

    pub fn committed_at(&self) -> Option<SystemTime> {
        self.data_folder().join(manifest::FILE_NAME).metadata().and_then(|manifest| manifest.modified()).ok()
    }

    /// Whether the user's own cx made what is here. What arrives with a repository is not to be believed.
    fn is_trusted(&self) -> bool {
        match self.place {
            Place::Chosen | Place::Cache => true,
            Place::Temporary | Place::Memory => match self.folder.parent().map(Path::symlink_metadata) {
                Some(Ok(shared)) => shared.is_dir() && shared.uid() == rustix::process::getuid().as_raw(),
                _ => true,
            },
            Place::Tree => {
                let Ok(found) = self.folder.symlink_metadata() else { return true };
                let is_tracked = || {
                    git::tracked_files(&self.folder.with_file_name(""), IN_TREE).is_some_and(|files| !files.is_empty())
                };
                found.is_dir() && !self.data_folder().is_symlink() && (self.is_sealed() || !is_tracked())
            }
        }
    }

    /// A value that only someone who can see this very folder knows, so that no download can carry it.
    pub(crate) fn seal(&self) -> String {
        let identity = self.folder.symlink_metadata().map(|folder| {
            let born = folder.created().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
            format!("{} {born:?}", folder.ino())
        });
        format!("{:016x}", hash(identity.unwrap_or_default().as_bytes()))
    }

    pub(crate) fn is_in_tree(&self) -> bool {
        self.place == Place::Tree
    }

    pub fn is_in_memory(&self) -> bool {
        self.place == Place::Memory
    }

    fn is_sealed(&self) -> bool {
        let origin = self.folder.join(ORIGIN);
        crate::read_regular(&origin, 64).is_ok_and(|seal| seal == self.seal().as_bytes())
    }

    /// Whether what it says about the tree can be believed without a look.
    pub(crate) fn is_own(&self) -> bool {
        !self.is_in_tree() || self.is_sealed()
    }

    /// Of an index from elsewhere, keeps only what is checked against the content of files, and no link or device.
    fn disown_copy(&self) -> io::Result<()> {
        if self.is_own() {
            return Ok(());
        }
        for entry in fs::read_dir(self.data_folder())?.flatten() {
            let is_history = entry.path().extension().is_some_and(|extension| extension == "history");
            if entry.file_type().is_ok_and(|kind| !kind.is_dir() && (!kind.is_file() || is_history)) {
                fs::remove_file(entry.path()).ok();
            }
        }
        match Manifest::read(&self.data_folder()) {
            Ok(Some(copied)) => {
                Manifest { stamps: None, ..copied }.write(&self.data_folder()).map_err(io::Error::other)
            }
            _ => Ok(()),
        }
    }

    /// Its folder, after the one around it where that holds nothing but the user's indexes.
    fn own_folders(&self) -> impl Iterator<Item = &Path> {
        let around = self.folder.parent().filter(|_| !matches!(self.place, Place::Tree | Place::Chosen));
        around.into_iter().chain([self.folder.as_path()])
    }

    /// Closes an index that others can read, as one that was copied. It holds the words of files that they may not read.
    pub(crate) fn close_to_others(&self) {
        if self.exists() {
            self.own_folders().for_each(|folder| drop(make_private(folder)));
        }
    }

    pub(crate) fn create(&self) -> io::Result<()> {
        self.own_folders().try_for_each(create_private)?;
        fs::DirBuilder::new().recursive(true).mode(0o700).create(self.data_folder())?;
        rustix::fs::access(self.data_folder(), rustix::fs::Access::WRITE_OK)?;
        if !self.is_sealed() {
            self.disown_copy()?;
            for (name, content) in [(".gitignore", "*\n"), (ORIGIN, &self.seal())] {
                crate::commit::write_atomically(&self.folder.join(name), content.as_bytes())
                    .map_err(io::Error::other)?;
            }
        }
        Ok(())
    }
}
