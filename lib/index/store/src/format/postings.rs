//! A segment's inverted index: one write-once tantivy segment, stored in sections of the container.
//!
//! cx uses tantivy below its `IndexWriter` and `IndexReader`, because those take locks, count deleted documents
//! in their scores and commit on their own. That also lets fields differ in what a document is: a file or a chunk.

use std::io;
use std::ops::{Deref, Range};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use anyhow::Result;
use tantivy::directory::error::{DeleteError, OpenReadError, OpenWriteError};
use tantivy::directory::{FileHandle, OwnedBytes, RamDirectory, WatchCallback, WatchHandle, WritePtr};
use tantivy::index::SegmentComponent;
use tantivy::postings::{InvertedIndexSerializer, TermInfo};
use tantivy::schema::{IndexRecordOption, Schema, TextFieldIndexing, TextOptions};
use tantivy::{Directory, HasLen, InvertedIndexReader, SegmentReader, TantivyDocument};

use super::blocks::{self, Blocks};
use super::codec::Damage;
use super::container::Container;
use super::inverter::Inverter;

const META: &str = "meta.json";
const SECTION_PREFIX: &str = "tantivy.";
/// The lists of documents. Most are too short for tantivy to pack well, so the section is compressed.
const LISTS: &str = "tantivy.idx";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Field {
    /// Files by every three bytes of their lines, with ASCII in lower case.
    Trigram,
    /// Files by the names that they define.
    Defined,
    /// Files by the names that they use.
    Used,
    /// Files by the keys that `cx_facts::keys` makes.
    Key,
    /// Files by the search terms of their paths.
    Path,
    /// Chunks by their search terms, with counts.
    Words,
    /// Chunks by the search terms of the names that they define, with counts.
    Names,
}

impl Field {
    pub(crate) const ALL: [Self; 7] =
        [Self::Trigram, Self::Defined, Self::Used, Self::Key, Self::Path, Self::Words, Self::Names];

    pub(crate) fn holds_chunks(self) -> bool {
        matches!(self, Self::Words | Self::Names)
    }

    fn in_schema(self) -> tantivy::schema::Field {
        tantivy::schema::Field::from_field_id(self as u32)
    }

    fn record_option(self) -> IndexRecordOption {
        if self.holds_chunks() { IndexRecordOption::WithFreqs } else { IndexRecordOption::Basic }
    }
}

/// The container sections that hold `fields`, which are in the order of [`Field::ALL`].
pub(crate) fn serialize(fields: &[Inverter]) -> Result<Vec<(String, Vec<u8>)>> {
    let mut schema = Schema::builder();
    for field in Field::ALL {
        let indexing = TextFieldIndexing::default().set_fieldnorms(false).set_index_option(field.record_option());
        schema.add_text_field(&format!("{field:?}"), TextOptions::default().set_indexing_options(indexing));
    }
    // An empty segment supplies the files that a reader insists on; its postings are then replaced.
    let files = RamDirectory::create();
    let settings = tantivy::IndexSettings { docstore_compress_dedicated_thread: false, ..Default::default() };
    let builder = tantivy::Index::builder().schema(schema.build()).settings(settings);
    let index = builder.single_segment_index_writer::<TantivyDocument>(files.clone(), 1 << 20)?.finalize()?;
    let segment = index.searchable_segments()?.remove(0);
    for component in [SegmentComponent::Terms, SegmentComponent::Postings, SegmentComponent::Positions] {
        files.delete(&segment.relative_path(component))?;
    }
    let mut serializer = InvertedIndexSerializer::open(&segment)?;
    for (field, inverter) in Field::ALL.into_iter().zip(fields) {
        let mut writer = serializer.new_field(field.in_schema(), 0, None)?;
        for (term, postings) in inverter.sorted().terms() {
            writer.new_term(term, postings.len() as u32, field.holds_chunks())?;
            postings.for_each(|(doc, count)| writer.write_doc(doc, count, &[]));
            writer.close_term()?;
        }
        writer.close()?;
    }
    serializer.close()?;

    let mut paths = Vec::from_iter(index.directory().list_managed_files());
    paths.sort();
    paths.retain(|path| files.exists(path).unwrap_or(false));
    let section = |path: &PathBuf| {
        let (name, bytes) = (section_name(path), files.atomic_read(path)?);
        let bytes = if name == LISTS { blocks::compress(&bytes)? } else { bytes };
        Ok((name, bytes))
    };
    paths.iter().map(section).collect()
}

fn section_name(path: &Path) -> String {
    let name = if path == Path::new(META) { path.as_os_str() } else { path.extension().unwrap_or_default() };
    format!("{SECTION_PREFIX}{}", name.to_string_lossy())
}

pub(crate) struct Postings {
    container: Arc<Container>,
    reader: SegmentReader,
    /// The reader keeps these too, but behind a lock for which all threads of a query would contend.
    fields: [OnceLock<Arc<InvertedIndexReader>>; Field::ALL.len()],
}

impl Postings {
    pub fn open(container: &Arc<Container>) -> Result<Self, Damage> {
        let open = || -> Result<SegmentReader> {
            let segments = tantivy::Index::open(Sections(container.clone()))?.searchable_segments()?;
            Ok(SegmentReader::open(segments.first().ok_or_else(|| anyhow::anyhow!("no segment"))?)?)
        };
        let reader = open().map_err(|error| unreadable(container, error))?;
        Ok(Self { reader, container: container.clone(), fields: Default::default() })
    }

    pub fn field(&self, field: Field) -> Result<&InvertedIndexReader, Damage> {
        let kept = &self.fields[field as usize];
        if let Some(open) = kept.get() {
            return Ok(open);
        }
        let open = self.reader.inverted_index(field.in_schema()).map_err(|error| unreadable(&self.container, error))?;
        Ok(kept.get_or_init(|| open))
    }

    pub fn find(&self, field: Field, term: &[u8]) -> Result<Option<TermInfo>, Damage> {
        self.field(field)?.terms().get(term).map_err(|error| unreadable(&self.container, error))
    }

    /// Visits each document of a term with its count, which is 1 in fields that keep none.
    pub fn read(&self, field: Field, term: &TermInfo, mut visit: impl FnMut(u32, u32)) -> Result<(), Damage> {
        let blocks = self.field(field)?.read_block_postings_from_terminfo(term, field.record_option());
        let mut blocks = blocks.map_err(|error| unreadable(&self.container, error))?;
        while !blocks.docs().is_empty() {
            if field.holds_chunks() {
                blocks.docs().iter().zip(blocks.freqs()).for_each(|(&doc, &count)| visit(doc, count));
            } else {
                blocks.docs().iter().for_each(|&doc| visit(doc, 1));
            }
            blocks.advance();
        }
        Ok(())
    }

    /// Visits the terms that start with `prefix`, in order.
    pub fn for_each_term(
        &self,
        field: Field,
        prefix: &[u8],
        mut visit: impl FnMut(&[u8], &TermInfo) -> Result<(), Damage>,
    ) -> Result<(), Damage> {
        let reader = self.field(field)?;
        let terms = reader.terms().range().ge(prefix).into_stream();
        let mut terms = terms.map_err(|error| unreadable(&self.container, error))?;
        while terms.advance() && terms.key().starts_with(prefix) {
            visit(terms.key(), terms.value())?;
        }
        Ok(())
    }
}

fn unreadable(container: &Container, error: impl std::fmt::Display) -> Damage {
    let error = error.to_string();
    container.damage(if error.contains("checksum") { "fails its checksum" } else { "has unreadable postings" })
}

/// The container as a read-only tantivy directory.
#[derive(Clone, Debug)]
struct Sections(Arc<Container>);

impl Sections {
    fn slice(&self, path: &Path) -> Result<Slice, OpenReadError> {
        let range = self.0.range_of(&section_name(path)).map_err(|_| OpenReadError::FileDoesNotExist(path.into()))?;
        Ok(Slice(self.0.clone(), range))
    }
}

impl Directory for Sections {
    fn get_file_handle(&self, path: &Path) -> Result<Arc<dyn FileHandle>, OpenReadError> {
        let slice = self.slice(path)?;
        if section_name(path) != LISTS {
            return Ok(Arc::new(slice));
        }
        Ok(Arc::new(Blocks::open(slice.0, slice.1).map_err(|damage| open_error(damage, path))?))
    }

    fn atomic_read(&self, path: &Path) -> Result<Vec<u8>, OpenReadError> {
        let bytes = self.0.read(self.slice(path)?.1);
        bytes.map(<[u8]>::to_vec).map_err(|damage| open_error(damage, path))
    }

    fn exists(&self, path: &Path) -> Result<bool, OpenReadError> {
        Ok(self.slice(path).is_ok())
    }

    fn delete(&self, path: &Path) -> Result<(), DeleteError> {
        Err(DeleteError::IoError { io_error: Arc::new(read_only()), filepath: PathBuf::from(path) })
    }

    fn open_write(&self, path: &Path) -> Result<WritePtr, OpenWriteError> {
        Err(OpenWriteError::wrap_io_error(read_only(), path.into()))
    }

    fn atomic_write(&self, _: &Path, _: &[u8]) -> io::Result<()> {
        Err(read_only())
    }

    fn sync_directory(&self) -> io::Result<()> {
        Ok(())
    }

    fn watch(&self, _: WatchCallback) -> tantivy::Result<WatchHandle> {
        Ok(WatchHandle::empty())
    }
}

fn open_error(damage: Damage, path: &Path) -> OpenReadError {
    OpenReadError::wrap_io_error(io::Error::other(damage), path.into())
}

impl HasLen for Blocks {
    fn len(&self) -> usize {
        self.plain_length
    }
}

impl FileHandle for Blocks {
    fn read_bytes(&self, range: Range<usize>) -> io::Result<OwnedBytes> {
        self.read(range).map(OwnedBytes::new).map_err(io::Error::other)
    }
}

fn read_only() -> io::Error {
    io::ErrorKind::ReadOnlyFilesystem.into()
}

#[derive(Debug)]
struct Slice(Arc<Container>, Range<usize>);

impl HasLen for Slice {
    fn len(&self) -> usize {
        self.1.len()
    }
}

impl FileHandle for Slice {
    fn read_bytes(&self, range: Range<usize>) -> io::Result<OwnedBytes> {
        let range = self.1.start + range.start..self.1.start + range.end;
        self.0.read(range.clone()).map_err(io::Error::other)?;
        Ok(OwnedBytes::new(Verified(self.0.clone(), range)))
    }
}

struct Verified(Arc<Container>, Range<usize>);

impl Deref for Verified {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        self.0.unverified(self.1.clone())
    }
}

// SAFETY: the bytes belong to a mapping that the `Arc` keeps alive, and that stays put when `Verified` moves.
unsafe impl stable_deref_trait::StableDeref for Verified {}
