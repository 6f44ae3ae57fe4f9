//! Finds files that are nearly the same, by the lines that they share.

use cx_store::hash;
use cx_text::Source;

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
    /// The text before `start` is a licence notice, which unrelated files share.
    pub fn of(source: &Source, start: u32) -> Self {
        let mut hashes: Vec<_> =
            source.slice(start, source.text().len() as u32).lines().filter_map(line_hash).collect();
        hashes.sort_unstable();
        hashes.dedup();
        Self(hashes)
    }

    pub fn resembles(&self, other: &Self) -> bool {
        let (smaller, larger) = if self.0.len() <= other.0.len() { (&self.0, &other.0) } else { (&other.0, &self.0) };
        let needed = (OF_SMALLER * smaller.len() as f32).max(OF_LARGER * larger.len() as f32).ceil() as usize;
        let Some(may_lack) = smaller.len().checked_sub(needed).filter(|_| smaller.len() >= MIN_LINES) else {
            return false;
        };
        smaller.iter().filter(|line| larger.binary_search(line).is_err()).nth(may_lack).is_none()
    }

    pub fn lacks(&self, line: &str) -> bool {
        line_hash(line).is_some_and(|line| self.0.binary_search(&line).is_err())
    }
}

/// The line of `original` that stands where `line` does in its copy.
pub fn matching_line(copy: &Source, line: u32, original: &Source) -> Option<u32> {
    let text = copy.line(line).trim();
    line_hash(text)?;
    (1..=original.line_count())
        .filter(|&other| original.line(other).trim() == text)
        .min_by_key(|other| other.abs_diff(line))
}
