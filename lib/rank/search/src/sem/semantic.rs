//! How close every chunk's vector is to the query's.

use cx_embed::{Graph, Table, packed};
use cx_store::{FileId, Index, Part};
use rayon::prelude::*;

use super::embedders::DeepScores;
use super::lexical::{Chunks, Lexical, best_of, idf, scale_to_best};
use super::query::{Query, Term};

/// The mean of a workspace's vectors is taken from about this many files.
const SAMPLE_FILES: usize = 512;
const FETCHED_SAMPLE_FILES: usize = 64;
/// Beside a graph, the files whose words match this well are still scanned.
const SCANNED_WORDS: f32 = 0.5;
/// The transformer's cosine for a fair match. While few chunks are embedded, the best of them may be far below.
const FAIR_COSINE: f32 = 0.35;

/// Each list is scaled so that its best is 1, and is empty without its model.
#[derive(Default)]
pub struct Semantic {
    pub by_chunk: Vec<f32>,
    /// From the transformer. What it has not embedded yet has its static score.
    pub deep_by_chunk: Vec<f32>,
    pub deep_by_file: Vec<f32>,
    query: Vec<u8>,
    mean: Vec<f32>,
}

/// Rare words weigh more, and so do words that the code never uses: that is where vectors help most.
pub fn word_weights(chunks: &Chunks, query: &Query, lexical: &Lexical) -> Vec<f32> {
    let unseen = idf(chunks.count(), chunks.count() / 200);
    let weight = |(term, &importance): (&Term, _)| {
        if importance > 0.0 { importance } else { term.weight * unseen }
    };
    query.terms.iter().zip(&lexical.importance).map(weight).collect()
}

impl Semantic {
    pub fn score(
        index: &Index,
        chunks: &Chunks,
        table: &Table,
        query: &Query,
        weights: &[f32],
        lexical: &Lexical,
    ) -> Self {
        let weighted =
            |(nth, word): (usize, &str)| table.pieces(word).into_iter().map(move |it| (it, weights[nth].sqrt()));
        let vector = table.vector(query.words().flat_map(weighted));
        let by_chunk = chunk_cosines(index, chunks, &vector, lexical);
        let mut mean = vec![0.0; vector.len()];
        let mut count = 0;
        let sample_size = if index.narrowed().is_some() { FETCHED_SAMPLE_FILES } else { SAMPLE_FILES };
        let sample = || index.files().step_by(index.files_in_view().div_ceil(sample_size).max(1));
        index.will_read(sample(), &[Part::Ranking]);
        for file in sample() {
            count += add_vectors(&mut mean, index, file);
        }
        mean.iter_mut().for_each(|sum| *sum /= count.max(1) as f32);
        Self { by_chunk, query: vector, mean, ..Self::default() }
    }

    pub fn add_deep(&mut self, index: &Index, chunks: &Chunks, deep: DeepScores) {
        let static_score = |chunks: std::ops::Range<usize>| best_of(self.by_chunk.get(chunks).unwrap_or_default());
        let files = Vec::from_iter(index.files());
        self.deep_by_chunk = scale_deep(&deep.by_chunk, |chunk| static_score(chunk..chunk + 1));
        self.deep_by_file = scale_deep(&deep.by_file, |nth| static_score(chunks.of_file(files[nth])));
    }

    /// The best vector score that there is for a chunk.
    pub fn of_chunk(&self, chunk: usize) -> f32 {
        self.deep_by_chunk.get(chunk).or(self.by_chunk.get(chunk)).copied().unwrap_or_default()
    }

    /// The cosine of the query and what sets the whole file apart from the rest of the workspace.
    pub fn gist(&self, index: &Index, file: FileId) -> f32 {
        let mut sum = vec![0.0; self.mean.len()];
        let count = add_vectors(&mut sum, index, file) as f32;
        sum.iter_mut().zip(&self.mean).for_each(|(sum, mean)| *sum -= count * mean);
        let dot: f32 = sum.iter().zip(&self.query).map(|(sum, &query)| sum * f32::from(query as i8)).sum();
        dot.max(0.0) / sum.iter().map(|sum| sum * sum).sum::<f32>().sqrt().max(1.0)
    }
}

/// The cosine of `query` with each chunk's static vector, relative to the best.
fn chunk_cosines(index: &Index, chunks: &Chunks, query: &[u8], lexical: &Lexical) -> Vec<f32> {
    let graph = Graph::for_query(index).and_then(|graph| Some((graph.closest(query)?, graph)));
    let mut cosines = vec![0.0; chunks.count()];
    let mut rest = &mut cosines[..];
    let mut passed = 0;
    let slices = index.ranked_files().into_iter().filter_map(|file| {
        let own = chunks.of_file(file);
        let through_own = rest.split_off_mut(..own.end - passed)?;
        let before = own.start - std::mem::replace(&mut passed, own.end);
        Some((file, &mut through_own[before..]))
    });
    Vec::from_iter(slices).into_par_iter().for_each(|(file, cosines)| {
        if let Some((closest, graph)) = &graph
            && lexical.by_file[file.index()] < SCANNED_WORDS
            && let Some(nodes) = graph.nodes(index, file)
        {
            for (cosine, node) in cosines.iter_mut().zip(nodes) {
                *cosine = closest.get(node).map_or(0.0, |it| it.max(0.0));
            }
        } else {
            let stored = index.vectors(file).unwrap_or_default().chunks_exact(packed::width(query.len()));
            for (cosine, stored) in cosines.iter_mut().zip(stored) {
                *cosine = packed::similarity(query, stored).max(0.0);
            }
        }
    });
    scale_to_best(&mut cosines);
    cosines
}

/// Scales the transformer's cosines to the best one. Where one is missing, `fallback` gives the score for its position.
fn scale_deep(cosines: &[f32], fallback: impl Fn(usize) -> f32) -> Vec<f32> {
    let best = best_of(cosines).max(FAIR_COSINE);
    let scaled = |(nth, cosine): (usize, &f32)| if cosine.is_nan() { fallback(nth) } else { cosine.max(0.0) / best };
    cosines.iter().enumerate().map(scaled).collect()
}

/// Adds the file's vectors to `sum`, and tells how many there were.
fn add_vectors(sum: &mut [f32], index: &Index, file: FileId) -> usize {
    let width = packed::width(sum.len().max(1));
    let vectors = index.vectors(file).filter(|_| !sum.is_empty()).unwrap_or_default().chunks_exact(width);
    for vector in vectors.clone() {
        packed::add_to(sum, vector);
    }
    vectors.len()
}
