//! Reads the tensors of a safetensors file as 32-bit floats.

use anyhow::{Result, bail, ensure};
use half::{bf16, f16};
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};

pub struct Matrix {
    pub values: Vec<f32>,
    pub width: usize,
}

impl Matrix {
    pub fn read(tensors: &SafeTensors<'_>, name: &str) -> Result<Self> {
        let tensor = tensors.tensor(name)?;
        let &[1..=usize::MAX, width @ 1..=usize::MAX] = tensor.shape() else {
            bail!("its `{name}` is no table; name a text embedding model")
        };
        Ok(Self { values: numbers(&tensor)?, width })
    }

    pub fn row(&self, nth: usize) -> Option<&[f32]> {
        self.values.chunks_exact(self.width).nth(nth)
    }
}

/// Integers come out exact up to 16 million, which no vocabulary reaches.
pub fn numbers(tensor: &TensorView<'_>) -> Result<Vec<f32>> {
    fn each<const N: usize>(data: &[u8], read: fn([u8; N]) -> f32) -> Vec<f32> {
        data.as_chunks().0.iter().copied().map(read).collect()
    }
    let data = tensor.data();
    let numbers = match tensor.dtype() {
        Dtype::F64 => each(data, |bytes| f64::from_le_bytes(bytes) as f32),
        Dtype::F32 => each(data, f32::from_le_bytes),
        Dtype::F16 => each(data, |bytes| f16::from_le_bytes(bytes).to_f32()),
        Dtype::BF16 => each(data, |bytes| bf16::from_le_bytes(bytes).to_f32()),
        Dtype::I64 => each(data, |bytes| i64::from_le_bytes(bytes) as f32),
        Dtype::I32 => each(data, |bytes| i32::from_le_bytes(bytes) as f32),
        Dtype::I8 => each(data, |bytes| i8::from_le_bytes(bytes).into()),
        other => bail!("its weights are of the type {other:?}; save them as float32, float16 or int8"),
    };
    ensure!(numbers.iter().all(|number| number.is_finite()), "some of its weights are not numbers; get it again");
    Ok(numbers)
}
