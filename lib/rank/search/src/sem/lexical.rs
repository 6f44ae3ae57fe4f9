//! How well the words of every chunk, file and path match the query: BM25, in which a term's stand-ins count less.
//!
//! All statistics count live files only, so scores do not depend on how the index came about.

use std::ops::Range;

use cx_store::{Field, FileId, Index};
use cx_text::words;
use rayon::prelude::*;

use super::query::{Query, Term};
use super::weights::{CHUNK_B, CHUNK_K, DEFINED, FILE_B, FILE_K, IMPLIED_BY_PATH};

/// Numbers the chunks of all live files.
pub struct Chunks {
    /// By file, and one more.
    starts: Vec<usize>,
    lengths: Vec<f32>,
}

impl Chunks {
    pub fn of(index: &Index) -> Self {
        let (mut starts, mut lengths) = (vec![0], Vec::new());
        for file in index.files() {
            lengths.extend(index.chunk_lengths(file).map(|terms| terms as f32));
            starts.push(lengths.len());
        }
        Self { starts, lengths }
    }

    pub fn count(&self) -> usize {
        self.lengths.len()
    }

    pub fn of_file(&self, file: FileId) -> Range<usize> {
        self.starts[file.index()]..self.starts[file.index() + 1]
    }
}

pub struct Lexical {
    /// By term: its weight times its rarity. 0 if the workspace lacks it.
    pub importance: Vec<f32>,
    /// By term: whether the workspace has it or a stand-in.
    pub is_known: Vec<bool>,
    /// Scaled so that the best is 1, as is the next.
    pub by_chunk: Vec<f32>,
    pub by_file: Vec<f32>,
    /// The share of the query that each file's path holds, its root's name included.
    pub by_path: Vec<f32>,
    /// The importance of a word that is all but absent.
    pub greatest_rarity: f32,
}

/// What one term adds to the scores.
#[derive(Default)]
struct Matches {
    importance: f32,
    chunks: Vec<(u32, f32)>,
    files: Vec<(u32, f32)>,
    paths: Vec<(u32, f32)>,
}

pub fn rarity(total: usize, having: usize) -> f32 {
    (1.0 + (total.saturating_sub(having) as f32 + 0.5) / (having as f32 + 0.5)).ln()
}

pub fn saturate(count: f32, relative_length: f32, k: f32, b: f32) -> f32 {
    count / (count + k * (1.0 - b + b * relative_length))
}

pub fn best_of(scores: &[f32]) -> f32 {
    scores.iter().copied().fold(0.0, f32::max)
}

pub fn scale_to_best(scores: &mut [f32]) {
    let best = best_of(scores).max(f32::MIN_POSITIVE);
    scores.iter_mut().for_each(|score| *score /= best);
}

/// Adds each term's best score for a place to `totals`, so that a word and its stand-in do not both count.
fn add_best<'a>(totals: &mut [f32], by_term: impl Iterator<Item = &'a Vec<(u32, f32)>>) {
    let mut best = vec![0f32; totals.len()];
    for scores in by_term {
        scores.iter().for_each(|&(place, score)| best[place as usize] = best[place as usize].max(score));
        scores.iter().for_each(|&(place, _)| totals[place as usize] += std::mem::take(&mut best[place as usize]));
    }
}

impl Lexical {
    pub fn score(index: &Index, chunks: &Chunks, query: &Query) -> Self {
        let roots = &index.workspace().roots;
        let root_name = |root: &cx_store::Root| words::stems(cx_record::path::name_of(&root.name));
        let total_terms: f64 = index.files().map(|file| f64::from(index.info(file).terms)).sum();
        let [mean_chunk, mean_file] =
            [chunks.count(), index.file_count()].map(|count| (total_terms as f32 / count.max(1) as f32).max(1.0));
        let root_terms = roots.iter().filter(|_| roots.len() > 1).map(root_name).collect();
        let scorer = Scorer { index, chunks, root_terms, mean_chunk, mean_file };
        let matches: Vec<_> = query.terms.par_iter().with_max_len(1).map(|term| scorer.of(term)).collect();

        let by_file = || vec![0.0; index.file_count()];
        let mut lexical = Self {
            importance: matches.iter().map(|term| term.importance).collect(),
            is_known: matches.iter().map(|term| !term.files.is_empty() || !term.paths.is_empty()).collect(),
            by_chunk: vec![0.0; chunks.count()],
            by_file: by_file(),
            by_path: by_file(),
            greatest_rarity: rarity(chunks.count(), 1),
        };
        add_best(&mut lexical.by_chunk, matches.iter().map(|term| &term.chunks));
        add_best(&mut lexical.by_file, matches.iter().map(|term| &term.files));
        add_best(&mut lexical.by_path, matches.iter().map(|term| &term.paths));
        scale_to_best(&mut lexical.by_chunk);
        scale_to_best(&mut lexical.by_file);
        let whole = query.words().map(|(nth, _)| lexical.importance[nth]).sum::<f32>().max(f32::MIN_POSITIVE);
        lexical.by_path.iter_mut().for_each(|score| *score = (*score / whole).min(1.0));
        lexical
    }
}

struct Scorer<'a> {
    index: &'a Index,
    chunks: &'a Chunks,
    root_terms: Vec<Vec<String>>,
    mean_chunk: f32,
    mean_file: f32,
}

impl Scorer<'_> {
    fn of(&self, term: &Term) -> Matches {
        let (index, mut matches) = (self.index, Matches::default());
        // What lies in a folder named after an acronym is about it, without having to say so.
        let mut folders = term.spelled_out.iter().map(|word| self.paths_with(word));
        let mut inside = folders.next().unwrap_or_default();
        folders.for_each(|files| inside.retain(|file| files.binary_search(file).is_ok()));
        let implied: usize = inside.iter().map(|&file| self.chunks.of_file(file).len()).sum();
        let mut own_rarity = f32::INFINITY;
        let stand_ins = term.stand_ins.iter().map(|(text, share)| (text, *share));
        for (text, share) in std::iter::once((&term.text, 1.0)).chain(stand_ins) {
            let mut postings = Vec::new();
            index.for_each_chunk_with(Field::Words, text, |file, nth, count| postings.push((file, nth, count as f32)));
            // Both fields list their chunks in the same order.
            let mut next = 0;
            index.for_each_chunk_with(Field::Names, text, |file, nth, count| {
                if let Some(skipped) = postings[next..].iter().position(|it| (it.0, it.1) == (file, nth)) {
                    next += skipped;
                    postings[next].2 += DEFINED * count as f32;
                }
            });
            let paths = self.paths_with(text);
            if postings.is_empty() && paths.is_empty() {
                continue;
            }
            // A rare stand-in says no more than the word that it stands for.
            let rarity = rarity(self.chunks.count(), (postings.len() + implied).max(paths.len())).min(own_rarity);
            let importance = term.weight * share * rarity;
            if *text == term.text {
                (own_rarity, matches.importance) = (rarity, importance);
            }
            for chunks in postings.chunk_by(|a, b| a.0 == b.0) {
                let (file, mut in_file) = (chunks[0].0, 0.0);
                for &(_, nth, count) in chunks {
                    let chunk = self.chunks.starts[file.index()] + nth as usize;
                    let length = self.chunks.lengths[chunk];
                    let fit = saturate(count, length / self.mean_chunk, CHUNK_K, CHUNK_B);
                    matches.chunks.push((chunk as u32, importance * fit));
                    in_file += count;
                }
                let length = index.info(file).terms as f32 / self.mean_file;
                matches.files.push((file.0, importance * saturate(in_file, length, FILE_K, FILE_B)));
            }
            matches.paths.extend(paths.into_iter().map(|file| (file.0, importance)));
        }
        for file in inside {
            matches.paths.push((file.0, matches.importance));
            matches.files.push((file.0, IMPLIED_BY_PATH * matches.importance));
            matches
                .chunks
                .extend(self.chunks.of_file(file).map(|chunk| (chunk as u32, IMPLIED_BY_PATH * matches.importance)));
        }
        matches
    }

    fn paths_with(&self, term: &String) -> Vec<FileId> {
        let mut files = self.index.files_with(Field::Path, term);
        let named_roots = self.root_terms.iter().enumerate().filter(|(_, terms)| terms.contains(term));
        files.extend(named_roots.flat_map(|(root, _)| self.index.files_below(root, "").map(FileId)));
        files.sort_unstable();
        files
    }
}
