//! Opens the embedding models that an index was built with.

use anyhow::{Result, bail};
use cx_embed::{DeepVector, Model, Onnx, Runtime, Table, Transformer, texts};
use cx_note::{Failure, Note, Notes, SearchNote, Setback};
use cx_store::{Catalog, DeepVectors, FileId, Index, TextKey};
use cx_workspace::ModelChoice;
use rayon::prelude::*;

use super::options::Mode;

/// How much of the files edited since the last `cx-index` a query reads, to find the vectors that still hold.
const MAX_EDITED_BYTES: u32 = 2 << 20;
/// One short text cannot keep more threads busy.
const MAX_THREADS: usize = 4;

pub struct Embedders {
    pub table: Option<Table>,
    pub deep: Option<Deep>,
}

impl Embedders {
    pub fn open(index: &Index, mode: Mode, notes: &mut Notes) -> Result<Self> {
        if mode == Mode::Keyword {
            return Ok(Self { table: None, deep: None });
        }
        let (table, deep) = rayon::join(|| Table::of(index), || Deep::open(index, notes));
        match (&table, &deep, mode) {
            (None, None, Mode::Semantic) => bail!(Note::from(SearchNote::SemanticNeedsModel)),
            (None, None, _) => notes.remark(SearchNote::NoModel),
            _ => {}
        }
        Ok(Self { table, deep })
    }
}

/// Raw cosines, which are NaN for what is not embedded yet.
pub struct DeepScores {
    /// In order of file, then chunk.
    pub by_chunk: Vec<f32>,
    /// The cosine with each file's summary card.
    pub by_file: Vec<f32>,
}

/// The transformer vectors of an index, as far as they are done.
pub struct Deep {
    runtime: Runtime,
    onnx: Onnx,
    vectors: DeepVectors,
    /// By file: the key of its card, then of each chunk. Empty if they are not known.
    keys: Vec<Vec<TextKey>>,
}

impl Deep {
    /// `None` if deep vectors are off, or cannot be used, which `notes` is then told.
    fn open(index: &Index, notes: &mut Notes) -> Option<Self> {
        let workspace = index.workspace();
        let name = ModelChoice::read(workspace).ok()?.deep?;
        let Some(onnx) = (Model { name: &name }).onnx() else {
            notes.remark(SearchNote::DeepModelGone { name });
            return None;
        };
        let stored = || (DeepVectors::open(workspace, onnx.id()), keys_by_file(index));
        let (runtime, (vectors, keys)) = rayon::join(|| Runtime::load(workspace), stored);
        match runtime {
            _ if vectors.is_empty() => notes.remark(SearchNote::NoDeepVectors),
            Err(error) => notes.remark(Setback::DeepModelFailed(Failure::of(&error))),
            Ok(runtime) => return Some(Self { runtime, onnx, vectors, keys }),
        }
        None
    }

    /// Loads the transformer, which is most of a query's time. If that fails, `notes` is told.
    pub fn scores_of_text(&self, index: &Index, text: &str, notes: &mut Notes) -> Option<DeepScores> {
        let threads = rayon::current_num_threads().min(MAX_THREADS);
        let transformer = Transformer::load(&self.runtime, &self.onnx, texts::MAX_QUERY_TOKENS, threads);
        let vector = transformer.and_then(|mut transformer| transformer.embed(&texts::of_query(text)));
        if let Err(error) = &vector {
            notes.remark(Setback::DeepModelFailed(Failure::of(error)));
        }
        Some(self.scores(index, &vector.ok()?))
    }

    pub fn scores_of_chunk(&self, index: &Index, file: FileId, nth: usize) -> Option<DeepScores> {
        Some(self.scores(index, &DeepVector(self.stored(file, nth + 1)?.to_vec())))
    }

    fn scores(&self, index: &Index, vector: &DeepVector) -> DeepScores {
        let cosine = |file, slot| self.stored(file, slot).map_or(f32::NAN, |stored| vector.cosine(stored));
        let of_chunks = |file| (1..=index.info(file).chunk_count as usize).map(move |slot| cosine(file, slot));
        let files = Vec::from_iter(index.files());
        DeepScores {
            by_chunk: files.par_iter().copied().flat_map_iter(of_chunks).collect(),
            by_file: files.par_iter().map(|&file| cosine(file, 0)).collect(),
        }
    }

    fn stored(&self, file: FileId, slot: usize) -> Option<&[u8]> {
        self.vectors.get(*self.keys.get(file.index())?.get(slot)?)
    }
}

fn keys_by_file(index: &Index) -> Vec<Vec<TextKey>> {
    let catalog = Catalog::read(index.workspace());
    let mut budget = MAX_EDITED_BYTES;
    let keys_of = |file| match catalog.keys(index.path(file), index.info(file)) {
        Some(keys) => keys.to_vec(),
        None if index.info(file).bytes <= budget => {
            budget -= index.info(file).bytes;
            texts::of_file(index, file).iter().map(|text| texts::key(text)).collect()
        }
        None => Vec::new(),
    };
    index.files().map(keys_of).collect()
}
