//! Compares the tree with its stamps while a query is already at work, on the cores that the query leaves idle.

use std::path::Path;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use cx_workspace::Workspace;

use crate::cancel::Cancel;
use crate::format::container::PartRef;
use crate::format::stamps::Stamps;

#[derive(Clone, Copy, PartialEq)]
pub enum Fault {
    TreeChanged,
    StampsUnreadable,
}

pub struct Sweep<'a> {
    workspace: &'a Workspace,
    folder: &'a Path,
    part: PartRef,
    /// That of the query, which a fault stops.
    cancel: &'a Cancel,
    stamps: OnceLock<Option<Stamps>>,
    /// For each root, the next folder that no thread has taken.
    next: Vec<AtomicUsize>,
    fault: OnceLock<Fault>,
}

impl<'a> Sweep<'a> {
    /// The stamps are the `part` in `folder`.
    pub fn new(workspace: &'a Workspace, folder: &'a Path, part: PartRef, cancel: &'a Cancel) -> Self {
        let next = workspace.roots.iter().map(|_| AtomicUsize::new(0)).collect();
        Self { workspace, folder, part, cancel, stamps: OnceLock::new(), next, fault: OnceLock::new() }
    }

    /// Runs `query` beside the sweep. Its result counts only if there is no fault.
    pub fn beside<T>(self, query: impl FnOnce() -> T) -> Result<T, Fault> {
        let result = std::thread::scope(|scope| {
            // Without that thread, all is left for afterwards.
            std::thread::Builder::new().spawn_scoped(scope, || self.work()).ok();
            let result = query();
            rayon::scope(|scope| (0..rayon::current_num_threads()).for_each(|_| scope.spawn(|_| self.work())));
            result
        });
        self.fault.get().map_or(Ok(result), |fault| Err(*fault))
    }

    fn work(&self) {
        let stamps = self.stamps.get_or_init(|| Stamps::read(self.folder, self.part).ok());
        let Some(Stamps(roots)) = stamps.as_ref().filter(|stamps| stamps.0.len() == self.next.len()) else {
            return self.stop(Fault::StampsUnreadable);
        };
        for ((stamps, root), next) in roots.iter().zip(&self.workspace.roots).zip(&self.next) {
            while self.fault.get().is_none() {
                let has_changed = match next.fetch_add(1, Ordering::Relaxed) {
                    0 => stamps.have_rules_changed(),
                    nth if let Some(folder) = stamps.folders.get(nth - 1) => !folder.changes(&root.folder).is_empty(),
                    _ => break,
                };
                if has_changed {
                    self.stop(Fault::TreeChanged);
                }
            }
        }
    }

    fn stop(&self, fault: Fault) {
        self.fault.get_or_init(|| fault);
        self.cancel.cancel();
    }
}
