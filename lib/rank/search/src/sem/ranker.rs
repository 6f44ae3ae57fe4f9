//! The scores of every chunk for one query, from which files, places, passages and functions are ranked.

use cx_embed::Table;
use cx_rank::Linear;
use cx_rank::search::{FileFeature, SEARCH};
use cx_store::{Field, FileId, Index, Lookup};

use super::embedders::DeepScores;
use super::lexical::{Chunks, Lexical};
use super::matcher::{Matcher, word_vector};
use super::mentions::{self, Mention};
use super::options::Mode;
use super::query::{Form, Query};
use super::semantic::{self, Semantic};

const CHUNKS_FOR_NAMES: usize = 40;

pub struct Ranker<'a> {
    pub index: &'a Index,
    pub query: Query,
    pub mode: Mode,
    /// The model of files, adjusted to this query and workspace.
    pub model: Linear<FileFeature>,
    pub table: Option<Table>,
    pub chunks: Chunks,
    pub lexical: Lexical,
    pub semantic: Semantic,
    pub mentions: Vec<Mention>,
    /// For each name of the query, the files that define it.
    pub definers: Vec<Vec<FileId>>,
    /// By file. It is empty unless the query is a task.
    pub history_scores: Vec<f32>,
    /// By term, as is the next.
    word_weights: Vec<f32>,
    word_vectors: Vec<Vec<u8>>,
}

impl<'a> Ranker<'a> {
    pub fn new(
        index: &'a Index,
        chunks: Chunks,
        query: Query,
        mode: Mode,
        table: Option<Table>,
        deep: Option<DeepScores>,
    ) -> Self {
        let lexical = Lexical::score(index, &chunks, &query);
        let word_weights = semantic::word_weights(&chunks, &query, &lexical);
        let mut word_vectors = vec![Vec::new(); query.terms.len()];
        let mut semantic = Semantic::default();
        if let Some(table) = &table {
            semantic = Semantic::score(index, &chunks, table, &query, &word_weights, &lexical);
            for (nth, word) in query.words() {
                word_vectors[nth] = word_vector(table, word);
            }
        }
        if let Some(deep) = deep {
            semantic.add_deep(index, &chunks, deep);
        }
        let mut model = SEARCH.for_files(index.files_in_view(), query.form == Form::Task);
        for (_, weight) in model.weights.iter_mut().filter(|(feature, _)| !mode.uses(*feature)) {
            *weight = 0.0;
        }
        index.will_look_up(query.names.iter().map(|name| Lookup::term(Field::Defined, name)));
        Self {
            mentions: mentions::paths(index, &query.text),
            definers: query.names.iter().map(|name| index.files_with(Field::Defined, name)).collect(),
            history_scores: Vec::new(),
            index,
            query,
            mode,
            model,
            table,
            chunks,
            lexical,
            semantic,
            word_weights,
            word_vectors,
        }
    }

    pub fn matcher(&self) -> Matcher<'_> {
        Matcher::new(&self.query, &self.word_weights, self.table.as_ref(), &self.word_vectors)
    }

    /// The lexical score of each of the file's chunks.
    pub fn chunk_words(&self, file: FileId) -> &[f32] {
        &self.lexical.by_chunk[self.chunks.of_file(file)]
    }

    pub fn chunk_score(&self, chunk: usize) -> f32 {
        let words = if self.mode == Mode::Semantic { 0.0 } else { self.lexical.by_chunk[chunk] };
        words + SEARCH.mix.chunk_vector * self.semantic.of_chunk(chunk)
    }

    /// Gives the score of the best chunk that a range of the file's offsets touches.
    pub fn best_chunk_in(&self, file: FileId) -> impl Fn(u32, u32) -> f32 {
        let chunks = self.index.chunks(file);
        let first = self.chunks.of_file(file).start;
        move |start, end| {
            let chunk_at = |offset: u32| chunks.partition_point(|chunk| chunk.end <= offset);
            let touched = chunk_at(start)..chunks.len().min(chunk_at(end.saturating_sub(1)) + 1);
            touched.map(|nth| self.chunk_score(first + nth)).fold(0.0, f32::max)
        }
    }

    /// Tells whether a name at an offset is worth comparing. A header can define tens of thousands, so in a file of
    /// many chunks only those in the best ones are.
    pub fn matching_offsets(&self, file: FileId) -> impl Fn(u32) -> bool {
        let chunks = self.index.chunks(file);
        let words = self.chunk_words(file);
        let mut best: Vec<_> = (0..chunks.len()).filter(|&nth| words[nth] > 0.0).collect();
        best.sort_by(|&a, &b| words[b].total_cmp(&words[a]));
        let mut is_kept = vec![false; chunks.len() + 1];
        for nth in best.into_iter().take(CHUNKS_FOR_NAMES) {
            is_kept[nth] = true;
        }
        move |offset| is_kept[chunks.partition_point(|chunk| chunk.end <= offset)]
    }
}
