//! What a model may ask for, and the answers.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use cx_navigate::{ReferenceOptions, Target, references};
use cx_note::{CommandLine, Notes};
use cx_record::{Row, printable};
use cx_search::{grep, sem};
use cx_store::{FileId, Found, Index, Selection};

const MAX_ROWS: usize = 40;
const READ_TOKENS: usize = 6000;

const VERBS: [(Verb, &str); 5] = [
    (Verb::Search, "search"),
    (Verb::Grep, "grep"),
    (Verb::Refs, "refs"),
    (Verb::Read, "read"),
    (Verb::Select, "select"),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verb {
    Search,
    Grep,
    Refs,
    Read,
    Select,
}

/// One line of a model's reply.
pub struct Command<'a> {
    pub verb: Verb,
    word: &'static str,
    pub operand: &'a str,
}

impl<'a> Command<'a> {
    /// Models like to dress their lines as lists or code. A word with only its first letter in upper case starts prose.
    pub fn parse(line: &'a str) -> Option<Self> {
        let bare = line.trim_start_matches(|c: char| c.is_ascii_digit() || " \t-*.)>`".contains(c)).trim_end();
        let (first, rest) = bare.split_once(' ')?;
        let first = first.trim_end_matches(':');
        let (verb, word) = VERBS.into_iter().find(|(_, word)| first == *word || first == word.to_uppercase())?;
        let operand = rest.trim().trim_matches(['`', '"']);
        (!operand.is_empty()).then_some(Self { verb, word, operand })
    }

    /// The section of the dialogue that answers it. A bad command is answered with what is wrong with it.
    pub fn answer(&self, index: &Index, paths: &Paths<'_>) -> String {
        let answer = self.run(index, paths).unwrap_or_else(|error| format!("{error:#}\n"));
        format!("\n# You asked: {} {}\n{answer}", self.word, printable(self.operand))
    }

    fn run(&self, index: &Index, paths: &Paths<'_>) -> Result<String> {
        let everything = Selection::default();
        let mut notes = Notes::default();
        let mut found: Vec<Found> = match self.verb {
            Verb::Search => {
                let options = sem::Options { mode: sem::Mode::Hybrid, limit: 15, per_file: 1, explain: false };
                sem::search(index, self.operand, options, &everything, &mut notes)?
            }
            Verb::Grep => {
                let pattern = grep::Pattern::new(&[self.operand.to_owned()], grep::PatternOptions::default())?;
                let mut hits = grep::search(index, &pattern, None, &everything, &mut notes);
                notes.limit(&mut hits, MAX_ROWS);
                grep::records(index, &hits)
            }
            Verb::Refs => {
                let targets = [Target::symbol(self.operand)?];
                references(index, &targets, Vec::new(), ReferenceOptions::default(), &everything, &mut notes)
            }
            Verb::Read | Verb::Select => {
                let (files, lines) = paths.find(self.operand);
                ensure!(!files.is_empty(), "there is no such file or folder in the workspace");
                let candidates = cx_pack::whole_files(index, files, lines);
                let options = cx_pack::Options { tokens: READ_TOKENS, view: None };
                return Ok(
                    cx_pack::build(index, &candidates, options, &cx_pack::Seen::default())?.markdown(&CommandLine)
                );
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
            let range = place.split_once('-').and_then(|(a, b)| a.parse::<u32>().ok().zip(b.parse::<u32>().ok()));
            let range = range.map(|(first, last)| (first.max(1), last.min(self.index.info(file).lines)));
            return (vec![file], range.filter(|(first, last)| first <= last));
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
        let parse = |line| Command::parse(line).map(|command| (command.verb, command.operand));
        assert_eq!(parse("1. `select a b.go`"), Some((Verb::Select, "a b.go")));
        assert_eq!(parse("- SEARCH: \"retry logic\""), Some((Verb::Search, "retry logic")));
        assert_eq!(parse("Read this carefully"), None);
    }
}
