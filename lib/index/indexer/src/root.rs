//! Brings one root's segments and stamps up to date.

use std::path::Path;

use anyhow::Result;
use cx_embed::Table;
use cx_record::path::join;
use cx_store::{
    Change, Damage, Entry, Root, RootEntry, RootStamps, Segment, SegmentEntry, Skip, Stamp, Suspects, Workspace,
};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::intake::{Intake, Pending};
use crate::spares::Journal;
use crate::walk::{self, Listing};
use crate::{Counts, Progress, compact, model};

pub struct Job<'a> {
    pub workspace: &'a Workspace,
    pub root: &'a Root,
    /// Where the index's parts are.
    pub folder: &'a Path,
    pub table: Option<&'a Table>,
    pub verify: bool,
    pub journal: &'a Journal,
    /// With the position of this root.
    pub suspects: Option<(usize, &'a Suspects)>,
    pub must_walk: bool,
}

impl Job<'_> {
    pub fn run(
        &self,
        old: RootEntry,
        spares: Vec<SegmentEntry>,
        old_stamps: Option<&RootStamps>,
        counts: &mut Counts,
    ) -> Result<(RootEntry, RootStamps)> {
        let (mut entries, mut segments) = self.open_intact(old.segments, self.verify)?;
        let own = entries.len();
        let spares = spares.into_iter().filter(|spare| entries.iter().all(|entry| entry.data != spare.data)).collect();
        // One that cannot be read is merely of no use.
        let (spare_entries, spare_segments) = self.open_intact(spares, true).unwrap_or_default();
        entries.extend(spare_entries);
        segments.extend(spare_segments);
        let (mut indexed, mut superseded) = (FxHashMap::<&str, (usize, u32, u64)>::default(), Vec::new());
        for (nth, (entry, segment)) in entries.iter().zip(&segments).enumerate() {
            let files = entry.live(segment);
            superseded.extend(files.filter_map(|(doc, file)| indexed.insert(segment.path(doc), (nth, doc, file.hash))));
        }
        let known = old_stamps.filter(|_| !self.must_walk).and_then(|stamps| self.relist(stamps, old.links));
        let Listing { mut stamps, links } =
            known.unwrap_or_else(|| marked(walk::list(self.workspace, self.root, None), old_stamps));

        // What is left in `indexed` after this has changed or gone.
        let (mut pending, mut slots) = (Vec::new(), Vec::new());
        for folder in &mut stamps.folders {
            for (name, entry) in folder
                .names
                .iter()
                .zip(&mut folder.entries)
                .filter(|(_, entry)| entry.skip.is_none_or(Skip::is_by_content))
            {
                let path = join(&folder.path, name);
                let is_sure = entry.stamp != Stamp::UNSETTLED
                    && entry.doubt.is_none()
                    && indexed.get(path.as_str()).is_none_or(|file| file.0 < own);
                if is_sure && entry.skip.is_none() && indexed.remove(path.as_str()).is_some() {
                    counts.files += 1;
                } else if !is_sure || entry.skip.is_none() {
                    pending.push(Pending { indexed_hash: indexed.get(path.as_str()).map(|file| file.2), path });
                    slots.push(entry);
                }
            }
        }
        let encoding = self.workspace.config.encoding;
        let progress = Progress::counted(&format!("indexing {}", self.root.name), pending.len(), "files");
        let (outcomes, new_entries) = Intake {
            root: &self.root.folder,
            folder: self.folder,
            table: self.table,
            encoding,
            progress,
            note: &|it| self.journal.note(self.root, it),
        }
        .run(&pending)?;
        let mut replaced = 0;
        for ((file, slot), outcome) in pending.iter().zip(slots).zip(outcomes) {
            *slot = outcome.entry;
            if outcome.is_unchanged {
                indexed.remove(file.path.as_str());
            } else if slot.skip.is_none() {
                counts.indexed += 1;
                replaced += usize::from(file.indexed_hash.is_some());
            }
            counts.files += usize::from(slot.skip.is_none());
        }
        counts.removed += indexed.len() - replaced;
        indexed.into_values().chain(superseded).for_each(|(nth, doc, _)| entries[nth].dead.push(doc));
        entries.iter_mut().for_each(|entry| entry.dead.sort_unstable());

        if let Some(table) = self.table {
            let lacking = entries.par_iter_mut().zip(&segments).filter(|(entry, _)| entry.vectors.is_none());
            lacking.try_for_each(|(entry, segment)| -> Result<()> {
                entry.vectors =
                    Some(model::embed_segment(&self.root.folder, self.folder, table, encoding, segment, entry)?);
                Ok(())
            })?;
        }
        entries.extend(new_entries);
        Ok((RootEntry { name: self.root.name.clone(), segments: compact::run(self.folder, entries)?, links }, stamps))
    }

    /// Leaves out the segments that are damaged, whose files then count as new.
    fn open_intact(&self, entries: Vec<SegmentEntry>, verify: bool) -> Result<(Vec<SegmentEntry>, Vec<Segment>)> {
        let open = |entry: SegmentEntry| {
            let segment = Segment::open(self.folder, &entry).and_then(|segment| {
                verify.then(|| segment.verify()).transpose()?;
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
        let (mut files, mut folders) = (Vec::new(), Vec::new());
        for change in old.changes(&self.root.folder, self.suspects).collect::<Vec<_>>() {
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
            listing.stamps.entry_mut(&path).into_iter().for_each(|entry| entry.stamp = Stamp::UNSETTLED);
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
