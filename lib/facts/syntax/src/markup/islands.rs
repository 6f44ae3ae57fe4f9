//! Finds code between delimiters, and the brackets and separators inside it.

use cx_language::conventions::markup::Pairs;

/// The end of a string is sought within this many bytes. A quote without one is an apostrophe.
const MAX_STRING_BYTES: usize = 2000;

/// Code inside other text.
#[derive(Clone, Copy)]
pub struct Island<'s> {
    pub opener: &'static str,
    pub code: &'s str,
}

impl<'s> Island<'s> {
    /// The island that `text` starts with, and what follows it. Single braces nest.
    pub fn at_start(text: &'s str, delimiters: Pairs) -> Option<(Self, &'s str)> {
        let &(opener, closer) = delimiters.iter().find(|(opener, _)| text.starts_with(opener))?;
        let (code, after) = if opener == "{" { bracketed(text)? } else { text[opener.len()..].split_once(closer)? };
        Some((Self { opener, code }, after))
    }
}

/// The islands of a text, up to the first that has no end.
pub fn islands(text: &str, delimiters: Pairs) -> impl Iterator<Item = Island<'_>> {
    let mut rest = text;
    std::iter::from_fn(move || {
        let opens =
            |at: &usize| delimiters.iter().any(|(opener, _)| rest.as_bytes()[*at..].starts_with(opener.as_bytes()));
        let (island, after) = Island::at_start(&rest[(0..rest.len()).find(opens)?..], delimiters)?;
        rest = after;
        Some(island)
    })
}

/// The offsets of `code` that are outside strings, each with the number of brackets that are open before it.
fn outside_strings(code: &str) -> impl Iterator<Item = (usize, usize)> {
    let bytes = code.as_bytes();
    let (mut at, mut depth) = (0, 0usize);
    std::iter::from_fn(move || {
        let found = (at, depth);
        match *bytes.get(at)? {
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth = depth.saturating_sub(1),
            quote @ (b'"' | b'\'' | b'`') => at += string_length(&bytes[at + 1..], quote).unwrap_or(0),
            _ => {}
        }
        at += 1;
        Some(found)
    })
}

/// The length of a string after its first quote, with the last one.
pub(super) fn string_length(rest: &[u8], quote: u8) -> Option<usize> {
    let mut at = 0;
    while at < MAX_STRING_BYTES {
        match *rest.get(at)? {
            b'\\' => at += 1,
            b'\n' if quote != b'`' => return None,
            byte if byte == quote => return Some(at + 1),
            _ => {}
        }
        at += 1;
    }
    None
}

/// What is inside the bracket that `text` starts with, and what follows the one that closes it.
pub fn bracketed(text: &str) -> Option<(&str, &str)> {
    let closes = |&(at, depth): &(usize, usize)| depth == 1 && matches!(text.as_bytes()[at], b')' | b']' | b'}');
    let (end, _) = text.starts_with(['(', '[', '{']).then(|| outside_strings(text).find(closes))??;
    Some((&text[1..end], &text[end + 1..]))
}

/// Splits code at the first `separator` that is in no bracket or string, and is not doubled.
pub fn split_outside<'s>(code: &'s str, separator: &str) -> Option<(&'s str, &'s str)> {
    let (bytes, mark) = (code.as_bytes(), separator.as_bytes());
    let is_it = |&(at, depth): &(usize, usize)| {
        depth == 0
            && bytes[at..].starts_with(mark)
            && !bytes[at + mark.len()..].starts_with(mark)
            && !bytes[..at].ends_with(mark)
    };
    let (at, _) = outside_strings(code).find(is_it)?;
    Some((&code[..at], &code[at + mark.len()..]))
}
