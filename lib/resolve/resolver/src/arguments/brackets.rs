//! Splits a bracketed list of parameters or arguments, which look alike in nearly every language.

use std::ops::Range;

use cx_language::conventions::keywords::CLOSURE_HEADS;
use cx_text::words::is_identifier_char;

/// A longer list is not read.
const MAX_LIST_BYTES: usize = 64 << 10;
const MAX_TYPE_ARGUMENT_BYTES: usize = 400;

/// Offsets are those of the text that was split.
#[derive(Debug, PartialEq)]
pub struct List {
    /// Without the white space and comments in front of each.
    pub items: Vec<Range<usize>>,
    /// Just after the closing bracket.
    pub end: usize,
}

/// A string or a comment, whose commas and brackets do not count.
pub struct Opaque {
    pub end: usize,
    pub is_comment: bool,
}

/// The list that opens at `open` in a text without comments.
pub fn split(text: &str, open: usize) -> Option<List> {
    split_with(text, open, |_| None)
}

/// The items of a list that is the whole text, and has no brackets around it.
pub fn split_bare(text: &str) -> Option<Vec<Range<usize>>> {
    let list = split(&format!("({text})"), 0)?;
    Some(list.items.into_iter().map(|item| item.start - 1..item.end - 1).collect())
}

/// `opaque_at` knows the strings and comments that the parser saw.
pub fn split_with(text: &str, open: usize, opaque_at: impl Fn(usize) -> Option<Opaque>) -> Option<List> {
    let closer = match text.as_bytes().get(open)? {
        b'(' => b')',
        b'[' => b']',
        b'{' => b'}',
        b'<' => b'>',
        _ => return None,
    };
    let mut items = Vec::new();
    let mut start = None;
    let mut depth = 0;
    let mut at = open + 1;
    while at < open + MAX_LIST_BYTES {
        let byte = *text.as_bytes().get(at)?;
        let opaque = opaque_at(at);
        let is_closer = byte == closer && !(byte == b'>' && is_arrow(text, at));
        if opaque.is_none() && depth == 0 && (is_closer || byte == b',') {
            if let Some(start) = start.take() {
                items.push(start..start + text[start..at].trim_end().len());
            }
            if is_closer {
                return Some(List { items, end: at + 1 });
            }
            at += 1;
            continue;
        }
        let is_first = start.is_none();
        if is_first && !byte.is_ascii_whitespace() && !opaque.as_ref().is_some_and(|it| it.is_comment) {
            start = Some(at);
        }
        let closure_head = if is_first { closure_head_end(text, at) } else { None };
        at = match (opaque, byte) {
            (Some(opaque), _) => opaque.end.max(at + 1),
            (None, b'"' | b'\'' | b'`') => quote_end(text, at).unwrap_or(at + 1),
            (None, b'<') => type_arguments_end(text, at).unwrap_or(at + 1),
            (None, _) => {
                depth += i32::from(b"([{".contains(&byte)) - i32::from(b")]}".contains(&byte));
                closure_head.unwrap_or(at + 1)
            }
        };
    }
    None
}

fn is_arrow(text: &str, at: usize) -> bool {
    text[..at].ends_with(['-', '='])
}

/// The end of the string that opens at `open`. The quote of a lifetime, as in `&'a str`, opens none.
fn quote_end(text: &str, open: usize) -> Option<usize> {
    let (quote, rest) = (text.as_bytes()[open], &text[open + 1..]);
    let after_word = rest.trim_start_matches(is_identifier_char);
    let follows_type = text[..open].trim_end().ends_with(['&', '<', '+', ',']);
    if quote == b'\''
        && follows_type
        && after_word.len() < rest.len()
        && after_word.starts_with([' ', ',', '>', ')', ':'])
    {
        return None;
    }
    let mut is_escaped = false;
    for (offset, byte) in rest.bytes().enumerate().take_while(|(_, byte)| *byte != b'\n') {
        if byte == quote && !is_escaped {
            return Some(open + offset + 2);
        }
        is_escaped = byte == b'\\' && !is_escaped;
    }
    None
}

/// The end of `<K, V>`. A comparison has a space before its `<`, or never closes it.
pub fn type_arguments_end(text: &str, open: usize) -> Option<usize> {
    if !text[..open].ends_with(|c| is_identifier_char(c) || c == ':' || c == '.') {
        return None;
    }
    let (mut angles, mut others) = (0, 0);
    for (at, byte) in (open..).zip(text[open..].bytes().take(MAX_TYPE_ARGUMENT_BYTES)) {
        match byte {
            b'<' => angles += 1,
            b'>' if !is_arrow(text, at) => angles -= 1,
            b'(' | b'[' | b'{' => others += 1,
            b')' | b']' | b'}' => others -= 1,
            _ => {}
        }
        if others < 0 {
            return None;
        } else if angles == 0 {
            return Some(at + 1);
        }
    }
    None
}

/// The end of `|a, b|` or `lambda a, b:`.
fn closure_head_end(text: &str, start: usize) -> Option<usize> {
    let rest = text.get(start..)?;
    let &(opening, closing) = CLOSURE_HEADS.iter().find(|(opening, _)| rest.starts_with(opening))?;
    let after = start + opening.len();
    Some(after + text[after..].lines().next()?.find(closing)? + 1)
}

/// The first `wanted` outside brackets and quotes.
pub fn find_outside(text: &str, wanted: impl Fn(usize, u8) -> bool) -> Option<usize> {
    let mut at = 0;
    while let Some(&byte) = text.as_bytes().get(at) {
        if byte.is_ascii() && wanted(at, byte) {
            return Some(at);
        }
        let end = match byte {
            b'(' | b'[' | b'{' => split(text, at).map(|list| list.end),
            b'<' => type_arguments_end(text, at),
            b'"' | b'\'' | b'`' => quote_end(text, at),
            _ => None,
        };
        at = end.unwrap_or(at + 1);
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_commas_of_the_list_itself_split_it() {
        for (text, items) in [
            ("()", vec![]),
            ("(a, f(b, c), [d, é],)", vec!["a", "f(b, c)", "[d, é]"]),
            ("(\"a, \\\"b\", ',', x)", vec!["\"a, \\\"b\"", "','", "x"]),
            ("(new Map<A, B>(), a < b, c > d)", vec!["new Map<A, B>()", "a < b", "c > d"]),
            ("(|a, b| a, lambda a, b: a, limit)", vec!["|a, b| a", "lambda a, b: a", "limit"]),
            ("(a: &'a str, b: Ref<'b, T>, c: &'a u8)", vec!["a: &'a str", "b: Ref<'b, T>", "c: &'a u8"]),
            ("<F: Fn(A, B) -> C, T = Vec<u8>>", vec!["F: Fn(A, B) -> C", "T = Vec<u8>"]),
        ] {
            let list = split(text, 0).unwrap();
            assert_eq!(Vec::from_iter(list.items.into_iter().map(|item| &text[item])), items);
            assert_eq!(list.end, text.len());
        }
        assert_eq!(split("(a, b", 0), None);
    }
}
