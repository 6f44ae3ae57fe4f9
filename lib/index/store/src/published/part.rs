//! The stored pieces of a published file. Each is fetched on its own, since most queries need few of them.

use anyhow::Result;
use bincode::{Decode, Encode};
use cx_facts::Strings;

use super::chunk_terms::ChunkTerms;
use crate::format::codec::{Damage, decode, decompress, encode};
use crate::format::segment::Chunk;

const ZSTD_LEVEL: i32 = 5;

/// Names one version of a file, a list of files, a log or a table. It is drawn at random, and is never negative.
pub type Key = i64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Part {
    Outline,
    Body,
    /// With its secrets masked.
    Text,
    /// What ranking needs: the chunks, their terms and their vectors.
    Ranking,
    /// All of a list of files or of a log.
    Whole,
    /// These two are of a [`super::TermTable`].
    NameTable,
    WordTable,
}

#[derive(Default, Encode, Decode)]
pub struct RankingPart {
    pub chunks: Vec<Chunk>,
    pub words: ChunkTerms,
    pub names: ChunkTerms,
    /// The search terms of the file's path, in order.
    pub path_terms: Strings,
    /// One for each chunk, back to back, if there was a model.
    pub vectors: Vec<u8>,
}

/// A value as a part holds it: bincode, in one zstd frame.
pub fn pack(value: &impl Encode) -> Result<Vec<u8>> {
    Ok(zstd::bulk::compress(&encode(value)?, ZSTD_LEVEL)?)
}

pub fn unpack<T: Decode<()>>(frame: &[u8]) -> Result<T, Damage> {
    decode(&decompress(frame).ok_or_else(|| Damage("a published part is unreadable".to_owned()))?)
}
