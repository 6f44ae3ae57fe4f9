//! Decides which branches of `#if` the grammar sees: all that can stand one after another.

use super::tokens::{Place, Token};

struct Conditional {
    /// The depth of brackets at the `#if`.
    depth: i64,
    is_in_hidden: bool,
    /// Where the first branch that is shown starts, counted in tokens shown.
    first_shown: usize,
}

pub fn hide_clashing_branches(tokens: &mut [Token<'_>]) {
    let mut open: Vec<Conditional> = Vec::new();
    let mut depth = 0;
    let mut shown = 0;
    let mut last = ";";
    let mut is_hidden = false;
    for at in 0..tokens.len() {
        let token = tokens[at];
        let word = |ahead: usize| tokens.get(at + ahead).filter(|next| next.place == token.place).map(|next| next.text);
        if token.place == Place::Directive(token.at) {
            match (word(1), open.last()) {
                (Some("if" | "ifdef" | "ifndef"), _) => {
                    open.push(Conditional { depth, is_in_hidden: is_hidden, first_shown: shown });
                    // What is switched off for good need not be code at all.
                    is_hidden |= word(2) == Some("0") && word(3).is_none();
                }
                (Some("else" | "elif" | "elifdef" | "elifndef"), Some(conditional)) => {
                    let is_complete = shown == conditional.first_shown || matches!(last, ";" | "}" | "," | ":");
                    is_hidden = conditional.is_in_hidden || depth != conditional.depth || !is_complete;
                }
                (Some("endif"), _) => is_hidden = open.pop().is_some_and(|conditional| conditional.is_in_hidden),
                _ => {}
            }
        } else if token.place == Place::Code && is_hidden {
            tokens[at].place = Place::Hidden;
        } else if token.place == Place::Code {
            depth += i64::from(matches!(token.text, "{" | "(")) - i64::from(matches!(token.text, "}" | ")"));
            (shown, last) = (shown + 1, token.text);
        }
    }
}
