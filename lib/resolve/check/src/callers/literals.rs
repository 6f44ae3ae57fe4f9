//! Literals, whose type is plain to see, and the written types that take them.

#[derive(Clone, Copy, PartialEq)]
pub enum Literal {
    Number,
    Text,
    Boolean,
    /// `null`, or a closure: it takes its type from the parameter.
    Other,
}

pub fn literal_kind(text: &str) -> Option<Literal> {
    let is_closure =
        text.starts_with(['|', '{', '[']) || text.contains("=>") || text.contains(" -> ") || text.contains(" _)");
    match text {
        "true" | "false" => Some(Literal::Boolean),
        "nil" | "null" | "NULL" | "nullptr" | "None" | "undefined" => Some(Literal::Other),
        _ if text.starts_with('"') && text.ends_with('"') || text.starts_with('\'') && text.ends_with('\'') => {
            Some(Literal::Text)
        }
        _ if text.trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit()) => Some(Literal::Number),
        _ if is_closure || text.ends_with(".into()") || text.ends_with("default()") => Some(Literal::Other),
        _ => None,
    }
}

/// The kind of literal that a plain type takes.
pub fn literal_kind_of(written: &[String]) -> Option<Literal> {
    const NUMBERS: &str =
        "int integer uint long short float double number byte i u f usize isize size_t ssize_t int_t uint_t";
    let text = written.concat().to_lowercase().replace(|c: char| c.is_ascii_digit(), "");
    match text.trim_start_matches("unsigned").trim_matches(['&', '?']) {
        "string" | "str" | "char*" | "charsequence" => Some(Literal::Text),
        "bool" | "boolean" => Some(Literal::Boolean),
        word if NUMBERS.split(' ').any(|number| number == word) => Some(Literal::Number),
        _ => None,
    }
}
