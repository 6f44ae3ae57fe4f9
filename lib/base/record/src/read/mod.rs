//! Reads records from a pipe, in whichever form they come.

mod incoming;
mod json;
mod lists;
mod logs;
mod rows;

use std::collections::VecDeque;
use std::io::{BufRead, Chain, Cursor, Read};

use anyhow::{Result, anyhow, bail};

use crate::path::bytes_to_text;
use crate::record::Record;
use crate::text::clip;
use json::{REMEDY, Values, bracket_balance};

pub use incoming::{Form, Incoming};

const MAX_ITEM_BYTES: u64 = 256 << 20;
/// Longer than any path, so that it tells whether paths end with NUL.
const SAMPLE_BYTES: u64 = 8 << 10;
/// The line that `cx-diff` writes into a pipe when it fails, so that the next tool does not take that for no change.
pub const FAILURE_MARK: &str = "# cx-diff failed";

/// An iterator over piped records. It holds one line or JSON value at a time.
pub struct Reader<R, F> {
    input: Chain<Cursor<Vec<u8>>, R>,
    exists: F,
    line_number: usize,
    separator: Option<u8>,
    pending: Values,
    /// The last waits for the next line, which may show it to be a heading.
    ready: VecDeque<Incoming>,
    /// The file that the last line named on its own, or was a row of.
    heading: Option<String>,
    /// Whether a line has named no place. What looks like JSON may then be a program's data.
    is_log: bool,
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
            ready: VecDeque::new(),
            heading: None,
            is_log: false,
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
        while self.ready.len() < 2 {
            if let Some(value) = self.pending.next()? {
                let line = self.line_number;
                self.ready
                    .extend(json::record_of(value).map_err(|fault| anyhow!("input line {line}: {fault}; {REMEDY}"))?);
            } else if let Some(line) = self.next_line()? {
                self.take_line(line)?;
            } else {
                break;
            }
        }
        Ok(self.ready.pop_front())
    }

    fn take_line(&mut self, mut line: String) -> Result<()> {
        let heading = self.heading.take();
        if line.contains('\x1b') && !(self.exists)(&line) {
            line = anstream::adapter::strip_str(&line).to_string();
        }
        let trimmed = line.trim();
        if trimmed.is_empty() || trimmed == "--" {
            return Ok(());
        }
        if trimmed == FAILURE_MARK {
            bail!("cx-diff failed, so there is no change to read; its own message says why");
        }
        if self.separator == Some(0) {
            let entry = if (self.exists)(&line) { None } else { lists::path_in(&line) };
            self.ready.push_back(Incoming::path(entry.unwrap_or(line), Form::Listed));
        } else if let Some(incoming) = self.leading_place(&line) {
            self.heading = Some(incoming.record.path.clone()).filter(|path| path == trimmed);
            self.ready.push_back(incoming);
        } else if !self.is_log && trimmed.starts_with(['╭', '┌', '┏', '╔']) {
            bail!("the input is a table drawn by Nushell; add `| to json` before this command");
        } else if self.is_json(trimmed) {
            self.read_json(line)?;
        } else if let Some((path, (line, col))) = heading.zip(logs::row_position(&line)) {
            self.ready.pop_back_if(|last| last.record.line == 0 && last.record.path == path);
            self.heading = Some(path.clone());
            self.ready.push_back(Incoming::of(Record { path, line, col, ..Record::default() }, Form::Mentioned));
        } else if !line.starts_with("# ") {
            self.take_foreign_line(&line);
        }
        Ok(())
    }

    /// The place that the line starts with, after any indentation or branches of a tree.
    fn leading_place(&self, line: &str) -> Option<Incoming> {
        if line.starts_with("{\"") && line.ends_with('}') || line.starts_with("[{\"") {
            return None;
        }
        let unbranched =
            line.trim_start_matches(['│', ' ']).strip_prefix(['├', '└']).and_then(|rest| rest.strip_prefix("─ "));
        let line = unbranched.unwrap_or(line);
        let existing = |line: &str| rows::existing_place(line, &self.exists);
        let trimmed = || Some(line.trim()).filter(|trimmed| *trimmed != line).and_then(existing);
        let quoted = || lists::unquoted(line.trim_start()).and_then(|(path, rest)| existing(&(path + rest)));
        let own = || rows::own_row(line).or_else(|| rows::summary_row(line, &self.exists));
        existing(line).or_else(trimmed).or_else(quoted).or_else(own)
    }

    /// A log's lines start with brackets too, as `[INFO]` does.
    fn is_json(&self, line: &str) -> bool {
        let next = line.get(1..).and_then(|rest| rest.trim_start().chars().next());
        let opens = match line.chars().next() {
            Some('{') => true,
            Some('[') => matches!(next, None | Some('"' | '{' | '[' | ']')),
            _ => false,
        };
        opens && (!self.is_log || line.contains("\"path\""))
    }

    /// Takes what a list or a log names in a line that does not start with a path that is here.
    fn take_foreign_line(&mut self, line: &str) {
        let whole_path = lists::unquoted(line).filter(|(_, rest)| rest.is_empty()).map(|(path, _)| path);
        if let Some(path) = whole_path.or_else(|| lists::path_in(line)) {
            return self.ready.push_back(Incoming::path(path, Form::Listed));
        }
        let is_file = |path: &str| !path.is_empty() && (self.exists)(path) && !(self.exists)(&format!("{path}/"));
        let places = logs::places(line, is_file);
        let is_path = !line.contains([':', '\t']) && !line.starts_with(' ') && crate::path::has_extension(line);
        if !places.is_empty() {
            self.is_log = true;
            self.ready.extend(places.into_iter().map(|place| Incoming::of(place, Form::Mentioned)));
        } else if is_path || !self.is_log && !line.contains(char::is_whitespace) {
            self.ready.push_back(Incoming::path(line.to_owned(), Form::Listed));
        } else {
            self.is_log = true;
            self.ready.push_back(Incoming::path(clip(line, 0), Form::Prose));
        }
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
        self.pending = Values::of(text, first_line);
        Ok(())
    }
}

impl<R: BufRead, F: Fn(&str) -> bool> Iterator for Reader<R, F> {
    type Item = Result<Incoming>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_record().transpose()
    }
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
        let hit = rows::own_row("a.go:3:5: [definition Run, 0.82] func Run() {").unwrap();
        assert_eq!((hit.record.role, hit.record.score, hit.resolved), (Some(crate::Role::Definition), 0.82, false));
        let call = rows::own_row("a.go:3:5: [call main, likely] x.Run()").unwrap();
        assert_eq!((call.record.confidence, call.resolved), (Some(crate::Confidence::Likely), true));
    }
}
