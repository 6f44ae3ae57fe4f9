//! Where a value goes and where it comes from, read from the punctuation around a name.
//!
//! Arguments and assignments look alike in nearly every language, so the facts need not store them.

use cx_facts::Facts;
use cx_language::conventions::flow::{BIND_CALL, SEND_MARKS};
use cx_language::conventions::keywords::RETURN;
use cx_text::Source;
use cx_text::words::is_identifier_char;

/// How far from a name its call's brackets are looked for.
const MAX_SCAN_BYTES: usize = 4000;
const JOINTS: [&str; 4] = ["?.", ".", "::", "->"];

/// What becomes of a value. Each offset is that of a name.
#[derive(Debug, PartialEq)]
pub enum Destination {
    Argument { callee: Option<u32>, position: usize },
    Stored(u32),
    Channel,
    Returned,
    Other,
}

/// How many brackets `text` leaves open.
pub fn nesting(text: &str) -> isize {
    text.bytes().map(depth_change).sum()
}

fn depth_change(byte: u8) -> isize {
    isize::from(b"([{".contains(&byte)) - isize::from(b")]}".contains(&byte))
}

/// The bytes at `offsets` that are in no comment or string.
fn code<'a>(
    facts: Facts<'a>,
    source: &'a Source,
    offsets: impl Iterator<Item = u32> + 'a,
) -> impl Iterator<Item = (u32, u8)> + 'a {
    let bytes = offsets.take(MAX_SCAN_BYTES).map_while(|at| Some((at, *source.text().as_bytes().get(at as usize)?)));
    bytes.filter(move |(at, _)| facts.span_at(*at).is_none())
}

/// The offset of the name that `text`, a start of the file, ends with.
fn last_name(text: &str) -> Option<u32> {
    let start = text.trim_end_matches(is_identifier_char).len();
    (start < text.len()).then_some(start as u32)
}

/// What becomes of the value named at `at`.
pub fn destination(facts: Facts<'_>, source: &Source, at: u32) -> Destination {
    let mut before = source.slice(0, at);
    while let Some(qualifier) = JOINTS.iter().find_map(|joint| before.strip_suffix(joint)) {
        before = qualifier.trim_end_matches(is_identifier_char);
    }
    let before = before.trim_end_matches(['&', '$']).trim_end();
    let after =
        source.slice(at, source.text().len() as u32).trim_start_matches(is_identifier_char).trim_start_matches(' ');
    let is_receiver = JOINTS.iter().any(|joint| after.starts_with(joint))
        && !after.strip_prefix('.').is_some_and(|member| member.starts_with(BIND_CALL));
    let is_compared = ["==", "!="].iter().any(|test| before.ends_with(test) || after.starts_with(test));
    if is_receiver || is_compared {
        return Destination::Other;
    }
    if SEND_MARKS.iter().any(|mark| before.ends_with(mark)) {
        return Destination::Channel;
    }
    if before.ends_with(RETURN) {
        return Destination::Returned;
    }
    if before.ends_with(['=', ':']) {
        return last_name(before.trim_end_matches(['=', ':', ' '])).map_or(Destination::Other, Destination::Stored);
    }
    let (mut depth, mut position) = (0, 0);
    for (offset, byte) in code(facts, source, (0..before.len() as u32).rev()) {
        depth += depth_change(byte);
        position += usize::from(byte == b',' && depth == 0);
        if depth > 0 {
            let callee = last_name(source.slice(0, offset));
            return if byte == b'(' { Destination::Argument { callee, position } } else { Destination::Other };
        }
    }
    Destination::Other
}

/// The last name of the plain path, such as `a.b.c`, that starts at `start`. `None` if it is called.
fn path_end(source: &Source, start: u32) -> Option<u32> {
    let text = source.slice(start, source.text().len() as u32);
    let mut name = text.trim_start().trim_start_matches(['&', '$']);
    loop {
        let rest = name.trim_start_matches(is_identifier_char);
        match JOINTS.iter().find_map(|joint| rest.strip_prefix(joint)).filter(|next| !next.starts_with(BIND_CALL)) {
            Some(next) => name = next,
            None if rest.len() == name.len() || rest.starts_with('(') => return None,
            None => return Some(start + (text.len() - name.len()) as u32),
        }
    }
}

/// The name that is assigned to the one at `at`.
pub fn assigned(source: &Source, at: u32) -> Option<u32> {
    let line_end = source.line_start(source.line_of(at) + 1);
    let after = source.slice(at, line_end).trim_start_matches(is_identifier_char).trim_start();
    let value = [":=", "=", ":"].iter().find_map(|operator| after.strip_prefix(operator))?;
    path_end(source, line_end - value.len() as u32)
}

/// The name that is the argument `position` in the call of the name at `at`.
pub fn argument(facts: Facts<'_>, source: &Source, at: u32, position: usize) -> Option<u32> {
    let (mut depth, mut current) = (0, 0);
    for (offset, byte) in code(facts, source, at..) {
        depth += depth_change(byte);
        let starts_argument = depth == 1 && (byte == b',' || byte == b'(');
        if starts_argument && current == position {
            return path_end(source, offset + 1);
        }
        current += usize::from(starts_argument);
        if depth == 0 && byte == b')' {
            break;
        }
    }
    None
}
