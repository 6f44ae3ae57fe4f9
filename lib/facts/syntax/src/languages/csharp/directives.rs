//! Blanks preprocessor lines, which the grammar accepts in only a few of the places where they may stand.
//!
//! All branches of an `#if` are kept where they can follow each other. Otherwise only the first is.

use std::borrow::Cow;

const OTHER_DIRECTIVES: [&str; 9] =
    ["region", "endregion", "pragma", "nullable", "define", "undef", "line", "error", "warning"];

struct Conditional {
    /// How many brackets were open at the `#if`.
    brackets: isize,
    is_inside_dropped: bool,
}

/// The text that the grammar sees. Every offset stays as it is.
pub fn prepare(text: &str) -> Cow<'_, str> {
    if !text.contains('#') {
        return text.into();
    }
    let mut kept = String::with_capacity(text.len());
    let mut open: Vec<Conditional> = Vec::new();
    let mut brackets = 0;
    let mut is_complete = true;
    let mut is_dropping = false;
    for line in text.split_inclusive('\n') {
        match directive(line) {
            Some("if") => {
                open.push(Conditional { brackets, is_inside_dropped: is_dropping });
                is_complete = true;
            }
            Some("else" | "elif") => {
                is_dropping |= open.last().is_some_and(|start| start.brackets != brackets || !is_complete);
            }
            Some("endif") => is_dropping = open.pop().is_some_and(|start| start.is_inside_dropped),
            Some(word) if OTHER_DIRECTIVES.contains(&word) => {}
            _ if is_dropping => {}
            _ => {
                if !open.is_empty() {
                    follow(line, &mut brackets, &mut is_complete);
                }
                kept.push_str(line);
                continue;
            }
        }
        kept.extend(line.bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }));
    }
    kept.into()
}

fn directive(line: &str) -> Option<&str> {
    let rest = line.trim_start_matches([' ', '\t', '\u{feff}']).strip_prefix('#')?;
    rest.trim_start().split(|c: char| !c.is_ascii_alphabetic()).next()
}

/// Counts the brackets that a line leaves open, and notes whether something like it could come next.
fn follow(line: &str, brackets: &mut isize, is_complete: &mut bool) {
    let (mut bytes, mut quote) = (line.bytes().peekable(), None);
    while let Some(byte) = bytes.next() {
        match (quote, byte) {
            (Some(_), b'\\') => {
                bytes.next();
            }
            (Some(_), _) => quote = quote.filter(|quote| *quote != byte),
            (None, b'/') if bytes.peek() == Some(&b'/') => return,
            (None, b'"' | b'\'') => quote = Some(byte),
            (None, b'(' | b'{' | b'[') => *brackets += 1,
            (None, b')' | b'}' | b']') => *brackets -= 1,
            _ => {}
        }
        if !byte.is_ascii_whitespace() {
            *is_complete = matches!(byte, b';' | b'}' | b']' | b',');
        }
    }
}
