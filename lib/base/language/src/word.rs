//! Lists of words, and closed sets of words as enums.

/// A list of words or marks in the table.
pub type Words = &'static [&'static str];

/// A long list, written as one string with white space between its words.
#[derive(Clone, Copy)]
pub struct WordList(pub(crate) &'static str);

impl WordList {
    pub fn iter(self) -> impl Iterator<Item = &'static str> {
        self.0.split_ascii_whitespace()
    }

    pub fn contains(self, word: &str) -> bool {
        // The search for a substring is quick, and rules out nearly all other words.
        self.0.contains(word) && self.iter().any(|listed| listed == word)
    }
}

/// One of a closed set of words.
pub trait Word: Copy + PartialEq + 'static {
    const ALL: &'static [Self];

    fn as_str(self) -> &'static str;

    fn parse(text: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|word| word.as_str() == text)
    }
}

/// Declares an enum of words. The crate that uses this must depend on `serde`.
///
/// The index stores a word by its position, so reordering a stored set changes the index format.
#[macro_export]
macro_rules! words {
    ($(#[$attribute:meta])* $set:ident { $($(#[$about:meta])* $variant:ident = $text:literal),* $(,)? }) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
        pub enum $set { $($(#[$about])* #[serde(rename = $text)] $variant),* }

        impl $crate::Word for $set {
            const ALL: &'static [Self] = &[$(Self::$variant),*];

            fn as_str(self) -> &'static str {
                match self { $(Self::$variant => $text),* }
            }
        }

        impl std::fmt::Display for $set {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.pad($crate::Word::as_str(*self))
            }
        }
    };
}
