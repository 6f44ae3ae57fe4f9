//! Finds the secrets among the literals of an expression, such as `Secret::new("…")` or `env.KEY || "…"`.

use crate::literals::literal;
use crate::names::{self, Rank};
use crate::slices::{QUOTES, clip, last_line, last_run_of};
use crate::values::{Look, secret_in};
use crate::word_list::is_among;
use crate::words::words_of;
use cx_text::words::is_identifier_char;

const MAX_EXPRESSION_BYTES: usize = 1500;
/// Among other literals, a shorter password could as well be an option.
const MIN_ARGUMENT_BYTES: usize = 7;

/// `text` starts with the expression, which is given to a name of this `rank`.
pub fn find<'a>(text: &'a str, rank: Rank, found: &mut Vec<&'a str>) {
    let end = clip(text, MAX_EXPRESSION_BYTES).len();
    let mut at = 0;
    let mut depth = 0;
    let mut braces = 0;
    while at < end {
        let byte = text.as_bytes()[at];
        if QUOTES.contains(&char::from(byte)) || text.as_bytes()[at..].starts_with(b"<<") {
            let Some(literal) = literal(&text[at..]) else { return };
            let least = least_look(text[..at].trim_end(), literal.rest, rank, depth > 1 || braces > 0);
            let secret = least.and_then(|least| secret_in(literal.content, least));
            found.extend(secret.filter(|secret| secret.len() >= MIN_ARGUMENT_BYTES));
            at = text.len() - literal.rest.len();
            continue;
        }
        match byte {
            b'{' if opens_body(text[..at].trim_end()) => return,
            b')' | b']' | b'}' | b',' | b';' if depth == 0 => return,
            b'\n' if depth == 0 && !goes_on(&text[..at], &text[at..]) => return,
            b')' if depth == 1 && text.starts_with('(') => return,
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth -= 1,
            _ => {}
        }
        braces += i32::from(byte == b'{') - i32::from(byte == b'}');
        at += 1;
    }
}

fn opens_body(before: &str) -> bool {
    before.ends_with("=>") || before.ends_with("->") || before.contains("func") || before.starts_with('(')
}

fn goes_on(before: &str, after: &str) -> bool {
    let line = before.trim_end_matches([' ', '\r']);
    let next = clip(after, 100).trim_start();
    // A single bar rather borders a row of a table.
    line.ends_with(['+', '\\', '?'])
        || line.ends_with("||")
        || next.starts_with(['+', '?', '.'])
        || next.starts_with("||")
        || next.starts_with("|>")
}

/// What a literal must look like there; `None` if it is a key, or belongs to a key such as `id`.
fn least_look(before: &str, after: &str, rank: Rank, is_nested: bool) -> Option<Look> {
    let is_subscript = before.strip_suffix('[').is_some_and(|it| it.ends_with(is_identifier_char));
    let own_key = before.strip_suffix([':', '=']).or_else(|| before.strip_suffix("=>"));
    let own_key = own_key.map(|it| last_run_of(it.trim_end().trim_end_matches(QUOTES), is_identifier_char));
    if is_subscript || own_key.is_some_and(names::is_public_entry) {
        return None;
    }
    let callee = before.strip_suffix('(').map(|it| last_run_of(last_line(it), is_identifier_char));
    let is_looked_up = callee
        .is_some_and(|callee| words_of(callee).any(|word| is_among(word, "get getenv env var fetch read find input")));
    let is_other_field = own_key.is_some_and(|key| !key.is_empty() && !key.eq_ignore_ascii_case("default"));
    let is_last_argument = before.ends_with(',') && after.trim_start().starts_with([')', ']']);
    let may_be_made_up = match rank {
        Rank::Password | Rank::Credential | Rank::Likely => !is_looked_up,
        Rank::Login => is_last_argument,
        Rank::Hint => false,
    };
    Some(if may_be_made_up && !is_nested && !is_other_field { Look::Mixed } else { Look::Random })
}
