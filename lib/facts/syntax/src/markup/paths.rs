//! Reads the expression languages of templates that have little more than dotted paths, such as `order.total|money`.

use super::islands::string_length;
use super::split_word;
use crate::prelude::*;

/// How a name stands in an expression.
#[derive(Clone, Copy)]
pub enum Position {
    /// It starts a path, and the template does not bind it.
    First,
    /// It follows a dot after this value.
    Member(ExprId),
    /// It follows a bar.
    Filter,
}

/// Records the use of a name, which is called if the flag is set, and gives its value.
pub type Name<'f, 's> = &'f dyn Fn(&mut Builder<'s>, &'s str, Position, bool) -> ExprId;

/// Reads `code`, a part of the source, and gives the value of its first path.
pub fn read<'s>(b: &mut Builder<'s>, code: &'s str, read_name: Name<'_, 's>) -> ExprId {
    let mut first = None;
    let mut value = ExprId::UNKNOWN;
    let mut previous = ' ';
    let mut rest = code;
    while let Some(next) = rest.chars().next() {
        let (word, after) = split_word(rest);
        if word.is_empty() {
            let in_string =
                matches!(next, '"' | '\'').then(|| string_length(&rest.as_bytes()[1..], next as u8)).flatten();
            rest = rest.get(next.len_utf8() + in_string.unwrap_or(0)..).unwrap_or_default();
            if !matches!(next, '.' | '?') && previous != ' ' {
                first.get_or_insert(std::mem::take(&mut value));
            }
            previous = if next.is_whitespace() { previous } else { next };
            continue;
        }
        let is_called = after.starts_with('(');
        let is_keyword_argument = after.starts_with('=') && !after.starts_with("==");
        let name = b.intern(word);
        value = match previous {
            _ if next.is_ascii_digit() || is_keyword_argument => ExprId::UNKNOWN,
            '.' => read_name(b, word, Position::Member(value), is_called),
            '|' => read_name(b, word, Position::Filter, true),
            _ if let Some((local, _)) = b.binding(name) => b.refer_text(word, Role::Reference, local),
            _ => read_name(b, word, Position::First, is_called),
        };
        (previous, rest) = (next, after);
    }
    first.unwrap_or(value)
}

/// A variable that the code which renders the template supplies. Only its name is known, which guides the guesses.
pub fn supplied<'s>(b: &mut Builder<'s>, name: &'s str) -> ExprId {
    b.member(ExprId::UNKNOWN, name, Space::Value)
}
