//! Merges segments, so that many small updates leave the index about as quick and small as a fresh one.

use std::path::Path;

use anyhow::Result;
use cx_store::{Segment, SegmentBuilder, SegmentEntry};

use crate::files::SEGMENT_BYTES;

/// Small segments are merged once there are this many of a similar size.
const MERGE_WIDTH: usize = 5;
/// Any segments below this size count as similar.
const TINY_BYTES: u64 = 256 << 10;

struct Candidate {
    entry: SegmentEntry,
    segment: Segment,
    live_bytes: u64,
    is_mostly_live: bool,
}

pub fn run(folder: &Path, entries: Vec<SegmentEntry>) -> Result<Vec<SegmentEntry>> {
    let mut candidates = Vec::new();
    for entry in entries {
        let segment = Segment::open(folder, &entry)?;
        let live_bytes: u64 = entry.live(&segment).map(|(_, file)| u64::from(file.bytes)).sum();
        let all_bytes: u64 = segment.files().iter().map(|file| u64::from(file.bytes)).sum();
        if entry.dead.len() < segment.files().len() {
            candidates.push(Candidate { is_mostly_live: live_bytes * 5 >= all_bytes * 4, entry, segment, live_bytes });
        }
    }
    candidates.sort_by_key(|candidate| (candidate.live_bytes, candidate.entry.data.id));
    let small = mergeable(&Vec::from_iter(candidates.iter().map(|candidate| candidate.live_bytes)));

    let mut kept = Vec::new();
    let mut builder = SegmentBuilder::default();
    for (nth, Candidate { entry, segment, is_mostly_live, .. }) in candidates.into_iter().enumerate() {
        // Damage is left for the query that meets it, which then has the segment rebuilt from its files.
        if nth >= small && is_mostly_live || segment.verify().is_err() {
            kept.push(entry);
            continue;
        }
        builder.absorb(&segment, &entry)?;
        if builder.source_bytes() >= SEGMENT_BYTES / 2 {
            kept.push(std::mem::take(&mut builder).write(folder)?);
        }
    }
    if builder.next_file() > 0 {
        kept.push(builder.write(folder)?);
    }
    kept.sort_by_key(|entry| entry.data.id);
    Ok(kept)
}

/// How many of the smallest segments to merge. The largest of them must not dwarf the rest, so that each byte is
/// copied only a logarithmic number of times.
fn mergeable(ascending_sizes: &[u64]) -> usize {
    let is_worthwhile = |&count: &usize| {
        let largest = ascending_sizes[count - 1];
        let rest = ascending_sizes[..count - 1].iter().sum::<u64>();
        largest <= rest.max(TINY_BYTES) && largest <= SEGMENT_BYTES / 4
    };
    (MERGE_WIDTH..=ascending_sizes.len()).rev().find(is_worthwhile).unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_similar_small_segments_merge() {
        const MB: u64 = 1 << 20;
        assert_eq!(mergeable(&[10, 20, 30, 40, 9 * MB]), 0);
        assert_eq!(mergeable(&[10, 20, 30, 40, 50, 9 * MB]), 5);
        assert_eq!(mergeable(&[MB; 6]), 6);
        assert_eq!(mergeable(&[40 * MB; 8]), 0);
    }
}
