//! Reads one segment: some files of one root, with their facts, chunks, postings and vectors.
//!
//! ```text
//! files      bincode with fixed widths: the root-relative paths, a `FileInfo` for each, and their order by path
//! facts      for each file its outline, then its body: bincode, each in one zstd frame
//! chunks     start and end offset, number of terms; u32 each, little-endian
//! masks      bincode: the number of each file that has secrets, with their offsets
//! tantivy.*  the postings
//! ```
//! Vectors are a container of their own, so that a model can be added without parsing again.

use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use anyhow::Result;
use bincode::{Decode, Encode};
use cx_facts::{Body, Direction, Outline, Strings};
use cx_language::Lang;
use cx_record::Area;

use super::codec::{Damage, decode, decode_fixed, decompress};
use super::container::{Container, PartRef};
use super::postings::Postings;

pub(crate) const FILES: &str = "files";
pub(crate) const FACTS: &str = "facts";
pub(crate) const CHUNKS: &str = "chunks";
pub(crate) const VECTORS: &str = "vectors";
pub(crate) const MASKS: &str = "masks";
const CHUNK_BYTES: usize = 12;

/// Where the secrets of some files are, in order of their document numbers.
pub(crate) type Masks = Vec<(u32, Vec<Range<usize>>)>;

#[derive(Clone, Debug, PartialEq, Encode, Decode)]
pub struct FileInfo {
    /// Its [`crate::content_hash`].
    pub hash: u64,
    pub bytes: u32,
    pub lines: u32,
    /// The number of search terms.
    pub terms: u32,
    pub lang: Lang,
    /// The language by whose rules its names are resolved. That is its own, unless it is a template.
    pub code: Lang,
    pub area: Area,
    /// Whether it has facts. Any other file is plain text to cx.
    pub parsed: bool,
    pub(crate) first_chunk: u32,
    pub chunk_count: u32,
    pub(crate) facts_at: u32,
    pub(crate) outline_bytes: u32,
    pub(crate) body_bytes: u32,
}

impl FileInfo {
    /// A file without facts or chunks.
    pub(crate) fn of_plain_text(hash: u64, bytes: u32, lines: u32, lang: Lang, area: Area) -> Self {
        Self {
            hash,
            bytes,
            lines,
            terms: 0,
            lang,
            code: lang,
            area,
            parsed: false,
            first_chunk: 0,
            chunk_count: 0,
            facts_at: 0,
            outline_bytes: 0,
            body_bytes: 0,
        }
    }

    /// The numbers of its chunks within its segment.
    pub fn chunks(&self) -> Range<usize> {
        self.first_chunk as usize..self.first_chunk as usize + self.chunk_count as usize
    }
}

/// A run of lines that is searched as one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Encode, Decode)]
pub struct Chunk {
    pub start: u32,
    pub end: u32,
    pub terms: u32,
}

impl Chunk {
    /// The start and end of each stretch of it that lies outside `spans`, which must be in order.
    pub fn stretches_outside(self, spans: &[(u32, u32)]) -> Vec<(u32, u32)> {
        let mut stretches = Vec::new();
        let mut from = self.start;
        for &(start, end) in spans.iter().filter(|(start, end)| *start < self.end && *end > self.start) {
            stretches.push((from, start));
            from = from.max(end);
        }
        stretches.push((from, self.end));
        stretches
    }

    pub(crate) fn to_bytes(self) -> impl Iterator<Item = u8> {
        [self.start, self.end, self.terms].into_iter().flat_map(u32::to_le_bytes)
    }

    pub(crate) fn from_bytes(bytes: &[u8; CHUNK_BYTES]) -> Self {
        let number = |index: usize| u32::from_le_bytes(bytes.as_chunks().0[index]);
        Self { start: number(0), end: number(1), terms: number(2) }
    }
}

/// How the manifest names a segment.
#[derive(Clone, Debug, PartialEq, Encode, Decode)]
pub struct SegmentEntry {
    pub data: PartRef,
    pub vectors: Option<PartRef>,
    /// The files that have changed or gone since, in ascending order.
    pub dead: Vec<u32>,
}

impl SegmentEntry {
    pub fn live<'a>(&'a self, segment: &'a Segment) -> impl Iterator<Item = (u32, &'a FileInfo)> {
        (0..).zip(segment.files()).filter(|(doc, _)| self.dead.binary_search(doc).is_err())
    }

    pub fn parts(&self) -> impl Iterator<Item = PartRef> + use<> {
        std::iter::once(self.data).chain(self.vectors)
    }
}

pub struct Segment {
    container: Arc<Container>,
    /// With the place of their section.
    vectors: Option<(Container, Range<usize>)>,
    paths: Strings,
    files: Vec<FileInfo>,
    /// The document numbers in order of path.
    by_path: Vec<u32>,
    facts: Range<usize>,
    chunks: Range<usize>,
    postings: OnceLock<Result<Postings, Damage>>,
    masks: OnceLock<Result<Masks, Damage>>,
}

impl Segment {
    pub fn open(folder: &Path, entry: &SegmentEntry) -> Result<Self> {
        let container = Arc::new(Container::open_part(folder, entry.data)?);
        let vectors = entry.vectors.map(|part| Container::open_part(folder, part)).transpose()?;
        let vectors = vectors.map(|part| part.range_of(VECTORS).map(|range| (part, range))).transpose()?;
        let (paths, files, by_path): (Strings, Vec<FileInfo>, Vec<u32>) = decode_fixed(container.section(FILES)?)?;
        let facts = container.range_of(FACTS)?;
        let chunks = container.range_of(CHUNKS)?;
        let chunks_fit = files.iter().all(|file| file.chunks().end * CHUNK_BYTES <= chunks.len());
        let order_fits = by_path.len() == files.len() && by_path.iter().all(|&doc| (doc as usize) < files.len());
        if paths.len() != files.len() || !order_fits || !chunks_fit {
            return Err(container.damage("has a bad table of files").into());
        }
        Ok(Self {
            container,
            vectors,
            paths,
            files,
            by_path,
            facts,
            chunks,
            postings: OnceLock::new(),
            masks: OnceLock::new(),
        })
    }

    /// Checks every byte, where reading checks only what it touches.
    pub fn verify(&self) -> Result<(), Damage> {
        self.container.verify()?;
        self.vectors.as_ref().map_or(Ok(()), |(vectors, _)| vectors.verify())
    }

    pub fn files(&self) -> &[FileInfo] {
        &self.files
    }

    pub(crate) fn set_area(&mut self, doc: u32, area: Area) {
        self.files[doc as usize].area = area;
    }

    pub(crate) fn docs_by_path(&self) -> &[u32] {
        &self.by_path
    }

    pub fn path(&self, doc: u32) -> &str {
        self.paths.get(doc as usize)
    }

    pub fn chunk_count(&self) -> usize {
        self.chunks.len() / CHUNK_BYTES
    }

    pub fn chunks(&self, file: &FileInfo) -> Result<impl Iterator<Item = Chunk>, Damage> {
        let [start, end] = [file.chunks().start, file.chunks().end].map(|at| self.chunks.start + at * CHUNK_BYTES);
        Ok(self.container.read(start..end)?.as_chunks().0.iter().map(Chunk::from_bytes))
    }

    /// The vectors of a file's chunks, back to back; `None` if the segment has none.
    pub fn vectors(&self, file: &FileInfo) -> Result<Option<&[u8]>, Damage> {
        let Some((vectors, all)) = &self.vectors else { return Ok(None) };
        let width = all.len() / self.chunk_count().max(1);
        vectors.read(all.start + file.chunks().start * width..all.start + file.chunks().end * width).map(Some)
    }

    /// A file's outline and body as they are stored.
    pub(crate) fn packed_facts(&self, file: &FileInfo) -> Result<&[u8], Damage> {
        let start = self.facts.start + file.facts_at as usize;
        self.container.read(start..start + file.outline_bytes as usize + file.body_bytes as usize)
    }

    pub fn outline(&self, file: &FileInfo) -> Result<Outline, Damage> {
        let mut outline: Outline = self.unpack(file.facts_at as usize, file.outline_bytes)?;
        outline.convert(Direction::Unpack);
        Ok(outline)
    }

    pub fn body(&self, file: &FileInfo) -> Result<Body, Damage> {
        let mut body: Body = self.unpack(file.facts_at as usize + file.outline_bytes as usize, file.body_bytes)?;
        body.convert(Direction::Unpack);
        Ok(body)
    }

    fn unpack<T: Decode<()> + Default>(&self, at: usize, length: u32) -> Result<T, Damage> {
        if length == 0 {
            return Ok(T::default());
        }
        let start = self.facts.start + at;
        let frame = self.container.read(start..start + length as usize)?;
        decode(&decompress(frame).ok_or_else(|| self.container.damage("has unreadable facts"))?)
    }

    /// Where the file's secrets are, if it has any.
    pub(crate) fn masks(&self, doc: u32) -> Result<Option<&[Range<usize>]>, Damage> {
        let masks =
            self.masks.get_or_init(|| decode(self.container.section(MASKS)?)).as_ref().map_err(Damage::clone)?;
        Ok(masks.binary_search_by_key(&doc, |(own, _)| *own).ok().map(|nth| &masks[nth].1[..]))
    }

    pub(crate) fn postings(&self) -> Result<&Postings, Damage> {
        self.postings.get_or_init(|| Postings::open(&self.container)).as_ref().map_err(Damage::clone)
    }
}
