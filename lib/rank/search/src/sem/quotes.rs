//! Finds the string literals that a query quotes, as when it holds an error message with its values filled in.

use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, MatchKind};
use cx_language::conventions::messages::PLACEHOLDER;
use cx_rank::search::SEARCH;
use cx_record::Role;
use cx_store::{FileId, Index};
use cx_text::words;
use regex::Regex;

const RUN_WORDS: usize = 4;
const MAX_RUNS: usize = 200;
/// Fewer fixed letters may be in a message by chance, and this many hardly are.
const MIN_FIXED: usize = 10;
const SURE_FIXED: usize = 18;
const MAX_LITERAL_BYTES: u32 = 200;

static PLACEHOLDERS: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(PLACEHOLDER).ok());

pub struct Quotes<'a> {
    /// Every few words in a row.
    runs: Option<AhoCorasick>,
    /// The same, to rule out a file. A search for overlapping matches is slower.
    first_run: Option<AhoCorasick>,
    /// The query, if it is marked like a message. A short literal is looked for in it whole.
    message: Option<&'a str>,
}

impl<'a> Quotes<'a> {
    pub fn of(text: &'a str) -> Option<Self> {
        let mut runs: Vec<String> = Vec::new();
        for line in text.lines() {
            let words: Vec<_> = line.split_whitespace().take(MAX_RUNS).collect();
            let run = |run: &[&str]| run.join(" ").trim_matches(|c: char| !c.is_alphanumeric()).to_owned();
            runs.extend(words.windows(RUN_WORDS).map(run).filter(|run| run.len() >= 4 * RUN_WORDS));
        }
        runs.truncate(MAX_RUNS);
        let searcher = |kind| AhoCorasick::builder().match_kind(kind).build(&runs).ok().filter(|_| !runs.is_empty());
        let [runs, first_run] = [MatchKind::Standard, MatchKind::LeftmostFirst].map(searcher);
        let message = Some(text).filter(|text| text.contains(": ") || text.contains(['"', '=']));
        (runs.is_some() || message.is_some()).then_some(Self { runs, first_run, message })
    }

    /// How surely the file is quoted, from 0 to 1, and where.
    pub fn in_file(&self, index: &Index, file: FileId) -> Option<(f32, u32)> {
        self.by_runs(index, file).into_iter().chain(self.by_literal(index, file)).max_by(|a, b| a.0.total_cmp(&b.0))
    }

    fn by_runs(&self, index: &Index, file: FileId) -> Option<(f32, u32)> {
        let patterns = self.runs.as_ref()?;
        let text = index.source(file).text();
        self.first_run.as_ref()?.find(text)?;
        let mut found: Vec<_> = patterns.find_overlapping_iter(text).take(MAX_RUNS).collect();
        found.retain(|run| index.facts(file).span_at(run.start() as u32).is_some_and(|span| span.role == Role::String));
        let one_message = found.chunk_by(|a, b| b.start() < a.end() + 80).rev().max_by_key(|runs| runs.len())?;
        // One run of a longer query may be chance.
        let by_count = 1.0 - 0.5f32.powi(one_message.len() as i32 - 1);
        let share = one_message.len() as f32 / patterns.patterns_len() as f32;
        Some((by_count.max(share * share).min(1.0), one_message[0].start() as u32))
    }

    fn by_literal(&self, index: &Index, file: FileId) -> Option<(f32, u32)> {
        let message = self.message?;
        let source = index.source(file);
        let literals = index.body(file).spans.iter().filter(|span| span.role == Role::String);
        let quoted = literals.filter(|span| (MIN_FIXED as u32..MAX_LITERAL_BYTES).contains(&span.length));
        let quoted = quoted.map(|span| (fixed_letters(source.slice(span.at, span.at + span.length), message), span.at));
        let (letters, at) = quoted.rev().max_by_key(|(letters, _)| *letters).filter(|(it, _)| *it >= MIN_FIXED)?;
        let sure = message.chars().filter(|c| c.is_alphabetic()).count().min(SURE_FIXED);
        Some((SEARCH.citation.whole_literal * (letters as f32 / sure as f32).min(1.0), at))
    }
}

/// How many letters the literal has outside its placeholders, if `message` has all that text in order. One word is no message.
pub fn fixed_letters(literal: &str, message: &str) -> usize {
    if !literal.contains(' ') || has_other_word(literal, message) {
        return 0;
    }
    let Some(placeholders) = PLACEHOLDERS.as_ref() else { return 0 };
    let mut rest = message;
    let mut letters = 0;
    let mut word_count = 0;
    for piece in placeholders.split(literal).map(|piece| piece.trim_matches(|c: char| !c.is_alphanumeric())) {
        let Some((_, after)) = rest.split_once(piece) else { return 0 };
        rest = after;
        letters += piece.chars().filter(|c| c.is_alphabetic()).count();
        word_count += words::identifiers(piece).count();
    }
    if word_count > 1 { letters } else { 0 }
}

/// Whether the literal has a word that is surely no part of a placeholder, and that `message` lacks. That rules out
/// most literals much sooner than the regex does.
fn has_other_word(literal: &str, message: &str) -> bool {
    let before_brackets = literal.split(['{', '(']).next().unwrap_or_default();
    let words = before_brackets.split(' ').skip(1).map(|word| word.trim_end_matches(['"', ':', ',', '.']));
    words.filter(|word| word.bytes().all(|byte| byte.is_ascii_alphabetic())).any(|word| !message.contains(word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_literal_is_quoted_whatever_its_values() {
        let message = "Error: bad port 80 for host web, retry=5";
        for (literal, letters) in [
            (r#""bad port %d for host %-8s""#, 14),
            (r#"f"bad port {port!r} for host {host}\n""#, 14),
            ("`bad port ${a.port} for host`", 14),
            (r#""bad port \(port) for host $host""#, 14),
            (r#""for host %s, bad port""#, 0),
            (r#""bad port %d for user""#, 0),
            (r#""Error: %v""#, 0),
        ] {
            assert_eq!(fixed_letters(literal, message), letters, "{literal}");
        }
    }
}
