//! Literals, and the names of types that mean much the same everywhere.

use crate::word::{WordList, Words};

/// Types that take any value.
pub const ANY: Words = &["any", "unknown", "Any", "Object", "object", "interface", "impl", "auto", "mixed", "dyn"];
/// Types from which a result must be taken out before it is used.
pub const WRAPPERS: WordList = WordList("Result Option Optional Promise Future Task CompletableFuture Mono Either");
pub const NO_RESULT: Words = &["", "void", "()", "Unit", "Void"];
/// Supertypes from a library that bring no methods.
pub const MARKERS: Words = &["ABC", "Protocol", "Generic", "Serializable"];
const NUMBERS: WordList =
    WordList("int integer uint long short float double number byte i u f usize isize size_t ssize_t int_t uint_t");

/// A value whose type is plain to see.
#[derive(Clone, Copy, PartialEq)]
pub enum Literal {
    Number,
    Text,
    Boolean,
    /// `null`, or a closure: it takes its type from the parameter.
    Adaptable,
}

impl Literal {
    pub fn of_value(text: &str) -> Option<Self> {
        let is_quoted = ['"', '\''].into_iter().any(|quote| text.starts_with(quote) && text.ends_with(quote));
        let is_closure =
            text.starts_with(['|', '{', '[']) || text.contains("=>") || text.contains(" -> ") || text.contains(" _)");
        match text {
            "true" | "false" => Some(Self::Boolean),
            "nil" | "null" | "NULL" | "nullptr" | "None" | "undefined" => Some(Self::Adaptable),
            _ if is_quoted => Some(Self::Text),
            _ if text.trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit()) => Some(Self::Number),
            _ if is_closure || text.ends_with(".into()") || text.ends_with("default()") => Some(Self::Adaptable),
            _ => None,
        }
    }

    /// The kind of literal that a plain type takes. The type is given as its words and marks.
    pub fn of_type(written: &[String]) -> Option<Self> {
        let text = written.concat().to_lowercase().replace(|c: char| c.is_ascii_digit(), "");
        match text.trim_start_matches("unsigned").trim_matches(['&', '?']) {
            "string" | "str" | "char*" | "charsequence" => Some(Self::Text),
            "bool" | "boolean" => Some(Self::Boolean),
            word => NUMBERS.contains(word).then_some(Self::Number),
        }
    }
}
