//! Tells whether a tree still is what was indexed, by one `lstat` of each known file and folder.
//!
//! A new, renamed or deleted entry shows in its folder's stamp. A stamp covers the change time, which no
//! program can set back. Two writes within one clock tick share it, though, so a file that was read that
//! soon after a write also keeps a hash of its content, and is compared by that until it is stamped again.

use std::os::fd::{AsFd, BorrowedFd};
use std::path::Path;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use anyhow::Result;
use bincode::{Decode, Encode};
use cx_disk::{hash, read_regular};
use cx_facts::Strings;
use cx_record::path::{folder_of, join, locate, name_of, unescape};
use cx_workspace::{IGNORE_FILES, Workspace};
use rayon::prelude::*;
use rustix::fs::{AtFlags, CWD, Mode, OFlags, Stat};

use super::codec::{MAX_FILE_BYTES, decode, encode};
use super::container::{Container, PartRef};

const SECTION: &str = "stamps";
/// A folder that is not to be listed is quicker to open.
#[cfg(target_os = "linux")]
const FOR_LOOKUPS: OFlags = OFlags::PATH;
#[cfg(not(target_os = "linux"))]
const FOR_LOOKUPS: OFlags = OFlags::empty();

#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
pub struct Stamp(u64);

impl Stamp {
    /// Two ticks of the coarsest kernel clock.
    pub const TICK: Duration = Duration::from_millis(20);
    /// For file systems that keep whole seconds, or pairs of them.
    const COARSE_TICK: Duration = Duration::from_secs(2);
    pub const ABSENT: Self = Self(0);
    /// Equals no real stamp, so that the next query looks again.
    pub const UNSETTLED: Self = Self(1);

    /// The stamp of `path`, and whether any write after `since` is sure to change it.
    pub fn take(path: &Path, since: SystemTime) -> (Self, bool) {
        let Ok(stat) = rustix::fs::lstat(path) else { return (Self::ABSENT, true) };
        let changed = UNIX_EPOCH + Duration::new(stat.st_ctime.max(0) as u64, stat.st_ctime_nsec as u32);
        let tick = if stat.st_ctime_nsec == 0 { Self::COARSE_TICK } else { Self::TICK };
        (Self::of(&stat), changed + tick < since)
    }

    /// The stamp of something whose content is not kept, and that was looked at after `since`.
    pub fn settled(path: &Path, since: SystemTime) -> Self {
        match Self::take(path, since) {
            (stamp, true) => stamp,
            _ => Self::UNSETTLED,
        }
    }

    pub(crate) fn of_path(path: &Path) -> Self {
        Self::take(path, UNIX_EPOCH).0
    }

    fn of(stat: &Stat) -> Self {
        let times = [stat.st_mtime as u64, stat.st_mtime_nsec as _, stat.st_ctime as _, stat.st_ctime_nsec as _];
        let fields = [times, [stat.st_size as _, stat.st_ino as _, stat.st_mode as _, 0]];
        Self(hash(fields.map(|row| row.map(u64::to_le_bytes)).as_flattened().as_flattened()))
    }

    fn now(folder: BorrowedFd<'_>, name: &str) -> Self {
        let mut stat = rustix::fs::statat(folder, name, AtFlags::SYMLINK_NOFOLLOW);
        if stat.is_err() && name.contains("\\x") {
            stat = rustix::fs::statat(folder, unescape(name), AtFlags::SYMLINK_NOFOLLOW);
        }
        stat.map_or(Self::ABSENT, |stat| Self::of(&stat))
    }
}

/// Why an entry of a folder is not in the index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
pub enum Skip {
    Binary,
    TooLarge,
    Unreadable,
    Special,
    Secret,
    InnerLink,
    OuterLink,
    DanglingLink,
    Dependencies,
    Worktree,
    OtherRoot,
}

impl Skip {
    pub fn is_link(self) -> bool {
        matches!(self, Self::InnerLink | Self::OuterLink | Self::DanglingLink)
    }

    /// Whether reading the file gave this reason, so that an edit may lift it.
    pub fn is_by_content(self) -> bool {
        matches!(self, Self::Binary | Self::TooLarge | Self::Unreadable | Self::Secret)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Encode, Decode)]
pub struct Entry {
    pub stamp: Stamp,
    /// The hash of the content, where the stamp alone could miss a write.
    pub racy_hash: Option<u64>,
    pub skip: Option<Skip>,
}

#[derive(Clone, Debug, PartialEq, Encode, Decode)]
pub struct Folder {
    pub path: String,
    pub stamp: Stamp,
    pub names: Strings,
    pub entries: Vec<Entry>,
}

#[derive(Clone, Debug, Default, PartialEq, Encode, Decode)]
pub struct RootStamps {
    /// In order of path.
    pub folders: Vec<Folder>,
    /// Files outside the walk that decide what it finds, by absolute path.
    pub rules: Vec<(String, Stamp)>,
}

/// One for each root of the manifest.
#[derive(Clone, Debug, Default, PartialEq, Encode, Decode)]
pub struct Stamps(pub Vec<RootStamps>);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Change {
    /// The content of this known file.
    File(String),
    /// The entries of this known folder.
    Folder(String),
    /// A rule that may alter the set of files anywhere.
    Tree,
}

/// The only folders that can have changed, each with the position of its root.
pub type DirtyFolders = std::collections::BTreeSet<(usize, String)>;

impl Stamps {
    pub fn read(folder: &Path, part: PartRef) -> Result<Self> {
        Ok(decode(Container::open_part(folder, part)?.section(SECTION)?)?)
    }

    /// Whether nothing has changed. The stamps must be those of the workspace's roots.
    pub fn are_current(&self, workspace: &Workspace, dirty: Option<&DirtyFolders>) -> bool {
        let roots = self.0.par_iter().zip(&workspace.roots).enumerate();
        let changes = roots.flat_map(|(nth, (stamps, root))| stamps.changes(&root.folder, dirty.map(|it| (nth, it))));
        self.0.len() == workspace.roots.len() && !changes.any(|_| true)
    }

    pub fn has_folders_of(&self, other: &Self) -> bool {
        let paths = |stamps: &Self| {
            Vec::from_iter(stamps.0.iter().flat_map(|root| &root.folders).map(|it| hash(it.path.as_bytes())))
        };
        paths(self) == paths(other)
    }

    pub fn write(&self, folder: &Path) -> Result<PartRef> {
        Container::write_part(folder, &[(SECTION, &encode(self)?)])
    }
}

impl RootStamps {
    /// Each entry with its root-relative path.
    pub fn entries(&self) -> impl Iterator<Item = (String, Entry)> {
        self.folders.iter().flat_map(|folder| {
            folder.names.iter().zip(&folder.entries).map(|(name, entry)| (join(&folder.path, name), *entry))
        })
    }

    fn position(&self, folder: &str) -> Option<usize> {
        self.folders.binary_search_by(|other| other.path.as_str().cmp(folder)).ok()
    }

    pub fn folder(&self, path: &str) -> Option<&Folder> {
        self.position(path).map(|nth| &self.folders[nth])
    }

    pub fn entry_mut(&mut self, path: &str) -> Option<&mut Entry> {
        let nth = self.position(folder_of(path))?;
        let folder = &mut self.folders[nth];
        folder.entries.get_mut(folder.names.position(name_of(path))?)
    }

    /// What differs now, found on all cores. `dirty` comes with the position of this root.
    pub fn changes<'a>(
        &'a self,
        root: &'a Path,
        dirty: Option<(usize, &DirtyFolders)>,
    ) -> impl ParallelIterator<Item = Change> + use<'a> {
        let folders: Vec<_> = match dirty {
            Some((own, all)) => {
                all.iter().filter(|(nth, _)| *nth == own).filter_map(|(_, path)| self.folder(path)).collect()
            }
            None => self.folders.iter().collect(),
        };
        let of_rules = self.have_rules_changed().then_some(Change::Tree);
        folders.into_par_iter().flat_map_iter(|folder| folder.changes(root)).chain(of_rules)
    }

    pub(crate) fn have_rules_changed(&self) -> bool {
        self.rules.iter().any(|(path, stamp)| Stamp::now(CWD, path) != *stamp)
    }
}

impl Folder {
    pub(crate) fn changes(&self, root: &Path) -> Vec<Change> {
        let path = locate(root, &self.path);
        let Ok(folder) = rustix::fs::open(&path, FOR_LOOKUPS | OFlags::DIRECTORY | OFlags::CLOEXEC, Mode::empty())
        else {
            // A folder that could not be read then either is unchanged.
            let is_same = self.entries.is_empty() && Stamp::of_path(&path) == self.stamp;
            return if is_same { Vec::new() } else { vec![Change::Folder(self.path.clone())] };
        };
        if !rustix::fs::fstat(&folder).is_ok_and(|stat| Stamp::of(&stat) == self.stamp) {
            return vec![Change::Folder(self.path.clone())];
        }
        let mut changes = Vec::new();
        for (name, entry) in self.names.iter().zip(&self.entries) {
            // Only their presence counts, which the folder's stamp covers.
            if matches!(entry.skip, Some(Skip::Special | Skip::Dependencies | Skip::Worktree | Skip::OtherRoot)) {
                continue;
            }
            let has_hash = |wanted: u64| {
                read_regular(&locate(&path, name), MAX_FILE_BYTES).is_ok_and(|bytes| hash(&bytes) == wanted)
            };
            if Stamp::now(folder.as_fd(), name) != entry.stamp || !entry.racy_hash.is_none_or(has_hash) {
                let shapes_tree = entry.skip.is_some_and(Skip::is_link) || IGNORE_FILES.contains(&name);
                changes.push(if shapes_tree { Change::Tree } else { Change::File(join(&self.path, name)) });
            }
        }
        changes
    }
}
