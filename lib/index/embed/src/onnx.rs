//! An installed transformer.
//!
//! ```text
//! pooling     `mean` or `cls`
//! tokenizer   the model's tokenizer.json
//! graph       its ONNX file
//! ```

use std::path::Path;

use anyhow::Result;
use cx_store::Container;

pub struct Onnx(pub(crate) Container);

impl Onnx {
    pub const POOLING: &str = "pooling";
    pub const TOKENIZER: &str = "tokenizer";
    pub const GRAPH: &str = "graph";

    pub fn open(path: &Path) -> Result<Self> {
        Container::open(path).map(Self)
    }

    /// Vectors can be compared only if their models have the same id.
    pub fn id(&self) -> u64 {
        self.0.id()
    }

    pub fn is_intact(&self) -> bool {
        self.0.verify().is_ok()
    }

    pub fn bytes(&self) -> usize {
        self.0.range_of(Self::GRAPH).map_or(0, |graph| graph.len())
    }
}
