//! What the index hands out of one file: its facts, its text, its chunks and their vectors.

use std::sync::MutexGuard;
use std::sync::atomic::Ordering;

use cx_facts::{Body, DefId, Direction, Facts, Outline, keys};
use cx_note::{IndexNote, Note};
use cx_secrets::Masked;
use cx_text::{Encoding, Source};
use itertools::Either;
use rayon::prelude::*;

use super::loaded::{Loaded, lock};
use super::remote::Published;
use super::{Index, Stored};
use crate::files::FileId;
use crate::format::codec::{Damage, MAX_FILE_BYTES, content_hash};
use crate::format::postings::Field;
use crate::format::segment::{Chunk, FileInfo, Segment};
use crate::misread_files::{MisreadFile, MisreadFiles};
use crate::published::{Part, model_hash};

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
        match self.cache.loaded.get(file.index()) {
            Some(loaded) => loaded.get_or_init(Box::default),
            None => match self.stored(file) {
                Stored::Installed(installed) => &installed.loaded,
                Stored::Published(published) => published.loaded(file),
                Stored::Indexed(..) | Stored::Unindexed(_) => unreachable!("each of these has a place in the cache"),
            },
        }
    }

    pub fn outline(&self, file: FileId) -> &Outline {
        self.loaded(file).outline.get_or_init(|| {
            Box::new(match self.stored(file) {
                Stored::Installed(installed) => self.parse_installed(installed, false).0,
                Stored::Published(published) => {
                    let mut outline: Outline = published.read(file, Part::Outline, true);
                    outline.convert(Direction::Unpack);
                    outline
                }
                Stored::Indexed(..) | Stored::Unindexed(_) => self.read(file, Segment::outline),
            })
        })
    }

    /// Reads on all cores the outlines that one thread is about to go through.
    pub fn read_outlines(&self, files: &[FileId]) {
        const MIN_FILES: usize = 32;
        let is_unread = |file: &&FileId| {
            matches!(self.stored(**file), Stored::Indexed(..)) && self.loaded(**file).outline.get().is_none()
        };
        let unread = Vec::from_iter(files.iter().filter(is_unread));
        if unread.len() >= MIN_FILES {
            unread.into_par_iter().for_each(|&file| {
                self.outline(file);
            });
        }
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
        self.loaded(file).body.get_or_init(|| Box::new(self.decode_body(file, true)))
    }

    /// Like [`Self::body`], for one look at each of many files: nothing is kept.
    pub fn read_body(&self, file: FileId) -> Body {
        self.decode_body(file, false)
    }

    fn decode_body(&self, file: FileId, keeps: bool) -> Body {
        match self.stored(file) {
            Stored::Installed(installed) => self.parse_installed(installed, true).1,
            Stored::Published(published) => {
                let mut body: Body = published.read(file, Part::Body, keeps);
                body.convert(Direction::Unpack);
                body
            }
            Stored::Indexed(..) | Stored::Unindexed(_) => self.read(file, Segment::body),
        }
    }

    pub fn facts(&self, file: FileId) -> Facts<'_> {
        Facts { outline: self.outline(file), body: self.body(file) }
    }

    pub fn source(&self, file: FileId) -> &Source {
        self.loaded(file).source.get_or_init(|| {
            self.spend(self.info(file).bytes as usize);
            Box::new(Source::new(self.read_text(file)))
        })
    }

    /// The file's text from disk with its secrets masked, as all text that is searched or shown must be. It is not kept.
    pub fn read_text(&self, file: FileId) -> String {
        let text = self.read_unmasked(file);
        if self.is_published() {
            return text;
        }
        let may_have_secrets = file.index() >= self.file_count() || self.masked_files().binary_search(&file).is_ok();
        if !may_have_secrets || self.is_installed(file) || self.workspace.access.shows_secrets {
            return text;
        }
        // An indexed text has been checked against its hash, so its secrets are where they were found.
        let known = match self.stored(file) {
            Stored::Indexed(open, doc) if !text.is_empty() => self.or_empty(open.segment.masks(doc)),
            _ => None,
        };
        let masked = match known {
            Some(secrets) => Masked::at(text, secrets.to_vec()),
            None => Masked::new(self.path(file), text),
        };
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
            Stored::Published(published) => return self.read_published(published, file),
            Stored::Indexed(..) => {}
        }
        let Some(bytes) = self.indexed_bytes(file) else {
            if self.is_provisional {
                self.cancel.unwind_for(IndexNote::Cancelled.into());
            }
            lock(&self.events.changed).insert(file);
            return String::new();
        };
        let Some(decoded) = cx_text::decode(self.path(file), bytes, self.workspace.config.encoding) else {
            return String::new();
        };
        if let Some(encoding) = decoded.misread_as {
            self.note_misread(self.shown_path(file), encoding);
        }
        decoded.text
    }

    /// It was decoded and masked before it was published.
    fn read_published(&self, published: &Published, file: FileId) -> String {
        let listed = published.file(file);
        self.events.has_masked.fetch_or(listed.has_secrets, Ordering::Relaxed);
        if listed.is_misread {
            self.note_misread(self.shown_path(file), self.encoding_of(file));
        }
        match self.loaded(file).source.get() {
            Some(source) => source.text().to_owned(),
            None => published.read(file, Part::Text, false),
        }
    }

    fn encoding_of(&self, file: FileId) -> Encoding {
        let of_repository = self.published.as_ref().map(|published| &published.list(self.root_of(file)).encoding);
        of_repository.and_then(|name| Encoding::for_label(name)).unwrap_or(self.workspace.config.encoding)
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
            let misread = MisreadFile { read_as: self.encoding_of(file), may_hide_results: true };
            self.misread().0.insert(self.shown_path(file), misread);
        }
    }

    /// What to say about replaced bytes beside an output of these paths, each with the text that is shown of it.
    pub fn misread_note<'a>(&self, output: impl Iterator<Item = (&'a str, String)>) -> Option<Note> {
        self.misread().note(output)
    }

    pub fn chunks(&self, file: FileId) -> Vec<Chunk> {
        match &self.published {
            // A search has no scores for the chunks of a repository that it does not look in.
            Some(published) if !published.roots().contains(&self.root_of(file)) => Vec::new(),
            Some(published) => published.ranking_part(file).chunks.clone(),
            None => self.read(file, |segment, info| Ok(segment.chunks(info)?.collect())),
        }
    }

    /// The number of search terms in each of the file's chunks. It is 0 if the file is not ranked.
    pub fn chunk_lengths(&self, file: FileId) -> impl Iterator<Item = u32> {
        let Some(published) = &self.published else {
            let chunks = self.read(file, |segment, info| segment.chunks(info).map(Some));
            return Either::Left(chunks.into_iter().flatten().map(|chunk| chunk.terms));
        };
        let chunks = published.ranked_part(file).map_or(&[][..], |part| &part.chunks);
        Either::Right((0..self.info(file).chunk_count as usize).map(|nth| chunks.get(nth).map_or(0, |it| it.terms)))
    }

    /// The vectors of the file's chunks, packed and back to back.
    pub fn vectors(&self, file: FileId) -> Option<&[u8]> {
        let Some(published) = &self.published else { return self.read(file, Segment::vectors) };
        let model = self.manifest().model.as_ref().map(|model| model_hash(&model.name));
        (model.is_some() && published.file(file).model == model).then(|| &*published.ranking_part(file).vectors)
    }
}
