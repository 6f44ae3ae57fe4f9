//! The user's patterns, compiled as ripgrep compiles them.

use anyhow::{Result, anyhow};
use grep_regex::{RegexMatcher, RegexMatcherBuilder};

use super::plan::Plan;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Case {
    #[default]
    Sensitive,
    Insensitive,
    /// Insensitive unless the pattern has a capital.
    Smart,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct PatternOptions {
    pub case: Case,
    pub whole_word: bool,
    pub literal: bool,
}

pub struct Pattern {
    pub(super) matcher: RegexMatcher,
    pub(super) plan: Plan,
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
        for (regex, &ignores_case) in regexes.iter().flat_map(|regex| cases.iter().map(move |case| (regex, case))) {
            let parsed =
                regex_syntax::ParserBuilder::new().utf8(false).case_insensitive(ignores_case).build().parse(regex);
            plans.push(Plan::of(&parsed.map_err(|error| anyhow!("{error}\nto search for the text as it is, add -F"))?));
        }
        let matcher = RegexMatcherBuilder::new()
            .multi_line(true)
            .crlf(true)
            .case_insensitive(options.case == Case::Insensitive)
            .case_smart(options.case == Case::Smart)
            .word(options.whole_word)
            .build_many(&regexes)
            .map_err(|error| anyhow!("{error}\na pattern must match within one line; shorten it, or add -F to search for the text as it is"))?;
        Ok(Self { matcher, plan: Plan::any(plans) })
    }
}
