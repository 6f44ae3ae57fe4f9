//! Makes a table from a transformer's input embeddings: centred, reduced by PCA, and weighted by rarity.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use cx_facts::Strings;
use cx_store::Container;
use nalgebra::DMatrix;

use crate::table::{PIECES, ROWS};
use crate::vector::quantise;

const MAX_DIMENSIONS: usize = 256;
/// The vocabulary is in order of frequency. The word of this rank weighs half as much as a rare one.
const HALF_WEIGHT_RANK: f32 = 150.0;
/// A word's later pieces say less than its first.
const CONTINUATION_WEIGHT: f32 = 0.6;

/// Writes the table for `vocabulary`, which has one row of `embeddings` for each of its pieces.
pub fn distil(vocabulary: &[&str], embeddings: &[f32], path: &Path) -> Result<()> {
    ensure!(
        !embeddings.is_empty() && embeddings.len().is_multiple_of(vocabulary.len()),
        "the model does not fit its vocabulary"
    );
    let width = embeddings.len() / vocabulary.len();
    let is_word =
        |piece: &str| !piece.starts_with('[') && piece.trim_start_matches("##").starts_with(char::is_alphanumeric);
    let kept: Vec<_> = (0..vocabulary.len()).filter(|&row| is_word(vocabulary[row])).collect();

    let mut columns = DMatrix::from_fn(width, kept.len(), |dimension, nth| embeddings[kept[nth] * width + dimension]);
    let mean = columns.column_mean();
    columns.column_iter_mut().for_each(|mut column| column -= &mean);
    let covariance = (&columns * columns.transpose()).cast::<f64>();
    let eigen = covariance.try_symmetric_eigen(f64::EPSILON, 100_000).context("the model's weights are not numbers")?;
    let mut order: Vec<_> = (0..width).collect();
    order.sort_by(|&a, &b| eigen.eigenvalues[b].total_cmp(&eigen.eigenvalues[a]));
    let basis = eigen.eigenvectors.select_columns(&order[..width.min(MAX_DIMENSIONS)]).cast::<f32>();
    let reduced = basis.transpose() * columns;

    // Single characters lead the vocabulary whatever their frequency.
    let ranks = kept.iter().scan(0.0, |rank, &row| {
        *rank += f32::from(u8::from(vocabulary[row].chars().count() > 1));
        Some(*rank + 1.0)
    });
    let mut entries: Vec<_> = kept.iter().map(|&row| vocabulary[row]).zip(ranks).enumerate().collect();
    entries.sort_by_key(|(_, (piece, _))| *piece);
    let mut pieces = Strings::default();
    let mut weights = Vec::new();
    let mut rows = Vec::new();
    for (nth, (piece, rank)) in entries {
        let (bytes, step) = quantise(reduced.column(nth).as_slice());
        let position_weight = if piece.starts_with("##") { CONTINUATION_WEIGHT } else { 1.0 };
        rows.extend(bytes);
        weights.push(step * rank / (rank + HALF_WEIGHT_RANK) * position_weight);
        pieces.push(piece);
    }
    Container::write(path, &[(PIECES, &cx_store::encode(&(pieces, weights))?), (ROWS, &rows)])
}
