//! Reads a string literal of any language.

use crate::slices::{MAX_LINE_BYTES, QUOTES, clip, first_line, run_of};
use crate::word_list::is_among;
use cx_text::words::is_identifier_char;

pub struct Literal<'a> {
    pub content: &'a str,
    /// The text after its end.
    pub rest: &'a str,
}

/// Openings whose end is spelled differently, or may be on a later line.
const LONG_QUOTES: [(&str, &str); 14] = [
    ("\"\"\"", "\"\"\""),
    ("'''", "'''"),
    ("#\"", "\"#"),
    ("##\"", "\"##"),
    ("\\\"", "\\\""),
    ("\\'", "\\'"),
    ("&quot;", "&quot;"),
    ("<![CDATA[", "]]>"),
    ("%q(", ")"),
    ("%q{", "}"),
    ("<<\"", "\">>"),
    ("“", "”"),
    ("`", "`"),
    ("@\"\n", "\n\"@"),
];

/// The literal that `text` starts with.
pub fn literal(text: &str) -> Option<Literal<'_>> {
    let prefix = run_of(clip(text, 3), |c| c.is_ascii_alphanumeric() || c == '@' || c == '$');
    let is_prefix = !prefix.is_empty() && is_among(prefix, "b r u f l n e s c br rb fr u8 @ $ $@ @$");
    let quoted = if is_prefix && !text.starts_with("@\"\n") { &text[prefix.len()..] } else { text };
    let raw = (prefix == "R" && quoted.starts_with("\"(")).then_some(("\"(", ")\""));
    if let Some((open, close)) = raw.or_else(|| LONG_QUOTES.into_iter().find(|(open, _)| quoted.starts_with(open))) {
        let inside = &quoted[open.len()..];
        let end = clip(inside, MAX_LINE_BYTES).find(close)?;
        return Some(Literal { content: &inside[..end], rest: &inside[end + close.len()..] });
    }
    let Some(quote) = quoted.bytes().next().filter(|&byte| QUOTES.contains(&char::from(byte))) else {
        return heredoc(text);
    };
    let inside = &quoted[1..];
    let line = first_line(inside).as_bytes();
    let mut at = 0;
    while at < line.len() {
        match line[at..] {
            [b'\\', ..] => at += 2,
            // SQL and YAML double a quote to escape it.
            [first, second, ..] if first == quote && second == quote && at > 0 => at += 2,
            [byte, ..] if byte == quote => return Some(Literal { content: &inside[..at], rest: &inside[at + 1..] }),
            _ => at += 1,
        }
    }
    // The backslash before the last quote was no escape.
    let end = memchr::memrchr(quote, line)?;
    Some(Literal { content: &inside[..end], rest: &inside[end + 1..] })
}

fn heredoc(text: &str) -> Option<Literal<'_>> {
    let opening = text.strip_prefix("<<")?.trim_start_matches(['<', '-', '~', ' ', '"', '\'']);
    let mark = run_of(opening, is_identifier_char);
    if !mark.starts_with(|c: char| c.is_ascii_uppercase()) {
        return None;
    }
    let body = &opening[clip(opening, 200).find('\n')?..];
    let near = clip(body, MAX_LINE_BYTES);
    let (end, _) =
        near.match_indices(mark).find(|(at, _)| near[..*at].trim_end_matches([' ', '\t']).ends_with('\n'))?;
    Some(Literal { content: &body[..end], rest: &body[end + mark.len()..] })
}

/// A command's argument: a literal, or whatever comes before a space or a quote.
pub fn argument(text: &str) -> &str {
    match literal(text) {
        Some(literal) => literal.content,
        None => run_of(first_line(text), |c| !c.is_whitespace() && !QUOTES.contains(&c)).trim_end_matches([';', '\\']),
    }
}
