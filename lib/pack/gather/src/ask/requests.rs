//! What a model may ask for, and the answers.

use std::collections::BTreeMap;

use anyhow::Result;
use cx_navigate::{ReferenceOptions, Target, references};
use cx_note::Notes;
use cx_record::{Row, printable};
use cx_search::{grep, sem};
use cx_store::{FileId, Found, Index, Selection};

use cx_pack as pack;

const MAX_ROWS: usize = 40;
const READ_TOKENS: usize = 6000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Request<'a> {
    Search(&'a str),
    Grep(&'a str),
    Refs(&'a str),
    Read(&'a str),
    Select(&'a str),
}

impl std::fmt::Display for Request<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let verb = match self {
            Self::Search(_) => "search",
            Self::Grep(_) => "grep",
            Self::Refs(_) => "refs",
            Self::Read(_) => "read",
            Self::Select(_) => "select",
        };
        write!(formatter, "{verb} {}", printable(self.operand()))
    }
}

impl<'a> Request<'a> {
    /// Models like to dress their lines as lists or code.
    pub fn parse(line: &'a str) -> Option<Self> {
        let bare = line.trim_start_matches(|c: char| c.is_ascii_digit() || " \t-*.)>`".contains(c)).trim_end();
        let (verb, operand) = bare.split_once(' ')?;
        let operand = Some(operand.trim().trim_matches(['`', '"'])).filter(|operand| !operand.is_empty())?;
        let request = match verb.trim_end_matches(':') {
            "search" | "SEARCH" => Self::Search,
            "grep" | "GREP" => Self::Grep,
            "refs" | "REFS" => Self::Refs,
            "read" | "READ" => Self::Read,
            "select" | "SELECT" => Self::Select,
            _ => return None,
        };
        Some(request(operand))
    }

    pub fn operand(self) -> &'a str {
        let (Self::Search(it) | Self::Grep(it) | Self::Refs(it) | Self::Read(it) | Self::Select(it)) = self;
        it
    }

    /// A bad request is answered with what is wrong with it.
    pub fn answer(self, index: &Index, paths: &Paths<'_>) -> String {
        self.try_answer(index, paths).unwrap_or_else(|error| format!("{error:#}\n"))
    }

    fn try_answer(self, index: &Index, paths: &Paths<'_>) -> Result<String> {
        let (everything, mut notes) = (Selection::default(), Notes::default());
        let mut found: Vec<Found> = match self {
            Self::Search(words) => {
                let options = sem::Options { mode: sem::Mode::Hybrid, limit: 15, per_file: 1, explain: false };
                sem::search(index, words, options, &everything, &mut notes)?
            }
            Self::Grep(pattern) => {
                let pattern = grep::Pattern::new(&[pattern.to_owned()], grep::PatternOptions::default())?;
                let mut hits = grep::search(index, &pattern, None, &everything, &mut notes);
                notes.limit(&mut hits, MAX_ROWS);
                grep::records(index, &hits)
            }
            Self::Refs(name) => references(
                index,
                &[Target::symbol(name)?],
                Vec::new(),
                ReferenceOptions::default(),
                &everything,
                &mut notes,
            ),
            Self::Read(path) | Self::Select(path) => {
                let (files, lines) = paths.find(path);
                anyhow::ensure!(!files.is_empty(), "there is no such file or folder in the workspace");
                let options = pack::Options { tokens: READ_TOKENS, view: None };
                return Ok(pack::pack(
                    index,
                    &pack::Request::of_files(index, &files, lines),
                    options,
                    &pack::Seen::default(),
                )?
                .markdown);
            }
        };
        notes.limit(&mut found, MAX_ROWS);
        let lines = found.iter().map(|found| found.record.as_text()).chain(notes.iter().map(ToString::to_string));
        Ok(lines.map(|line| format!("{}\n", printable(&line))).collect())
    }
}

/// The indexed files by the paths that the model is shown. Nothing else can be named.
pub struct Paths<'a> {
    index: &'a Index,
    files: BTreeMap<String, FileId>,
}

impl<'a> Paths<'a> {
    pub fn of(index: &'a Index) -> Self {
        Self { index, files: index.files().map(|file| (index.shown_path(file), file)).collect() }
    }

    /// The files of `PATH`, `PATH:LINE` or `PATH:FROM-TO`, and the lines if there is a range.
    pub fn find(&self, operand: &str) -> (Vec<FileId>, Option<(u32, u32)>) {
        let path = operand.trim_start_matches("./").trim_end_matches('/');
        if let Some(&file) = self.files.get(path) {
            return (vec![file], None);
        }
        let mut places =
            path.match_indices(':').filter_map(|(at, _)| Some((*self.files.get(&path[..at])?, &path[at + 1..])));
        if let Some((file, place)) = places.next() {
            let range =
                place.split_once('-').and_then(|(first, last)| first.parse::<u32>().ok().zip(last.parse::<u32>().ok()));
            let lines = self.index.info(file).lines;
            return (
                vec![file],
                range.map(|(first, last)| (first.max(1), last.min(lines))).filter(|(first, last)| first <= last),
            );
        }
        let prefix = if path == "." { String::new() } else { format!("{path}/") };
        let inside = self.files.range(prefix.clone()..).take_while(|(path, _)| path.starts_with(&prefix));
        (inside.map(|(_, file)| *file).collect(), None)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dressed_lines_are_read_and_prose_is_not() {
        assert_eq!(Request::parse("1. `select a b.go`"), Some(Request::Select("a b.go")));
        assert_eq!(Request::parse("- SEARCH: \"retry logic\""), Some(Request::Search("retry logic")));
        assert_eq!(Request::parse("Read this carefully"), None);
    }
}
