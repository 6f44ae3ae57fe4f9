//! Markdown: each heading opens a section, which lasts until the next that is no deeper.

use std::ops::Range;

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd};

use crate::prelude::*;

/// A longer line over a rule is prose. A longer title after `#` is cut.
const MAX_TITLE_BYTES: usize = 300;

struct Heading {
    level: HeadingLevel,
    /// Where its marks start, or its title if it is underlined.
    start: usize,
    title: Range<usize>,
}

pub fn outline(text: &str) -> Option<Builder<'_>> {
    let mut b = Builder::new(text, Vec::new());
    let mut open: Vec<(HeadingLevel, DefId)> = Vec::new();
    let end_before = |offset: usize| text[..offset].trim_end().len() as u32;
    for Heading { level, start, title } in headings(text) {
        while let Some((_, id)) = open.pop_if(|(outer, _)| *outer >= level) {
            b.def(id).end = end_before(start);
        }
        // A signature that starts with a single `#` would be taken for a comment.
        let head = if level == HeadingLevel::H1 { title.start } else { start } as u32;
        let end = text.floor_char_boundary(title.end.min(title.start + MAX_TITLE_BYTES)) as u32;
        let parent = open.last().map(|(_, id)| *id);
        open.push((level, b.define_at(Kind::Section, parent, head..end, title.start as u32..end)));
    }
    for (_, id) in open {
        b.def(id).end = end_before(text.len());
    }
    Some(b)
}

fn headings(text: &str) -> Vec<Heading> {
    let skipped = front_matter_end(text);
    let markdown = without_component_tags(&text[skipped..]);
    let events = Parser::new_ext(&markdown, Options::ENABLE_TABLES).into_offset_iter();
    let mut events = events.map(|(event, range)| (event, range.start + skipped..range.end + skipped));
    let mut headings = Vec::new();
    while let Some((event, whole)) = events.next() {
        let Event::Start(Tag::Heading { level, .. }) = event else { continue };
        let parts = events.by_ref().take_while(|(event, _)| !matches!(event, Event::End(TagEnd::Heading(_))));
        let title = parts.map(|(_, range)| range).reduce(|title, part| title.start..title.end.max(part.end));
        let heading = title.map(|title| Heading { level, start: whole.start, title });
        headings.extend(heading.filter(|heading| opens_section(text, heading)));
    }
    headings
}

/// Blanks the lines that start with a component of MDX, such as `<Tab>`. As HTML, one would swallow the fence below it.
fn without_component_tags(text: &str) -> String {
    let mut markdown = String::with_capacity(text.len());
    for line in text.split_inclusive('\n') {
        let tag = line.trim_start().strip_prefix('<').map(|tag| tag.trim_start_matches('/'));
        if tag.is_some_and(|tag| tag.starts_with(|c: char| c.is_ascii_uppercase())) {
            markdown.extend(line.bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }));
        } else {
            markdown.push_str(line);
        }
    }
    markdown
}

/// A heading after the mark of a quotation or list opens no section, and nor does a paragraph over a rule.
fn opens_section(text: &str, heading: &Heading) -> bool {
    let before = text[..heading.start].trim_end_matches([' ', '\t']);
    let title = &text[heading.title.clone()];
    let is_prose = title.contains('\n') || heading.start == heading.title.start && title.len() > MAX_TITLE_BYTES;
    (before.is_empty() || before.ends_with('\n')) && !is_prose
}

/// The parser's own option would find front matter between any two rules, and not only at the start.
fn front_matter_end(text: &str) -> usize {
    let mut lines = text.split_inclusive('\n').scan(0, |end, line| {
        *end += line.len();
        Some((line.trim_end(), *end))
    });
    let Some((mark @ ("---" | "+++"), _)) = lines.next() else { return 0 };
    lines.find(|(line, _)| *line == mark || *line == "...").map_or(0, |(_, end)| end)
}
