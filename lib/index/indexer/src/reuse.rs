//! Segments that are there without being in the index: those of a run that was killed, and those of other checkouts.
//!
//! A root takes them up as if they were its own, but believes none of their files before comparing its hash.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use cx_disk::hash;
use cx_store::{FEATURE_VERSION, Manifest, SegmentEntry, Transaction};
use cx_workspace::{Home, Root, Workspace};

const JOURNAL: &str = "journal";

/// The feature version, the id of the model behind the vectors, the root's name, and the segment.
type JournalEntry = (u32, Option<u64>, String, SegmentEntry);

/// Lists each segment as it is finished. An entry is its length, its hash and then itself.
pub struct Journal {
    path: PathBuf,
    model: Option<u64>,
    earlier: Vec<JournalEntry>,
}

impl Journal {
    pub fn open(transaction: &Transaction, model: Option<u64>) -> Self {
        let path = transaction.folder().join(JOURNAL);
        let bytes = cx_disk::read_regular(&path, 1 << 26).unwrap_or_default();
        let mut rest = &bytes[..];
        let mut earlier = Vec::new();
        while let Some((noted, after)) = next_entry(rest) {
            earlier.push(noted);
            rest = after;
        }
        // Whatever followed a torn entry could not be read, so the whole entries are written again.
        std::fs::remove_file(&path).ok();
        let journal = Self { path, model, earlier };
        journal.earlier.iter().for_each(|noted| journal.append(noted));
        journal
    }

    pub fn note(&self, root: &Root, segment: &SegmentEntry) {
        self.append(&(FEATURE_VERSION, self.model, root.name.clone(), segment.clone()));
    }

    /// A failure only costs the work of indexing those files again.
    fn append(&self, noted: &JournalEntry) {
        let Ok(entry) = cx_store::encode(noted) else { return };
        let bytes = [&(entry.len() as u64).to_le_bytes()[..], &hash(&entry).to_le_bytes(), &entry].concat();
        File::options().create(true).append(true).open(&self.path).and_then(|mut file| file.write_all(&bytes)).ok();
    }

    pub fn finished_earlier(&self, root: &Root) -> Vec<SegmentEntry> {
        let own = self.earlier.iter().filter(|(version, _, name, _)| *version == FEATURE_VERSION && *name == root.name);
        own.map(|(_, model, _, segment)| for_model(segment, *model == self.model)).collect()
    }

    pub fn close(self) {
        std::fs::remove_file(self.path).ok();
    }
}

fn next_entry(bytes: &[u8]) -> Option<(JournalEntry, &[u8])> {
    let (length, rest) = bytes.split_first_chunk()?;
    let (sum, rest) = rest.split_first_chunk()?;
    let (entry, rest) = rest.split_at_checked(usize::try_from(u64::from_le_bytes(*length)).ok()?)?;
    Some((cx_store::decode(entry).ok().filter(|_| hash(entry) == u64::from_le_bytes(*sum))?, rest))
}

/// The vectors are of use only if they come from the same model.
fn for_model(segment: &SegmentEntry, is_same: bool) -> SegmentEntry {
    SegmentEntry { vectors: segment.vectors.filter(|_| is_same), ..segment.clone() }
}

/// For a root that is new to the index: the segments of its own index, or else of the newest index among the other
/// worktrees of its repository. Their files are linked or copied into the transaction's folder.
pub fn adopt(transaction: &Transaction, root: &Root, current: &Path, model: Option<u64>) -> Vec<SegmentEntry> {
    let homes_of = |folder: &Path| {
        let workspace = Workspace::at(folder, current);
        Vec::from_iter(workspace.indexed_homes().into_iter().filter(|home| *home != transaction.home()).cloned())
    };
    let mut others: Vec<_> = cx_git::other_worktrees(&root.folder).iter().flat_map(|folder| homes_of(folder)).collect();
    others.sort_by_key(|home| std::cmp::Reverse(home.committed_at()));
    let take = |home: Home| {
        let manifest = Manifest::read(&home.data_folder()).ok()??;
        let has_model = manifest.model.map(|model| model.id) == model;
        let segments = &manifest.roots.iter().find(|entry| entry.name == ".")?.segments;
        let segments: Vec<_> = segments.iter().map(|segment| for_model(segment, has_model)).collect();
        segments.iter().flat_map(SegmentEntry::parts).try_for_each(|part| transaction.take_part(&home, part)).ok()?;
        Some(segments)
    };
    homes_of(&root.folder).into_iter().chain(others).find_map(take).unwrap_or_default()
}
