//! One committed index, read as a whole across its segments.
//!
//! Reading does not return errors. Damage, or a file that has changed, gives an empty answer and is remembered.
//! [`crate::with_current_index`] checks for both before any result is used.

use std::any::Any;
use std::collections::BTreeSet;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock, PoisonError};

use anyhow::Result;
use cx_facts::{Body, DefId, Facts, Outline};
use cx_record::Record;
use cx_record::path::{self, is_within, join};
use cx_secrets as secrets;
use cx_text::Source;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::{
    Chunk, Compiled, Damage, Denied, Field, FileInfo, Home, Manifest, Pinned, RootEntry, Segment, Stamps, Workspace,
    content_hash, misread,
};

/// More of a literal's trigrams would rule out next to nothing.
const MAX_TRIGRAMS: usize = 40;

/// A live file. Ids follow root and path, so sorting by them gives the same order however the index was built.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileId(pub u32);

impl FileId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

struct Part {
    segment: Segment,
    root: usize,
    /// By document number; `None` for a dead file.
    ids: Vec<Option<FileId>>,
    /// By document number: the number of its first chunk.
    chunk_starts: Vec<u32>,
}

#[derive(Default)]
struct Loaded {
    outline: OnceLock<Box<Outline>>,
    defs_by_name: OnceLock<Box<[DefId]>>,
    body: OnceLock<Box<Body>>,
    source: OnceLock<Box<Source>>,
}

/// A file that the user named though the index leaves it out. It is read as plain text.
pub(crate) struct Guest {
    pub location: PathBuf,
    pub path: String,
    pub info: FileInfo,
    pub text: String,
}

pub struct Index {
    workspace: Workspace,
    folder: PathBuf,
    manifest: Manifest,
    parts: Vec<Part>,
    /// By id: its part and document number.
    files: Vec<(u32, u32)>,
    root_ranges: Vec<Range<u32>>,
    /// Their ids follow those of `files`.
    pub(crate) guests: Vec<Guest>,
    /// By location.
    pub(crate) guest_ids: FxHashMap<PathBuf, FileId>,
    pub(crate) denied: Denied,
    /// The locations of the indexed files that are denied.
    pub(crate) hidden: BTreeSet<PathBuf>,
    /// Boxed, since a query loads few of them.
    loaded: Vec<OnceLock<Box<Loaded>>>,
    compiled: OnceLock<Compiled>,
    memo: OnceLock<Box<dyn Any + Send + Sync>>,
    masked_files: OnceLock<Vec<FileId>>,
    /// What `cx-index` was handed, if it ran for this query.
    pub(crate) updated_with: Option<Pinned>,
    pub(crate) damage: OnceLock<Damage>,
    /// The files that were not what the index has when the query read them.
    changed: Mutex<BTreeSet<FileId>>,
}

impl Index {
    /// `manifest` must list the roots of `workspace`.
    pub fn open(workspace: &Workspace, home: &Home, manifest: Manifest) -> Result<Self> {
        let folder = home.data_folder();
        let (mut parts, mut files, mut root_ranges) = (Vec::<Part>::new(), Vec::new(), Vec::new());
        let open = |root: &RootEntry| root.segments.par_iter().map(|entry| Segment::open(&folder, entry)).collect();
        let segments: Vec<Vec<_>> = manifest.roots.par_iter().map(open).collect::<Result<_>>()?;
        for (root, (entry, segments)) in manifest.roots.iter().zip(segments).enumerate() {
            let start = files.len();
            for (entry, segment) in entry.segments.iter().zip(segments) {
                files.extend(entry.live(&segment).map(|(doc, _)| (parts.len() as u32, doc)));
                let ids = vec![None; segment.files().len()];
                let chunk_starts = segment.files().iter().map(|file| file.first_chunk).collect();
                parts.push(Part { segment, root, ids, chunk_starts });
            }
            let mut paths: Vec<_> =
                files.drain(start..).map(|file| (parts[file.0 as usize].segment.path(file.1), file)).collect();
            paths.sort_by_key(|(path, _)| *path);
            files.extend(paths.into_iter().map(|(_, file)| file));
            root_ranges.push(start as u32..files.len() as u32);
        }
        for (id, &(part, doc)) in (0..).zip(&files) {
            parts[part as usize].ids[doc as usize] = Some(FileId(id));
        }
        for (&(part, doc), area) in
            manifest.areas.iter().filter_map(|&(id, area)| Some((files.get(id as usize)?, area)))
        {
            parts[part as usize].segment.set_area(doc, area);
        }
        let loaded = files.iter().map(|_| OnceLock::new()).collect();
        Ok(Self {
            workspace: workspace.clone(),
            folder,
            manifest,
            parts,
            files,
            root_ranges,
            guests: Vec::new(),
            guest_ids: FxHashMap::default(),
            denied: Denied::default(),
            hidden: BTreeSet::new(),
            loaded,
            compiled: OnceLock::new(),
            memo: OnceLock::new(),
            masked_files: OnceLock::new(),
            updated_with: None,
            damage: OnceLock::new(),
            changed: Mutex::default(),
        })
    }

    pub(crate) fn take_changed(&mut self) -> BTreeSet<FileId> {
        std::mem::take(self.changed.get_mut().unwrap_or_else(PoisonError::into_inner))
    }

    /// Goes on as if these files were not indexed. The others get new ids.
    pub(crate) fn leave_out(&mut self, unwanted: &BTreeSet<FileId>) {
        let new_id = |old: u32| old - unwanted.range(..FileId(old)).count() as u32;
        for range in &mut self.root_ranges {
            *range = new_id(range.start)..new_id(range.end);
        }
        for (old, (part, doc)) in (0..).zip(std::mem::take(&mut self.files)) {
            let id = (!unwanted.contains(&FileId(old))).then_some(FileId(self.files.len() as u32));
            self.parts[part as usize].ids[doc as usize] = id;
            self.files.extend(id.map(|_| (part, doc)));
        }
        self.guests.clear();
        self.guest_ids.clear();
        self.loaded = self.files.iter().map(|_| OnceLock::new()).collect();
        (self.compiled, self.memo, self.masked_files) = Default::default();
    }

    /// How many indexed files this query must do without.
    pub fn left_out(&self) -> usize {
        let segments = self.manifest.roots.iter().flat_map(|root| &root.segments).zip(&self.parts);
        let stored: usize = segments.map(|(entry, part)| entry.live(&part.segment).count()).sum();
        stored - self.files.len() + self.workspace.not_copied
    }

    pub fn workspace(&self) -> &Workspace {
        &self.workspace
    }

    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    /// A place for what a reader works out about these files. It holds one type only.
    pub fn memo<T: Any + Default + Send + Sync>(&self) -> Option<&T> {
        self.memo.get_or_init(|| Box::<T>::default()).downcast_ref()
    }

    /// What compilers have resolved in this workspace.
    pub fn compiled(&self) -> &Compiled {
        self.compiled.get_or_init(|| Compiled::open(self))
    }

    pub fn stamps(&self) -> Result<Stamps> {
        self.manifest.stamps.map_or_else(|| Ok(Stamps::default()), |part| Stamps::read(&self.folder, part))
    }

    /// The number of indexed files. Any higher id is a guest's.
    pub fn file_count(&self) -> usize {
        self.files.len()
    }

    pub fn files(&self) -> impl Iterator<Item = FileId> + use<> {
        (0..self.files.len() as u32).map(FileId)
    }

    /// The files that were named to this query though the index leaves them out.
    pub fn guests(&self) -> impl Iterator<Item = FileId> + use<> {
        (self.files.len() as u32..self.loaded.len() as u32).map(FileId)
    }

    pub(crate) fn add_guest(&mut self, guest: Guest) -> FileId {
        let file = FileId(self.loaded.len() as u32);
        self.guest_ids.insert(guest.location.clone(), file);
        self.guests.push(guest);
        self.loaded.push(OnceLock::new());
        file
    }

    fn stored(&self, file: FileId) -> Result<(&Part, u32), &Guest> {
        match self.files.get(file.index()) {
            Some(&(part, doc)) => Ok((&self.parts[part as usize], doc)),
            None => Err(&self.guests[file.index() - self.files.len()]),
        }
    }

    pub fn info(&self, file: FileId) -> &FileInfo {
        self.stored(file).map_or_else(|guest| &guest.info, |(part, doc)| &part.segment.files()[doc as usize])
    }

    /// The path within its root.
    pub fn path(&self, file: FileId) -> &str {
        self.stored(file).map_or_else(|guest| guest.path.as_str(), |(part, doc)| part.segment.path(doc))
    }

    /// The position of the file's root in the workspace.
    pub fn root_of(&self, file: FileId) -> usize {
        self.stored(file).map_or(0, |(part, _)| part.root)
    }

    /// The path from the workspace's folder; for a root outside it, from that root's parent.
    pub fn workspace_path(&self, file: FileId) -> String {
        let Ok((part, _)) = self.stored(file) else { return self.path(file).to_owned() };
        let root = &self.workspace.roots[part.root].name;
        join(if root.starts_with('/') { path::name_of(root) } else { root }, self.path(file))
    }

    pub fn location(&self, file: FileId) -> PathBuf {
        match self.stored(file) {
            Ok((part, _)) => path::locate(&self.workspace.roots[part.root].folder, self.path(file)),
            Err(guest) => guest.location.clone(),
        }
    }

    /// The path as records give it: from the current folder.
    pub fn shown_path(&self, file: FileId) -> String {
        path::to_text(&path::relative(&self.workspace.current, &self.location(file)))
    }

    /// A record with the keys that describe the file.
    pub fn record(&self, file: FileId) -> Record {
        let (info, roots) = (self.info(file), &self.workspace.roots);
        let root = || self.stored(file).map_or_else(|_| String::new(), |(part, _)| roots[part.root].name.clone());
        let root = (roots.len() > 1).then(root);
        Record { path: self.shown_path(file), lang: Some(info.lang), area: Some(info.area), root, ..Record::default() }
    }

    /// The first id of `root` whose path is not `before` what is sought.
    fn partition(&self, root: usize, before: impl Fn(&str) -> bool) -> u32 {
        let range = &self.root_ranges[root];
        let files = &self.files[range.start as usize..range.end as usize];
        range.start + files.partition_point(|&(part, doc)| before(self.parts[part as usize].segment.path(doc))) as u32
    }

    pub fn find_file(&self, root: usize, path: &str) -> Option<FileId> {
        let id = self.partition(root, |other| other < path);
        (self.root_ranges[root].contains(&id) && self.path(FileId(id)) == path).then_some(FileId(id))
    }

    /// The ids of everything below a folder of a root.
    pub fn files_below(&self, root: usize, folder: &str) -> Range<u32> {
        let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        let start = self.partition(root, |path| path < prefix.as_str());
        start..self.partition(root, |path| path < prefix.as_str() || path.starts_with(&prefix))
    }

    /// The root and path that `path` leads to from `root`, through `..` and the root's own symbolic links.
    pub fn follow(&self, root: usize, path: &str) -> Option<(usize, String)> {
        if is_within(path, "..") {
            let roots = &self.workspace.roots;
            let target = format!("/{}", join(&path::to_text(&roots[root].folder), path));
            let inside =
                |root: usize| Some((root, path::to_text(Path::new(&target).strip_prefix(&roots[root].folder).ok()?)));
            return (0..roots.len()).filter_map(inside).min_by_key(|(_, path)| path.len());
        }
        let link = self.manifest.roots[root].links.iter().find(|(link, _)| is_within(path, link));
        Some((root, link.map_or_else(|| path.to_owned(), |(link, target)| join(target, &path[link.len()..]))))
    }

    /// The file at `path`, seen from the folder of `from`.
    pub fn find_beside(&self, from: FileId, path: &str) -> Option<FileId> {
        let (root, path) = self.follow(self.root_of(from), &join(path::folder_of(self.path(from)), path))?;
        self.find_file(root, &path)
    }

    fn or_fault<T: Default>(&self, read: Result<T, Damage>) -> T {
        read.unwrap_or_else(|damage| {
            self.damage.get_or_init(|| damage);
            T::default()
        })
    }

    fn read<'a, T: Default>(
        &'a self,
        file: FileId,
        read: impl FnOnce(&'a Segment, &'a FileInfo) -> Result<T, Damage>,
    ) -> T {
        self.stored(file).map_or_else(|_| T::default(), |(part, _)| self.or_fault(read(&part.segment, self.info(file))))
    }

    fn loaded(&self, file: FileId) -> &Loaded {
        self.loaded[file.index()].get_or_init(Box::default)
    }

    pub fn outline(&self, file: FileId) -> &Outline {
        self.loaded(file).outline.get_or_init(|| Box::new(self.read(file, Segment::outline)))
    }

    /// The file's definitions that are called `name`, by their owner and then in order.
    pub fn defs_named(&self, file: FileId, name: &str) -> &[DefId] {
        let outline = self.outline(file);
        let name_of = |id: &DefId| outline.name(outline.def(*id).name);
        let sorted = self.loaded(file).defs_by_name.get_or_init(|| {
            let mut ids: Vec<_> = outline.defs().map(|(id, _)| id).collect();
            ids.sort_by_cached_key(|id| (name_of(id), outline.owner_of(*id)));
            ids.into()
        });
        &sorted[sorted.partition_point(|id| name_of(id) < name)..sorted.partition_point(|id| name_of(id) <= name)]
    }

    pub fn body(&self, file: FileId) -> &Body {
        self.loaded(file).body.get_or_init(|| Box::new(self.read_body(file)))
    }

    /// Like [`Self::body`], for one look at each of many files: nothing is kept.
    pub fn read_body(&self, file: FileId) -> Body {
        self.read(file, Segment::body)
    }

    pub fn facts(&self, file: FileId) -> Facts<'_> {
        Facts { outline: self.outline(file), body: self.body(file) }
    }

    pub fn source(&self, file: FileId) -> &Source {
        self.loaded(file).source.get_or_init(|| Box::new(Source::new(self.read_text(file))))
    }

    /// The file's text from disk with its secrets masked, as all text that is searched or shown must be. It is not kept.
    pub fn read_text(&self, file: FileId) -> String {
        let text = self.read_unmasked(file);
        let may_have_secrets = self.stored(file).is_err() || self.masked_files().binary_search(&file).is_ok();
        if may_have_secrets { secrets::mask(self.path(file), text) } else { text }
    }

    /// The files in which secrets were found, in order. The index has nothing of the secrets themselves.
    pub fn masked_files(&self) -> &[FileId] {
        self.masked_files.get_or_init(|| self.files_with(Field::Key, secrets::MASKED_KEY))
    }

    /// Only for comparing with another copy of the file: a search of this text would give its secrets away.
    pub fn read_unmasked(&self, file: FileId) -> String {
        if let Err(guest) = self.stored(file) {
            return guest.text.clone();
        }
        let bytes = self.indexed_bytes(file).unwrap_or_else(|| {
            self.changed.lock().unwrap_or_else(PoisonError::into_inner).insert(file);
            Vec::new()
        });
        let Some(decoded) = cx_text::decode(self.path(file), &bytes, self.workspace.config.encoding) else {
            return String::new();
        };
        if let Some(encoding) = decoded.misread_as {
            misread::note(self.shown_path(file), encoding);
        }
        decoded.text
    }

    /// The very bytes that the file's offsets refer to, if they are still to be had.
    fn indexed_bytes(&self, file: FileId) -> Option<Vec<u8>> {
        let (path, location, info) = (self.path(file), self.location(file), self.info(file));
        // An index copied from elsewhere could name any file.
        if path.starts_with('/') || path.split('/').any(|part| part == "..") {
            return None;
        }
        let is_indexed = |bytes: &[u8]| content_hash(bytes, self.workspace.config.encoding) == info.hash;
        let pinned = self.updated_with.as_ref().and_then(|pinned| pinned.get(&location));
        if let Some(bytes) = pinned.filter(|bytes| is_indexed(bytes)) {
            return Some(bytes.to_vec());
        }
        let mut bytes = crate::read_regular(&location, crate::MAX_FILE_BYTES).ok()?;
        if self.updated_with.is_some() {
            // A log has grown since, but its start is what it was a moment ago, during this query.
            bytes.truncate(info.bytes as usize);
        }
        is_indexed(&bytes).then_some(bytes)
    }

    pub fn chunks(&self, file: FileId) -> Vec<Chunk> {
        self.read(file, |segment, info| Ok(segment.chunks(info)?.collect()))
    }

    /// The number of search terms in each of the file's chunks.
    pub fn chunk_lengths(&self, file: FileId) -> impl Iterator<Item = u32> {
        self.read(file, |segment, info| segment.chunks(info).map(Some)).into_iter().flatten().map(|chunk| chunk.terms)
    }

    /// The vectors of the file's chunks, back to back.
    pub fn vectors(&self, file: FileId) -> Option<&[u8]> {
        self.read(file, Segment::vectors)
    }

    fn for_each_posting(&self, field: Field, term: &[u8], mut visit: impl FnMut(&Part, u32, u32)) {
        for part in &self.parts {
            self.or_fault(part.segment.postings().and_then(|postings| match postings.find(field, term)? {
                Some(term) => postings.read(field, &term, |doc, count| visit(part, doc, count)),
                None => Ok(()),
            }));
        }
    }

    /// The files that have a term, in order. `field` must be one of files.
    pub fn files_with(&self, field: Field, term: impl AsRef<[u8]>) -> Vec<FileId> {
        let mut files = Vec::new();
        self.for_each_posting(field, term.as_ref(), |part, doc, _| {
            files.extend(part.ids.get(doc as usize).copied().flatten())
        });
        files.sort();
        files
    }

    /// The files that have every trigram of `literal`, in any case of ASCII. All of them, if it is too short to tell.
    pub fn files_that_may_hold(&self, literal: &[u8]) -> Vec<FileId> {
        let lower = literal.to_ascii_lowercase();
        let trigrams: Vec<_> =
            lower.windows(3).filter(|trigram| !trigram.contains(&b'\n')).take(MAX_TRIGRAMS).collect();
        let mut counts = vec![0; self.files.len()];
        for trigram in &trigrams {
            self.for_each_posting(Field::Trigram, trigram, |part, doc, _| {
                if let Some(Some(file)) = part.ids.get(doc as usize) {
                    counts[file.index()] += 1;
                }
            });
        }
        if secrets::is_lifted() {
            for file in self.masked_files() {
                counts[file.index()] = trigrams.len();
            }
        }
        self.files().filter(|file| counts[file.index()] == trigrams.len()).collect()
    }

    /// Visits the chunks that have a term, as (file, which of its chunks, count). A file's chunks come together
    /// and in order. `field` must be one of chunks.
    pub fn for_each_chunk_with(&self, field: Field, term: &str, mut visit: impl FnMut(FileId, u32, u32)) {
        // Postings ascend, so the file is mostly that of the last one, or soon after it.
        let mut doc = 0;
        self.for_each_posting(field, term.as_bytes(), |part, chunk, count| {
            let starts = &part.chunk_starts;
            if starts.get(doc).is_none_or(|&start| start > chunk) {
                doc = 0;
            }
            doc += starts.iter().skip(doc + 1).take_while(|&&start| start <= chunk).count();
            if let (Some(&Some(file)), Some(info)) = (part.ids.get(doc), part.segment.files().get(doc))
                && info.chunks().contains(&(chunk as usize))
            {
                visit(file, chunk - starts[doc], count);
            }
        });
    }

    pub fn has_chunk_with(&self, field: Field, term: &str) -> bool {
        // In a segment without dead files, any posting will do.
        let is_sure = |part: &Part| {
            let found = part.segment.postings().and_then(|postings| postings.find(field, term.as_bytes()));
            self.or_fault(found).is_some() && !part.ids.contains(&None)
        };
        let mut has_any = self.parts.iter().any(is_sure);
        if !has_any {
            self.for_each_chunk_with(field, term, |_, _, _| has_any = true);
        }
        has_any
    }

    /// The terms that start with `prefix` and pass `wanted`, in order. Some may be left from dead files only, but
    /// none from denied ones.
    pub fn terms(&self, field: Field, prefix: &str, wanted: impl Fn(&str) -> bool) -> Vec<String> {
        let mut terms = Vec::new();
        for part in &self.parts {
            self.or_fault(part.segment.postings().and_then(|postings| {
                postings.for_each_term(field, prefix.as_bytes(), |term, _| {
                    terms.extend(str::from_utf8(term).ok().filter(|term| wanted(term)).map(str::to_owned));
                    Ok(())
                })
            }));
        }
        terms.sort();
        terms.dedup();
        if !self.hidden.is_empty() {
            terms.retain(|term| match field.holds_chunks() {
                true => self.has_chunk_with(field, term),
                false => !self.files_with(field, term).is_empty(),
            });
        }
        terms
    }
}
