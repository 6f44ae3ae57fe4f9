//! Builds one segment in memory, from new files or from the live part of older segments.

use std::ops::Range;
use std::path::Path;

use anyhow::Result;
use cx_facts::{Body, Direction, ExprId, Outline, Strings};
use cx_language::Lang;
use cx_record::Area;

use super::codec::{encode, encode_fixed};
use super::container::{Container, PartRef};
use super::inverter::{Inverted, Inverter};
use super::postings::{self, Field};
use super::segment::{CHUNKS, Chunk, FACTS, FILES, FileInfo, MASKS, Masks, Segment, SegmentEntry, VECTORS};

const ZSTD_LEVEL: i32 = 3;

pub struct NewFile<'a> {
    pub path: &'a str,
    pub hash: u64,
    pub bytes: u32,
    pub lines: u32,
    pub lang: Lang,
    pub area: Area,
    pub facts: Option<(Outline, Body)>,
    pub chunks: &'a [Chunk],
    /// Where its secrets are.
    pub masks: Vec<Range<usize>>,
    /// One for each chunk, back to back, if there is a model.
    pub vectors: Option<&'a [u8]>,
}

/// A file that has been added.
pub(crate) struct BuiltFile<'a> {
    pub path: &'a str,
    pub info: &'a FileInfo,
    pub facts: &'a [u8],
    pub chunks: Vec<Chunk>,
    pub vectors: &'a [u8],
}

#[derive(Default)]
pub struct SegmentBuilder {
    paths: Strings,
    files: Vec<FileInfo>,
    facts: Vec<u8>,
    chunks: Vec<u8>,
    chunk_count: u32,
    vectors: Vec<u8>,
    lacks_vectors: bool,
    masks: Masks,
    fields: [Inverter; Field::ALL.len()],
    source_bytes: u64,
    compressor: Option<zstd::bulk::Compressor<'static>>,
}

impl SegmentBuilder {
    /// The document number that the next file gets.
    pub fn next_file(&self) -> u32 {
        self.files.len() as u32
    }

    /// The document number that the next file's first chunk gets.
    pub fn next_chunk(&self) -> u32 {
        self.chunk_count
    }

    pub fn source_bytes(&self) -> u64 {
        self.source_bytes
    }

    pub fn field(&mut self, field: Field) -> &mut Inverter {
        &mut self.fields[field as usize]
    }

    /// Lists the next file under a term. `field` must be one of files.
    pub fn add_file_term(&mut self, field: Field, term: impl AsRef<[u8]>) {
        let file = self.next_file();
        self.field(field).add_term(term, file);
    }

    /// Adds the file whose terms were just added under [`Self::next_file`] and [`Self::next_chunk`].
    pub fn add_file(&mut self, file: NewFile<'_>) -> Result<()> {
        let mut packed = Vec::new();
        let mut info = FileInfo {
            terms: file.chunks.iter().map(|chunk| chunk.terms).sum(),
            code: file.facts.as_ref().and_then(|(outline, _)| outline.embedded).unwrap_or(file.lang),
            parsed: file.facts.is_some(),
            chunk_count: file.chunks.len() as u32,
            ..FileInfo::of_plain_text(file.hash, file.bytes, file.lines, file.lang, file.area)
        };
        if let Some((mut outline, mut body)) = file.facts {
            let compressor = match &mut self.compressor {
                Some(compressor) => compressor,
                none => none.insert(zstd::bulk::Compressor::new(ZSTD_LEVEL)?),
            };
            body.first_expr = ExprId(outline.exprs.len() as u32);
            outline.convert(Direction::Pack);
            body.convert(Direction::Pack);
            packed = compressor.compress(&encode(&outline)?)?;
            info.outline_bytes = packed.len() as u32;
            packed.extend(compressor.compress(&encode(&body)?)?);
            info.body_bytes = packed.len() as u32 - info.outline_bytes;
        }
        if !file.masks.is_empty() {
            self.masks.push((self.next_file(), file.masks));
        }
        self.push(file.path, info, &packed, file.chunks.iter().copied(), file.vectors);
        Ok(())
    }

    fn push(
        &mut self,
        path: &str,
        info: FileInfo,
        facts: &[u8],
        chunks: impl Iterator<Item = Chunk>,
        vectors: Option<&[u8]>,
    ) {
        let info = FileInfo { first_chunk: self.chunk_count, facts_at: self.facts.len() as u32, ..info };
        self.paths.push(path);
        self.facts.extend_from_slice(facts);
        self.chunks.extend(chunks.flat_map(Chunk::to_bytes));
        self.chunk_count += info.chunk_count;
        self.vectors.extend_from_slice(vectors.unwrap_or_default());
        self.lacks_vectors |= vectors.is_none();
        self.source_bytes += u64::from(info.bytes);
        self.files.push(info);
    }

    pub(crate) fn files(&self) -> impl Iterator<Item = BuiltFile<'_>> {
        let width = self.vectors.len() / (self.chunk_count as usize).max(1);
        self.paths.iter().zip(&self.files).map(move |(path, info)| BuiltFile {
            path,
            info,
            facts: &self.facts[info.facts_at as usize..][..(info.outline_bytes + info.body_bytes) as usize],
            chunks: self.chunks.as_chunks().0[info.chunks()].iter().map(Chunk::from_bytes).collect(),
            vectors: &self.vectors[info.chunks().start * width..info.chunks().end * width],
        })
    }

    pub(crate) fn postings(&self, field: Field) -> Inverted<'_> {
        self.fields[field as usize].sorted()
    }

    /// Copies the live files of a segment, with no need for their source.
    pub fn absorb(&mut self, segment: &Segment, entry: &SegmentEntry) -> Result<()> {
        let mut new_files = vec![None; segment.files().len()];
        let mut new_chunks = vec![None; segment.chunk_count()];
        for (doc, file) in entry.live(segment) {
            new_files[doc as usize] = Some(self.next_file());
            for (old, new) in file.chunks().zip(self.next_chunk()..) {
                new_chunks[old] = Some(new);
            }
            self.masks.extend(segment.masks(doc)?.map(|masks| (self.files.len() as u32, masks.to_vec())));
            let facts = segment.packed_facts(file)?;
            self.push(segment.path(doc), file.clone(), facts, segment.chunks(file)?, segment.vectors(file)?);
        }
        let postings = segment.postings()?;
        for field in Field::ALL {
            let new_docs = if field.holds_chunks() { &new_chunks } else { &new_files };
            let inverter = self.field(field);
            postings.for_each_term(field, b"", |term, info| {
                let term = inverter.intern(term);
                postings.read(field, info, |doc, count| {
                    if let Some(&Some(doc)) = new_docs.get(doc as usize) {
                        inverter.add(term, doc, count);
                    }
                })
            })?;
        }
        Ok(())
    }

    /// Writes the segment into `folder`. It belongs to no index until a manifest names it.
    pub fn write(self, folder: &Path) -> Result<SegmentEntry> {
        let mut by_path = Vec::from_iter(0..self.next_file());
        by_path.sort_by_key(|&doc| self.paths.get(doc as usize));
        let files = encode_fixed(&(&self.paths, &self.files, by_path))?;
        let masks = encode(&self.masks)?;
        let postings = postings::serialize(&self.fields)?;
        drop(self.fields);
        let mut sections =
            vec![(FILES, &files[..]), (CHUNKS, &self.chunks[..]), (FACTS, &self.facts[..]), (MASKS, &masks[..])];
        sections.extend(postings.iter().map(|(name, bytes)| (name.as_str(), &bytes[..])));
        let data = Container::write_part(folder, &sections)?;
        let vectors = (!self.lacks_vectors).then(|| Self::write_vectors(folder, &self.vectors)).transpose()?;
        Ok(SegmentEntry { data, vectors, dead: Vec::new() })
    }

    /// Writes a segment's vectors: one for each chunk, dead or alive, back to back.
    pub fn write_vectors(folder: &Path, vectors: &[u8]) -> Result<PartRef> {
        Container::write_part(folder, &[(VECTORS, vectors)])
    }
}
