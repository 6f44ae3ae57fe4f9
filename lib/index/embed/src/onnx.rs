//! An installed transformer, and the vectors that it gives.
//!
//! ```text
//! pooling     `mean` or `cls`
//! tokenizer   the model's tokenizer.json
//! graph       its ONNX file
//! ```

use std::path::Path;

use anyhow::Result;
use cx_store::Container;

use crate::similarity;
use crate::table::LENGTH;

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

/// A signed byte for each dimension, then an `f32` that scales them to the length that [`similarity`] expects.
///
/// Transformers have a few large dimensions, which a fixed scale would clip.
#[derive(Clone, Debug, PartialEq)]
pub struct DeepVector(pub Vec<u8>);

impl DeepVector {
    pub fn new(values: &[f32]) -> Self {
        let step = values.iter().fold(f32::MIN_POSITIVE, |most, value| most.max(value.abs())) / 127.0;
        let rounded = values.iter().map(|value| (value / step).round());
        let scale = LENGTH / rounded.clone().map(|value| value * value).sum::<f32>().sqrt().max(1.0);
        Self(rounded.map(|value| value as i8 as u8).chain(scale.to_le_bytes()).collect())
    }

    /// The cosine to a stored vector; NaN if that is of another shape.
    pub fn cosine(&self, stored: &[u8]) -> f32 {
        match (self.0.split_last_chunk(), stored.split_last_chunk()) {
            (Some((one, scale)), Some((other, other_scale))) if one.len() == other.len() => {
                similarity(one, other) * f32::from_le_bytes(*scale) * f32::from_le_bytes(*other_scale)
            }
            _ => f32::NAN,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cosines_survive_one_large_dimension() {
        let vector = DeepVector::new(&[4.0, 3.0, 0.0]);
        for (other, cosine) in [([8.0, 6.0, 0.0], 1.0), ([-1.0, 0.0, 0.0], -0.8), ([0.0; 3], 0.0)] {
            assert!((vector.cosine(&DeepVector::new(&other).0) - cosine).abs() < 0.005);
        }
        assert!(vector.cosine(&DeepVector::new(&[1.0]).0).is_nan());
    }
}
