//! Values that are tied to their name by no syntax that the other rules know, but stand on its line.

use super::Occurrence;
use crate::dialect::Dialect;
use crate::names::{self, Rank};
use crate::slices::{QUOTES, clip, first_line, last_line, last_run_of, range_of};
use crate::values::{self, Look, look_of};
use crate::words::words_of;
use cx_text::words::is_identifier_char;

/// On a longer line, two things need not have anything to do with each other.
const MAX_LINE_BYTES: usize = 200;
const MIN_RANDOM_BYTES: usize = 14;

impl<'a> Occurrence<'a, '_> {
    pub(super) fn read_nearby(&mut self, after: &'a str) {
        let opening = last_line(self.before);
        let rest = first_line(clip(after, MAX_LINE_BYTES));
        if self.rank < Rank::Login || self.dialect == Dialect::Labels || opening.len() + rest.len() >= MAX_LINE_BYTES {
            return;
        }
        let line_start = self.before.len() - opening.len();
        let above = last_line(self.before[..line_start].trim_end());
        let is_attribute = self.dialect == Dialect::Code && above.trim_start().starts_with("#[");
        let start = if is_attribute { range_of(above, self.text).start } else { line_start };
        let line = &self.text[start..range_of(rest, self.text).end];
        for word in line.split(|c: char| c.is_whitespace() || "\"'`,;()[]{}<>".contains(c)) {
            let is_own = range_of(word, self.text).contains(&self.before.len());
            if word.len() >= 8 && !is_own && self.is_secret_nearby(&line[..range_of(word, line).start], word) {
                self.found.push(values::password_part(word).unwrap_or(word));
            }
        }
    }

    fn is_secret_nearby(&self, before: &str, word: &str) -> bool {
        let own_key = last_run_of(before.trim_end_matches(['"', '\'', ' ', ':', '=']), is_identifier_char);
        // A word with `=` inside has a name of its own.
        let has_own_name = word.trim_end_matches('=').contains('=');
        if has_own_name || names::is_property(own_key) {
            return false;
        }
        let is_quoted = before.ends_with(QUOTES);
        if !word.contains(char::is_uppercase) {
            let is_hex_key = word.len() >= 32 && word.bytes().all(|byte| byte.is_ascii_hexdigit());
            return is_hex_key && is_quoted && self.rank == Rank::Credential && look_of(word) == Look::Random;
        }
        let is_name = self.dialect == Dialect::Code && !is_quoted;
        let may_be_token = word.split(['-', '_']).any(|run| run.len() >= MIN_RANDOM_BYTES)
            && word.contains(char::is_lowercase)
            && !word.contains(['.', ':', '\\'])
            && (!is_name || word.len() >= 24 || words_of(word).count() * 3 > word.len());
        let follows_user = !is_name && values::password_part(word).is_some() || before.ends_with(" / ");
        let is_later_argument = before.trim_end_matches(QUOTES).ends_with(", ");
        let may_be_password = is_quoted && (self.rank == Rank::Password || is_later_argument) || follows_user;
        may_be_token && self.rank > Rank::Login && look_of(word) == Look::Random
            || may_be_password && values::is_made_up(values::password_part(word).unwrap_or(word))
    }
}
