//! The watcher for systems other than Linux. On macOS its events are those of FSEvents.
//!
//! They may arrive after the write has returned, so this watcher vouches for nothing, and queries check the stamps
//! themselves. It spares them the update.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use anyhow::Result;
use cx_record::path::{folder_of, name_of, to_text};
use cx_record::tell;
use cx_store::Stamps;
use cx_workspace::{Home, INTERNAL_NAMES, Workspace};
use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};

use crate::update::{Options, update};

/// How long writes are left to settle.
const SETTLING: Duration = Duration::from_millis(100);
/// No event tells of new roots, or of rules outside the tree.
const LONGEST_WAIT: Duration = Duration::from_secs(60);

/// Keeps the index current until events cannot be had, and gives the reason.
#[cfg_attr(target_os = "linux", expect(dead_code, reason = "Linux only runs the tests of this module"))]
pub fn until_unable(home: &Home, find_workspace: &dyn Fn() -> Result<Workspace>) -> Result<String> {
    let roots_of = |workspace: &Workspace| Vec::from_iter(workspace.roots.iter().map(|root| root.folder.clone()));
    loop {
        let mut workspace = find_workspace()?;
        let events = match Events::below(roots_of(&workspace), home.folder()) {
            Ok(events) => events,
            Err(error) => return Ok(format!("the system gives no events ({error})")),
        };
        tell("cx-index", "watching; Ctrl-C stops it");
        while roots_of(&workspace) == events.roots {
            // A failure, such as a full disk, may pass.
            let updated =
                update(&workspace, Options::default()).map_err(|error| tell("cx-index", &format!("{error:#}")));
            let stamps = updated.ok().and_then(|summary| summary.stamps).map(|(_, stamps)| stamps);
            events.wait(&stamps.unwrap_or_default(), LONGEST_WAIT);
            workspace = find_workspace()?;
        }
    }
}

struct Events {
    roots: Vec<PathBuf>,
    index: PathBuf,
    queue: Receiver<notify::Result<Event>>,
    _source: RecommendedWatcher,
}

impl Events {
    fn below(roots: Vec<PathBuf>, index: &Path) -> notify::Result<Self> {
        let (sender, queue) = mpsc::channel();
        let mut source = notify::recommended_watcher(sender)?;
        roots.iter().try_for_each(|root| source.watch(root, RecursiveMode::Recursive))?;
        Ok(Self { roots, index: index.to_owned(), queue, _source: source })
    }

    /// Returns once something has happened that may change the index, and tells whether it did within `limit`.
    fn wait(&self, stamps: &Stamps, limit: Duration) -> bool {
        let deadline = Instant::now() + limit;
        let next = || self.queue.recv_timeout(deadline.checked_duration_since(Instant::now())?).ok();
        let has_news = std::iter::from_fn(next).any(|event| match event {
            Ok(event) if event.kind.is_access() => false,
            Ok(event) => event.need_rescan() || event.paths.iter().any(|path| self.concerns(stamps, path)),
            Err(_) => true,
        });
        if has_news {
            std::thread::sleep(SETTLING);
            self.queue.try_iter().for_each(drop);
        }
        has_news
    }

    /// Whether `path` lies in a folder that the index knows. A build's output, and the index itself, do not.
    fn concerns(&self, stamps: &Stamps, path: &Path) -> bool {
        let is_known = |(root, stamps): (&PathBuf, &cx_store::RootStamps)| {
            let inside = path.strip_prefix(root).map(to_text);
            inside.is_ok_and(|path| {
                !INTERNAL_NAMES.contains(&name_of(&path)) && stamps.folder(folder_of(&path)).is_some()
            })
        };
        !path.starts_with(&self.index) && self.roots.iter().zip(&stamps.0).any(is_known)
    }
}

#[cfg(test)]
mod tests {
    use cx_store::{Folder, RootStamps, Stamp};

    use super::*;

    #[test]
    fn only_a_change_in_a_known_folder_is_news() {
        let scratch = tempfile::tempdir().unwrap();
        let root = scratch.path().canonicalize().unwrap();
        for folder in ["src", "target", ".cx", ".git"] {
            std::fs::create_dir(root.join(folder)).unwrap();
        }
        let known = |path: &str| Folder {
            path: path.into(),
            stamp: Stamp::ABSENT,
            names: Default::default(),
            entries: Vec::new(),
        };
        let stamps = Stamps(vec![RootStamps { folders: vec![known(""), known("src")], rules: Vec::new() }]);
        let events = Events::below(vec![root.clone()], &root.join(".cx")).unwrap();

        std::fs::write(root.join("src/a.rs"), "a").unwrap();
        assert!(events.wait(&stamps, LONGEST_WAIT));
        for (path, is_news) in [("new.rs", true), ("target/a.o", false), (".git", false), (".cx/v1", false)] {
            assert_eq!(events.concerns(&stamps, &root.join(path)), is_news, "{path}");
        }
    }
}
