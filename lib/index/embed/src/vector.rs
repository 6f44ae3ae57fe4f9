//! Vectors of signed bytes, and the cosine between them.

/// A vector's length in its stored form. Few components of a unit vector exceed 127 / 400.
pub const LENGTH: f32 = 400.0;

/// Rounds `values` to signed bytes, of which the largest is 127 or -127. Also gives what one step of those is worth.
pub fn quantise(values: &[f32]) -> (Vec<u8>, f32) {
    let step = values.iter().fold(f32::MIN_POSITIVE, |most, value| most.max(value.abs())) / 127.0;
    (values.iter().map(|value| (value / step).round() as i8 as u8).collect(), step)
}

/// A signed byte for each dimension, then an `f32` that scales them to the length that [`similarity`] expects.
///
/// Transformers have a few large dimensions, which a fixed scale would clip.
#[derive(Clone, Debug, PartialEq)]
pub struct DeepVector(pub Vec<u8>);

impl DeepVector {
    pub fn new(values: &[f32]) -> Self {
        let (mut bytes, _) = quantise(values);
        let scale = LENGTH / bytes.iter().map(|&byte| f32::from(byte as i8).powi(2)).sum::<f32>().sqrt().max(1.0);
        bytes.extend(scale.to_le_bytes());
        Self(bytes)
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

/// The cosine of two vectors.
pub fn similarity(one: &[u8], other: &[u8]) -> f32 {
    dot(one, other) as f32 / (LENGTH * LENGTH)
}

/// With the widest vector instructions that the processor has. The sum is of integers, so all give the same.
pub fn dot(one: &[u8], other: &[u8]) -> i32 {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        #[target_feature(enable = "avx2")]
        fn wide_dot(one: &[u8], other: &[u8]) -> i32 {
            portable_dot(one, other)
        }
        // SAFETY: the processor was just found to have AVX2.
        return unsafe { wide_dot(one, other) };
    }
    portable_dot(one, other)
}

/// The compiler turns this into the instructions that every processor of the target has, such as SSE2 or NEON.
#[inline(always)]
fn portable_dot(one: &[u8], other: &[u8]) -> i32 {
    one.iter().zip(other).map(|(&a, &b)| i32::from(i16::from(a as i8) * i16::from(b as i8))).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_processor_gives_the_same_sum() {
        let bytes: Vec<u8> = (0..600u32).map(|nth| (nth * nth % 257) as u8).chain([128; 300]).collect();
        for (one, other) in bytes.windows(259).zip(bytes.rchunks(259).cycle()) {
            assert_eq!(dot(one, other), portable_dot(one, other));
        }
        assert_eq!(dot(&[128; 256], &[128; 256]), 256 * 128 * 128);
    }

    #[test]
    fn cosines_survive_one_large_dimension() {
        let vector = DeepVector::new(&[4.0, 3.0, 0.0]);
        for (other, cosine) in [([8.0, 6.0, 0.0], 1.0), ([-1.0, 0.0, 0.0], -0.8), ([0.0; 3], 0.0)] {
            assert!((vector.cosine(&DeepVector::new(&other).0) - cosine).abs() < 0.005);
        }
        assert!(vector.cosine(&DeepVector::new(&[1.0]).0).is_nan());
    }
}
