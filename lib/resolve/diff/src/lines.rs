//! Which lines differ between two texts.

use std::ops::Range;

use imara_diff::{Algorithm, Diff, InternedInput};

/// Lines count from 1. An empty range stands before the line that it starts at.
#[derive(Clone, Debug, PartialEq)]
pub struct Edit {
    pub old: Range<u32>,
    pub new: Range<u32>,
}

/// In order. Line endings do not count.
pub fn edits(old: &str, new: &str) -> Vec<Edit> {
    let mut input = InternedInput::default();
    input.update_before(old.lines());
    input.update_after(new.lines());
    let mut diff = Diff::compute(Algorithm::Histogram, &input);
    diff.postprocess_lines(&input);
    let from_one = |range: Range<u32>| range.start + 1..range.end + 1;
    diff.hunks().map(|hunk| Edit { old: from_one(hunk.before), new: from_one(hunk.after) }).collect()
}

/// What has become of an old line: itself, or all that took the place of its run.
pub fn follow(edits: &[Edit], line: u32) -> Range<u32> {
    match edits[..edits.partition_point(|edit| edit.old.start <= line)].last() {
        Some(edit) if edit.old.contains(&line) => edit.new.clone(),
        Some(edit) => line - edit.old.end + edit.new.end..line - edit.old.end + edit.new.end + 1,
        None => line..line + 1,
    }
}
