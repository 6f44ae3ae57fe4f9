//! Masks secrets in a file's text. Each is replaced by as many `*` as it has bytes, so that no offset moves.
//!
//! The index is built from the masked text, so a change here needs a new `FEATURE_VERSION` in `cx-store`.
//! `docs/secrets.md` describes the rules.

mod assignments;
mod blocks;
mod commands;
mod dialect;
mod expressions;
mod key_files;
mod kubernetes;
mod literals;
mod names;
mod pairs;
mod quoting;
mod randomness;
mod references;
mod shapes;
mod slices;
mod tables;
mod urls;
mod values;
mod word_list;
mod words;

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::ops::Range;

use aho_corasick::AhoCorasick;
use cx_language::{Content, Lang};

use dialect::Dialect;
pub use key_files::is_key_file;
use slices::range_of;

/// The index lists every file that has a mask under this key.
pub const MASKED_KEY: &str = "secrets:masked";

/// Whether `output` has what looks like a mask.
pub fn has_stars(output: &[u8]) -> bool {
    memchr::memmem::find(output, b"***").is_some()
}

/// A text with its secrets masked.
pub struct Masked {
    pub text: String,
    /// They are in order, and apart from each other.
    pub secrets: Vec<Range<usize>>,
}

impl Masked {
    pub fn new(path: &str, text: String) -> Self {
        let secrets = find(path, &text);
        Self::at(text, secrets)
    }

    /// For a text in which the secrets have been found before.
    pub fn at(text: String, secrets: Vec<Range<usize>>) -> Self {
        Self { text: overwrite(text, &secrets, b'*'), secrets }
    }

    /// The text for a grammar. Stars are no valid value where data has none of its quotes, so a number stands there.
    pub fn to_parse(&self, lang: Lang) -> Cow<'_, str> {
        if self.secrets.is_empty() || lang.spec().content != Content::Settings {
            return Cow::Borrowed(&self.text);
        }
        let is_bare = |secret: &&Range<usize>| self.text[..secret.start].ends_with([' ', '\t', ':', '=', '[', ',']);
        let bare: Vec<_> = self.secrets.iter().filter(is_bare).cloned().collect();
        Cow::Owned(overwrite(self.text.clone(), &bare, b'1'))
    }
}

fn overwrite(text: String, ranges: &[Range<usize>], filler: u8) -> String {
    if ranges.is_empty() {
        return text;
    }
    let mut bytes = text.into_bytes();
    for range in ranges {
        bytes.get_mut(range.clone()).unwrap_or_default().fill(filler);
    }
    // The ranges end between characters, so nothing is lost here.
    String::from_utf8(bytes).unwrap_or_default()
}

fn find(path: &str, text: &str) -> Vec<Range<usize>> {
    let dialect = Dialect::of(path, text);
    let mut found = Vec::new();
    shapes::find(text, &mut found);
    if dialect != Dialect::Lock {
        assignments::find(text, dialect, &mut found);
        key_files::find(path, text, &mut found);
        tables::find_in_file(path, text, &mut found);
    }
    found.extend(repetitions(text, &found));
    let mut ranges: Vec<_> = found.into_iter().map(|secret| range_of(secret, text)).collect();
    ranges.sort_by_key(|range| range.start);
    let mut merged: Vec<Range<usize>> = Vec::new();
    for range in ranges {
        match merged.last_mut() {
            Some(last) if range.start <= last.end => last.end = last.end.max(range.end),
            _ => merged.push(range),
        }
    }
    // Line ends and indentation stay.
    let lines = merged.into_iter().flat_map(|range| text[range].split(['\n', '\r'])).map(str::trim);
    lines.filter(|line| !line.is_empty()).map(|line| range_of(line, text)).collect()
}

/// A random value is the same secret wherever else the file has it.
fn repetitions<'a>(text: &'a str, secrets: &[&'a str]) -> Vec<&'a str> {
    let is_distinctive = |secret: &&str| secret.len() <= 200 && randomness::is_random(secret);
    // The searcher takes quadratic time to build from many copies of one pattern.
    let distinctive: BTreeSet<_> = secrets.iter().copied().filter(is_distinctive).collect();
    if distinctive.is_empty() {
        return Vec::new();
    }
    let searcher = AhoCorasick::builder().match_kind(aho_corasick::MatchKind::LeftmostLongest).build(distinctive);
    searcher.iter().flat_map(|searcher| searcher.find_iter(text)).map(|found| &text[found.range()]).collect()
}
