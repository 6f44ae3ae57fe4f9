//! A model's table, and the vectors that it gives.
//!
//! ```text
//! pieces   bincode: the word pieces in ascending order, then a weight for each
//! rows     one row of signed bytes for each piece
//! ```

use std::path::Path;

use anyhow::{Result, ensure};
use cx_facts::Strings;
use cx_store::Container;
use rustc_hash::FxHashMap;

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
    dimensions: usize,
}

impl Table {
    pub fn open(path: &Path) -> Result<Self> {
        let container = Container::open(path)?;
        let (pieces, weights): (Strings, Vec<f32>) = cx_store::decode(container.section(PIECES)?)?;
        let dimensions = container.section(ROWS)?.len() / pieces.len().max(1);
        ensure!(dimensions > 0 && weights.len() == pieces.len(), "{} is no model table", path.display());
        Ok(Self { container, pieces, weights, dimensions })
    }

    /// Vectors can be compared only if their tables have the same id.
    pub fn id(&self) -> u64 {
        self.container.id()
    }

    pub fn dimensions(&self) -> usize {
        self.dimensions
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
        let rows = self.container.section(ROWS).unwrap_or_default();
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
        // The rows were verified when the table was opened.
        let rows = self.container.section(ROWS).unwrap_or_default();
        let mut sum = vec![0f32; self.dimensions];
        for (Piece(piece), weight) in pieces {
            let weight = weight * self.weights[piece as usize];
            for (sum, &value) in sum.iter_mut().zip(&rows[piece as usize * self.dimensions..]) {
                *sum += weight * f32::from(value as i8);
            }
        }
        let scale = LENGTH / sum.iter().map(|value| value * value).sum::<f32>().sqrt().max(f32::MIN_POSITIVE);
        sum.iter().map(|value| (value * scale).round() as i8 as u8).collect()
    }
}

/// Counts the pieces of one chunk.
#[derive(Default)]
pub struct Tally {
    counts: FxHashMap<Piece, u32>,
    in_order: Vec<Piece>,
}

impl Tally {
    pub fn add(&mut self, pieces: &[Piece]) {
        for &piece in pieces {
            let count = self.counts.entry(piece).or_default();
            if *count == 0 {
                self.in_order.push(piece);
            }
            *count += 1;
        }
    }

    /// The chunk's vector, in which repeats count less and less. The tally starts over.
    pub fn take_vector(&mut self, table: &Table) -> Vec<u8> {
        let vector = table.vector(self.in_order.drain(..).map(|piece| (piece, (self.counts[&piece] as f32).sqrt())));
        self.counts.clear();
        vector
    }
}
