//! A section that is compressed in small blocks, so that any part of it can be read by itself.
//!
//! ```text
//! frames   one of zstd for each block
//! starts   where each frame starts, and then where the last one ends; u32 each, little-endian
//! length   of the plain bytes; u32
//! ```

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use anyhow::Result;

use super::codec::{Damage, decompress};
use super::container::Container;

const BLOCK_BYTES: usize = 8 << 10;
const NUMBER_BYTES: usize = size_of::<u32>();

pub fn compress(plain: &[u8]) -> Result<Vec<u8>> {
    let mut compressor = zstd::bulk::Compressor::new(1)?;
    let (mut bytes, mut starts) = (Vec::new(), vec![0]);
    for block in plain.chunks(BLOCK_BYTES) {
        bytes.extend(compressor.compress(block)?);
        starts.push(bytes.len());
    }
    for number in starts.into_iter().chain([plain.len()]) {
        bytes.extend(u32::try_from(number)?.to_le_bytes());
    }
    Ok(bytes)
}

#[derive(Debug)]
pub struct Blocks {
    container: Arc<Container>,
    /// Where the frames and their starts begin in the container.
    frames: usize,
    starts: usize,
    pub plain_length: usize,
    /// The blocks that have been read. Neighbouring terms are often looked up together.
    read: Vec<OnceLock<Box<[u8]>>>,
}

fn number_at(container: &Container, at: usize) -> Result<usize, Damage> {
    Ok(container.read(at..at + NUMBER_BYTES)?.first_chunk().map_or(0, |bytes| u32::from_le_bytes(*bytes) as usize))
}

impl Blocks {
    pub fn open(container: Arc<Container>, section: Range<usize>) -> Result<Self, Damage> {
        let plain_length = number_at(&container, section.end.saturating_sub(NUMBER_BYTES))?;
        let count = plain_length.div_ceil(BLOCK_BYTES);
        let starts = section.end.saturating_sub((count + 2) * NUMBER_BYTES);
        Ok(Self { container, frames: section.start, starts, plain_length, read: vec![OnceLock::new(); count] })
    }

    pub fn read(&self, range: Range<usize>) -> Result<Vec<u8>, Damage> {
        let mut bytes = Vec::new();
        while range.start + bytes.len() < range.end {
            let at = range.start + bytes.len();
            let rest = self.block(at / BLOCK_BYTES)?.get(at % BLOCK_BYTES..).filter(|rest| !rest.is_empty());
            let rest = rest.ok_or_else(|| self.damage())?;
            bytes.extend_from_slice(&rest[..rest.len().min(range.end - at)]);
        }
        Ok(bytes)
    }

    fn block(&self, nth: usize) -> Result<&[u8], Damage> {
        let kept = self.read.get(nth).ok_or_else(|| self.damage())?;
        if let Some(block) = kept.get() {
            return Ok(block);
        }
        let start = |nth| number_at(&self.container, self.starts + nth * NUMBER_BYTES).map(|start| self.frames + start);
        let block = decompress(self.container.read(start(nth)?..start(nth + 1)?)?).ok_or_else(|| self.damage())?;
        Ok(kept.get_or_init(|| block.into()))
    }

    fn damage(&self) -> Damage {
        self.container.damage("has an unreadable block")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_range_is_read_and_none_past_the_end() {
        let folder = tempfile::tempdir().unwrap();
        for length in [0, 10, BLOCK_BYTES, 3 * BLOCK_BYTES + 5] {
            let plain = Vec::from_iter((0..length).map(|nth| (nth * nth % 251) as u8));
            let part = Container::write_part(folder.path(), &[("a", b"first"), ("b", &compress(&plain).unwrap())]);
            let container = Arc::new(Container::open_part(folder.path(), part.unwrap()).unwrap());
            let blocks = Blocks::open(container.clone(), container.range_of("b").unwrap()).unwrap();
            for range in [0..length, length / 3..length / 2, length / 4..length, length..length] {
                assert_eq!(blocks.read(range.clone()).unwrap(), plain[range]);
            }
            assert!(blocks.read(0..length + 1).is_err());
        }
    }
}
