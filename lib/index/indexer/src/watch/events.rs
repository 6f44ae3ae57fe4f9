//! Tells from inotify which folders may have changed.

use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::path::Path;

use cx_record::path::locate;
use cx_store::{DirtyFolders, Stamps};
use cx_workspace::Workspace;
use rustc_hash::FxHashMap;
use rustix::fs::inotify::{self, CreateFlags, ReadFlags, WatchFlags};
use rustix::io::Errno;

use super::files::{FileWatches, add_watch};

/// The file systems that only this kernel can change: ext, XFS, Btrfs, tmpfs, overlay, F2FS, ZFS and bcachefs.
const LOCAL_SYSTEMS: [u32; 8] =
    [0xef53, 0x5846_5342, 0x9123_683e, 0x0102_1994, 0x794c_7630, 0xf2f5_2010, 0x2fc1_2fc1, 0xca45_1a4e];

pub struct Events {
    queue: OwnedFd,
    /// By watch: the root and the folder in it.
    folders: FxHashMap<i32, (usize, String)>,
    files: FileWatches,
}

/// What the queued events call for.
#[derive(Default)]
pub struct News {
    pub dirty: DirtyFolders,
    /// Events were lost, or a folder came, went or moved, so the watches no longer match the tree.
    pub needs_sweep: bool,
}

impl Events {
    /// The error says why there can be none.
    pub fn new() -> Result<Self, String> {
        let queue = inotify::init(CreateFlags::CLOEXEC | CreateFlags::NONBLOCK)
            .map_err(|error| format!("no inotify instance is left ({error}); raise fs.inotify.max_user_instances"))?;
        Ok(Self { queue, folders: FxHashMap::default(), files: FileWatches::default() })
    }

    pub fn queue(&self) -> BorrowedFd<'_> {
        self.queue.as_fd()
    }

    /// Watches exactly the stamped folders, and tells whether any was not watched before.
    pub fn cover(&mut self, workspace: &Workspace, stamps: &Stamps) -> Result<bool, String> {
        let old = std::mem::take(&mut self.folders);
        let mut is_wider = false;
        for (nth, (root, stamps)) in workspace.roots.iter().zip(&stamps.0).enumerate() {
            for folder in &stamps.folders {
                let Some(watch) = self.add(&locate(&root.folder, &folder.path))? else { continue };
                let place = (nth, folder.path.clone());
                is_wider |= old.get(&watch) != Some(&place);
                if self.folders.insert(watch, place).is_some() {
                    return Err(format!("{} is mounted twice in the workspace", folder.path));
                }
            }
        }
        for &watch in old.keys().filter(|watch| !self.folders.contains_key(watch)) {
            inotify::remove_watch(&self.queue, watch).ok();
        }
        Ok(is_wider)
    }

    /// Watches exactly the stamped files. What may have been missed meanwhile is added to `news`.
    pub fn cover_files(&mut self, workspace: &Workspace, stamps: &Stamps, news: &mut News) -> Result<(), String> {
        let released = self.files.cover(self.queue.as_fd(), workspace, stamps, &mut news.dirty)?;
        for watch in released.into_iter().filter(|watch| !self.folders.contains_key(watch)) {
            inotify::remove_watch(&self.queue, watch).ok();
        }
        Ok(())
    }

    fn add(&self, folder: &Path) -> Result<Option<i32>, String> {
        if rustix::fs::statfs(folder).is_ok_and(|system| !LOCAL_SYSTEMS.contains(&(system.f_type as u32))) {
            return Err(format!("{} is on a file system that can change without events", folder.display()));
        }
        let changes = WatchFlags::MODIFY | WatchFlags::ATTRIB | WatchFlags::CLOSE_WRITE | WatchFlags::CREATE;
        let moves = WatchFlags::DELETE | WatchFlags::DELETE_SELF | WatchFlags::MOVE | WatchFlags::MOVE_SELF;
        add_watch(self.queue(), folder, changes | moves | WatchFlags::ONLYDIR)
    }

    pub fn drain(&self, news: &mut News) {
        let upheavals = ReadFlags::ISDIR | ReadFlags::DELETE_SELF | ReadFlags::MOVE_SELF | ReadFlags::UNMOUNT;
        let mut buffer = [MaybeUninit::uninit(); 64 << 10];
        let mut reader = inotify::Reader::new(&self.queue, &mut buffer);
        loop {
            match reader.next() {
                Ok(event) if event.events().contains(ReadFlags::QUEUE_OVERFLOW) => news.needs_sweep = true,
                Ok(event) => {
                    news.dirty.extend(self.files.folders_of(event.wd()).cloned());
                    let Some(place) = self.folders.get(&event.wd()) else { continue };
                    news.needs_sweep |= event.events().intersects(upheavals);
                    news.dirty.insert(place.clone());
                }
                Err(Errno::AGAIN) => return,
                Err(Errno::INTR) => {}
                Err(_) => {
                    news.needs_sweep = true;
                    return;
                }
            }
        }
    }
}
