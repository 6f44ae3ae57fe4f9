//! Finds the places that other programs name in what they print: compilers, linters, test runners and stack traces.

use std::sync::LazyLock;

use regex::Regex;

use crate::Record;
use crate::path::{bytes_to_text, has_extension};

/// What follows is data, such as a minified line that an error quotes.
const MAX_LINE_BYTES: usize = 4096;
const MAX_PLACES: usize = 8;
/// A path may hold this many spaces, brackets and the like.
const MAX_BREAKS: usize = 12;

pub(crate) fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is a constant")
}

/// What follows a path. The first number is the line, and the second the column.
static POSITION: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r#"(?x)
          :[0-9]+(:[0-9]+)?
        | :\[[0-9]+(,[0-9]+)?\]                                  # Maven
        | (:\x20)?\([0-9]+(,\x20?[0-9]+){0,3}\)                  # tsc, MSBuild, PHP's frames, older Kotlin
        | ("?,\x20|:\x20?|\x20on\x20|\x20)line\x20[0-9]+(,\x20col\x20[0-9]+)?   # Python, .NET, PHP, shells
        | (::[^\s:\[\]]+)+                                       # a test, for pytest
        "#,
    )
});

/// A frame on the JVM has a class, and a file's name without its folder.
static JVM_FRAME: LazyLock<Regex> =
    LazyLock::new(|| regex(r"([^\s/(]*)\.[^\s.(]+\.[^.(]+\(([^\s/\\():]+\.(?:java|kt|scala|groovy)):([0-9]+)\)"));

static ROW: LazyLock<Regex> = LazyLock::new(|| regex(r"^ +[0-9]+:[0-9]+ +(error|warning) |^[0-9]+:"));

pub(crate) fn starts_with_position(text: &str) -> bool {
    POSITION.find(text).is_some_and(|position| position.start() == 0)
}

/// The line and column in a row that stands below its file's path, as ESLint and `rg --heading` print them.
pub(crate) fn row_position(line: &str) -> Option<(u32, u32)> {
    ROW.find(line).map(|row| numbers(row.as_str()))
}

/// The places in a line. A path is as the program spelled it, and so may be from another folder or machine. A frame's
/// package is in `within`, and a test that stands for its line in `symbol`.
pub(crate) fn places(line: &str, is_file: impl Fn(&str) -> bool) -> Vec<Record> {
    let line = &line[..line.floor_char_boundary(MAX_LINE_BYTES)];
    if let Some((_, [package, name, number])) = JVM_FRAME.captures(line).map(|frame| frame.extract()) {
        let (path, within) = (name.to_owned(), package.to_owned());
        return vec![Record { path, within, line: numbers(number).0, ..Record::default() }];
    }
    let mut places = Vec::new();
    for position in POSITION.find_iter(line).take(MAX_PLACES) {
        let Some(path) = path_at_end(&line[..position.start()], &is_file) else { continue };
        let mut record = Record { path, ..Record::default() };
        match position.as_str().strip_prefix("::") {
            Some(test) => record.symbol = test.replace("::", "."),
            None => (record.line, record.col) = numbers(position.as_str()),
        }
        places.push(record);
    }
    places
}

fn numbers(position: &str) -> (u32, u32) {
    let mut numbers = position.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok());
    (numbers.next().unwrap_or(0), numbers.next().unwrap_or(0))
}

/// The longest end of `text` that names a file, or else its last word if that looks like a file's path.
fn path_at_end(text: &str, is_file: impl Fn(&str) -> bool) -> Option<String> {
    let last_word = text.rsplit([' ', '\t', '\r', '>', '"', '\'', '`']).next()?;
    if !last_word.contains(char::is_alphabetic) {
        return None;
    }
    let breaks = text.rmatch_indices([' ', '\t', '\r', '>', '"', '\'', '`', '(', '[', '<', '@', '=', ':']);
    let mut starts = Vec::from_iter(breaks.map(|(at, _)| at + 1).chain([0]).take(MAX_BREAKS));
    starts.reverse();
    let existing = starts.into_iter().map(|start| without_scheme(&text[start..])).find(|path| is_file(path));
    let word = last_word.trim_start_matches(['(', '[', '<']);
    existing.or_else(|| has_extension(word).then(|| without_scheme(word)))
}

fn without_scheme(path: &str) -> String {
    match path.strip_prefix("file://") {
        Some(encoded) => bytes_to_text(&Vec::from_iter(percent_encoding::percent_decode_str(encoded))),
        None => path.to_owned(),
    }
}
