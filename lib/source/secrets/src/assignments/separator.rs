//! What joins a name to its value.

use super::Occurrence;
use crate::dialect::Dialect;
use crate::literals::literal;
use crate::names::Rank;
use crate::pairs;
use crate::slices::{BLANKS, QUOTES, clip, first_line, last_line, last_run_of, run_of};
use crate::word_list::is_among;
use cx_text::words::is_identifier_char;

/// How a name and what follows it are joined.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Separator {
    Equals,
    Colon,
    /// A comparison, a fallback, or the next argument.
    Loose,
    Call,
    Space,
    /// The `>` of a tag.
    Tag,
}

/// The longer of two that start alike comes first.
const OPERATORS: [(&str, Separator); 25] = [
    ("===", Separator::Loose),
    ("!==", Separator::Loose),
    ("==", Separator::Loose),
    ("!=", Separator::Loose),
    ("||=", Separator::Equals),
    ("??=", Separator::Equals),
    ("::=", Separator::Equals),
    (":=", Separator::Equals),
    ("?=", Separator::Equals),
    ("+=", Separator::Equals),
    ("=>", Separator::Equals),
    ("<-", Separator::Equals),
    ("=", Separator::Equals),
    ("||", Separator::Loose),
    ("??", Separator::Loose),
    ("?:", Separator::Loose),
    ("-> ", Separator::Loose),
    ("or ", Separator::Loose),
    ("to ", Separator::Loose),
    ("is: ", Separator::Loose),
    ("is ", Separator::Loose),
    ("| ", Separator::Loose),
    (":", Separator::Colon),
    ("：", Separator::Colon),
    ("(", Separator::Call),
];

impl<'a> Occurrence<'a, '_> {
    pub(super) fn separator(&mut self, after: &'a str) -> Option<(Separator, &'a str)> {
        if self.before.ends_with('<') || last_run_of(last_line(self.before), |c| c != ' ' && c != '>').starts_with('<')
        {
            let end = clip(after, 100).find(['>', '\n']).filter(|_| after.starts_with(['>', ' ']));
            if let Some(content) = end.and_then(|end| after[end..].strip_prefix('>')) {
                return Some((Separator::Tag, content));
            }
        }
        if self.name.eq_ignore_ascii_case("identified") {
            let by = clip(after, 60).to_ascii_lowercase().find(" by ")?;
            return Some((Separator::Space, &after[by + " by ".len()..]));
        }
        if self.name.starts_with("--")
            && self.before.ends_with("- ")
            && let Some(item) = after.strip_prefix(['\r', '\n']).and_then(|below| below.trim_start().strip_prefix("- "))
        {
            return (!item.starts_with('-')).then_some((Separator::Loose, item));
        }
        let unquoted = after.strip_prefix('\\').unwrap_or(after).strip_prefix(QUOTES);
        let is_key = unquoted.is_some() || self.before.ends_with(':');
        let mut rest = unquoted.unwrap_or(after);
        if unquoted.is_some() {
            let is_whole = self.before.ends_with(QUOTES) || self.before.ends_with(':');
            let opening = self.before.trim_end_matches(QUOTES);
            let is_branch = opening.ends_with("? ") || opening.ends_with("\" | ") || opening.ends_with("' | ");
            if !is_whole || is_branch {
                self.rank = self.rank.min(Rank::Likely);
            }
            if let Some(content) = rest.strip_prefix('>') {
                // Only an attribute such as `name` says what the element holds.
                if !pairs::is_named(self.before) {
                    self.rank = self.rank.min(Rank::Likely);
                }
                return Some((Separator::Tag, content));
            }
        }
        if let Some(argument) = rest.trim_start_matches(BLANKS).strip_prefix(',') {
            return self.is_followed_by_value(is_key, argument).then_some((Separator::Loose, argument.trim_start()));
        }
        rest = if is_key { rest.trim_start_matches([']', ')']) } else { rest.trim_start_matches("**") };
        let is_spaced = rest.starts_with(BLANKS);
        rest = self.after_type(rest).unwrap_or(rest).trim_start_matches(BLANKS);
        if rest.starts_with("{\"") && !is_spaced {
            return Some((Separator::Call, rest));
        }
        match OPERATORS.iter().find(|(operator, _)| rest.starts_with(operator)) {
            Some((_, Separator::Call)) => Some((Separator::Call, rest)),
            Some((_, Separator::Colon)) if rest.starts_with("::") && self.dialect == Dialect::Code => None,
            Some((_, Separator::Colon)) if self.dialect == Dialect::Make && last_line(self.before).is_empty() => None,
            Some((operator, separator)) => Some((*separator, &rest[operator.len()..])),
            None => is_spaced.then_some((Separator::Space, rest)),
        }
    }

    /// Whether the argument after the name is its value, as in `set("password", "…")`, and not just the next item.
    fn is_followed_by_value(&self, is_key: bool, argument: &str) -> bool {
        let opening = self.before.trim_end_matches(QUOTES).trim_end();
        let is_compared = opening.ends_with("cmp(") || opening.ends_with("equals(");
        let is_next_key = literal(argument.trim_start()).is_some_and(|it| it.rest.trim_start().starts_with([':', '=']));
        let may_wrap = opening.ends_with('(') || self.name.starts_with("--");
        let is_on_line = !first_line(clip(argument, 100)).trim().is_empty();
        let is_constant = !self.name.contains(char::is_lowercase);
        // A list of a form's fields has `password1` after `password`.
        let is_first_argument = opening.strip_suffix('(').is_some_and(|callee| callee.ends_with(is_identifier_char));
        let field = self.name.trim_end_matches('1');
        let number = literal(argument.trim_start()).and_then(|next| next.content.strip_prefix(field));
        let is_next_field = !is_first_argument && matches!(number, Some("1" | "2"));
        (is_key || is_constant || is_compared) && !is_next_key && !is_next_field && (is_on_line || may_wrap)
    }

    /// The `=` of a declaration such as `password: &str =`, `password[] =` or `Password { get; set; } =`.
    fn after_type(&self, after: &'a str) -> Option<&'a str> {
        let is_type_char = |c: char| is_identifier_char(c) || " :&'<>[]?!.|*".contains(c);
        let near = clip(after, 60);
        let written = match near.trim_start().starts_with("{ get") {
            true => run_of(near, |c| c != '=' && c != '\n'),
            false => run_of(near, is_type_char),
        };
        let is_type = written.starts_with([':', '[', '?', '!']) && !written.starts_with("::")
            || written.contains("{ get")
            || is_among(written.trim().trim_start_matches("As "), "string []byte text");
        let rest = &after[written.len()..];
        let is_assigned = written.ends_with([' ', ']']) && rest.starts_with('=') && !rest[1..].starts_with(['=', '>']);
        (is_type && is_assigned && matches!(self.dialect, Dialect::Code | Dialect::Prose)).then_some(rest)
    }
}
