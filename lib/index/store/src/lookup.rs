//! What a query asks of the postings.

use crate::format::postings::Field;

/// More of a literal's trigrams would rule out next to nothing.
const MAX_TRIGRAMS: usize = 40;

/// A condition on a file. Only a term is exact: a literal or a word may admit extra files, but loses none.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Lookup {
    /// The field must be one of files.
    Term(Field, String),
    /// Some bytes, in any case of ASCII.
    Literal(Vec<u8>),
    /// A text in this very case, with no ASCII letter, digit or underscore on either side.
    Word(String),
    /// With no parts, this admits every file.
    All(Vec<Lookup>),
    Any(Vec<Lookup>),
}

impl Lookup {
    pub const EVERY_FILE: Self = Self::All(Vec::new());

    pub fn term(field: Field, term: &str) -> Self {
        Self::Term(field, term.to_owned())
    }

    pub fn any(choices: Vec<Self>) -> Self {
        if choices.contains(&Self::EVERY_FILE) { Self::EVERY_FILE } else { Self::Any(choices) }
    }

    /// About how much memory it takes.
    pub fn bytes(&self) -> usize {
        size_of::<Self>()
            + match self {
                Self::Term(_, text) | Self::Word(text) => text.len(),
                Self::Literal(bytes) => bytes.len(),
                Self::All(parts) | Self::Any(parts) => parts.iter().map(Self::bytes).sum(),
            }
    }
}

/// The first trigrams of a literal, as the index has them.
pub fn trigrams_of(literal: &[u8]) -> Vec<[u8; 3]> {
    let lower = literal.to_ascii_lowercase();
    lower.array_windows().filter(|trigram| !trigram.contains(&b'\n')).take(MAX_TRIGRAMS).copied().collect()
}
