//! Finds files that are nearly the same, by the lines that they share, so that a pack shows only one of them.

use cx_disk::hash;
use cx_store::{FileId, Index};
use cx_text::Source;

use crate::candidate::{Hit, MAX_HITS};
use crate::shown::PlannedFile;

/// The share of the smaller file's lines that the other must have, and of the larger file's.
const OF_SMALLER: f32 = 0.85;
const OF_LARGER: f32 = 0.65;
/// Shorter files are alike by chance.
const MIN_LINES: usize = 8;

/// The hashes of a file's distinct lines, in order. Lines of mere punctuation do not count.
pub struct Fingerprint(Vec<u64>);

fn line_hash(line: &str) -> Option<u64> {
    line.contains(char::is_alphanumeric).then(|| hash(line.trim().as_bytes()))
}

impl Fingerprint {
    /// It leaves out any licence notice, which unrelated files share.
    pub fn of(index: &Index, file: FileId) -> Self {
        let source = index.source(file);
        let code = source.slice(index.outline(file).preamble_end, source.text().len() as u32);
        let mut hashes: Vec<_> = code.lines().filter_map(line_hash).collect();
        hashes.sort_unstable();
        hashes.dedup();
        Self(hashes)
    }

    fn resembles(&self, other: &Self) -> bool {
        let (smaller, larger) = if self.0.len() <= other.0.len() { (&self.0, &other.0) } else { (&other.0, &self.0) };
        let needed = (OF_SMALLER * smaller.len() as f32).max(OF_LARGER * larger.len() as f32).ceil() as usize;
        let mut unshared = smaller.iter().filter(|line| larger.binary_search(line).is_err());
        smaller.len() >= MIN_LINES.max(needed) && unshared.nth(smaller.len() - needed).is_none()
    }

    pub fn lacks(&self, line: &str) -> bool {
        line_hash(line).is_some_and(|line| self.0.binary_search(&line).is_err())
    }
}

/// Marks each copy of a better-ranked file, and moves its hits to the same places there.
pub fn fold(files: &mut [PlannedFile<'_>], fingerprints: &[Fingerprint]) {
    for nth in 1..files.len() {
        let (earlier, rest) = files.split_at_mut(nth);
        let copy = &mut rest[0];
        let wanted = &copy.wanted;
        if wanted.is_pinned || !wanted.ranges.is_empty() || wanted.hits.iter().any(|hit| hit.is_essential) {
            continue;
        }
        copy.copy_of = earlier.iter().zip(fingerprints).position(|(other, fingerprint)| {
            let keeps_passages = wanted.passages.is_empty() || !other.wanted.passages.is_empty();
            let may_stand_in = other.copy_of.is_none() && other.wanted.may_widen() && keeps_passages;
            may_stand_in && fingerprint.resembles(&fingerprints[nth])
        });
        if let Some(original) = copy.copy_of {
            move_hits(copy, &mut earlier[original]);
        }
    }
}

fn move_hits(copy: &PlannedFile<'_>, original: &mut PlannedFile<'_>) {
    for hit in copy.wanted.hits.iter().take(MAX_HITS) {
        let Some(line) = matching_line(copy.shown.source, hit.line, original.shown.source) else { continue };
        match original.wanted.hits.iter_mut().find(|own| own.line == line) {
            Some(own) => own.value = own.value.hypot(hit.value),
            None => original.wanted.hits.push(Hit { line, given_extent: Some((line, line)), ..*hit }),
        }
    }
}

/// The line of `original` that stands where `line` does in its copy.
fn matching_line(copy: &Source, line: u32, original: &Source) -> Option<u32> {
    let text = copy.line(line).trim();
    line_hash(text)?;
    (1..=original.line_count())
        .filter(|&other| original.line(other).trim() == text)
        .min_by_key(|other| other.abs_diff(line))
}
