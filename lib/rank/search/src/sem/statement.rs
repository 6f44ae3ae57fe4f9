//! Sorts the lines of a task into its title, prose, code and errors, and drops those that say nothing about it.
//!
//! A pasted issue or log is mostly the template's own words, versions, ids and repeats.

use std::sync::LazyLock;

use cx_rank::WORDS;
use cx_text::words;
use regex::Regex;
use rustc_hash::FxHashSet;

/// A task says first what it is about, and a log says last what went wrong.
const HEAD_BYTES: usize = 48 << 10;
const TAIL_BYTES: usize = 16 << 10;
/// A longer first sentence is no title.
const MAX_TITLE_BYTES: usize = 400;
/// Prose has fewer of these marks than this share of its bytes.
const CODE_MARKS: &str = "=(){}[];<>";
const MAX_PROSE_MARKS: f32 = 0.07;

static FRAME: LazyLock<Regex> = LazyLock::new(|| pattern(r#"\.[a-z]{1,5}(:\d|", line \d|:line \d|\(\d| in [!-~]+\()"#));
static ERROR: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"\w*(Error|Exception|Warning):|\b(ERROR|FATAL|PANIC)\b|\b(error|fatal|panic)(\[\w+\])?:|panicked at")
});
static VERSION: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^[-*+|` ]*[\w .()/@*`-]{1,50}[:=| ]=?[*`' ]*(v?\d+\.\d+[\w.+-]*|None|not installed)([ |(,'`][ -<>-~]{0,50})?$",
    )
});

fn pattern(ascii: &str) -> Regex {
    Regex::new(&format!("(?-u){ascii}")).expect("a unit test uses each")
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Section {
    Title,
    Prose,
    Code,
    /// An error message, or a frame of a stack trace.
    Error,
}

/// A line of the task, or a piece of one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Line<'a> {
    pub text: &'a str,
    pub section: Section,
}

impl<'a> Line<'a> {
    /// Its words and identifiers, without links and ids.
    pub fn identifiers(self) -> impl Iterator<Item = &'a str> {
        let outside_links =
            self.text.split_whitespace().map(|word| word.split_once("http").filter(is_link).map_or(word, |it| it.0));
        outside_links.flat_map(words::identifiers).filter(|word| !is_id(word))
    }

    pub fn is_frame(self) -> bool {
        self.section == Section::Error && FRAME.is_match(self.text)
    }
}

fn is_link((_, after_http): &(&str, &str)) -> bool {
    after_http.trim_start_matches('s').starts_with("://")
}

/// A hash, an address, or a piece of a UUID.
fn is_id(word: &str) -> bool {
    let changes =
        word.as_bytes().windows(2).filter(|pair| pair[0].is_ascii_digit() != pair[1].is_ascii_digit()).count();
    let is_hex = word.trim_start_matches("0x").bytes().all(|byte| byte.is_ascii_hexdigit());
    changes >= 5 || is_hex && (changes >= 1 && word.len() >= 6 || changes >= 2 && word.len() == 4)
}

/// The lines that say something, in order. Each is a slice of `text`.
pub fn lines(text: &str) -> Vec<Line<'_>> {
    lines_and_cut(text).0
}

/// As [`lines`], and how many words were cut from the middle of a text that is too long even without its repeats.
pub fn lines_and_cut(text: &str) -> (Vec<Line<'_>>, usize) {
    let all = all_lines(text);
    let total: usize = all.iter().map(|line| line.text.len()).sum();
    let (mut kept, mut cut_words, mut offset) = (Vec::new(), 0, 0);
    for line in all {
        let head_end = line.text.floor_char_boundary(HEAD_BYTES.saturating_sub(offset));
        let tail_start = line.text.ceil_char_boundary(total.saturating_sub(TAIL_BYTES + offset).min(line.text.len()));
        if tail_start <= head_end {
            kept.push(line);
        } else {
            let ends = [&line.text[..head_end], &line.text[tail_start..]];
            kept.extend(ends.into_iter().filter(|text| !text.is_empty()).map(|text| Line { text, ..line }));
            cut_words += line.text[head_end..tail_start].split_whitespace().count();
        }
        offset += line.text.len();
    }
    (kept, cut_words)
}

fn all_lines(text: &str) -> Vec<Line<'_>> {
    let mut lines: Vec<Line<'_>> = Vec::new();
    let mut is_fenced = false;
    let mut seen = FxHashSet::default();
    for text in outside_comments(text).flat_map(str::lines).filter(|line| !line.trim().is_empty()) {
        if text.trim_start().starts_with("```") && text.matches("```").count() == 1 {
            is_fenced = !is_fenced;
        } else if lines.is_empty() && !is_fenced && !is_template(text) {
            let (title, rest) = split_title(text.trim());
            lines.push(Line { text: title, section: Section::Title });
            lines.extend((!rest.is_empty()).then_some(Line { text: rest, section: Section::Prose }));
        } else if let Some(section) = section_of(text, is_fenced) {
            let line = Line { text: text.trim(), section };
            let without_numbers = line.identifiers().filter(|word| !word.starts_with(|c: char| c.is_ascii_digit()));
            if seen.insert(Vec::from_iter(without_numbers)) {
                lines.push(line);
            }
        }
    }
    lines
}

/// A template gives its instructions in HTML comments. One that is never closed is rather part of a report on HTML.
fn outside_comments(text: &str) -> impl Iterator<Item = &str> {
    let mut pieces = text.split("<!--");
    let first = pieces.next();
    first.into_iter().chain(pieces.map(|piece| piece.split_once("-->").map_or(piece, |(_, after)| after)))
}

fn split_title(line: &str) -> (&str, &str) {
    let sentence_end = [". ", "? "].iter().filter_map(|end| line.find(end)).min().map_or(line.len(), |at| at + 1);
    let limit = line.floor_char_boundary(MAX_TITLE_BYTES);
    line.split_at(if sentence_end <= limit { sentence_end } else { line[..limit].rfind(' ').unwrap_or(limit) })
}

/// `None` for a line that says nothing.
fn section_of(line: &str, is_fenced: bool) -> Option<Section> {
    let text = line.trim();
    let marks = text.chars().filter(|&c| CODE_MARKS.contains(c)).count();
    let is_marked_as_code = line.starts_with("    ") || line.starts_with('\t') || text.starts_with(">>>");
    let has_code_marks = marks as f32 > MAX_PROSE_MARKS * text.len() as f32 && !text.contains('`');
    let is_sentence = !is_fenced && !is_marked_as_code && text.split_whitespace().nth(24).is_some();
    if !is_sentence && (FRAME.is_match(text) || ERROR.is_match(text)) {
        Some(Section::Error)
    } else if !text.contains(" = ") && VERSION.is_match(text) && text.split_whitespace().nth(7).is_none()
        || !is_fenced && is_template(text)
    {
        None
    } else if is_fenced || is_marked_as_code || has_code_marks {
        Some(Section::Code)
    } else {
        Some(Section::Prose)
    }
}

/// A ticked box, or a heading of the words that issue templates use.
fn is_template(line: &str) -> bool {
    let line = line.trim();
    let is_ticked = ["- [x]", "- [X]", "* [x]"].iter().any(|mark| line.starts_with(mark));
    let is_heading = line.starts_with(['#', '<']) || line.starts_with("**") || line.ends_with(':');
    let is_stock = |word: &str| {
        WORDS.query.template_words.has_ignoring_case(word) || WORDS.query.stop_words.has_ignoring_case(word)
    };
    is_ticked || is_heading && words::identifiers(line).all(is_stock)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_report_loses_its_template_versions_ids_and_repeats() {
        let report = "Totals drift. Twice\n<!-- Say what\nyou did -->\n### Steps to reproduce\n- [x] I searched\n\
            See https://example.com/cart now\n```py\ncart.add(x)\n```\nINFO request 3fa85f64 done\nINFO request 9bc1e0d2 done\n\
            * Python version: 3.11.7\nnumpy==1.26\n  File \"cart.py\", line 3, in add\nKeyError: total\n";
        let read = lines(report)
            .into_iter()
            .map(|line| format!("{:?} {}", line.section, Vec::from_iter(line.identifiers()).join(" ")));
        let expected = [
            "Title Totals drift",
            "Prose Twice",
            "Prose See now",
            "Code cart add x",
            "Prose INFO request done",
            "Error File cart py line 3 in add",
            "Error KeyError total",
        ];
        assert_eq!(Vec::from_iter(read), expected);
    }

    #[test]
    fn names_with_digits_are_no_ids() {
        for name in ["sha256", "utf8", "base64", "ngtcp2", "e2e", "i18n", "int32x4"] {
            assert!(!is_id(name), "{name}");
        }
    }
}
