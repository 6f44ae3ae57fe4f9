//! A watch on each file. A folder's watch reports only what is done through a name in that folder, so it misses a
//! write through a hard link elsewhere, and the making of such a link.

use std::collections::BTreeSet;
use std::os::fd::BorrowedFd;
use std::path::Path;

use cx_record::path::locate;
use cx_store::{DirtyFolders, Folder, Skip, Stamps};
use cx_workspace::Workspace;
use rustc_hash::FxHashMap;
use rustix::fs::inotify::{self, WatchFlags};
use rustix::io::Errno;

/// A root's position, and a folder in it.
type Place = (usize, String);

#[derive(Default)]
pub struct FileWatches {
    /// Each folder as it was when its files were watched, with their watches.
    covered: FxHashMap<Place, (Folder, Vec<i32>)>,
    /// By watch: the folders in which the file has a name.
    places: FxHashMap<i32, BTreeSet<Place>>,
}

impl FileWatches {
    pub fn folders_of(&self, watch: i32) -> impl Iterator<Item = &Place> {
        self.places.get(&watch).into_iter().flatten()
    }

    /// Watches the stamped files, and gives the watches that are no longer needed. A file may have been written
    /// before its watch began, so its folder joins `dirty`.
    pub fn cover(
        &mut self,
        queue: BorrowedFd<'_>,
        workspace: &Workspace,
        stamps: &Stamps,
        dirty: &mut DirtyFolders,
    ) -> Result<Vec<i32>, String> {
        let stamped = |(nth, path): &Place| stamps.0.get(*nth).and_then(|root| root.folder(path));
        let mut released = Vec::new();
        for (place, (_, watches)) in self.covered.extract_if(|place, (folder, _)| stamped(place) != Some(folder)) {
            for watch in watches {
                self.places.entry(watch).or_default().remove(&place);
                released.push(watch);
            }
        }
        for (nth, (root, stamps)) in workspace.roots.iter().zip(&stamps.0).enumerate() {
            for folder in &stamps.folders {
                let place = (nth, folder.path.clone());
                if self.covered.contains_key(&place) {
                    continue;
                }
                let watches = watch_files(queue, &locate(&root.folder, &folder.path), folder)?;
                for &watch in &watches {
                    self.places.entry(watch).or_default().insert(place.clone());
                }
                dirty.insert(place.clone());
                self.covered.insert(place, (folder.clone(), watches));
            }
        }
        released.retain(|watch| self.places.get(watch).is_some_and(BTreeSet::is_empty));
        for watch in &released {
            self.places.remove(watch);
        }
        Ok(released)
    }
}

fn watch_files(queue: BorrowedFd<'_>, location: &Path, folder: &Folder) -> Result<Vec<i32>, String> {
    // A name may have become a watched folder's meanwhile, whose events must not be narrowed.
    let flags = WatchFlags::MODIFY | WatchFlags::ATTRIB | WatchFlags::CLOSE_WRITE | WatchFlags::MASK_ADD;
    let mut watches = Vec::new();
    for (name, entry) in folder.names.iter().zip(&folder.entries) {
        if entry.skip.is_none_or(Skip::is_by_content) {
            watches.extend(add_watch(queue, &locate(location, name), flags)?);
        }
    }
    Ok(watches)
}

/// `None` for what is gone or unreadable, of which the folder around it has news.
pub fn add_watch(queue: BorrowedFd<'_>, path: &Path, flags: WatchFlags) -> Result<Option<i32>, String> {
    match inotify::add_watch(queue, path, flags | WatchFlags::DONT_FOLLOW) {
        Ok(watch) => Ok(Some(watch)),
        Err(Errno::NOENT | Errno::NOTDIR | Errno::ACCESS) => Ok(None),
        Err(Errno::NOSPC) => Err("no inotify watch is left; raise fs.inotify.max_user_watches".to_owned()),
        Err(error) => Err(format!("cannot watch {}: {error}", path.display())),
    }
}
