//! Splits a template into tags and the code between them. What that code means is up to the template's language.
//!
//! A parser of HTML will not do, since code in braces may hold any of its marks.

mod islands;
pub mod paths;

use cx_language::conventions::markup::Pairs;

use crate::builder::Builder;
pub use islands::{Island, bracketed, islands, split_outside};

/// The elements that have no end, and those whose content is no markup.
const VOID_ELEMENTS: [&str; 12] =
    ["area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "wbr"];
const RAW_ELEMENTS: [&str; 2] = ["script", "style"];

pub struct Tag<'s> {
    pub name: &'s str,
    pub attributes: Vec<Attribute<'s>>,
}

#[derive(Clone, Copy)]
pub struct Attribute<'s> {
    /// Empty where braces stand in the place of a whole attribute.
    pub name: &'s str,
    pub value: &'s str,
    /// Whether the value stands in braces, and not in quotes.
    pub is_braced: bool,
}

impl<'s> Tag<'s> {
    pub fn value_of(&self, name: &str) -> Option<&'s str> {
        self.attributes.iter().find(|attribute| attribute.name == name).map(|attribute| attribute.value)
    }
}

pub enum Event<'s> {
    /// The names that are bound while this is read last to the end of the element.
    Open(Tag<'s>),
    Close(&'s str),
    Code(Island<'s>),
    Text(&'s str),
}

/// Has `read` read each part of `text`, which is a part of the source. Code stands between one of `delimiters`.
pub fn read<'s>(
    b: &mut Builder<'s>,
    text: &'s str,
    delimiters: Pairs,
    read: &mut dyn FnMut(&mut Builder<'s>, Event<'s>),
) {
    let outer_depth = b.depth();
    // Each open element, with the depth of the scope around it.
    let mut open: Vec<(&str, usize)> = Vec::new();
    let mut delimiters = delimiters;
    let mut rest = text;
    while !rest.is_empty() {
        let is_start = |c: char| c == '<' || delimiters.iter().any(|(opener, _)| opener.starts_with(c));
        let (prose, marked) = rest.split_at(rest.find(is_start).unwrap_or(rest.len()));
        read(b, Event::Text(prose));
        rest = if let Some(comment) = marked.strip_prefix("<!--") {
            comment.split_once("-->").map_or("", |(_, after)| after)
        } else if delimiters.iter().any(|(opener, _)| marked.starts_with(opener)) {
            match Island::at_start(marked, delimiters) {
                Some((island, after)) => {
                    read(b, Event::Code(island));
                    after
                }
                // Each later opener would search to the end again.
                None => {
                    delimiters = &[];
                    marked
                }
            }
        } else if let Some(end) = marked.strip_prefix("</") {
            let (name, after) = split_name(end);
            if let Some(position) = open.iter().rev().take(MAX_UNCLOSED).position(|(opened, _)| *opened == name) {
                let position = open.len() - 1 - position;
                close_scopes(b, open[position].1);
                open.truncate(position);
            }
            read(b, Event::Close(name));
            after
        } else if let Some(start) = marked.strip_prefix('<').filter(|start| start.starts_with(char::is_alphabetic)) {
            let (tag, is_closed, after) = tag(start, delimiters);
            let (name, depth) = (tag.name, b.depth());
            b.open_scope();
            read(b, Event::Open(tag));
            if is_closed || VOID_ELEMENTS.contains(&name) {
                close_scopes(b, depth);
            } else {
                open.push((name, depth));
            }
            let end = (RAW_ELEMENTS.contains(&name) && !is_closed)
                .then(|| after.find(&format!("</{name}")).unwrap_or(after.len()));
            &after[end.unwrap_or(0)..]
        } else {
            &marked[marked.ceil_char_boundary(1)..]
        };
    }
    close_scopes(b, outer_depth);
}

/// An end tag ends at most this many elements that lack their own.
const MAX_UNCLOSED: usize = 64;

fn close_scopes(b: &mut Builder<'_>, depth: usize) {
    while b.depth() > depth {
        b.close_scope();
    }
}

fn split_name(text: &str) -> (&str, &str) {
    text.split_at(
        text.find(|c: char| c.is_whitespace() || matches!(c, '>' | '/' | '=' | '{' | '<')).unwrap_or(text.len()),
    )
}

/// Reads a tag from its name on. Gives it, whether it closes itself, and the text after it.
fn tag<'s>(text: &'s str, delimiters: Pairs) -> (Tag<'s>, bool, &'s str) {
    let (name, mut rest) = split_name(text);
    let mut tag = Tag { name, attributes: Vec::new() };
    loop {
        rest = rest.trim_start();
        if let Some(after) = rest.strip_prefix("/>") {
            return (tag, true, after);
        } else if rest.is_empty() || rest.starts_with(['>', '<']) {
            return (tag, false, rest.strip_prefix('>').unwrap_or(rest));
        }
        let (name, after_name) = split_name(rest);
        let (value, is_braced, after) = match after_name.trim_start().strip_prefix('=') {
            Some(written) => value(written.trim_start(), delimiters),
            None if name.is_empty() && rest.starts_with('{') => value(rest, delimiters),
            None if name.is_empty() => ("", false, &rest[rest.ceil_char_boundary(1)..]),
            None => (&after_name[..0], false, after_name),
        };
        tag.attributes.push(Attribute { name, value, is_braced });
        rest = after;
    }
}

/// The value at the start of `text`, whether it stands in braces, and what follows it.
fn value(text: &str, delimiters: Pairs) -> (&str, bool, &str) {
    match text.chars().next() {
        Some('{') => bracketed(text).map_or(("", false, ""), |(code, after)| (code, true, after)),
        Some(quote @ ('"' | '\'')) => {
            let (inner, mut length) = (&text[1..], 0);
            // Code inside the value may have quotes of its own.
            while let Some(rest) = inner.get(length..).filter(|rest| !rest.is_empty() && !rest.starts_with(quote)) {
                let island = Island::at_start(&rest[..rest.floor_char_boundary(MAX_CODE_IN_VALUE)], delimiters);
                let skipped = island.map(|(_, after)| after.as_ptr().addr() - rest.as_ptr().addr());
                length += skipped.unwrap_or(rest.ceil_char_boundary(1));
            }
            (&inner[..length], false, inner.get(length + 1..).unwrap_or_default())
        }
        _ => {
            let (value, after) =
                text.split_at(text.find(|c: char| c.is_whitespace() || c == '>').unwrap_or(text.len()));
            (value, false, after)
        }
    }
}

/// The end of code in a quoted value is sought within this many bytes.
const MAX_CODE_IN_VALUE: usize = 1000;

/// The text with all but some of its parts blanked. Every offset stays as it is.
pub fn only<'t>(text: &'t str, parts: impl IntoIterator<Item = &'t str>) -> String {
    let mut code = String::with_capacity(text.len());
    let blank_to = |code: &mut String, end: usize| {
        let blanked = text.as_bytes().get(code.len()..end).unwrap_or_default().iter();
        code.extend(blanked.map(|&byte| if byte == b'\n' { '\n' } else { ' ' }));
    };
    for part in parts {
        blank_to(&mut code, part.as_ptr().addr() - text.as_ptr().addr());
        code.push_str(part);
    }
    blank_to(&mut code, text.len());
    code
}

/// The name at the start of `text`, which may be empty, and what follows it.
pub fn split_word(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len()))
}
