//! How well the words of every chunk, file and path match the query: BM25, in which a term's synonyms count less.
//!
//! All statistics count live files only, so scores do not depend on how the index came about.

use std::ops::Range;

use cx_rank::search::SEARCH;
use cx_record::path::name_of;
use cx_store::{Field, FileId, Index};
use cx_text::words;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::query::{Query, Term};

/// Numbers the chunks of all live files.
pub struct Chunks {
    /// By file: the number of its first chunk, and that after its last.
    bounds: Vec<[u32; 2]>,
    lengths: Vec<f32>,
}

impl Chunks {
    pub fn of(index: &Index) -> Self {
        let mut bounds = vec![[0; 2]; index.file_count()];
        let mut lengths = Vec::new();
        for file in index.files() {
            let start = lengths.len() as u32;
            lengths.extend(index.chunk_lengths(file).map(|terms| terms as f32));
            bounds[file.index()] = [start, lengths.len() as u32];
        }
        Self { bounds, lengths }
    }

    pub fn count(&self) -> usize {
        self.lengths.len()
    }

    pub fn of_file(&self, file: FileId) -> Range<usize> {
        let [start, end] = self.bounds[file.index()];
        start as usize..end as usize
    }
}

pub struct Lexical {
    /// By term: its weight times its IDF. 0 if the workspace lacks it.
    pub importance: Vec<f32>,
    /// By term: whether the workspace has it or a synonym.
    pub is_known: Vec<bool>,
    /// Scaled so that the best is 1, as is the next.
    pub by_chunk: Vec<f32>,
    pub by_file: Vec<f32>,
    /// The share of the query that each file's path holds, its root's name included.
    pub by_path: Vec<f32>,
    /// The importance of a word that is all but absent.
    pub greatest_idf: f32,
    /// By term.
    pub matches: Vec<Matches>,
}

/// What one term adds to the scores.
#[derive(Default)]
pub struct Matches {
    importance: f32,
    /// The number of each chunk or file that has the term or a synonym, and its score.
    pub chunks: Vec<(u32, f32)>,
    pub files: Vec<(u32, f32)>,
    paths: Vec<(u32, f32)>,
}

/// The inverse document frequency of a term that `having` of `total` chunks have.
pub fn idf(total: usize, having: usize) -> f32 {
    (1.0 + (total.saturating_sub(having) as f32 + 0.5) / (having as f32 + 0.5)).ln()
}

pub fn best_of(scores: &[f32]) -> f32 {
    scores.iter().copied().fold(0.0, f32::max)
}

pub fn scale_to_best(scores: &mut [f32]) {
    let best = best_of(scores).max(f32::MIN_POSITIVE);
    scores.iter_mut().for_each(|score| *score /= best);
}

/// For each of `count` places, sums the best score of each term, so that a word and its synonym do not both count.
fn sum_of_best<'a>(count: usize, by_term: impl Iterator<Item = &'a Vec<(u32, f32)>>) -> Vec<f32> {
    let mut totals = vec![0.0; count];
    let mut best = vec![0f32; count];
    for scores in by_term {
        for &(place, score) in scores {
            best[place as usize] = best[place as usize].max(score);
        }
        for &(place, _) in scores {
            totals[place as usize] += std::mem::take(&mut best[place as usize]);
        }
    }
    totals
}

impl Lexical {
    pub fn score(index: &Index, chunks: &Chunks, query: &Query) -> Self {
        let roots = index.roots();
        let total_terms: f64 = index.files().map(|file| f64::from(index.info(file).terms)).sum();
        let [mean_chunk, mean_file] =
            [chunks.count(), index.files_in_view()].map(|count| (total_terms as f32 / count.max(1) as f32).max(1.0));
        let terms_of = |&root: &usize| (root, words::stems(name_of(&index.workspace().roots[root].name)));
        let root_terms = roots.iter().filter(|_| roots.len() > 1).map(terms_of).collect();
        let spellings = Vec::from_iter(query.terms.iter().flat_map(Term::spellings).map(|(text, _)| text));
        let file_counts =
            spellings.iter().copied().zip(index.count_files_with(&spellings).unwrap_or_default()).collect();
        let scorer = Scorer { index, chunks, root_terms, file_counts, mean_chunk, mean_file };
        let matches: Vec<_> = query.terms.par_iter().with_max_len(1).map(|term| scorer.of(term)).collect();

        let mut lexical = Self {
            importance: matches.iter().map(|term| term.importance).collect(),
            is_known: matches.iter().map(|term| !term.files.is_empty() || !term.paths.is_empty()).collect(),
            by_chunk: sum_of_best(chunks.count(), matches.iter().map(|term| &term.chunks)),
            by_file: sum_of_best(index.file_count(), matches.iter().map(|term| &term.files)),
            by_path: sum_of_best(index.file_count(), matches.iter().map(|term| &term.paths)),
            greatest_idf: idf(chunks.count(), 1),
            matches,
        };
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
    /// Each root with the terms of its name, if there are several roots.
    root_terms: Vec<(usize, Vec<String>)>,
    /// How many files have each term. It is empty if all files are ranked.
    file_counts: FxHashMap<&'a str, usize>,
    mean_chunk: f32,
    mean_file: f32,
}

impl Scorer<'_> {
    fn of(&self, term: &Term) -> Matches {
        let mut matches = Matches::default();
        // What lies in a folder named after an acronym is about it, without having to say so.
        let implied_files = self.paths_with_all(&term.spelled_out);
        let implied_chunks: usize = implied_files.iter().map(|&file| self.chunks.of_file(file).len()).sum();
        let mut own_idf = f32::INFINITY;
        for (text, share) in term.spellings() {
            let postings = self.postings(text);
            let paths = self.paths_with(text);
            if postings.is_empty() && paths.is_empty() {
                continue;
            }
            // A rare synonym says no more than the word that it stands for.
            let having = postings.len() + self.unranked_chunks_with(text, &postings) + implied_chunks;
            let idf = idf(self.chunks.count(), having.max(paths.len())).min(own_idf);
            let importance = term.weight * share * idf;
            if text == term.text {
                own_idf = idf;
                matches.importance = importance;
            }
            self.add_postings(&postings, importance, &mut matches);
            matches.paths.extend(paths.into_iter().map(|file| (file.0, importance)));
        }
        let implied = SEARCH.terms.acronym_in_path * matches.importance;
        for file in implied_files {
            matches.paths.push((file.0, matches.importance));
            matches.files.push((file.0, implied));
            matches.chunks.extend(self.chunks.of_file(file).map(|chunk| (chunk as u32, implied)));
        }
        matches
    }

    /// The file, the position in it and the count of each chunk that has a term. A defined name counts extra.
    fn postings(&self, term: &str) -> Vec<(FileId, u32, f32)> {
        let mut postings = Vec::new();
        self.index.for_each_chunk_with(Field::Words, term, |file, nth, count| postings.push((file, nth, count as f32)));
        // Both fields list their chunks in the same order.
        let mut next = 0;
        self.index.for_each_chunk_with(Field::Names, term, |file, nth, count| {
            if let Some(skipped) = postings[next..].iter().position(|it| (it.0, it.1) == (file, nth)) {
                next += skipped;
                postings[next].2 += SEARCH.terms.defined_name * count as f32;
            }
        });
        postings
    }

    /// An estimate, from the `postings` of the ranked files. Those were chosen for having the term often.
    fn unranked_chunks_with(&self, term: &str, postings: &[(FileId, u32, f32)]) -> usize {
        let Some(files) = self.file_counts.get(term) else { return 0 };
        let ranked = postings.chunk_by(|a, b| a.0 == b.0).count();
        let chunks_per_file = (postings.len().max(1) as f32 / ranked.max(1) as f32).sqrt();
        (files.saturating_sub(ranked) as f32 * chunks_per_file) as usize
    }

    fn add_postings(&self, postings: &[(FileId, u32, f32)], importance: f32, matches: &mut Matches) {
        let model = &*SEARCH;
        for of_file in postings.chunk_by(|a, b| a.0 == b.0) {
            let file = of_file[0].0;
            let mut count_in_file = 0.0;
            for &(_, nth, count) in of_file {
                let chunk = self.chunks.of_file(file).start + nth as usize;
                let length = self.chunks.lengths[chunk] / self.mean_chunk;
                matches.chunks.push((chunk as u32, importance * model.chunk_bm25.saturate(count, length)));
                count_in_file += count;
            }
            let length = self.index.info(file).terms as f32 / self.mean_file;
            matches.files.push((file.0, importance * model.file_bm25.saturate(count_in_file, length)));
        }
    }

    fn paths_with_all(&self, terms: &[String]) -> Vec<FileId> {
        let mut by_term = terms.iter().map(|term| self.paths_with(term));
        let mut files = by_term.next().unwrap_or_default();
        for others in by_term {
            files.retain(|file| others.binary_search(file).is_ok());
        }
        files
    }

    fn paths_with(&self, term: &str) -> Vec<FileId> {
        let mut files = self.index.ranked_files_with_path(term);
        let named_roots = self.root_terms.iter().filter(|(_, terms)| terms.iter().any(|own| own == term));
        files.extend(named_roots.flat_map(|(root, _)| self.index.files_below(*root, "").map(FileId)));
        files.sort_unstable();
        files
    }
}
