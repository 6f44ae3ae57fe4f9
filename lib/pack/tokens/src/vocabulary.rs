//! The tokens of o200k, and how a piece of text is made of them.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::layout::slots_for;

static TABLE: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/vocabulary"));

fn rank_of(token: &[u8]) -> Option<u32> {
    let starts = slots_for(token).map(|slot| u32::from_le_bytes(TABLE.as_chunks().0[slot]) as usize);
    starts.take_while(|&start| start != 0).find_map(|start| {
        let (&[low, middle, high, length], rest) = TABLE[start..].split_first_chunk()?;
        (rest[..length as usize] == *token).then_some(u32::from_le_bytes([low, middle, high, 0]))
    })
}

/// A stretch of a piece that is one token so far. It is stored at the position of its first byte.
#[derive(Clone, Copy)]
struct Part {
    previous: usize,
    /// `None` once it is joined to the part before it.
    end: Option<usize>,
}

/// Starts with single bytes, and keeps joining the two neighbours that make the token of the lowest rank.
pub fn count_in(piece: &[u8]) -> usize {
    if piece.len() == 1 || rank_of(piece).is_some() {
        return 1;
    }
    let mut parts =
        Vec::from_iter((0..piece.len()).map(|at| Part { previous: at.saturating_sub(1), end: Some(at + 1) }));
    let pair = |start: usize, end: usize| rank_of(&piece[start..end]).map(|rank| Reverse((rank, start, end)));
    let mut pairs = BinaryHeap::from_iter((2..=piece.len()).filter_map(|end| pair(end - 2, end)));
    let mut count = piece.len();
    while let Some(Reverse((_, start, end))) = pairs.pop() {
        // One of the two may have been joined to another part since.
        let Some(middle) = parts[start].end.filter(|&middle| middle < end && parts[middle].end == Some(end)) else {
            continue;
        };
        parts[start].end = Some(end);
        parts[middle].end = None;
        count -= 1;
        if start > 0 {
            pairs.extend(pair(parts[start].previous, end));
        }
        if let Some(next) = parts.get_mut(end) {
            next.previous = start;
            pairs.extend(next.end.and_then(|further| pair(start, further)));
        }
    }
    count
}
