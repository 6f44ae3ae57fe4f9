//! Reads records from a pipe, in whichever form they come.

use std::io::{BufRead, Chain, Cursor, Read};

use anyhow::{Context, Result, anyhow, bail};
use serde_json::Value;

use crate::path::bytes_to_text;
use crate::{Change, Record, Word, lines};

const MAX_ITEM_BYTES: u64 = 256 << 20;
const MAX_RECORD_BYTES: usize = 16 << 20;
/// Longer than any path, so that it tells whether paths end with NUL.
const SAMPLE_BYTES: u64 = 8 << 10;
/// The line that `cx-diff` writes into a pipe when it fails, so that the next tool does not take that for no change.
pub const FAILURE_MARK: &str = "# cx-diff failed";
const REMEDY: &str = "expected JSON with a \"path\", or PATH[:LINE[:COL]]";

/// A record as it came in.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Incoming {
    pub record: Record,
    /// Whether the name at `col` was resolved by the tool that sent it, as opposed to found by a search.
    pub resolved: bool,
}

/// An iterator over piped records. It holds one line or JSON value at a time.
pub struct Reader<R, F> {
    input: Chain<Cursor<Vec<u8>>, R>,
    exists: F,
    line_number: usize,
    separator: Option<u8>,
    pending: Values,
}

/// The JSON values in a text, and the items of its arrays. They are parsed one at a time, as a tree takes many times
/// the room of its text.
#[derive(Default)]
struct Values {
    text: String,
    first_line: usize,
    at: usize,
    in_array: bool,
}

impl Values {
    fn next(&mut self) -> Result<Option<Value>> {
        loop {
            let rest = self.text[self.at..].trim_start();
            self.at = self.text.len() - rest.len();
            let fault = match (rest.bytes().next(), self.in_array) {
                (None, false) => return Ok(None),
                (None, true) => "the list does not end".to_owned(),
                (Some(mark @ b'['), false) | (Some(mark @ (b']' | b',')), true) => {
                    (self.at, self.in_array) = (self.at + 1, mark != b']');
                    continue;
                }
                _ => {
                    let mut values =
                        serde_json::Deserializer::from_str(&rest[..rest.floor_char_boundary(MAX_RECORD_BYTES)])
                            .into_iter();
                    match values.next().transpose() {
                        Ok(value) => {
                            self.at += values.byte_offset();
                            return Ok(value);
                        }
                        Err(error) if error.is_eof() && rest.len() > MAX_RECORD_BYTES => {
                            "a record is over 16 MiB".to_owned()
                        }
                        Err(error) => error.to_string().split(" at line ").next().unwrap_or_default().to_owned(),
                    }
                }
            };
            (self.at, self.in_array) = (self.text.len(), false);
            bail!("input line {} does not start valid JSON ({fault}); {REMEDY}", self.first_line);
        }
    }
}

impl<R: BufRead, F: Fn(&str) -> bool> Reader<R, F> {
    /// `exists` tells whether a path names a file, which settles where a path with colons ends.
    pub fn new(input: R, exists: F) -> Self {
        Self {
            input: Cursor::default().chain(input),
            exists,
            line_number: 0,
            separator: None,
            pending: Values::default(),
        }
    }

    fn next_line(&mut self) -> Result<Option<String>> {
        let separator = match self.separator {
            Some(separator) => separator,
            None => {
                let (start, rest) = self.input.get_mut();
                rest.take(SAMPLE_BYTES).read_to_end(start.get_mut())?;
                *self.separator.insert(if start.get_ref().contains(&0) { 0 } else { b'\n' })
            }
        };
        let mut bytes = Vec::new();
        let length = self.input.by_ref().take(MAX_ITEM_BYTES).read_until(separator, &mut bytes)?;
        if length == 0 {
            return Ok(None);
        }
        self.line_number += 1;
        if length as u64 == MAX_ITEM_BYTES {
            bail!("input line {} is over 256 MiB; send one record a line", self.line_number);
        }
        bytes.pop_if(|last| *last == separator);
        bytes.pop_if(|last| *last == b'\r' && separator == b'\n');
        Ok(Some(bytes_to_text(bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(&bytes))))
    }

    fn next_record(&mut self) -> Result<Option<Incoming>> {
        loop {
            if let Some(value) = self.pending.next()? {
                let line = self.line_number;
                match from_json(value).map_err(|fault| anyhow!("input line {line}: {fault}; {REMEDY}"))? {
                    Some(incoming) => return Ok(Some(incoming)),
                    None => continue,
                }
            }
            let Some(line) = self.next_line()? else { return Ok(None) };
            let trimmed = line.trim();
            if trimmed.is_empty() || trimmed == "--" {
                continue;
            }
            if trimmed == FAILURE_MARK {
                bail!("cx-diff failed, so there is no change to read; its own message says why");
            }
            if self.separator == Some(0) {
                return Ok(Some(Incoming { record: Record { path: line, ..Record::default() }, resolved: false }));
            }
            let unbranched =
                line.trim_start_matches(['│', ' ']).strip_prefix(['├', '└']).and_then(|rest| rest.strip_prefix("─ "));
            if let Some(incoming) = unbranched.and_then(|place| self.existing_place(place)) {
                return Ok(Some(incoming));
            }
            if unbranched.is_none() && trimmed.starts_with(['╭', '┌', '┏', '╔', '│']) {
                bail!("the input is a table drawn by Nushell; add `| to json` before this command");
            }
            if let Some(incoming) = self.existing_place(&line).or_else(|| self.existing_place(trimmed)) {
                return Ok(Some(incoming));
            }
            if trimmed.starts_with(['{', '[']) {
                self.read_json(line)?;
            } else if !trimmed.starts_with("# ") {
                let end = path_ends(&line).next().unwrap_or(line.len());
                return Ok(Some(from_text(&line, end)));
            }
        }
    }

    /// The line as `path:line:col:text`, if some start of it names a file.
    fn existing_place(&self, line: &str) -> Option<Incoming> {
        if line.starts_with("{\"") && line.ends_with('}') || line.starts_with("[{\"") {
            return None;
        }
        let plain_colons = line.match_indices(':').map(|(at, _)| at);
        // ripgrep prints the lines around a match as `path-12-text`.
        let dashes = line.match_indices('-').map(|(at, _)| at).filter(|&at| number(&line[at..], '-').is_some());
        let mut ends = path_ends(line).take(8).chain([line.len()]).chain(plain_colons.take(8)).chain(dashes.take(8));
        ends.find(|&end| end > 0 && (self.exists)(&line[..end])).map(|end| from_text(line, end))
    }

    /// Reads on until the brackets that `text` opens are closed.
    fn read_json(&mut self, mut text: String) -> Result<()> {
        let first_line = self.line_number;
        let mut depth = bracket_balance(&text);
        while depth > 0 && (text.len() as u64) < MAX_ITEM_BYTES {
            let Some(line) = self.next_line()? else { break };
            depth += bracket_balance(&line);
            text.push('\n');
            text.push_str(&line);
        }
        self.pending = Values { text, first_line, ..Values::default() };
        Ok(())
    }
}

impl<R: BufRead, F: Fn(&str) -> bool> Iterator for Reader<R, F> {
    type Item = Result<Incoming>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_record().transpose()
    }
}

/// Opening minus closing brackets outside strings.
fn bracket_balance(line: &str) -> i64 {
    let (mut balance, mut in_string, mut escaped) = (0, false, false);
    for byte in line.bytes() {
        match byte {
            _ if escaped => escaped = false,
            b'\\' => escaped = in_string,
            b'"' => in_string = !in_string,
            b'{' | b'[' if !in_string => balance += 1,
            b'}' | b']' if !in_string => balance -= 1,
            _ => {}
        }
    }
    balance
}

/// Offsets at which `:LINE` follows.
fn path_ends(line: &str) -> impl Iterator<Item = usize> {
    line.match_indices(':').map(|(at, _)| at).filter(|&at| number(&line[at..], ':').is_some())
}

/// Splits `:12:rest` into 12 and `:rest`.
fn number(text: &str, separator: char) -> Option<(u32, &str)> {
    let text = text.strip_prefix(separator)?;
    let end = text.find(separator).unwrap_or(text.len());
    Some((text[..end].parse().ok()?, &text[end..]))
}

fn from_text(line: &str, path_end: usize) -> Incoming {
    let (path, mut rest) = line.split_at(path_end);
    let mut record = Record { path: path.to_owned(), ..Record::default() };
    let range = rest.strip_prefix(':').and_then(|range| range.split_once('-'));
    if let Some((Ok(from), Ok(to))) = range.map(|(from, to)| (from.parse(), to.parse())) {
        (record.start_line, record.end_line, rest) = (from, to, "");
    } else if let Some((line, after)) = number(rest, '-') {
        (record.line, record.role, rest) = (line, Some(crate::Role::Context), after);
    } else if let Some((line, after)) = number(rest, ':') {
        (record.line, rest) = (line, after);
        if let Some((col, after)) = number(rest, ':') {
            (record.col, rest) = (col, after);
        }
    }
    rest = rest.get(1..).unwrap_or_default();
    if let Some((label, text)) = rest.strip_prefix(" [").and_then(|labelled| labelled.split_once(']')) {
        let mut words = label.split([' ', ',']).filter(|word| !word.is_empty());
        record.role = words.next().and_then(Word::parse);
        let mark = label.rsplit_once(", ").map_or("", |(_, mark)| mark);
        record.confidence = Word::parse(mark);
        if let Ok(score) = mark.parse() {
            (record.score, record.scored) = (score, true);
        }
        rest = if record.role.is_some() { text } else { rest };
        if let (Some(_), Some(kind)) = (record.role, Word::parse(mark)) {
            let (text, remark) = rest.rsplit_once("  #").unwrap_or((rest, ""));
            let (change, symbol) = Change::from_remark(kind, remark);
            (record.change, record.symbol, rest) = (Some(change.into()), symbol, text);
        } else if let Some((_, remark)) = rest.rsplit_once("  # ").filter(|_| record.role.is_some()) {
            let part = |label: &str| remark.split("; ").find_map(|part| part.strip_prefix(label));
            record.purpose = part("for: ").and_then(Word::parse);
            record.passages = part("see ").map(lines::parse);
            record.copies = part("copies: ").map(|copies| copies.replace(", ", "\n"));
        }
    }
    record.text = rest.trim().to_owned();
    Incoming { resolved: record.role.is_some() && !record.scored, record }
}

/// `None` for a value that names no place by design, such as the summary of `rg --json`.
fn from_json(value: Value) -> Result<Option<Incoming>> {
    if let Value::String(path) = value {
        return Ok(Some(Incoming { record: Record { path, ..Record::default() }, resolved: false }));
    }
    if let (Some(message), Some(data)) = (value["type"].as_str(), value.get("data")) {
        return if message == "match" { from_ripgrep(data).map(Some) } else { Ok(None) };
    }
    let text = |key: &str| value[key].as_str().unwrap_or_default();
    let number = |key: &str| match &value[key] {
        Value::Null => Ok(0),
        Value::String(digits) if digits.is_empty() => Ok(0),
        other => {
            let number = other.as_f64().or_else(|| other.as_str()?.parse().ok());
            let whole = number.filter(|n| n.fract() == 0.0 && (0.0..=f64::from(u32::MAX)).contains(n));
            whole.map(|n| n as u32).with_context(|| format!("\"{key}\" is {other}, not a whole number from 0 up"))
        }
    };
    if text("path").is_empty() {
        bail!("a record has no \"path\"");
    }
    let change = Word::parse(text("change")).map(|kind| Change {
        kind: Some(kind),
        lines: lines::parse(text("changed_lines")),
        old_name: text("old_name").to_owned(),
        old_path: text("old_path").to_owned(),
        old_signature: text("old_signature").to_owned(),
    });
    let record = Record {
        change: change.map(Box::new),
        path: text("path").to_owned(),
        line: number("line")?,
        col: number("col")?,
        start_line: number("start_line")?,
        end_line: number("end_line")?,
        role: Word::parse(text("role")),
        kind: Word::parse(text("kind")),
        name: text("name").to_owned(),
        symbol: text("symbol").to_owned(),
        within: text("within").to_owned(),
        area: Word::parse(text("area")),
        score: value["score"].as_f64().unwrap_or_default().clamp(0.0, 1.0) as f32,
        confidence: Word::parse(text("confidence")),
        text: text("text").to_owned(),
        why: text("why").to_owned(),
        relation: value["relation"].as_str().map(str::to_owned),
        depth: value.get("depth").map(|_| number("depth")).transpose()?,
        passages: value["passages"].as_str().map(lines::parse),
        purpose: Word::parse(text("purpose")),
        copies: value["copies"].as_str().map(str::to_owned),
        deprecated: value["deprecated"].as_bool().unwrap_or_default(),
        ..Record::default()
    };
    Ok(Some(Incoming { resolved: record.confidence.is_some() || record.change.is_some(), record }))
}

fn from_ripgrep(data: &Value) -> Result<Incoming> {
    let path = match (data["path"]["text"].as_str(), data["path"]["bytes"].as_str()) {
        (Some(text), _) => text.to_owned(),
        (_, Some(encoded)) => bytes_to_text(&base64::Engine::decode(&base64::prelude::BASE64_STANDARD, encoded)?),
        _ => bail!("a ripgrep match has no path"),
    };
    let number = |value: &Value| value.as_u64().and_then(|number| u32::try_from(number).ok());
    let record = Record {
        path,
        line: number(&data["line_number"]).unwrap_or(0),
        col: number(&data["submatches"][0]["start"]).map_or(0, |start| start.saturating_add(1)),
        ..Record::default()
    };
    Ok(Incoming { record, resolved: false })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(input: &str) -> Result<Vec<String>> {
        let exists = |path: &str| ["a.go", "odd:1:name.go", "[id].tsx"].contains(&path);
        let place = |Incoming { record, .. }| format!("{}|{}|{}", record.path, record.line, record.col);
        Reader::new(input.as_bytes(), exists).map(|incoming| incoming.map(place)).collect()
    }

    #[test]
    fn every_form_is_read() {
        let ripgrep = r#"{"type":"begin","data":{}}
            {"type":"match","data":{"path":{"text":"a.go"},"line_number":3,"submatches":[{"start":4}]}}"#;
        for (input, places) in [
            ("{\"path\":\"a.go\",\"line\":3,\"col\":null}\n", vec!["a.go|3|0"]),
            ("[\n {\n \"path\": \"a]\"\n },\n {\"path\": \"b\", \"line\": \"2\"}\n]", vec!["a]|0|0", "b|2|0"]),
            ("\u{feff}a.go:3:5: x := 1\r\n\r\n# 1 of 9\r\n", vec!["a.go|3|5"]),
            ("a.go:text without a line\na.go-7-around\n--\n", vec!["a.go|0|0", "a.go|7|0"]),
            ("odd:1:name.go:9:text\n[id].tsx\ngone.go:4", vec!["odd:1:name.go|9|0", "[id].tsx|0|0", "gone.go|4|0"]),
            ("two\nlines.go\0a:1\0", vec!["two\nlines.go|0|0", "a:1|0|0"]),
            (ripgrep, vec!["a.go|3|5"]),
            ("a.go  \n│  └─ a.go:2:1: [call] f()\n", vec!["a.go|0|0", "a.go|2|1"]),
            ("[]\n", vec![]),
        ] {
            assert_eq!(read(input).unwrap(), places, "{input}");
        }
    }

    #[test]
    fn faults_name_their_line_and_remedy() {
        for (input, message) in [
            ("a.go\n{\"path\": \"a.go\n", "input line 2 does not start valid JSON"),
            ("{\"line\": 3}", "input line 1: a record has no \"path\""),
            ("{\"path\": \"a\", \"line\": -1}", "\"line\" is -1"),
            ("╭───┬──────╮", "add `| to json`"),
        ] {
            let error = read(input).unwrap_err().to_string();
            assert!(error.contains(message), "{error}");
        }
    }

    #[test]
    fn text_output_keeps_its_role_and_mark() {
        let hit = from_text("a.go:3:5: [definition Run, 0.82] func Run() {", 4);
        assert_eq!((hit.record.role, hit.record.score, hit.resolved), (Some(crate::Role::Definition), 0.82, false));
        let call = from_text("a.go:3:5: [call main, likely] x.Run()", 4);
        assert_eq!((call.record.confidence, call.resolved), (Some(crate::Confidence::Likely), true));
    }
}
