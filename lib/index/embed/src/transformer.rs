//! Runs an ONNX model through fastembed.

use anyhow::{Context, Result, anyhow, ensure};
use fastembed::{InitOptionsUserDefined, Pooling, TextEmbedding, TokenizerFiles, UserDefinedEmbeddingModel};

use crate::onnx::Onnx;
use crate::runtime::Runtime;
use crate::vector::DeepVector;

pub struct Transformer(TextEmbedding);

impl Transformer {
    pub fn load(runtime: &Runtime, onnx: &Onnx, max_tokens: usize, threads: usize) -> Result<Self> {
        let section = |name| onnx.0.section(name).ok().context("the model's file is damaged; `cx-index` gets it again");
        // fastembed reads only the padding from these, and a single text has none.
        let tokenizer = TokenizerFiles {
            tokenizer_file: section(Onnx::TOKENIZER)?.to_vec(),
            config_file: b"{}".into(),
            special_tokens_map_file: b"{}".into(),
            tokenizer_config_file: format!(r#"{{"model_max_length": {max_tokens}, "pad_token": ""}}"#).into(),
        };
        let pooling = if section(Onnx::POOLING)? == b"cls" { Pooling::Cls } else { Pooling::Mean };
        let model = UserDefinedEmbeddingModel::new(section(Onnx::GRAPH)?.to_vec(), tokenizer).with_pooling(pooling);
        let options = InitOptionsUserDefined::new()
            .with_environment(runtime.environment.clone())
            .with_max_length(max_tokens)
            .with_intra_threads(threads);
        let loaded = TextEmbedding::try_new_from_user_defined(model, options);
        loaded.map(Self).map_err(|error| anyhow!("the model does not load ({error}); name a text embedding model"))
    }

    /// Texts go one at a time. A quantised model scales its numbers to the whole batch, so a vector would depend on
    /// its neighbours, and on a processor a batch is no faster.
    pub fn embed(&mut self, text: &str) -> Result<DeepVector> {
        let embedded = self.0.embed([text], None);
        let vectors = embedded.map_err(|error| anyhow!("the model fails ({error}); name a text embedding model"))?;
        let values = vectors.first().map(Vec::as_slice).unwrap_or_default();
        let is_vector = !values.is_empty() && values.iter().all(|value| value.is_finite());
        ensure!(is_vector, "the model gives no numbers; name a text embedding model");
        Ok(DeepVector::new(values))
    }
}
