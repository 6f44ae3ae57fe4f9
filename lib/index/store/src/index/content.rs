//! What the index hands out of one file: its facts, its text, its chunks and their vectors.

use std::sync::atomic::Ordering;
use std::sync::{MutexGuard, OnceLock};

use cx_facts::{Body, DefId, Facts, Outline, keys};
use cx_note::Note;
use cx_secrets::Masked;
use cx_text::{Encoding, Source};

use super::{Index, Stored, lock};
use crate::files::FileId;
use crate::format::codec::{Damage, MAX_FILE_BYTES, content_hash};
use crate::format::postings::Field;
use crate::format::segment::{Chunk, FileInfo, Segment};
use crate::misread_files::{MisreadFile, MisreadFiles};

/// What the query has read of one file so far.
#[derive(Default)]
pub struct Loaded {
    outline: OnceLock<Box<Outline>>,
    defs_by_name: OnceLock<Box<[DefId]>>,
    body: OnceLock<Box<Body>>,
    source: OnceLock<Box<Source>>,
}

impl Index {
    /// Damage is remembered, and reads as nothing.
    pub(super) fn or_empty<T: Default>(&self, read: Result<T, Damage>) -> T {
        read.unwrap_or_else(|damage| {
            self.events.damage.get_or_init(|| damage);
            T::default()
        })
    }

    fn read<'a, T: Default>(
        &'a self,
        file: FileId,
        read: impl FnOnce(&'a Segment, &'a FileInfo) -> Result<T, Damage>,
    ) -> T {
        self.cancel.unwind_if_cancelled();
        let Stored::Indexed(open, doc) = self.stored(file) else { return T::default() };
        self.or_empty(read(&open.segment, &open.segment.files()[doc as usize]))
    }

    fn loaded(&self, file: FileId) -> &Loaded {
        self.cancel.unwind_if_cancelled();
        match self.installed_file(file) {
            Some(installed) => &installed.loaded,
            None => self.cache.loaded[file.index()].get_or_init(Box::default),
        }
    }

    pub fn outline(&self, file: FileId) -> &Outline {
        self.loaded(file).outline.get_or_init(|| {
            Box::new(match self.installed_file(file) {
                Some(installed) => self.parse_installed(installed, false).0,
                None => self.read(file, Segment::outline),
            })
        })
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
        match self.installed_file(file) {
            Some(installed) => self.parse_installed(installed, true).1,
            None => self.read(file, Segment::body),
        }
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
        let may_have_secrets = file.index() >= self.file_count() || self.masked_files().binary_search(&file).is_ok();
        if !may_have_secrets || self.is_installed(file) || self.workspace.access.shows_secrets {
            return text;
        }
        let masked = Masked::new(self.path(file), text);
        self.events.has_masked.fetch_or(!masked.secrets.is_empty(), Ordering::Relaxed);
        masked.text
    }

    /// Whether this query has read any text in which a secret was masked.
    pub fn has_masked(&self) -> bool {
        self.events.has_masked.load(Ordering::Relaxed)
    }

    /// Whether `output` seems to hold a mask that this query has made.
    pub fn shows_mask(&self, output: &[u8]) -> bool {
        self.has_masked() && cx_secrets::has_stars(output)
    }

    /// The files in which secrets were found, in order. The index has nothing of the secrets themselves.
    pub fn masked_files(&self) -> &[FileId] {
        self.cache.masked_files.get_or_init(|| self.files_with(Field::Key, cx_secrets::MASKED_KEY))
    }

    /// Only for comparing with another copy of the file: a search of this text would give its secrets away.
    pub fn read_unmasked(&self, file: FileId) -> String {
        self.cancel.unwind_if_cancelled();
        match self.stored(file) {
            Stored::Unindexed(unindexed) => return unindexed.text.clone(),
            Stored::Installed(installed) => return installed.text.clone(),
            Stored::Indexed(..) => {}
        }
        let Some(bytes) = self.indexed_bytes(file) else {
            lock(&self.events.changed).insert(file);
            return String::new();
        };
        let Some(decoded) = cx_text::decode(self.path(file), &bytes, self.workspace.config.encoding) else {
            return String::new();
        };
        if let Some(encoding) = decoded.misread_as {
            self.note_misread(self.shown_path(file), encoding);
        }
        decoded.text
    }

    /// The very bytes that the file's offsets refer to, if they are still to be had.
    fn indexed_bytes(&self, file: FileId) -> Option<Vec<u8>> {
        let path = self.path(file);
        // An index copied from elsewhere could name any file.
        if path.starts_with('/') || path.split('/').any(|part| part == "..") {
            return None;
        }
        let location = self.location(file);
        let info = self.info(file);
        let is_indexed = |bytes: &[u8]| content_hash(bytes, self.workspace.config.encoding) == info.hash;
        let captured = self.updated_with.as_ref().and_then(|captured| captured.get(&location));
        if let Some(bytes) = captured.filter(|bytes| is_indexed(bytes)) {
            return Some(bytes.to_vec());
        }
        let mut bytes = cx_disk::read_regular(&location, MAX_FILE_BYTES).ok()?;
        if self.updated_with.is_some() {
            // A log has grown since, but its start is what it was a moment ago, during this query.
            bytes.truncate(info.bytes as usize);
        }
        is_indexed(&bytes).then_some(bytes)
    }

    pub(crate) fn misread(&self) -> MutexGuard<'_, MisreadFiles> {
        lock(&self.events.misread)
    }

    /// Remembers that a text was read with bytes replaced. The index does so itself for the texts that it hands out.
    pub fn note_misread(&self, shown_path: String, read_as: Encoding) {
        self.misread().add(shown_path, read_as);
    }

    /// Text beyond ASCII cannot be found where bytes were replaced, so those files are named even without a result.
    pub fn note_search(&self, sought: &str) {
        if sought.is_ascii() {
            return;
        }
        for file in self.files_with(Field::Key, keys::MISREAD) {
            let misread = MisreadFile { read_as: self.workspace.config.encoding, may_hide_results: true };
            self.misread().0.insert(self.shown_path(file), misread);
        }
    }

    /// What to say about replaced bytes beside an output of these paths, each with the text that is shown of it.
    pub fn misread_note<'a>(&self, output: impl Iterator<Item = (&'a str, String)>) -> Option<Note> {
        self.misread().note(output)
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
}
