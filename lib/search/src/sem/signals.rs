//! The signals that are cheap enough to work out for every file: BM25, paths and vectors.
//!
//! All statistics count live files only, so scores do not depend on how the index came about.

use std::ops::Range;

use cx_embed::{Table, similarity};
use cx_facts::words;
use cx_store::{Field, FileId, Index};
use rayon::prelude::*;

use super::query::Query;
use super::weights::{CHUNK_B, DEFINED, FILE_B, K1};

/// Each list of scores is scaled so that its best is 1.
pub struct Signals {
    /// By term: its weight times how rare it is among files.
    pub importance: Vec<f32>,
    /// By file, and one more: where its chunks start in the lists by chunk.
    chunk_starts: Vec<usize>,
    pub words_by_chunk: Vec<f32>,
    pub words_by_file: Vec<f32>,
    pub path_by_file: Vec<f32>,
    /// How much of the query a file has at all, in its text or its path.
    pub coverage_by_file: Vec<f32>,
    /// By term: the files that have it.
    holders: Vec<Vec<FileId>>,
    /// Empty without a model.
    pub vector_by_chunk: Vec<f32>,
}

fn rarity(total: usize, having: usize) -> f32 {
    (1.0 + (total.saturating_sub(having) as f32 + 0.5) / (having as f32 + 0.5)).ln()
}

fn saturate(count: f32, length: f32, mean_length: f32, b: f32) -> f32 {
    count / (count + K1 * (1.0 - b + b * length / mean_length))
}

fn scale_to_best(scores: &mut [f32]) {
    let best = scores.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
    scores.iter_mut().for_each(|score| *score /= best);
}

impl Signals {
    pub fn gather(index: &Index, query: &Query, table: Option<&Table>) -> Self {
        let mut chunk_starts = vec![0];
        let mut lengths = Vec::new();
        for file in index.files() {
            lengths.extend(index.chunks(file).iter().map(|chunk| chunk.terms as f32));
            chunk_starts.push(lengths.len());
        }
        let mut signals = Self {
            importance: Vec::new(),
            chunk_starts,
            words_by_chunk: vec![0.0; lengths.len()],
            words_by_file: vec![0.0; index.file_count()],
            path_by_file: vec![0.0; index.file_count()],
            coverage_by_file: vec![0.0; index.file_count()],
            holders: Vec::new(),
            vector_by_chunk: Vec::new(),
        };
        signals.score_words(index, query, &lengths);
        signals.score_paths(index, query);
        signals.score_coverage(index, query);
        if let Some(table) = table {
            signals.score_vectors(index, query, table);
        }
        signals
    }

    pub fn chunks_of(&self, file: FileId) -> Range<usize> {
        self.chunk_starts[file.index()]..self.chunk_starts[file.index() + 1]
    }

    fn score_words(&mut self, index: &Index, query: &Query, lengths: &[f32]) {
        let total: u64 = index.files().map(|file| u64::from(index.info(file).terms)).sum();
        let [mean_chunk, mean_file] =
            [lengths.len(), index.file_count()].map(|count| (total as f32 / count.max(1) as f32).max(1.0));
        let mut counts = vec![0f32; lengths.len()];
        for term in &query.terms {
            let mut postings: Vec<(FileId, usize)> = Vec::new();
            for (field, weight) in [(Field::Words, 1.0), (Field::Names, DEFINED)] {
                index.for_each_chunk_with(field, &term.text, |file, nth, count| {
                    let chunk = self.chunk_starts[file.index()] + nth as usize;
                    postings.extend((field == Field::Words).then_some((file, chunk)));
                    counts[chunk] += weight * count as f32;
                });
            }
            let by_file = || postings.chunk_by(|a, b| a.0 == b.0);
            let among_chunks = term.weight * rarity(lengths.len(), postings.len());
            // A word that no file has cannot tell them apart.
            let among_files =
                if postings.is_empty() { 0.0 } else { term.weight * rarity(index.file_count(), by_file().count()) };
            for chunks in by_file() {
                let mut in_file = 0.0;
                for &(_, chunk) in chunks {
                    let count = std::mem::take(&mut counts[chunk]);
                    self.words_by_chunk[chunk] += among_chunks * saturate(count, lengths[chunk], mean_chunk, CHUNK_B);
                    in_file += count;
                }
                let file = chunks[0].0;
                self.words_by_file[file.index()] +=
                    among_files * saturate(in_file, index.info(file).terms as f32, mean_file, FILE_B);
            }
            self.importance.push(among_files);
            self.holders.push(by_file().map(|chunks| chunks[0].0).collect());
        }
        scale_to_best(&mut self.words_by_chunk);
        scale_to_best(&mut self.words_by_file);
    }

    /// The share of the query that a file's path holds, its root's name included.
    fn score_paths(&mut self, index: &Index, query: &Query) {
        let roots = &index.workspace().roots;
        let root_terms: Vec<_> = roots
            .iter()
            .map(|root| if roots.len() > 1 { words::stems(cx_record::path::name_of(&root.name)) } else { Vec::new() })
            .collect();
        for ((term, importance), holders) in query.terms.iter().zip(&mut self.importance).zip(&mut self.holders) {
            let mut files = index.files_with(Field::Path, &term.text);
            let named_roots = root_terms.iter().enumerate().filter(|(_, terms)| terms.contains(&term.text));
            files.extend(named_roots.flat_map(|(root, _)| index.files_below(root, "").map(FileId)));
            files.sort();
            files.dedup();
            if *importance == 0.0 && !files.is_empty() {
                *importance = term.weight * rarity(index.file_count(), files.len());
            }
            files.iter().for_each(|file| self.path_by_file[file.index()] += *importance);
            holders.extend(files);
            holders.sort();
            holders.dedup();
        }
        let whole: f32 = query
            .terms
            .iter()
            .zip(&self.importance)
            .filter(|(term, _)| term.is_word)
            .map(|(_, importance)| importance)
            .sum();
        self.path_by_file.iter_mut().for_each(|score| *score = (*score / whole.max(f32::MIN_POSITIVE)).min(1.0));
    }

    /// A file has an acronym also if it has all the words for which that stands.
    fn score_coverage(&mut self, index: &Index, query: &Query) {
        for (nth, term) in query.terms.iter().enumerate().filter(|(_, term)| term.is_typed) {
            let has = |term: usize, file: &FileId| self.holders[term].binary_search(file).is_ok();
            let spells_out = |file: &FileId| !has(nth, file) && term.spelled_out.iter().all(|&word| has(word, file));
            let others = index.files().take_while(|_| !term.spelled_out.is_empty()).filter(spells_out);
            for file in self.holders[nth].iter().copied().chain(others) {
                self.coverage_by_file[file.index()] += self.importance[nth];
            }
        }
        scale_to_best(&mut self.coverage_by_file);
    }

    fn score_vectors(&mut self, index: &Index, query: &Query, table: &Table) {
        // A word that the code never uses is where vectors help most.
        let unseen = rarity(index.file_count(), index.file_count() / 50);
        let weighted = |(word, term): &(String, usize)| {
            let weight = Some(self.importance[*term]).filter(|importance| *importance > 0.0).unwrap_or(unseen).sqrt();
            table.pieces(word).into_iter().map(move |piece| (piece, weight))
        };
        let vector = table.vector(query.words.iter().flat_map(weighted));
        let of_file = |file: FileId| {
            let stored = index.vectors(file).unwrap_or_default().chunks_exact(vector.len());
            stored
                .map(|stored| similarity(&vector, stored).max(0.0))
                .chain(std::iter::repeat(0.0))
                .take(self.chunks_of(file).len())
        };
        self.vector_by_chunk = Vec::from_iter(index.files()).into_par_iter().flat_map_iter(of_file).collect();
        scale_to_best(&mut self.vector_by_chunk);
    }
}
