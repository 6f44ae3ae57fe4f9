//! Brings one root's segments and stamps up to date.

use std::path::Path;

use anyhow::Result;
use cx_embed::Table;
use cx_record::path::join;
use cx_store::{Change, Damage, Entry, Root, RootEntry, RootStamps, Segment, SegmentEntry, Skip, Stamp, Workspace};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::intake::{Intake, Pending};
use crate::walk::{self, Listing};
use crate::{Counts, Progress, compact, model};

pub struct Job<'a> {
    pub workspace: &'a Workspace,
    pub root: &'a Root,
    /// Where the index's parts are.
    pub folder: &'a Path,
    pub table: Option<&'a Table>,
    pub verify: bool,
}

impl Job<'_> {
    pub fn run(
        &self,
        old: RootEntry,
        old_stamps: Option<&RootStamps>,
        must_walk: bool,
        counts: &mut Counts,
    ) -> Result<(RootEntry, RootStamps)> {
        let (mut entries, segments) = self.open_intact(old.segments)?;
        let mut indexed: FxHashMap<&str, (usize, u32, u64)> = FxHashMap::default();
        for (nth, (entry, segment)) in entries.iter().zip(&segments).enumerate() {
            indexed.extend(entry.live(segment).map(|(doc, file)| (segment.path(doc), (nth, doc, file.hash))));
        }
        let known = old_stamps.filter(|_| !must_walk).and_then(|stamps| self.relist(stamps, old.links));
        let Listing { mut stamps, links } = known.unwrap_or_else(|| self.walk(old_stamps));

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
                let is_sure = entry.stamp != Stamp::UNSETTLED && entry.doubt.is_none();
                if is_sure && entry.skip.is_none() && indexed.remove(path.as_str()).is_some() {
                    counts.files += 1;
                } else if !is_sure || entry.skip.is_none() {
                    pending.push(Pending { indexed_hash: indexed.get(path.as_str()).map(|file| file.2), path });
                    slots.push(entry);
                }
            }
        }
        let progress = Progress::files(&format!("indexing {}", self.root.name), pending.len());
        let (outcomes, new_entries) =
            Intake { root: &self.root.folder, folder: self.folder, table: self.table, progress }.run(&pending)?;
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
        indexed.into_values().for_each(|(nth, doc, _)| entries[nth].dead.push(doc));
        entries.iter_mut().for_each(|entry| entry.dead.sort_unstable());

        if let Some(table) = self.table {
            let lacking = entries.par_iter_mut().zip(&segments).filter(|(entry, _)| entry.vectors.is_none());
            lacking.try_for_each(|(entry, segment)| -> Result<()> {
                entry.vectors = Some(model::embed_segment(&self.root.folder, self.folder, table, segment, entry)?);
                Ok(())
            })?;
        }
        entries.extend(new_entries);
        Ok((RootEntry { name: self.root.name.clone(), segments: compact::run(self.folder, entries)?, links }, stamps))
    }

    /// Leaves out the segments that are damaged, whose files then count as new.
    fn open_intact(&self, entries: Vec<SegmentEntry>) -> Result<(Vec<SegmentEntry>, Vec<Segment>)> {
        let open = |entry: SegmentEntry| {
            let segment = Segment::open(self.folder, &entry).and_then(|segment| {
                self.verify.then(|| segment.verify()).transpose()?;
                Ok(segment)
            });
            match segment {
                Err(error) if error.is::<Damage>() => None,
                segment => Some(segment.map(|segment| (entry, segment))),
            }
        };
        Ok(entries.into_par_iter().filter_map(open).collect::<Result<Vec<_>>>()?.into_iter().unzip())
    }

    /// The old listing with its changed files marked, if no file can have come or gone.
    fn relist(&self, old: &RootStamps, links: Vec<(String, String)>) -> Option<Listing> {
        let file = |change| if let Change::File(path) = change { Some(path) } else { None };
        let changed: Vec<String> = old.changes(&self.root.folder).map(file).collect::<Option<_>>()?;
        let mut stamps = old.clone();
        for path in changed {
            stamps.entry_mut(&path)?.stamp = Stamp::UNSETTLED;
        }
        Some(Listing { stamps, links })
    }

    /// A new listing, in which each file has its old entry if its stamp is the same, and is marked if not.
    fn walk(&self, old: Option<&RootStamps>) -> Listing {
        let old: FxHashMap<String, Entry> = old.into_iter().flat_map(RootStamps::entries).collect();
        let mut listing = walk::list(self.workspace, self.root);
        for folder in &mut listing.stamps.folders {
            for (name, entry) in folder.names.iter().zip(&mut folder.entries).filter(|(_, entry)| entry.skip.is_none())
            {
                let same = old.get(&join(&folder.path, name)).filter(|old| old.stamp == entry.stamp);
                *entry = same.copied().unwrap_or(Entry { stamp: Stamp::UNSETTLED, ..*entry });
            }
        }
        listing
    }
}
