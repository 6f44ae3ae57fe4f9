//! Reads a line that starts with its path: cx's own text, and that of grep and tools like it.

use super::incoming::{Form, Incoming};
use super::logs::starts_with_position;
use crate::{Confidence, Kind, Record, Role, Word, remarks};

/// Of the places at which a line's path could end, this many of each sort are tried.
const MAX_ENDS: usize = 8;

/// The line as `path:line:col:text`, if some start of it names a file or folder.
pub(crate) fn existing_place(line: &str, exists: impl Fn(&str) -> bool) -> Option<Incoming> {
    // ripgrep prints the lines around a match as `path-12-text`.
    let dashes = line.match_indices('-').map(|(at, _)| at).filter(|&at| number(&line[at..], '-').is_some());
    let colons = line.match_indices(':').map(|(at, _)| at);
    let ends = path_ends(line).take(MAX_ENDS).chain([line.len()]);
    let mut ends = ends.chain(colons.take(MAX_ENDS)).chain(dashes.take(MAX_ENDS));
    let end = ends.find(|&end| end > 0 && exists(&line[..end]))?;
    let (path, rest) = line.split_at(end);
    // A log's `make: ...` or `tests::run` does not mean the folder of that name. These are cx's own rows on folders.
    let is_about_folder = path.ends_with(['/', '.'])
        || rest.strip_prefix(": ").is_some_and(|text| text.starts_with('[') || text.starts_with(char::is_numeric));
    if !rest.is_empty() && !is_about_folder && exists(&format!("{path}/")) {
        return None;
    }
    let incoming = from_text(line, end);
    let is_lineless = incoming.record.line == 0 && incoming.form == Form::Exact && incoming.record.start_line == 0;
    // GCC heads its errors with the function that they are in.
    let is_heading = rest.starts_with(": In ") || rest.starts_with(": At top level");
    let is_in_log = is_lineless && !rest.is_empty() && !rest.ends_with(remarks::COUNT) && starts_with_position(rest);
    (!is_in_log && !is_heading).then_some(incoming)
}

/// A row of cx's own text, whether or not its file is still there.
pub(crate) fn own_row(line: &str) -> Option<Incoming> {
    path_ends(line).take(MAX_ENDS).map(|end| from_text(line, end)).find(|incoming| incoming.form == Form::Text)
}

/// A row of `--summary`: a count, a role and a folder.
pub(crate) fn summary_row(line: &str, exists: impl Fn(&str) -> bool) -> Option<Incoming> {
    let (count, rest) = line.trim_start().split_once(' ')?;
    let (role, folder) = rest.split_once(' ')?;
    let record = Record { path: folder.trim_start().to_owned(), role: Some(Role::parse(role)?), ..Record::default() };
    (count.parse::<usize>().is_ok() && exists(&record.path)).then(|| Incoming::of(record, Form::Exact))
}

/// Offsets at which `:LINE` follows.
fn path_ends(line: &str) -> impl Iterator<Item = usize> {
    line.match_indices(':').map(|(at, _)| at).filter(|&at| number(&line[at..], ':').is_some())
}

/// Splits `:12:rest` into 12 and `:rest`. After a colon, a space ends the number too.
fn number(text: &str, separator: char) -> Option<(u32, &str)> {
    let text = text.strip_prefix(separator)?;
    let (digits, rest) = text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
    let is_whole = rest.is_empty() || rest.starts_with(separator) || separator == ':' && rest.starts_with(' ');
    Some((digits.parse().ok().filter(|_| is_whole)?, rest))
}

fn from_text(line: &str, path_end: usize) -> Incoming {
    let (path, mut rest) = line.split_at(path_end);
    let (mut record, mut form) = (Record { path: path.to_owned(), ..Record::default() }, Form::Exact);
    let range = rest.strip_prefix(':').and_then(|range| range.split_once('-'));
    if let Some((Ok(from), Ok(to))) = range.map(|(from, to)| (from.parse(), to.parse())) {
        (record.start_line, record.end_line, rest) = (from, to, "");
    } else if number(rest, ':').is_some_and(|(_, after)| after == remarks::COUNT) {
        return Incoming::of(record, form);
    } else if let Some((line, after)) = number(rest, '-') {
        (record.line, record.role, rest) = (line, Some(Role::Context), after);
    } else if let Some((line, after)) = number(rest, ':') {
        (record.line, rest) = (line, after);
        if let Some((col, after)) = number(rest, ':') {
            (record.col, rest) = (col, after);
        }
    }
    if let Some(row) = split_label(rest).and_then(|(label, text)| labelled(&record, label, text)) {
        return row;
    }
    // TypeScript and Pyright, which count characters.
    if record.col != 0 && (rest.starts_with(" - error") || rest.starts_with(" - warning")) {
        form = Form::Mentioned;
    }
    record.text = rest.get(1..).unwrap_or_default().trim().to_owned();
    Incoming::of(record, form)
}

/// Splits `: [label] text`. A label may name a heading that has brackets of its own.
fn split_label(rest: &str) -> Option<(&str, &str)> {
    let (rest, mut depth) = (rest.strip_prefix(": [")?, 1);
    let is_closing = |c: char| {
        depth += i32::from(c == '[') - i32::from(c == ']');
        depth == 0
    };
    let (label, text) = rest.split_once(is_closing).or_else(|| rest.split_once(']'))?;
    Some((label, if text.is_empty() { text } else { text.strip_prefix(' ')? }))
}

/// `None` if the label is not cx's.
fn labelled(place: &Record, label: &str, text: &str) -> Option<Incoming> {
    let is_mark = |mark: &str| {
        let is_word = Confidence::parse(mark).is_some() || crate::ChangeKind::parse(mark).is_some();
        is_word || mark == remarks::GIVEN || mark.parse::<f32>().is_ok_and(|score| (0.0..=1.0).contains(&score))
    };
    let (named, mark) = label.rsplit_once(", ").filter(|(_, mark)| is_mark(mark)).unwrap_or((label, ""));
    let (role, within) = named.split_once(' ').unwrap_or((named, ""));
    let mut record = Record { within: within.to_owned(), text: text.to_owned(), ..place.clone() };
    match role {
        _ if place.line == 0 => return None,
        remarks::FILE => (record.line, record.col, record.kind) = (0, 0, Some(Kind::File)),
        role => record.role = Some(Role::parse(role)?),
    }
    if let Some(kind) = Word::parse(mark) {
        let (text, remark) = text.rsplit_once("  #").unwrap_or((text, ""));
        record.read_change(kind, remark);
        record.text = text.trim().to_owned();
        record.read_extent(remark.trim_start().split("; ").next().unwrap_or_default());
        record.confidence = record.role.filter(|role| *role != Role::Text).map(|_| Confidence::Exact);
        record.role.get_or_insert(Role::Text);
    } else if let Ok(score) = mark.parse() {
        (record.score, record.scored) = (score, true);
    } else if mark.is_empty() && record.role.is_some_and(|role| role != Role::Context) {
        record.confidence = Some(Confidence::Exact);
    } else {
        record.confidence = Word::parse(mark);
    }
    Some(Incoming::of(record, Form::Text))
}
