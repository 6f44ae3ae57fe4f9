//! The stored form of a chunk's vector, with four bits for each dimension.
//!
//! A byte has a dimension of the vector's first half in its low bits, and the same one of the second half in its high.

use crate::vector::LENGTH;

/// What each code stands for in a vector of 256 dimensions. The values are closest together where most components lie.
const LEVELS: [i8; 16] = [0, 7, 15, 24, 34, 47, 67, 104, -7, -15, -24, -34, -47, -67, -104, 0];

/// The code of the nearest level, by the component's byte.
const CODES: [u8; 256] = {
    let mut codes = [0; 256];
    let mut step = 0;
    while step < 256 * LEVELS.len() {
        let (byte, code) = (step / LEVELS.len(), step % LEVELS.len());
        let value = byte as u8 as i8;
        if value.abs_diff(LEVELS[code]) < value.abs_diff(LEVELS[codes[byte] as usize]) {
            codes[byte] = code as u8;
        }
        step += 1;
    }
    codes
};

/// How many bytes a vector takes.
pub fn width(dimensions: usize) -> usize {
    dimensions.div_ceil(2)
}

/// The fewer dimensions a vector has, the larger its components are. This brings them to the size of the levels.
fn scale(dimensions: usize) -> f32 {
    (dimensions as f32 / 256.0).sqrt()
}

pub fn pack(vector: &[u8]) -> Vec<u8> {
    let scale = scale(vector.len());
    let code = |&byte: &u8| CODES[usize::from((f32::from(byte as i8) * scale).round() as i8 as u8)];
    let (first, second) = vector.split_at(width(vector.len()));
    let pairs = first.iter().zip(second.iter().chain([&0]));
    pairs.map(|(low, high)| code(low) | code(high) << 4).collect()
}

/// The components as signed bytes.
pub fn unpack(packed: &[u8], dimensions: usize) -> impl Iterator<Item = u8> {
    let scale = scale(dimensions);
    levels(packed).take(dimensions).map(move |level| (f32::from(level as i8) / scale).round() as i8 as u8)
}

fn levels(packed: &[u8]) -> impl Iterator<Item = u8> {
    let half = move |shift: u8| packed.iter().map(move |byte| LEVELS[usize::from(byte >> shift & 15)] as u8);
    half(0).chain(half(4))
}

/// Adds each component to its sum, times a factor that is the same for all vectors of a model.
pub fn add_to(sums: &mut [f32], packed: &[u8]) {
    let (first, second) = sums.split_at_mut(packed.len().min(sums.len()));
    for (half, shift) in [(first, 0), (second, 4)] {
        half.iter_mut().zip(packed).for_each(|(sum, byte)| *sum += f32::from(LEVELS[usize::from(byte >> shift & 15)]));
    }
}

/// The cosine of a plain vector and a packed one.
pub fn similarity(plain: &[u8], packed: &[u8]) -> f32 {
    dot(plain, packed) as f32 / (LENGTH * LENGTH * scale(plain.len()))
}

/// The sum is of integers, so every processor gives the same.
fn dot(plain: &[u8], packed: &[u8]) -> i32 {
    #[cfg(target_arch = "x86_64")]
    if plain.len() == 2 * packed.len() && packed.len().is_multiple_of(32) && is_x86_feature_detected!("avx2") {
        // SAFETY: the processor was just found to have AVX2.
        return unsafe { wide_dot(plain, packed) };
    }
    portable_dot(plain, packed)
}

fn portable_dot(plain: &[u8], packed: &[u8]) -> i32 {
    const STEP: usize = 64;
    let (first, second) = plain.split_at(packed.len().min(plain.len()));
    let mut sum = 0;
    for (half, shift) in [(first, 0), (second, 4)] {
        for (own, codes) in half.chunks(STEP).zip(packed.chunks(STEP)) {
            let mut levels = [0; STEP];
            levels
                .iter_mut()
                .zip(codes)
                .for_each(|(level, byte)| *level = LEVELS[usize::from(byte >> shift & 15)] as u8);
            sum += crate::vector::dot(own, &levels);
        }
    }
    sum
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
fn wide_dot(plain: &[u8], packed: &[u8]) -> i32 {
    use std::arch::x86_64::*;

    use bytemuck::cast;

    let levels: __m256i = cast([LEVELS; 2]);
    let (first, second) = plain.split_at(packed.len());
    let mut sums = _mm256_setzero_si256();
    for (nth, codes) in packed.as_chunks::<32>().0.iter().enumerate() {
        for (half, codes) in [(first, cast(*codes)), (second, _mm256_srli_epi16::<4>(cast(*codes)))] {
            let own: __m256i = cast(half.as_chunks::<32>().0[nth]);
            let stored = _mm256_shuffle_epi8(levels, _mm256_and_si256(codes, _mm256_set1_epi8(15)));
            // The instruction wants one factor without a sign, so that sign moves to the other.
            let pairs = _mm256_maddubs_epi16(_mm256_abs_epi8(own), _mm256_sign_epi8(stored, own));
            sums = _mm256_add_epi32(sums, _mm256_madd_epi16(pairs, _mm256_set1_epi16(1)));
        }
    }
    cast::<_, [i32; 8]>(sums).iter().sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_packed_vector_counts_as_its_nearest_levels_on_every_processor() {
        let bytes = Vec::from_iter((0..2000u32).map(|nth| (nth * nth % 257) as u8).chain([128; 600]));
        for dimensions in [1, 3, 100, 256] {
            for (query, vector) in bytes
                .chunks_exact(dimensions)
                .zip(bytes.rchunks_exact(dimensions).cycle().skip(1))
                .chain([(&bytes[2000..][..dimensions], &bytes[2000..][..dimensions])])
            {
                let levels = Vec::from_iter(levels(&pack(vector)));
                assert_eq!(dot(query, &pack(vector)), crate::vector::dot(query, &levels));
            }
        }
    }

    #[test]
    fn packing_keeps_the_direction_and_the_length_at_any_number_of_dimensions() {
        for dimensions in [65, 256, 1024] {
            let waves = Vec::from_iter((0..dimensions).map(|nth| (nth as f32).sin()));
            let length = waves.iter().map(|value| value * value).sum::<f32>().sqrt();
            let vector = Vec::from_iter(waves.iter().map(|value| (value / length * LENGTH).round() as i8 as u8));
            let unpacked = Vec::from_iter(unpack(&pack(&vector), dimensions));
            for cosine in [similarity(&vector, &pack(&vector)), crate::vector::similarity(&vector, &unpacked)] {
                assert!((cosine - 1.0).abs() < 0.03, "{dimensions}: {cosine}");
            }
        }
    }
}
