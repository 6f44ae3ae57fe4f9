//! Small helpers for text that people read.

use std::borrow::{Borrow, Cow};
use std::io::Write;

const MAX_TEXT_BYTES: usize = 240;
const BYTES_BEFORE_MATCH: usize = 80;

/// A line without its indentation, cut down to the part around the byte offset `at`.
pub fn clip(line: &str, at: usize) -> String {
    let at = at.saturating_sub(line.len() - line.trim_start().len());
    let line = line.trim();
    if line.len() <= MAX_TEXT_BYTES {
        return line.to_owned();
    }
    let start = line.ceil_char_boundary(at.saturating_sub(BYTES_BEFORE_MATCH).min(line.len() - MAX_TEXT_BYTES));
    let end = line.floor_char_boundary(start + MAX_TEXT_BYTES);
    let mark = |cut: bool| if cut { "…" } else { "" };
    format!("{}{}{}", mark(start > 0), &line[start..end], mark(end < line.len()))
}

/// Spells out control characters but tabs, so that a file cannot drive a terminal or break a line.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_unsafe = |c: char| c.is_control() && c != '\t';
    if !text.contains(is_unsafe) {
        return Cow::Borrowed(text);
    }
    let mut shown = String::with_capacity(text.len() + 8);
    for c in text.chars() {
        if is_unsafe(c) {
            shown.extend(c.encode_utf8(&mut [0; 4]).bytes().map(|byte| format!("\\x{byte:02x}")));
        } else {
            shown.push(c);
        }
    }
    Cow::Owned(shown)
}

/// Writes a message to stderr. Unlike `eprintln!`, it does not mind if nobody listens.
pub fn tell(tool: &str, message: &str) {
    let lines: Vec<_> = message.lines().map(printable).collect();
    // One write, so that the stages of a pipeline do not mix their messages.
    std::io::stderr().write_all(format!("{tool}: {}\n", lines.join("\n")).as_bytes()).ok();
}

/// "1 file", "2 files".
pub fn count_of(count: usize, noun: &str) -> String {
    let ending = match count {
        1 => "",
        _ if noun.ends_with("ch") => "es",
        _ => "s",
    };
    format!("{count} {noun}{ending}")
}

/// The first `max` items, as in "a, b and 3 more".
pub fn first_of<T: Borrow<str>>(items: &[T], max: usize) -> String {
    if items.len() > max {
        format!("{} and {} more", items[..max].join(", "), items.len() - max)
    } else {
        items.join(", ")
    }
}

/// An operand as it must be typed into a POSIX shell.
pub fn shell_word(operand: &str) -> String {
    let operand = printable(operand);
    let guard = if operand.starts_with('-') { "./" } else { "" };
    if !operand.is_empty() && operand.chars().all(|c| c.is_alphanumeric() || "/._-:+@,=#".contains(c)) {
        format!("{guard}{operand}")
    } else {
        format!("'{guard}{}'", operand.replace('\'', r"'\''"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clip_keeps_the_match_and_whole_characters() {
        let line = format!("  {}needle{}", "é".repeat(500), "界".repeat(500));
        let clipped = clip(&line, 1002);
        assert!(clipped.starts_with("…é") && clipped.contains("needle") && clipped.ends_with("界…"));
        assert_eq!(clip("\tshort  ", 900), "short");
    }

    #[test]
    fn escapes_are_spelled_out() {
        assert_eq!(printable("a\x1b[2J\tb\n\u{9b}"), "a\\x1b[2J\tb\\x0a\\xc2\\x9b");
    }

    #[test]
    fn operands_are_quoted_only_when_needed() {
        assert_eq!(shell_word("src/a.go:1-5"), "src/a.go:1-5");
        assert_eq!(shell_word("-it's"), r"'./-it'\''s'");
    }
}
