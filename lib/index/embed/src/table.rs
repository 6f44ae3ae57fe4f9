//! A model's table, and the vectors that it gives.
//!
//! ```text
//! pieces   bincode: the word pieces in ascending order, then a weight for each
//! rows     one row of signed bytes for each piece
//! ```

use std::ops::Range;
use std::path::Path;

use anyhow::{Result, ensure};
use cx_facts::Strings;
use cx_store::Container;

use crate::vector::{LENGTH, similarity};

pub(crate) const PIECES: &str = "pieces";
pub(crate) const ROWS: &str = "rows";
const MAX_WORD_BYTES: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Piece(u32);

pub struct Table {
    container: Container,
    pieces: Strings,
    weights: Vec<f32>,
    rows: Range<usize>,
    dimensions: usize,
}

impl Table {
    pub fn open(path: &Path) -> Result<Self> {
        let container = Container::open(path)?;
        let (pieces, weights): (Strings, Vec<f32>) = cx_store::decode(container.section(PIECES)?)?;
        let dimensions = container.section(ROWS)?.len() / pieces.len().max(1);
        ensure!(dimensions > 0 && weights.len() == pieces.len(), "{} is no model table", path.display());
        Ok(Self { rows: container.range_of(ROWS)?, container, pieces, weights, dimensions })
    }

    /// Vectors can be compared only if their tables have the same id.
    pub fn id(&self) -> u64 {
        self.container.id()
    }

    pub fn dimensions(&self) -> usize {
        self.dimensions
    }

    /// They were verified when the table was opened.
    fn rows(&self) -> &[u8] {
        self.container.unverified(self.rows.clone())
    }

    /// The position of the first piece that is not before `piece`.
    fn position(&self, piece: &str) -> usize {
        self.pieces.partition_point(|other| other < piece)
    }

    fn find(&self, piece: &str) -> Option<Piece> {
        let position = self.position(piece);
        (self.pieces.get(position) == piece).then_some(Piece(position as u32))
    }

    pub fn has_word_starting(&self, start: &str) -> bool {
        self.pieces.get(self.position(start)).starts_with(start)
    }

    /// The table's words whose cosine with `word` is at least `least`, closest first.
    pub fn related(&self, word: &str, least: f32) -> Vec<(&str, f32)> {
        let vector = self.vector(self.pieces(word).into_iter().map(|piece| (piece, 1.0)));
        let rows = self.rows();
        let row = |nth: usize| &rows[nth * self.dimensions..][..self.dimensions];
        // Each row has a component of 127, so most are ruled out before their length is worked out.
        let products = (self.position("a")..self.position("{")).map(|nth| (nth, similarity(&vector, row(nth))));
        let close = products.filter(|(_, product)| *product >= least * 127.0 / LENGTH);
        let cosines = close.map(|(nth, product)| (nth, product / similarity(row(nth), row(nth)).sqrt()));
        let mut related: Vec<_> = cosines
            .filter(|(_, cosine)| *cosine >= least)
            .map(|(nth, cosine)| (self.pieces.get(nth), cosine.min(1.0)))
            .collect();
        related.retain(|(word, _)| word.len() > 2);
        related.sort_by(|a, b| b.1.total_cmp(&a.1));
        related
    }

    /// WordPiece: the longest known start of a lower-case word, again and again. Empty if some part is unknown.
    pub fn pieces(&self, word: &str) -> Vec<Piece> {
        let mut pieces = Vec::new();
        let mut rest = if word.len() <= MAX_WORD_BYTES { word } else { "" };
        let mut candidate = String::new();
        while !rest.is_empty() {
            let mark = if pieces.is_empty() { "" } else { "##" };
            let mut ends = (1..=rest.len()).rev().filter(|&end| rest.is_char_boundary(end));
            let longest = ends.find_map(|end| {
                candidate.clear();
                candidate.extend([mark, &rest[..end]]);
                Some((self.find(&candidate)?, end))
            });
            let Some((piece, end)) = longest else { return Vec::new() };
            pieces.push(piece);
            rest = &rest[end..];
        }
        pieces
    }

    /// The vector of weighted pieces, as signed bytes. The order of the pieces must be reproducible.
    pub fn vector(&self, pieces: impl IntoIterator<Item = (Piece, f32)>) -> Vec<u8> {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") {
            #[target_feature(enable = "avx2")]
            fn wide_vector(table: &Table, pieces: impl IntoIterator<Item = (Piece, f32)>) -> Vec<u8> {
                table.portable_vector(pieces)
            }
            // SAFETY: the processor was just found to have AVX2.
            return unsafe { wide_vector(self, pieces) };
        }
        self.portable_vector(pieces)
    }

    /// Each dimension is summed in the same order however wide the instructions are, so all give the same.
    #[inline(always)]
    fn portable_vector(&self, pieces: impl IntoIterator<Item = (Piece, f32)>) -> Vec<u8> {
        let rows = self.rows();
        let mut sum = vec![0f32; self.dimensions];
        for (Piece(piece), weight) in pieces {
            let weight = weight * self.weights[piece as usize];
            for (sum, &value) in sum.iter_mut().zip(&rows[piece as usize * self.dimensions..]) {
                *sum += weight * f32::from(value as i8);
            }
        }
        let scale = LENGTH / sum.iter().map(|value| value * value).sum::<f32>().sqrt().max(f32::MIN_POSITIVE);
        let mut bytes = vec![0; sum.len()];
        for (byte, value) in bytes.iter_mut().zip(sum) {
            *byte = (value * scale).round() as i8 as u8;
        }
        bytes
    }
}

/// Counts the pieces of one chunk.
#[derive(Default)]
pub struct Tally {
    /// By piece.
    counts: Vec<u32>,
    in_order: Vec<Piece>,
}

impl Tally {
    #[inline]
    pub fn add(&mut self, pieces: &[Piece]) {
        for &piece in pieces {
            if self.counts.len() <= piece.0 as usize {
                self.counts.resize(piece.0 as usize + 1, 0);
            }
            let count = &mut self.counts[piece.0 as usize];
            if *count == 0 {
                self.in_order.push(piece);
            }
            *count += 1;
        }
    }

    /// The chunk's packed vector, in which repeats count less and less. The tally starts over.
    pub fn take_vector(&mut self, table: &Table) -> Vec<u8> {
        let weighted = |piece: Piece| (piece, (std::mem::take(&mut self.counts[piece.0 as usize]) as f32).sqrt());
        crate::packed::pack(&table.vector(self.in_order.drain(..).map(weighted)))
    }
}
