//! Brings one root's segments and stamps up to date.

use std::path::Path;

use anyhow::Result;
use cx_embed::Table;
use cx_record::path::join;
use cx_store::{Change, Damage, DirtyFolders, Entry, RootEntry, RootStamps, Segment, SegmentEntry, Skip, Stamp};
use cx_workspace::{Root, Workspace};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::files::{FileIndexer, Pending};
use crate::progress::Progress;
use crate::reuse::Journal;
use crate::walk::{self, Listing};
use crate::{compact, model};

#[derive(Clone, Copy, Debug, Default)]
pub struct Counts {
    pub files: usize,
    pub indexed: usize,
    pub removed: usize,
}

/// Where the index has a version of a file.
struct Stored {
    segment: usize,
    doc: u32,
    hash: u64,
    /// Whether the segment was in the index already. If not, the file's stamp says nothing of this version.
    is_own: bool,
}

pub struct RootUpdate<'a> {
    pub workspace: &'a Workspace,
    pub root: &'a Root,
    /// Where the index's parts are.
    pub folder: &'a Path,
    pub table: Option<&'a Table>,
    pub verify: bool,
    pub journal: &'a Journal,
    /// The only folders that can have changed, with the position of this root.
    pub dirty: Option<(usize, &'a DirtyFolders)>,
    pub must_walk: bool,
}

impl RootUpdate<'_> {
    /// `reusable` are segments from outside the index that may hold some of the root's files.
    pub fn run(
        &self,
        old: RootEntry,
        reusable: Vec<SegmentEntry>,
        old_stamps: Option<&RootStamps>,
        counts: &mut Counts,
    ) -> Result<(RootEntry, RootStamps)> {
        let (mut entries, mut segments) = self.open_intact(old.segments, self.verify)?;
        let own = entries.len();
        let reusable =
            reusable.into_iter().filter(|other| entries.iter().all(|entry| entry.data != other.data)).collect();
        // One that cannot be read is merely of no use.
        let (reusable_entries, reusable_segments) = self.open_intact(reusable, true).unwrap_or_default();
        entries.extend(reusable_entries);
        segments.extend(reusable_segments);

        let mut stored = FxHashMap::default();
        let mut superseded = Vec::new();
        for (nth, (entry, segment)) in entries.iter().zip(&segments).enumerate() {
            for (doc, file) in entry.live(segment) {
                let version = Stored { segment: nth, doc, hash: file.hash, is_own: nth < own };
                superseded.extend(stored.insert(segment.path(doc), version));
            }
        }
        let known = old_stamps.filter(|_| !self.must_walk).and_then(|stamps| self.relist(stamps, old.links));
        let Listing { mut stamps, links } =
            known.unwrap_or_else(|| marked(walk::list(self.workspace, self.root, None), old_stamps));
        let new_entries = self.index_changed_files(&mut stamps, &mut stored, counts)?;

        for dead in stored.into_values().chain(superseded) {
            entries[dead.segment].dead.push(dead.doc);
        }
        entries.iter_mut().for_each(|entry| entry.dead.sort_unstable());
        self.add_missing_vectors(&mut entries, &segments)?;
        entries.extend(new_entries);
        Ok((RootEntry { name: self.root.name.clone(), segments: compact::run(self.folder, entries)?, links }, stamps))
    }

    /// Reads the files that their stamps do not show to be unchanged, stamps them again, and gives the new segments.
    /// What is left in `stored` afterwards has changed or gone.
    fn index_changed_files(
        &self,
        stamps: &mut RootStamps,
        stored: &mut FxHashMap<&str, Stored>,
        counts: &mut Counts,
    ) -> Result<Vec<SegmentEntry>> {
        let mut pending = Vec::new();
        let mut slots = Vec::new();
        for folder in &mut stamps.folders {
            let entries = folder.names.iter().zip(&mut folder.entries);
            for (name, entry) in entries.filter(|(_, entry)| entry.skip.is_none_or(Skip::is_by_content)) {
                let path = join(&folder.path, name);
                let is_sure = entry.stamp != Stamp::UNSETTLED
                    && entry.racy_hash.is_none()
                    && stored.get(path.as_str()).is_none_or(|version| version.is_own);
                if is_sure && entry.skip.is_none() && stored.remove(path.as_str()).is_some() {
                    counts.files += 1;
                } else if !is_sure || entry.skip.is_none() {
                    pending.push(Pending { indexed_hash: stored.get(path.as_str()).map(|version| version.hash), path });
                    slots.push(entry);
                }
            }
        }
        let indexer = FileIndexer {
            root: self.root,
            folder: self.folder,
            table: self.table,
            encoding: self.workspace.config.encoding,
            progress: Progress::counted(&format!("indexing {}", self.root.name), pending.len(), "files"),
            journal: self.journal,
        };
        let (outcomes, new_entries) = indexer.run(&pending)?;
        let mut replaced = 0;
        for ((file, slot), outcome) in pending.iter().zip(slots).zip(outcomes) {
            *slot = outcome.entry;
            if outcome.is_unchanged {
                stored.remove(file.path.as_str());
            } else if slot.skip.is_none() {
                counts.indexed += 1;
                replaced += usize::from(file.indexed_hash.is_some());
            }
            counts.files += usize::from(slot.skip.is_none());
        }
        counts.removed += stored.len() - replaced;
        Ok(new_entries)
    }

    fn add_missing_vectors(&self, entries: &mut [SegmentEntry], segments: &[Segment]) -> Result<()> {
        let Some(table) = self.table else { return Ok(()) };
        let encoding = self.workspace.config.encoding;
        let lacking = entries.par_iter_mut().zip(segments).filter(|(entry, _)| entry.vectors.is_none());
        lacking.try_for_each(|(entry, segment)| {
            entry.vectors =
                Some(model::embed_segment(&self.root.folder, self.folder, table, encoding, segment, entry)?);
            Ok(())
        })
    }

    /// Leaves out the segments that are damaged, whose files then count as new.
    fn open_intact(&self, entries: Vec<SegmentEntry>, verify: bool) -> Result<(Vec<SegmentEntry>, Vec<Segment>)> {
        let open = |entry: SegmentEntry| {
            let segment = Segment::open(self.folder, &entry).and_then(|segment| {
                if verify {
                    segment.verify()?;
                }
                Ok(segment)
            });
            match segment {
                Err(error) if error.is::<Damage>() => None,
                segment => Some(segment.map(|segment| (entry, segment))),
            }
        };
        Ok(entries.into_par_iter().filter_map(open).collect::<Result<Vec<_>>>()?.into_iter().unzip())
    }

    /// The old listing with its changed files marked and its changed folders read again. `None` if a rule has changed.
    fn relist(&self, old: &RootStamps, links: Vec<(String, String)>) -> Option<Listing> {
        let mut files = Vec::new();
        let mut folders = Vec::new();
        for change in old.changes(&self.root.folder, self.dirty).collect::<Vec<_>>() {
            match change {
                Change::File(path) => files.push(path),
                Change::Folder(path) => folders.push(path),
                Change::Tree => return None,
            }
        }
        let mut listing = Listing { stamps: old.clone(), links };
        if !folders.is_empty() {
            listing = marked(walk::list_again(self.workspace, self.root, listing, folders)?, Some(old));
        }
        for path in files {
            if let Some(entry) = listing.stamps.entry_mut(&path) {
                entry.stamp = Stamp::UNSETTLED;
            }
        }
        Some(listing)
    }
}

/// Gives each file of a new listing its old entry if its stamp is the same, and marks it if not.
fn marked(mut listing: Listing, old: Option<&RootStamps>) -> Listing {
    for folder in &mut listing.stamps.folders {
        let before = old.and_then(|old| old.folder(&folder.path));
        if before == Some(folder) {
            continue;
        }
        let before: FxHashMap<_, _> = before.into_iter().flat_map(|it| it.names.iter().zip(&it.entries)).collect();
        for (name, entry) in folder.names.iter().zip(&mut folder.entries).filter(|(_, entry)| entry.skip.is_none()) {
            let same = before.get(name).filter(|old| old.stamp == entry.stamp);
            *entry = same.map_or(Entry { stamp: Stamp::UNSETTLED, ..*entry }, |old| **old);
        }
    }
    listing
}
