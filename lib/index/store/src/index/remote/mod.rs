//! One query's reading of published repositories. The rest of [`super::Index`] comes here for what it would else take
//! from segments and from disk.
//!
//! A fault of the engine, or a query that takes too much, stops the query as a cancellation does. So no answer is
//! ever made from part of what it needs.

mod lookups;
mod memory;
mod ranked;
mod read_ahead;

use std::sync::{Arc, Mutex, OnceLock};

use anyhow::Result;
use bincode::Decode;
use cx_note::Note;
use rustc_hash::FxHashMap;

use super::loaded::Loaded;
use crate::cancel::Cancel;
use crate::files::FileId;
use crate::format::codec::decompressed_size;
use crate::lookup::Lookup;
use crate::published::{Allowance, FileList, Key, ListedFile, Part, Remote, Repositories, unpack};
use memory::Memory;
use ranked::Ranked;
pub use ranked::{Interest, Narrowed};
use read_ahead::ReadAhead;

/// How many times as much memory a part takes in use, against its encoded size.
const FACTS_GROWTH: u64 = 4;

pub struct Published {
    remote: Arc<dyn Remote>,
    cancel: Cancel,
    /// By root. A query opens only the few that it has a file of.
    open: Vec<OnceLock<OpenRepository>>,
    all_roots: Vec<usize>,
    /// The only roots that the query looks in from now on, in order.
    focus: OnceLock<Vec<usize>>,
    /// The only roots that results are wanted from, in order.
    listed: OnceLock<Vec<usize>>,
    ranked: OnceLock<Ranked>,
    found: Mutex<FxHashMap<Lookup, Arc<[FileId]>>>,
    read_ahead: ReadAhead,
    /// It comes last, so that the next large query starts only when the rest is freed.
    memory: Memory,
}

struct OpenRepository {
    list: Arc<FileList>,
    loaded: OnceLock<Box<[OnceLock<Box<Loaded>>]>>,
}

impl Published {
    pub fn new(remote: Arc<dyn Remote>, allowance: Allowance, cancel: &Cancel) -> Self {
        let all_roots = Vec::from_iter(0..remote.repositories().all().len());
        Self {
            open: all_roots.iter().map(|_| OnceLock::new()).collect(),
            all_roots,
            remote,
            cancel: cancel.clone(),
            focus: OnceLock::new(),
            listed: OnceLock::new(),
            ranked: OnceLock::new(),
            found: Mutex::default(),
            read_ahead: ReadAhead::default(),
            memory: Memory::new(allowance),
        }
    }

    pub fn repositories(&self) -> &Repositories {
        self.remote.repositories()
    }

    /// The roots that the query looks in.
    pub fn roots(&self) -> &[usize] {
        self.focus.get().unwrap_or(&self.all_roots)
    }

    pub fn list_only(&self, roots: Vec<usize>) {
        self.listed.get_or_init(|| roots);
    }

    pub fn is_listed(&self, file: FileId) -> bool {
        self.listed.get().is_none_or(|roots| roots.binary_search(&self.repositories().root_of(file)).is_ok())
    }

    /// The answer of the engine, or else the end of the query.
    fn or_stop<T>(&self, answer: Result<T>) -> T {
        self.cancel.unwind_if_cancelled();
        answer.unwrap_or_else(|error| self.cancel.unwind_for(Note::of_engine(error)))
    }

    /// Counts memory that the query keeps.
    pub fn spend(&self, bytes: u64) {
        self.memory.spend(bytes, &self.cancel);
    }

    fn open(&self, root: usize) -> &OpenRepository {
        self.open[root].get_or_init(|| OpenRepository::of(self.or_stop(self.remote.file_lists(&[root])).remove(0)))
    }

    /// Gets the lists of several repositories in one go.
    fn open_all(&self, roots: impl Iterator<Item = usize>) {
        let closed: Vec<_> = roots.filter(|&root| self.open[root].get().is_none()).collect();
        for (&root, list) in closed.iter().zip(self.or_stop(self.remote.file_lists(&closed))) {
            self.open[root].get_or_init(|| OpenRepository::of(list));
        }
    }

    pub fn list(&self, root: usize) -> &FileList {
        &self.open(root).list
    }

    fn place(&self, file: FileId) -> (&OpenRepository, usize) {
        let root = self.repositories().root_of(file);
        (self.open(root), (file.0 - self.repositories().ids(root).start) as usize)
    }

    pub fn file(&self, file: FileId) -> &ListedFile {
        let (open, position) = self.place(file);
        &open.list.files()[position]
    }

    pub fn path(&self, file: FileId) -> &str {
        let (open, position) = self.place(file);
        open.list.path(position)
    }

    pub fn loaded(&self, file: FileId) -> &Loaded {
        let (open, position) = self.place(file);
        let all = open.loaded.get_or_init(|| open.list.files().iter().map(|_| OnceLock::new()).collect());
        all[position].get_or_init(Box::default)
    }

    /// Decodes a part of a file. If the query `keeps` it, that counts against its memory.
    pub fn read<T: Decode<()> + Default>(&self, file: FileId, part: Part, keeps: bool) -> T {
        if !self.has_part(file, part) {
            return T::default();
        }
        let frame = self.fetch(file, part);
        if keeps {
            let growth = if matches!(part, Part::Outline | Part::Body) { FACTS_GROWTH } else { 1 };
            self.spend(growth * decompressed_size(&frame));
        }
        self.or_stop(unpack(&frame).map_err(Into::into))
    }

    fn has_part(&self, file: FileId, part: Part) -> bool {
        self.file(file).info.parsed || !matches!(part, Part::Outline | Part::Body)
    }

    /// The recent commits of the roots that matter most to the query.
    pub fn logs<T: Decode<()>>(&self) -> Vec<(usize, T)> {
        let roots = self.ranked.get().map_or(&[][..], Ranked::leading_roots);
        let log_of = |&root: &usize| Some((root, (self.repositories().all()[root].log?, Part::Whole)));
        let (roots, wanted): (Vec<usize>, Vec<(Key, Part)>) = roots.iter().filter_map(log_of).unzip();
        let frames = self.or_stop(self.remote.parts(&wanted));
        roots.into_iter().zip(frames.iter().map(|frame| self.or_stop(unpack(frame).map_err(Into::into)))).collect()
    }
}

impl OpenRepository {
    fn of(list: Arc<FileList>) -> Self {
        Self { list, loaded: OnceLock::new() }
    }
}
