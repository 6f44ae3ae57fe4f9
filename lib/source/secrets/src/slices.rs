//! Parts of a text. The rules pass slices around, and look only a bounded way from each hint, to stay linear.

use std::ops::Range;

/// No value on one line is read further than this.
pub const MAX_LINE_BYTES: usize = 16 << 10;
pub const BLANKS: [char; 2] = [' ', '\t'];
pub const QUOTES: [char; 3] = ['"', '\'', '`'];

/// Where `part`, a slice of `whole`, lies in it.
pub fn range_of(part: &str, whole: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - whole.as_ptr().addr();
    start..start + part.len()
}

pub fn clip(text: &str, bytes: usize) -> &str {
    &text[..text.floor_char_boundary(bytes)]
}

/// The start of `text`, as far as its characters are `wanted`.
pub fn run_of(text: &str, wanted: impl Fn(char) -> bool) -> &str {
    &text[..text.find(|c| !wanted(c)).unwrap_or(text.len())]
}

/// The end of `text`, as far back as its characters are `wanted`.
pub fn last_run_of(text: &str, wanted: impl Fn(char) -> bool) -> &str {
    &text[text.trim_end_matches(wanted).len()..]
}

pub fn first_line(text: &str) -> &str {
    let text = clip(text, MAX_LINE_BYTES);
    &text[..memchr::memchr2(b'\n', b'\r', text.as_bytes()).unwrap_or(text.len())]
}

/// What stands on the last line of `text`, or the end of that if it is long.
pub fn last_line(text: &str) -> &str {
    let text = &text[text.ceil_char_boundary(text.len().saturating_sub(300))..];
    &text[memchr::memrchr(b'\n', text.as_bytes()).map_or(0, |at| at + 1)..]
}

pub fn indentation(line: &str) -> usize {
    line.len() - line.trim_start_matches(BLANKS).len()
}
