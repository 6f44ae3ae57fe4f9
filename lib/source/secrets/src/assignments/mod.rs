//! Finds the names that speak of a secret, and decides whether the values that they are given are one.

mod bare;
mod layouts;
mod nearby;
mod separator;

use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use rustc_hash::FxHashMap;

use crate::dialect::Dialect;
use crate::literals::literal;
use crate::names::{self, Rank};
use crate::quoting::Quoting;
use crate::slices::{BLANKS, QUOTES, first_line, last_line, last_run_of, range_of, run_of};
use crate::values::{Look, secret_in};
use crate::word_list::is_among;
use crate::{blocks, pairs};
use separator::Separator;

pub fn find<'a>(text: &'a str, dialect: Dialect, found: &mut Vec<&'a str>) {
    static HINTS: LazyLock<Option<AhoCorasick>> = LazyLock::new(|| {
        AhoCorasick::builder().ascii_case_insensitive(true).kind(Some(AhoCorasickKind::DFA)).build(names::hints()).ok()
    });
    let is_name_char = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '-' | '.');
    let mut quoting = Quoting::default();
    let mut examined = 0;
    let mut ranks = FxHashMap::default();
    for hint in HINTS.iter().flat_map(|hints| hints.find_iter(text)) {
        // The rest of a long secret is not read again for each name that it happens to have.
        let ahead = hint.start() + bare::MAX_WRITTEN_BYTES;
        let is_in_secret = |secret: Range<usize>| secret.start <= hint.start() && ahead < secret.end;
        if hint.start() < examined || found.last().is_some_and(|secret| is_in_secret(range_of(secret, text))) {
            continue;
        }
        let start = hint.start() - last_run_of(&text[examined..hint.start()], is_name_char).len();
        examined = hint.end() + run_of(&text[hint.end()..], is_name_char).len();
        let before = &text[..start];
        let name = &text[start..examined];
        let after = &text[examined..];
        let as_call = if after.starts_with('(') { names::rank_of_call(name) } else { None };
        let Some(rank) = as_call.or(*ranks.entry(name).or_insert_with(|| names::rank_of(name))) else { continue };
        if name.eq_ignore_ascii_case("key") && names::is_plain_kind(last_word(before)) {
            continue;
        }
        quoting = quoting.moved_to(text, start);
        Occurrence { text, dialect, before, name, rank, quoting, found: &mut *found }.read(after);
    }
}

fn last_word(text: &str) -> &str {
    last_run_of(last_line(text).trim_end_matches(' '), char::is_alphabetic)
}

/// As a default or the value of a `#define` is, and an item in a list of names is not.
fn is_last_literal(text: &str) -> bool {
    literal(text).is_some_and(|quoted| !quoted.rest.trim_start().starts_with([',', ']', '}']))
}

/// One name where it stands in the text. The files beside this one add the ways of reading its value.
struct Occurrence<'a, 'found> {
    text: &'a str,
    dialect: Dialect,
    before: &'a str,
    name: &'a str,
    rank: Rank,
    quoting: Quoting,
    found: &'found mut Vec<&'a str>,
}

impl<'a> Occurrence<'a, '_> {
    fn read(&mut self, after: &'a str) {
        if pairs::is_named(self.before) {
            self.read_pair(after);
        }
        if self.before.strip_suffix(QUOTES).is_some_and(|opening| opening.trim_end().ends_with('('))
            && let Some(default) = pairs::default_in_call(after).and_then(|rest| literal(rest.trim_start()))
        {
            self.mask_if_secret(default.content, self.least_look(Separator::Equals, after).max(Look::Words));
        }
        let known = self.found.len();
        match self.separator(after) {
            Some((Separator::Tag, rest)) => self.read_element(rest, self.least_look(Separator::Tag, rest)),
            Some((Separator::Call, rest)) => self.read_call(rest),
            Some((separator, rest)) => self.read_value(rest, separator, self.least_look(separator, rest)),
            None => {}
        }
        // The name may have one of several values, as in `user, password = "…", "…"`.
        if self.found.len() == known || self.dialect == Dialect::Code {
            self.read_nearby(after);
        }
    }

    /// The surer the name and the plainer the syntax, the less the value has to show.
    fn least_look(&self, separator: Separator, rest: &str) -> Look {
        let is_constant = !self.name.contains(char::is_lowercase);
        let is_passphrase =
            || self.name == "secret" && literal(rest.trim_start()).is_some_and(|quoted| quoted.content.contains(' '));
        match (self.rank, self.dialect, separator) {
            (Rank::Hint | Rank::Login, ..) => Look::Random,
            // The scripts of a manifest set variables.
            (_, Dialect::Labels, Separator::Equals) if is_constant && rest.starts_with(char::is_alphanumeric) => {
                Look::Mixed
            }
            (_, Dialect::Labels, _) => Look::Random,
            (Rank::Likely, Dialect::Settings | Dialect::Shell, Separator::Equals) if is_constant => Look::Words,
            (Rank::Likely, _, Separator::Equals | Separator::Colon) if is_passphrase() => Look::Words,
            (Rank::Likely, ..) => Look::Mixed,
            (_, Dialect::Code, Separator::Loose | Separator::Space) if is_constant && is_last_literal(rest) => {
                Look::Words
            }
            (_, Dialect::Code, Separator::Loose) if self.is_environment_fallback(rest) => Look::Words,
            // As in SQL's `PASSWORD 'word'`, and in a command that is written as a list.
            (Rank::Password, Dialect::Code, Separator::Space) if self.quoting.is_code() && rest.starts_with('\'') => {
                Look::Words
            }
            (Rank::Password, Dialect::Settings, Separator::Loose) if self.name.starts_with("--") => Look::Words,
            (_, _, Separator::Space) if self.is_directive(rest) => Look::Words,
            (_, _, Separator::Loose | Separator::Space) | (_, Dialect::Prose, Separator::Colon | Separator::Tag) => {
                Look::Mixed
            }
            (_, Dialect::Code | Dialect::Prose, _) => Look::Words,
            _ => Look::Label,
        }
    }

    /// As in `process.env.PASSWORD || "word"`.
    fn is_environment_fallback(&self, rest: &str) -> bool {
        let operator = &self.text[self.before.len() + self.name.len()..range_of(rest, self.text).start];
        self.name.contains("env.") && matches!(operator.trim(), "||" | "??")
    }

    /// Whether the name and one word are all that a line of settings has, as in `ENV PASSWORD word`.
    fn is_directive(&self, rest: &str) -> bool {
        let opening = last_line(self.before).trim();
        let is_alone = || rest.starts_with(QUOTES) || !blocks::without_comment(first_line(rest)).contains(BLANKS);
        (opening == "ENV" || opening.is_empty() && self.dialect == Dialect::Settings) && is_alone()
    }

    fn starts_line(&self) -> bool {
        let opening = last_line(self.before).trim_start_matches([' ', '\t', '-', '#', ';', '"', '\'']);
        opening.is_empty() || is_among(opening.trim_end(), "export env arg set local readonly")
    }

    /// Adds the secret in `value` to those found, if it looks at `least` so much like one, and tells whether it did.
    fn mask_if_secret(&mut self, value: &'a str, least: Look) -> bool {
        let value = value.trim();
        let is_in_text = matches!(self.dialect, Dialect::Code | Dialect::Prose);
        // In code, a word after `auth_token` rather names a kind of token, and one after `client_key` a setting.
        let may_be_passphrase = value.len() >= 12 && self.name.to_ascii_lowercase().contains("secret");
        let is_rather_name = self.rank == Rank::Credential && is_in_text && !may_be_passphrase;
        let least = if is_rather_name { least.max(Look::Mixed) } else { least };
        let secret = match value.contains('\n') {
            true => secret_in(first_line(value), least).map(|_| value),
            false => secret_in(value, least),
        };
        let secret = secret.filter(|secret| !self.is_own_name(secret) && !self.is_plain_id(secret));
        self.found.extend(secret);
        secret.is_some()
    }

    /// As in `NEW_PASSWORD = "newpassword"` and `CSRF_TOKEN = "web4uCsrfToken"`.
    fn is_own_name(&self, value: &str) -> bool {
        let letters = |text: &str| text.to_ascii_lowercase().replace(['-', '_', '.'], "");
        let name = letters(self.name);
        let value = letters(value);
        let may_have_prefix = self.rank == Rank::Likely && self.name.contains('_') && self.dialect == Dialect::Code;
        name.ends_with(&value) || may_have_prefix && value.ends_with(&name)
    }

    /// A bare `key` is mostly that of a map, and then often a UUID or too short for a secret.
    fn is_plain_id(&self, value: &str) -> bool {
        let is_uuid = value.len() == 36 && value.matches('-').count() == 4;
        self.rank <= Rank::Login && (value.len() < 12 || is_uuid && self.name.eq_ignore_ascii_case("key"))
    }
}
