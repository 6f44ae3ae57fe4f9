//! The user's patterns and file types, compiled and searched for as ripgrep does it.

use std::ops::Range;

use anyhow::Result;
use cx_note::{Note, SearchNote};
use cx_store::Lookup;
use grep_matcher::LineTerminator;
use grep_regex::{RegexMatcher, RegexMatcherBuilder};
use grep_searcher::{Searcher, SearcherBuilder, Sink, SinkMatch};
use ignore::types::{Types, TypesBuilder};
use serde::{Deserialize, Serialize};

use super::plan;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Case {
    #[default]
    Sensitive,
    Insensitive,
    /// Insensitive unless the pattern has a capital.
    Smart,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PatternOptions {
    pub case: Case,
    pub whole_word: bool,
    pub literal: bool,
}

pub struct Pattern {
    pub(super) matcher: RegexMatcher,
    pub(super) plan: Lookup,
}

impl Pattern {
    /// A line matches if any of `patterns` does.
    pub fn new(patterns: &[String], options: PatternOptions) -> Result<Self> {
        let escape = |pattern: &String| if options.literal { regex_syntax::escape(pattern) } else { pattern.clone() };
        let regexes: Vec<_> = patterns.iter().map(escape).collect();
        let cases: &[bool] = match options.case {
            Case::Sensitive => &[false],
            Case::Insensitive => &[true],
            Case::Smart => &[false, true],
        };
        let mut plans = Vec::new();
        for regex in &regexes {
            for &ignores_case in cases {
                let mut parser = regex_syntax::ParserBuilder::new().utf8(false).case_insensitive(ignores_case).build();
                let parsed =
                    parser.parse(regex).map_err(|error| Note::from(SearchNote::BadRegex(error.to_string())))?;
                plans.push(if options.whole_word { plan::of_word(&parsed) } else { plan::of(&parsed) });
            }
        }
        let matcher = RegexMatcherBuilder::new()
            .multi_line(true)
            .crlf(true)
            .case_insensitive(options.case == Case::Insensitive)
            .case_smart(options.case == Case::Smart)
            .word(options.whole_word)
            .build_many(&regexes)
            .map_err(|error| Note::from(SearchNote::UnusableRegex(error.to_string())))?;
        Ok(Self { matcher, plan: Lookup::any(plans) })
    }

    /// The number and the byte range of each matching line.
    pub(super) fn lines(&self, searcher: &mut Searcher, text: &str) -> Vec<(u32, Range<usize>)> {
        let mut lines = Lines(Vec::new());
        // At a character beyond ASCII, `\b` makes the engine go on with a slower one to the end of what it was given.
        // A reader gives it little at a time. Neither a slice nor this sink can fail.
        if text.is_ascii() {
            searcher.search_slice(&self.matcher, text.as_bytes(), &mut lines).ok();
        } else {
            searcher.search_reader(&self.matcher, text.as_bytes(), &mut lines).ok();
        }
        lines.0
    }
}

pub fn searcher() -> Searcher {
    SearcherBuilder::new().line_terminator(LineTerminator::crlf()).bom_sniffing(false).build()
}

struct Lines(Vec<(u32, Range<usize>)>);

impl Sink for Lines {
    type Error = std::io::Error;

    fn matched(&mut self, _: &Searcher, line: &SinkMatch<'_>) -> Result<bool, Self::Error> {
        let start = line.absolute_byte_offset() as usize;
        self.0.push((line.line_number().unwrap_or(0) as u32, start..start + line.bytes().len()));
        Ok(true)
    }
}

/// ripgrep's file types, for `-t` and `-T`.
pub fn file_types(wanted: &[String], unwanted: &[String]) -> Result<Option<Types>> {
    if wanted.is_empty() && unwanted.is_empty() {
        return Ok(None);
    }
    let mut types = TypesBuilder::new();
    types.add_defaults();
    for name in wanted {
        types.select(name);
    }
    for name in unwanted {
        types.negate(name);
    }
    Ok(Some(types.build().map_err(|error| Note::from(SearchNote::UnknownFileType(error.to_string())))?))
}
