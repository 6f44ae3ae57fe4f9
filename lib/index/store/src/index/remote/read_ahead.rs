//! Fetches the parts of files in batches, though a query asks for them one at a time.
//!
//! A query mostly goes through a list that it has just looked up. So a miss also fetches the files that follow in the
//! latest such list, and more of them with each miss. Code that knows what it will read says so, and gets full batches
//! from the start.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex};

use cx_note::RemoteNote;
use cx_record::path::folder_of;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Published;
use crate::files::FileId;
use crate::index::loaded::lock;
use crate::published::Part;

const REMEMBERED_LISTS: usize = 48;
/// The first batch of a list that was only looked up. Each later one is `GROWTH` times as large.
const FIRST_BATCH_FILES: usize = 3;
/// Outlines are small. A round trip takes as long as fetching a few dozen.
const FIRST_BATCH_OUTLINES: usize = 16;
const GROWTH: usize = 4;
const MAX_BATCH_FILES: usize = 256;
/// Of source. The parts are smaller.
const MAX_BATCH_BYTES: u32 = 6 << 20;
/// What was fetched and never asked for is dropped when it comes to this much.
const MAX_WAITING_BYTES: usize = 24 << 20;
/// A body is read for the uses in it, whose lines are then shown. So a text up to this size comes along.
const SMALL_TEXT_BYTES: u32 = 64 << 10;

#[derive(Default)]
pub struct ReadAhead {
    announced: Mutex<VecDeque<Arc<List>>>,
    /// With the announced lists of outlines alone.
    looked_up: Mutex<VecDeque<Arc<List>>>,
    waiting: Mutex<Waiting>,
}

/// The parts that were fetched before they were asked for.
#[derive(Default)]
struct Waiting {
    parts: FxHashMap<(FileId, Part), Arc<[u8]>>,
    bytes: usize,
}

struct List {
    files: Arc<[FileId]>,
    /// Only a list that was announced has these: the position of each file, and what will be read of it.
    positions: FxHashMap<FileId, usize>,
    parts: Vec<Part>,
    misses: AtomicU32,
}

impl List {
    /// `file` and those that are worth fetching with it, if it is in the list.
    fn batch_from(&self, file: FileId, part: Part) -> Option<&[FileId]> {
        let (position, size) = if self.parts.is_empty() {
            let position = self.files.binary_search(&file).ok()?;
            let first = if part == Part::Outline { FIRST_BATCH_OUTLINES } else { FIRST_BATCH_FILES };
            (position, first * GROWTH.pow(self.misses.fetch_add(1, Ordering::Relaxed).min(4)))
        } else {
            (*self.positions.get(&file).filter(|_| self.parts.contains(&part))?, MAX_BATCH_FILES)
        };
        Some(&self.files[position..self.files.len().min(position + size.min(MAX_BATCH_FILES))])
    }
}

impl ReadAhead {
    /// `files` must be in order.
    pub fn may_read(&self, files: Arc<[FileId]>) {
        let is_new = || !lock(&self.looked_up).iter().any(|list| Arc::ptr_eq(&list.files, &files));
        if files.len() > 1 && is_new() {
            let list = List { files, positions: FxHashMap::default(), parts: Vec::new(), misses: AtomicU32::new(0) };
            remember(&self.looked_up, list);
        }
    }

    /// The files and the parts to fetch when `part` of `file` is missing.
    fn batch(&self, file: FileId, part: Part) -> (Vec<FileId>, Vec<Part>) {
        let from_lists = |lists: &Mutex<VecDeque<Arc<List>>>| {
            lock(lists).iter().find_map(|list| Some((list.batch_from(file, part)?.to_vec(), list.parts.clone())))
        };
        from_lists(&self.announced).or_else(|| from_lists(&self.looked_up)).unwrap_or_else(|| (vec![file], Vec::new()))
    }
}

fn remember(lists: &Mutex<VecDeque<Arc<List>>>, list: List) {
    let mut lists = lock(lists);
    lists.push_front(Arc::new(list));
    lists.truncate(REMEMBERED_LISTS);
}

impl Published {
    /// Stops the query at once if the files are more than it may read. Outlines count only against its memory.
    pub fn will_read(&self, files: &[FileId], parts: &[Part]) {
        if parts == [Part::Outline] {
            return self.announce(files, parts);
        }
        let mut bytes = 0;
        for group in files.chunks(16 * MAX_BATCH_FILES) {
            self.open_all(group.iter().map(|&file| self.repositories().root_of(file)).dedup().unique());
            bytes += group.iter().map(|&file| u64::from(self.file(file).info.bytes)).sum::<u64>();
            if bytes > self.memory.allowance.source_bytes {
                let mebibytes = self.memory.allowance.source_bytes >> 20;
                self.cancel.unwind_for(RemoteNote::TooMuchToRead { files: files.len(), mebibytes }.into());
            }
        }
        self.announce(files, parts);
    }

    fn announce(&self, files: &[FileId], parts: &[Part]) {
        if files.is_empty() {
            return;
        }
        let positions = files.iter().copied().zip(0..).collect();
        let list = List { files: files.into(), positions, parts: parts.to_vec(), misses: AtomicU32::new(0) };
        // The resolver announces many short lists of outlines while it goes through a long list of bodies.
        let lists = if parts == [Part::Outline] { &self.read_ahead.looked_up } else { &self.read_ahead.announced };
        remember(lists, list);
    }

    pub(super) fn fetch(&self, file: FileId, part: Part) -> Arc<[u8]> {
        let mut waiting = lock(&self.read_ahead.waiting);
        if let Some(frame) = waiting.parts.remove(&(file, part)) {
            waiting.bytes -= frame.len();
            return frame;
        }
        drop(waiting);
        self.remote.cached(self.file(file).key, part).unwrap_or_else(|| self.fetch_with_others(file, part))
    }

    fn fetch_with_others(&self, file: FileId, part: Part) -> Arc<[u8]> {
        let others = self.worth_fetching(file, part);
        let wanted =
            [(file, part)].iter().chain(&others).map(|&(file, part)| (self.file(file).key, part)).collect_vec();
        let mut frames = self.or_stop(self.remote.parts(&wanted));
        let mut waiting = lock(&self.read_ahead.waiting);
        if waiting.bytes > MAX_WAITING_BYTES {
            *waiting = Waiting::default();
        }
        for (other, frame) in others.into_iter().zip(frames.drain(1..)) {
            waiting.bytes += frame.len();
            waiting.bytes -= waiting.parts.insert(other, frame).map_or(0, |earlier| earlier.len());
        }
        frames.remove(0)
    }

    /// What to fetch along with `part` of `file`.
    fn worth_fetching(&self, file: FileId, part: Part) -> Vec<(FileId, Part)> {
        let (mut files, announced) = self.read_ahead.batch(file, part);
        if announced.is_empty() {
            // A name is resolved within a language, and the files of a folder go together.
            files.extend((part == Part::Outline).then(|| self.neighbours(file)).into_iter().flatten());
            files.retain(|&other| self.file(other).info.code == self.file(file).info.code);
        }
        // An outline is a small share of its file.
        let is_outlines = part == Part::Outline && announced.iter().all(|part| *part == Part::Outline);
        let room = if is_outlines { 8 * MAX_BATCH_BYTES } else { MAX_BATCH_BYTES };
        let mut wanted = Vec::new();
        let mut bytes = 0;
        for other in files.into_iter().unique() {
            let size = self.file(other).info.bytes;
            if bytes > 0 && bytes + size > room {
                break;
            }
            bytes += size;
            let along: &[Part] = match part {
                Part::Body if size <= SMALL_TEXT_BYTES => &[Part::Outline, Part::Text],
                Part::Body | Part::Text => &[Part::Outline],
                _ => &[],
            };
            wanted.extend([part].iter().chain(along).chain(&announced).unique().map(|&part| (other, part)));
        }
        wanted.retain(|&(other, part)| self.has_part(other, part) && !self.loaded(other).has(part));
        let waiting = lock(&self.read_ahead.waiting);
        wanted.retain(|other| *other != (file, part) && !waiting.parts.contains_key(other));
        wanted
    }

    fn neighbours(&self, file: FileId) -> impl Iterator<Item = FileId> {
        let ids = self.repositories().ids(self.repositories().root_of(file));
        let reach = FIRST_BATCH_OUTLINES as u32 / 2;
        let near = (file.0.saturating_sub(reach).max(ids.start)..(file.0 + reach).min(ids.end)).map(FileId);
        near.filter(move |&other| {
            self.file(other).info.bytes <= SMALL_TEXT_BYTES && folder_of(self.path(other)) == folder_of(self.path(file))
        })
    }
}
