//! The folders in which a workspace's index may live, and whether what is in one can be believed.

use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};
use std::{fs, io};

use cx_disk::{create_private, hash, make_private, read_regular, write_atomically};

/// Raised when an older release could no longer read the feature version at the start of a manifest. Each version has a
/// folder of its own in a home.
pub const FORMAT_VERSION: u32 = 1;
/// A home holds an index when its data folder has this file.
pub const MANIFEST_FILE: &str = "manifest";

const IN_TREE: &str = ".cx";
/// Marks a folder as cx's, and holds its seal.
const ORIGIN: &str = "origin";
const MEMORY: &str = "/dev/shm";

#[derive(Clone, Debug, PartialEq)]
pub struct Home {
    folder: PathBuf,
    place: Place,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Place {
    /// In the workspace's folder, so it may have come with a clone or a copy.
    Tree,
    /// Under `CX_INDEX_DIR`.
    Chosen,
    Cache,
    /// In the temporary folder, which is shared with other users.
    Temporary,
    /// Shared too, and in memory. An agent's read-only sandbox has nothing else to write to.
    Memory,
}

impl Home {
    /// The places for the index of the workspace at `workspace`, best first. A relative `CX_INDEX_DIR` starts at `current`.
    pub(crate) fn candidates(workspace: &Path, current: &Path) -> Vec<Self> {
        let label = workspace.file_name().unwrap_or_default().to_string_lossy();
        let label: String = label.chars().filter(char::is_ascii_alphanumeric).take(40).collect();
        let name_after = |path: &Path| format!("{label}-{:016x}", hash(path.as_os_str().as_encoded_bytes()));
        let first = match folder_from("CX_INDEX_DIR", current) {
            Some(chosen) => Self { folder: chosen.join(name_after(workspace)), place: Place::Chosen },
            None => Self { folder: workspace.join(IN_TREE), place: Place::Tree },
        };
        // Each chosen folder has fallbacks of its own, so that it never sees another's workspaces.
        let name = name_after(if first.place == Place::Chosen { &first.folder } else { workspace });
        let in_shared = format!("cx-{}/{name}", rustix::process::getuid().as_raw());

        let mut homes = vec![first];
        homes.extend(cache_folder().map(|cache| Self { folder: cache.join("index").join(name), place: Place::Cache }));
        homes.push(Self { folder: std::env::temp_dir().join(&in_shared), place: Place::Temporary });
        if Path::new(MEMORY).is_dir() {
            homes.push(Self { folder: Path::new(MEMORY).join(in_shared), place: Place::Memory });
        }
        homes.retain(Self::is_trusted);
        homes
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
        self.data_folder().join(MANIFEST_FILE).metadata().and_then(|manifest| manifest.modified()).ok()
    }

    pub fn is_in_memory(&self) -> bool {
        self.place == Place::Memory
    }

    /// Whether cx may use this home at all. What arrives with a repository, or belongs to another user, is not believed.
    fn is_trusted(&self) -> bool {
        match self.place {
            Place::Chosen | Place::Cache => true,
            Place::Temporary | Place::Memory => match self.folder.parent().map(Path::symlink_metadata) {
                Some(Ok(shared)) => shared.is_dir() && shared.uid() == rustix::process::getuid().as_raw(),
                _ => true,
            },
            Place::Tree => {
                let Ok(found) = self.folder.symlink_metadata() else { return true };
                found.is_dir() && !self.data_folder().is_symlink() && (self.is_sealed() || !self.is_tracked())
            }
        }
    }

    fn is_tracked(&self) -> bool {
        cx_git::tracked_files(&self.folder.with_file_name(""), IN_TREE).is_some_and(|files| !files.is_empty())
    }

    /// A value that only someone who can see this very folder knows, so that no download can carry it.
    pub(crate) fn seal(&self) -> String {
        let identity = self.folder.symlink_metadata().map(|folder| {
            let born = folder.created().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
            format!("{} {born:?}", folder.ino())
        });
        format!("{:016x}", hash(identity.unwrap_or_default().as_bytes()))
    }

    /// Whether a file with this seal was written here, as opposed to copied with the tree.
    pub(crate) fn accepts(&self, seal: &str) -> bool {
        self.place != Place::Tree || seal == self.seal()
    }

    fn is_sealed(&self) -> bool {
        read_regular(&self.folder.join(ORIGIN), 64).is_ok_and(|seal| seal == self.seal().as_bytes())
    }

    /// Whether the user's own cx made it, so that what it says about the tree can be believed without a look.
    pub fn is_own(&self) -> bool {
        self.place != Place::Tree || self.is_sealed()
    }

    /// Its folder, after the one around it where that holds nothing but the user's indexes.
    fn own_folders(&self) -> impl Iterator<Item = &Path> {
        let around = self.folder.parent().filter(|_| !matches!(self.place, Place::Tree | Place::Chosen));
        around.into_iter().chain([self.folder.as_path()])
    }

    /// Closes an index that others can read, as one that was copied. It holds the words of files that they may not read.
    pub(crate) fn close_to_others(&self) {
        if self.exists() {
            for folder in self.own_folders() {
                make_private(folder).ok();
            }
        }
    }

    /// Makes the home ready for writing. If it is a copy, `clean_copy` gets its data folder before it is sealed.
    pub fn create(&self, clean_copy: impl FnOnce(&Path) -> io::Result<()>) -> io::Result<()> {
        self.own_folders().try_for_each(create_private)?;
        fs::DirBuilder::new().recursive(true).mode(0o700).create(self.data_folder())?;
        rustix::fs::access(self.data_folder(), rustix::fs::Access::WRITE_OK)?;
        if self.is_sealed() {
            return Ok(());
        }
        if !self.is_own() {
            clean_copy(&self.data_folder())?;
        }
        for (name, content) in [(".gitignore", "*\n"), (ORIGIN, &self.seal())] {
            write_atomically(&self.folder.join(name), content.as_bytes()).map_err(io::Error::other)?;
        }
        Ok(())
    }

    /// Writes one of the files in which the user's choices outlive every rebuild.
    pub(crate) fn write_json(&self, name: &str, content: &impl serde::Serialize) -> anyhow::Result<()> {
        write_atomically(&self.folder.join(name), (serde_json::to_string_pretty(content)? + "\n").as_bytes())
    }
}

/// The home in which the file `name` was written last, and that file.
pub(crate) fn newest_file<'a>(homes: &'a [Home], name: &str) -> Option<(&'a Home, PathBuf)> {
    let files = homes.iter().map(|home| (home, home.folder.join(name))).filter(|(_, file)| file.is_file());
    files.max_by_key(|(_, file)| file.metadata().and_then(|file| file.modified()).ok())
}

/// cx's folder in the user's cache, if the user has one.
pub fn cache_folder() -> Option<PathBuf> {
    let folder = |variable| folder_from(variable, Path::new(""));
    Some(folder("XDG_CACHE_HOME").or_else(|| Some(folder("HOME")?.join(".cache")))?.join("cx"))
}

fn folder_from(variable: &str, base: &Path) -> Option<PathBuf> {
    let value = std::env::var_os(variable).filter(|value| !value.is_empty())?;
    std::path::absolute(base.join(value)).ok()
}
