//! Markdown: each heading opens a section, which lasts until the next that is no deeper.

use std::ops::Range;

use cx_facts::DefId;
use cx_record::Kind;

use super::define;
use crate::builder::Builder;

/// A longer line over a rule is prose.
const MAX_TITLE_BYTES: usize = 300;

struct Heading {
    level: usize,
    /// Where its signature starts.
    head: u32,
    title: Range<u32>,
}

/// What the lines so far have left open.
#[derive(Clone, Copy)]
enum Block<'s> {
    None,
    /// One line of text at an offset, which an underline would make a heading.
    Line(usize, &'s str),
    /// Text that no underline makes a heading: several lines, a list, a quotation.
    Prose,
    Fence(&'s str),
    Comment,
}

pub fn outline(text: &str) -> Builder<'_> {
    let mut b = Builder::new(text, Vec::new());
    let mut open: Vec<(usize, DefId)> = Vec::new();
    let end_before = |offset: usize| text[..offset].trim_end().len() as u32;
    for Heading { level, head, title } in headings(text) {
        let line_start = text[..head as usize].rfind('\n').map_or(0, |newline| newline + 1);
        while let Some((_, id)) = open.pop_if(|(outer, _)| *outer >= level) {
            b.def(id).end = end_before(line_start);
        }
        let id = define(&mut b, Kind::Section, open.last().map(|(_, id)| *id), head..title.end, title);
        open.push((level, id));
    }
    open.into_iter().for_each(|(_, id)| b.def(id).end = end_before(text.len()));
    b
}

fn headings(text: &str) -> Vec<Heading> {
    let (mut headings, mut block) = (Vec::new(), Block::None);
    let mut next = front_matter_end(text);
    for line in text[next..].split_inclusive('\n') {
        let indent = line.len() - line.trim_start().len();
        let (at, words) = (next + indent, line.trim());
        next += line.len();
        let is_code = indent > 3 || line.starts_with('\t');
        let is_only = |mark: char| !is_code && words.chars().all(|c| c == mark);
        block = match block {
            Block::Fence(fence) if words.starts_with(fence) && fence_of(words) == Some(words) => Block::None,
            Block::Comment if words.contains("-->") => Block::None,
            Block::Fence(_) | Block::Comment => block,
            _ if words.is_empty() => Block::None,
            Block::Line(start, title) if is_only('=') || is_only('-') => {
                let (head, level) = (start as u32, 1 + usize::from(is_only('-')));
                headings.push(Heading { level, head, title: head..head + title.len() as u32 });
                Block::None
            }
            _ => match (fence_of(without_list_mark(words)), marked_heading(at, words)) {
                (Some(fence), _) => Block::Fence(fence),
                (_, Some(heading)) if !is_code => {
                    headings.push(heading);
                    Block::None
                }
                _ if words.starts_with("<!--") && !words.contains("-->") => Block::Comment,
                _ if is_only('-') => Block::None,
                _ if matches!(block, Block::None) && !is_code && may_be_title(words) => Block::Line(at, words),
                _ => Block::Prose,
            },
        };
    }
    headings
}

fn front_matter_end(text: &str) -> usize {
    let mut lines = text.split_inclusive('\n').scan(0, |end, line| {
        *end += line.len();
        Some((line.trim_end(), *end))
    });
    let Some((mark @ ("---" | "+++"), _)) = lines.next() else { return 0 };
    lines.find(|(line, _)| *line == mark || *line == "...").map_or(0, |(_, end)| end)
}

/// The backticks or tildes with which a line opens a block of code.
fn fence_of(words: &str) -> Option<&str> {
    let mark = words.chars().next().filter(|mark| matches!(mark, '`' | '~'))?;
    let rest = words.trim_start_matches(mark);
    Some(&words[..words.len() - rest.len()]).filter(|fence| fence.len() >= 3 && !rest.contains('`'))
}

fn without_list_mark(words: &str) -> &str {
    let rest = words.trim_start_matches(|c: char| c.is_ascii_digit());
    let marks: &[char] = if rest.len() < words.len() { &['.', ')'] } else { &['-', '*', '+'] };
    rest.strip_prefix(marks).filter(|item| item.starts_with(' ')).map_or(words, str::trim_start)
}

fn may_be_title(words: &str) -> bool {
    words.len() <= MAX_TITLE_BYTES && without_list_mark(words) == words && !words.starts_with(['>', '|', '<'])
}

/// `## Title`, which may end in more marks.
fn marked_heading(at: usize, words: &str) -> Option<Heading> {
    let rest = words.trim_start_matches('#');
    let (level, title) = (words.len() - rest.len(), rest.trim_start());
    if !(1..=6).contains(&level) || !rest.starts_with([' ', '\t']) {
        return None;
    }
    let start = (at + words.len() - title.len()) as u32;
    let unclosed = title.trim_end_matches('#');
    let title = if unclosed.ends_with(' ') { unclosed.trim_end() } else { title };
    let length = title.floor_char_boundary(MAX_TITLE_BYTES) as u32;
    // A signature that starts with a single `#` would be taken for a comment.
    Some(Heading { level, head: if level == 1 { start } else { at as u32 }, title: start..start + length })
}
