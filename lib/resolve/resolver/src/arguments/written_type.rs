//! Reads a written type into words and marks that can be compared.

use cx_language::conventions::keywords::{MUTABLE, NOT_IN_TYPES};
use cx_text::words::is_identifier_char;

use super::brackets;

/// The words and marks of a type, without what only spells it differently: qualifiers, lifetimes and annotations.
pub fn tokens(written: &str) -> Vec<String> {
    let mut tokens: Vec<String> = Vec::new();
    let mut rest = without_annotations(written.trim());
    while let Some(first) = rest.chars().next() {
        let after_word = rest.strip_prefix('\'').unwrap_or(rest).trim_start_matches(is_identifier_char);
        let (token, mut after) = rest.split_at((rest.len() - after_word.len()).max(first.len_utf8()));
        let qualified = after.strip_prefix("::").or_else(|| after.strip_prefix(['.', '\\']));
        // A mutable reference is a type of its own.
        let is_mutable_reference = token == MUTABLE && tokens.last().is_some_and(|last| last == "&");
        if let Some(name) = qualified.filter(|name| is_identifier_char(first) && name.starts_with(is_identifier_char)) {
            after = name;
        } else if first == '\'' && !after.starts_with('\'') {
            after = after.trim_start_matches([',', ' ']);
        } else if token == ">" && tokens.last().is_some_and(|last| last == "<") {
            // The brackets held only lifetimes.
            tokens.pop();
        } else if is_mutable_reference || !NOT_IN_TYPES.contains(token) {
            tokens.push(token.to_owned());
        }
        rest = without_annotations(after.trim_start());
    }
    tokens
}

pub fn without_annotations(mut text: &str) -> &str {
    while let Some(rest) = text.strip_prefix('@') {
        let rest = rest.trim_start_matches(|c| is_identifier_char(c) || c == '.');
        let end = if rest.starts_with('(') { brackets::split(rest, 0).map_or(0, |list| list.end) } else { 0 };
        text = rest[end..].trim_start();
    }
    text
}
