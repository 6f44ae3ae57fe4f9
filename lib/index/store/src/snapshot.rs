//! One commit of the index with its segments open. It never changes, so any number of queries can share it.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use anyhow::Result;
use cx_workspace::Home;
use rayon::prelude::*;

use crate::files::FileId;
use crate::folder_table::FolderTable;
use crate::format::manifest::{Manifest, ModelInfo, RootEntry};
use crate::format::segment::Segment;
use crate::format::stamps::Stamp;

pub struct Snapshot {
    pub folder: PathBuf,
    pub manifest: Manifest,
    pub segments: Vec<OpenSegment>,
    /// All the live files.
    pub table: Arc<FileTable>,
    /// The folders that may have Claude Code's settings, once a query has looked.
    pub folders_with_settings: OnceLock<Vec<PathBuf>>,
    /// The stamps of the manifest's parts, from before they were opened.
    part_stamps: Vec<Stamp>,
}

pub struct OpenSegment {
    pub segment: Segment,
    pub root: usize,
    /// The number of each document's first chunk.
    pub chunk_starts: Vec<u32>,
}

/// Where a file is stored: the position of its segment, and its document number there.
#[derive(Clone, Copy)]
pub struct Address {
    pub segment: u32,
    pub doc: u32,
}

/// Numbers files by root and path, whichever segments they are in.
#[derive(Default)]
pub struct FileTable {
    /// The address of each id.
    pub addresses: Vec<Address>,
    /// For each segment, the id of each document. A dead or hidden file has none.
    pub ids: Vec<Vec<Option<FileId>>>,
    /// The ids of each root.
    pub root_ranges: Vec<Range<u32>>,
    /// One for each root.
    pub folders: Vec<FolderTable>,
}

impl Snapshot {
    pub fn open(home: &Home, manifest: Manifest) -> Result<Self> {
        let folder = home.data_folder();
        let part_stamps = stamp_parts(&folder, &manifest);
        let open = |root: &RootEntry| root.segments.par_iter().map(|entry| Segment::open(&folder, entry)).collect();
        let by_root: Vec<Vec<Segment>> = manifest.roots.par_iter().map(open).collect::<Result<_>>()?;

        let mut segments = Vec::new();
        let mut table = FileTable::default();
        for (root, (entry, opened)) in manifest.roots.iter().zip(by_root).enumerate() {
            table.add_root(entry, &opened);
            for segment in opened {
                let chunk_starts = segment.files().iter().map(|file| file.first_chunk).collect();
                segments.push(OpenSegment { segment, root, chunk_starts });
            }
        }
        for &(id, area) in &manifest.areas {
            if let Some(address) = table.addresses.get(id as usize) {
                segments[address.segment as usize].segment.set_area(address.doc, area);
            }
        }
        Ok(Self {
            folder,
            manifest,
            segments,
            table: Arc::new(table),
            folders_with_settings: OnceLock::new(),
            part_stamps,
        })
    }

    /// For an index whose files are elsewhere.
    pub fn without_files(model: Option<ModelInfo>) -> Self {
        let manifest = Manifest { model, ..Manifest::default() };
        Self {
            folder: PathBuf::new(),
            manifest,
            segments: Vec::new(),
            table: Arc::default(),
            folders_with_settings: OnceLock::new(),
            part_stamps: Vec::new(),
        }
    }

    /// Whether opening `manifest` would give the same. A block's checksum is tested only when it is first read, so a
    /// part that was touched since must be opened again.
    pub fn is_of(&self, home: &Home, manifest: &Manifest) -> bool {
        self.folder == home.data_folder()
            && self.manifest == *manifest
            && self.part_stamps == stamp_parts(&self.folder, manifest)
    }
}

fn stamp_parts(folder: &Path, manifest: &Manifest) -> Vec<Stamp> {
    manifest.parts().map(|part| Stamp::of_path(&folder.join(part.file_name()))).collect()
}

/// Like `partition_point`, but quicker for a short run in a long list.
fn length_of_run(docs: &[u32], belongs: impl Fn(&u32) -> bool) -> usize {
    let mut bound = 16;
    while docs.get(bound).is_some_and(&belongs) {
        bound *= 2;
    }
    docs[..bound.min(docs.len())].partition_point(belongs)
}

impl FileTable {
    /// Merges the segments' own orders. Neighbours are mostly in one segment, so whole runs are taken at once.
    fn add_root(&mut self, root: &RootEntry, segments: &[Segment]) {
        let first_segment = self.ids.len();
        self.ids.extend(segments.iter().map(|segment| vec![None; segment.files().len()]));
        let head = |nth: usize, docs: &'_ [u32]| Some(segments[nth].path(*docs.first()?));
        let orders = segments.iter().map(Segment::docs_by_path).enumerate();
        let mut heads =
            BinaryHeap::from_iter(orders.filter_map(|(nth, docs)| Some(Reverse((head(nth, docs)?, nth, docs)))));
        let mut files = Vec::with_capacity(segments.iter().map(|segment| segment.files().len()).sum());
        while let Some(Reverse((_, nth, docs))) = heads.pop() {
            let is_next =
                |doc: &u32| heads.peek().is_none_or(|Reverse((other, ..))| segments[nth].path(*doc) <= *other);
            let (run, rest) = docs.split_at(length_of_run(docs, is_next).max(1));
            let live = run.iter().filter(|doc| root.segments[nth].dead.binary_search(doc).is_err());
            files.extend(live.map(|&doc| Address { segment: (first_segment + nth) as u32, doc }));
            heads.extend(head(nth, rest).map(|path| Reverse((path, nth, rest))));
        }
        self.number_root(files.into_iter());
    }

    /// Gives the next ids to the files of the next root.
    fn number_root(&mut self, files: impl Iterator<Item = Address>) {
        let start = self.addresses.len() as u32;
        for address in files {
            self.ids[address.segment as usize][address.doc as usize] = Some(FileId(self.addresses.len() as u32));
            self.addresses.push(address);
        }
        self.folders.push(FolderTable::default());
        self.root_ranges.push(start..self.addresses.len() as u32);
    }

    /// The table as if these files were not indexed. The others get new ids.
    pub fn without(&self, unwanted: &BTreeSet<FileId>) -> Self {
        let mut table = Self { ids: self.ids.iter().map(|ids| vec![None; ids.len()]).collect(), ..Self::default() };
        for range in &self.root_ranges {
            let kept = range.clone().filter(|&id| !unwanted.contains(&FileId(id)));
            table.number_root(kept.map(|id| self.addresses[id as usize]));
        }
        table
    }
}
