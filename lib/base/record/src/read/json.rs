//! Reads records from JSON: cx's own, ripgrep's, and lists of either or of paths.

use anyhow::{Context, Result, bail};
use serde_json::Value;

use super::incoming::{Form, Incoming};
use crate::path::bytes_to_text;
use crate::{Change, Record, Relation, Word, lines};

const MAX_RECORD_BYTES: usize = 16 << 20;
pub const REMEDY: &str = "expected JSON with a \"path\", or PATH[:LINE[:COL]]";

/// The JSON values in a text, and the items of its arrays. They are parsed one at a time, as a tree takes many times
/// the room of its text.
#[derive(Default)]
pub struct Values {
    text: String,
    first_line: usize,
    at: usize,
    in_array: bool,
}

impl Values {
    pub fn of(text: String, first_line: usize) -> Self {
        Self { text, first_line, ..Self::default() }
    }

    pub fn next(&mut self) -> Result<Option<Value>> {
        loop {
            let rest = self.text[self.at..].trim_start();
            self.at = self.text.len() - rest.len();
            let fault = match (rest.bytes().next(), self.in_array) {
                (None, false) => return Ok(None),
                (None, true) => "the list does not end".to_owned(),
                (Some(mark @ b'['), false) | (Some(mark @ (b']' | b',')), true) => {
                    self.at += 1;
                    self.in_array = mark != b']';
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
            self.at = self.text.len();
            self.in_array = false;
            bail!("input line {} does not start valid JSON ({fault}); {REMEDY}", self.first_line);
        }
    }
}

/// Opening minus closing brackets outside strings.
pub fn bracket_balance(line: &str) -> i64 {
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

/// `None` for a value that names no place by design, such as the summary of `rg --json`.
pub fn record_of(value: Value) -> Result<Option<Incoming>> {
    if let Value::String(path) = value {
        return Ok(Some(Incoming::path(path, Form::Exact)));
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
        overrode: value["overrode"].as_bool().unwrap_or_default(),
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
        relation: value["relation"].as_str().map(|word| Relation::parse(word).unwrap_or(Relation::None)),
        depth: value.get("depth").map(|_| number("depth")).transpose()?,
        passages: value["passages"].as_str().map(lines::parse),
        purpose: Word::parse(text("purpose")),
        commit: Some(text("commit").to_owned()).filter(|commit| !commit.is_empty()),
        copies: value["copies"].as_str().map(str::to_owned),
        deprecated: value["deprecated"].as_bool().unwrap_or_default(),
        ..Record::default()
    };
    Ok(Some(Incoming::of(record, Form::Exact)))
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
    Ok(Incoming::of(record, Form::Exact))
}
