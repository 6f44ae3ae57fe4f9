//! Gives a query the models that its index was built with.

use anyhow::Result;
pub use cx_embed::DeepVector;
use cx_embed::{Graph, Model, Onnx, Runtime, Transformer, texts};
use cx_note::Notes;
use cx_store::{Catalog, DeepVectors, FileId, Index, ModelChoice, TextKey};
use rayon::prelude::*;

/// How much of the files edited since the last `cx-index` a query reads, to find the vectors that still hold.
const MAX_EDITED_BYTES: u32 = 2 << 20;
/// One short text cannot keep more busy.
const MAX_THREADS: usize = 4;

/// The graph of the static vectors, with `CX_ANN=1` only: its answers are approximate, and depend on when it was built.
pub fn graph(index: &Index) -> Option<Graph> {
    let homes = std::env::var_os("CX_ANN").filter(|value| value == "1").map(|_| index.workspace().indexed_homes())?;
    Graph::open(&homes.first()?.data_folder())
}

/// Raw cosines, NaN for what is not embedded yet.
pub struct DeepScores {
    /// In order of file, then chunk.
    pub by_chunk: Vec<f32>,
    /// To each file's card.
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
    pub fn open(index: &Index, notes: &mut Notes) -> Option<Self> {
        let workspace = index.workspace();
        let name = ModelChoice::read(workspace).ok()?.deep?;
        let Some(onnx) = (Model { name: &name }).onnx() else {
            notes.remark(format!("ranking without deep vectors, as their model {name} is gone; `cx-index` gets it"));
            return None;
        };
        let stored = || (DeepVectors::open(workspace, onnx.id()), keys_by_file(index));
        let (runtime, (vectors, keys)) = rayon::join(|| Runtime::load(workspace), stored);
        if vectors.is_empty() {
            notes.remark("no deep vectors yet; `cx-index` adds them");
            return None;
        }
        let runtime = runtime.map_err(|error| notes.remark(format!("ranking less well: {error}"))).ok()?;
        Some(Self { runtime, onnx, vectors, keys })
    }

    /// Loads the transformer, which is most of a query's time.
    pub fn of_text(&self, text: &str) -> Result<DeepVector> {
        let threads = rayon::current_num_threads().min(MAX_THREADS);
        Transformer::load(&self.runtime, &self.onnx, texts::MAX_QUERY_TOKENS, threads)?.embed(&texts::of_query(text))
    }

    pub fn of_chunk(&self, file: FileId, nth: usize) -> Option<DeepVector> {
        self.stored(file, nth + 1).map(|vector| DeepVector(vector.to_vec()))
    }

    pub fn scores(&self, index: &Index, vector: &DeepVector) -> DeepScores {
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
