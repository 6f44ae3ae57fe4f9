//! Values without quotes, whose end depends on where they stand.

use super::Occurrence;
use super::separator::Separator;
use crate::blocks;
use crate::dialect::Dialect;
use crate::names::Rank;
use crate::quoting::Quoting;
use crate::randomness::is_random;
use crate::slices::{clip, first_line, range_of, run_of};
use crate::values::{self, Look};

/// Only a random value is read further, so that a long line without spaces is not read again for each name on it.
pub const MAX_WRITTEN_BYTES: usize = 256;

fn is_key(word: &str) -> bool {
    word.len() > 1 && word.chars().all(|c| c.is_ascii_alphabetic() || c == '.' || c == '_')
}

impl<'a> Occurrence<'a, '_> {
    /// A value without quotes. Tells whether it was a secret.
    pub(super) fn read_bare(&mut self, start: &'a str, separator: Separator, least: Look, quoting: Quoting) -> bool {
        let is_attached = self.text[..range_of(start, self.text).start].ends_with('=');
        let is_own_line = self.starts_line() && quoting.is_code();
        if is_own_line && self.dialect == Dialect::Settings && separator != Separator::Space {
            let value = blocks::without_comment(first_line(start)).trim_end_matches([',', ';']);
            // Further settings may share the line, as in a connection string.
            let has_more = value.contains([' ', ';']) && value.contains('=');
            if !has_more && self.mask_if_secret(value, least) {
                return true;
            }
        }
        let mut word = self.word_at(start, quoting);
        if values::is_scheme(word) {
            word = self.word_at(start[word.len()..].trim_start_matches(' '), quoting);
        }
        let is_flag = self.name.starts_with('-');
        let is_script = matches!(self.dialect, Dialect::Shell | Dialect::Make | Dialect::Settings);
        let is_last = first_line(&self.text[range_of(word, self.text).end..]).trim().len() <= 1;
        let least = match separator {
            Separator::Equals if is_script && (is_attached || is_own_line && is_last) => least.max(Look::Words),
            Separator::Equals if is_attached && !self.name.contains(char::is_lowercase) => least.max(Look::Words),
            Separator::Space if self.is_directive(start) => least,
            Separator::Space if !(is_flag || is_script && is_last) => Look::Random,
            Separator::Loose if self.rank < Rank::Credential => Look::Random,
            _ => least.max(Look::Mixed),
        };
        // In minified code, what seems to be a string may be none.
        if self.dialect == Dialect::Code && word.contains(['(', '[']) && !is_attached {
            return false;
        }
        let is_mention =
            matches!(separator, Separator::Space | Separator::Loose) && !is_flag && !(is_script && is_last);
        !(is_mention && self.rank <= Rank::Login) && self.mask_if_secret(word, least)
    }

    /// The start of `text`, up to what ends a value within a line.
    fn word_at(&self, text: &'a str, quoting: Quoting) -> &'a str {
        let is_fragment = self.before.strip_suffix('#').is_some_and(|address| address.ends_with(|c: char| c > ' '));
        let is_query = self.before.ends_with(['?', '&']) || is_fragment || self.before.ends_with("&amp;");
        let is_default = self.before.ends_with("${");
        let ends = |c: char| match c {
            '"' | '`' | ';' => true,
            '\'' => quoting.quote.is_some(),
            '&' | '#' | ')' => is_query,
            '}' => is_default,
            _ => c.is_whitespace() || !c.is_ascii() && !c.is_alphanumeric(),
        };
        let start = clip(text, MAX_WRITTEN_BYTES);
        let mut word = before_next_part(run_of(start, |c| !ends(c)));
        if word.len() == start.len() && is_random(word) {
            word = before_next_part(run_of(first_line(text), |c| !ends(c)));
        }
        let word = word.trim_end_matches([',', '.', '\\', '\'']);
        if word.contains(['(', '{', '[']) { word } else { word.trim_end_matches([')', '}', ']']) }
    }
}

/// `word` up to an escaped line end, a tag, or the next setting, as in `password=…,port=1`.
fn before_next_part(word: &str) -> &str {
    let end = ["\\n", "\\r", "</", "<br"].iter().filter_map(|mark| word.find(mark)).min().unwrap_or(word.len());
    let is_setting = |at: &usize| word[at + 1..].split_once(['=', ':']).is_some_and(|(key, _)| is_key(key));
    &word[..word[..end].match_indices(',').map(|(at, _)| at).take(4).find(is_setting).unwrap_or(end)]
}
