//! Values that are laid out by indentation, as in YAML.

use crate::literals::literal;
use crate::slices::{BLANKS, clip, first_line, indentation, last_line, range_of, run_of};
use cx_text::words::is_identifier_char;

/// A block below a name is read this far.
pub const MAX_BLOCK_BYTES: usize = 16 << 10;

/// The column of the key that ends `before`, or stands on its last line.
pub fn key_column(before: &str) -> usize {
    run_of(last_line(before), |c| matches!(c, ' ' | '\t' | '-')).len()
}

/// The lines after the first of `text` that belong to a key in `column`.
pub fn lines_below(text: &str, column: usize) -> impl Iterator<Item = &str> {
    let belongs = move |line: &&str| {
        indentation(line) > column || indentation(line) == column && line[column..].starts_with("- ")
    };
    text.lines().skip(1).filter(|line| !line.trim().is_empty()).take_while(belongs)
}

/// The same lines as one slice.
pub fn block_below(text: &str, column: usize) -> &str {
    let mut lines = lines_below(clip(text, MAX_BLOCK_BYTES), column);
    let Some(first) = lines.next() else { return &text[..0] };
    text[range_of(first, text).start..range_of(lines.last().unwrap_or(first), text).end].trim()
}

/// Whether `text` starts with `|` or `>-` and the like, and has no value on that line.
pub fn opens_scalar(text: &str) -> bool {
    let Some(rest) = text.strip_prefix(['|', '>']) else { return false };
    without_comment(first_line(rest)).chars().all(|c| c.is_ascii_digit() || c == '-' || c == '+')
}

pub fn without_comment(line: &str) -> &str {
    let mut marks = memchr::memchr3_iter(b'#', b';', b'/', line.as_bytes());
    let is_comment = |at: usize| !line[at..].starts_with('/') || line[at..].starts_with("//");
    let end = marks.find(|&at| line[..at].ends_with(BLANKS) && is_comment(at));
    line[..end.unwrap_or(line.len())].trim_end()
}

/// The key and the rest of a line such as `key: value`, `"key": value` or `key = value`.
pub fn entry(line: &str) -> Option<(&str, &str)> {
    let line = line.trim_start_matches([' ', '\t', '-']);
    let (key, rest) = match literal(line) {
        Some(quoted) => (quoted.content, quoted.rest),
        None => line.split_at(run_of(line, |c| is_identifier_char(c) || "-./".contains(c)).len()),
    };
    let is_spaced = |value: &&str| value.is_empty() || value.starts_with([' ', '\t', '"', '{']);
    let value = rest.strip_prefix(':').filter(is_spaced).or_else(|| rest.trim_start().strip_prefix("= "))?;
    Some((key, value.trim_start()))
}

/// A value on one line, without its quotes or comment.
pub fn scalar(text: &str) -> &str {
    literal(text).map_or_else(|| without_comment(first_line(text)).trim_end_matches(','), |quoted| quoted.content)
}
