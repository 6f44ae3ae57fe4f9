//! The kinds of character that o200k tells apart when it splits a text.

#[derive(Clone, Copy, PartialEq)]
pub enum Class {
    Upper,
    Lower,
    /// A letter that has no case.
    Caseless,
    /// An accent or the like.
    Mark,
    Number,
    Space,
    Other,
}

static RANGES: &[(char, char, Class)] = &include!(concat!(env!("OUT_DIR"), "/classes.rs"));

impl Class {
    #[inline]
    pub fn of(character: char) -> Self {
        match character {
            'a'..='z' => Self::Lower,
            'A'..='Z' => Self::Upper,
            '0'..='9' => Self::Number,
            ' ' | '\t'..='\r' => Self::Space,
            '\0'..='\x7f' => Self::Other,
            _ => match RANGES.get(RANGES.partition_point(|&(_, last, _)| last < character)) {
                Some(&(first, _, class)) if first <= character => class,
                _ => Self::Other,
            },
        }
    }

    pub fn may_be_upper(self) -> bool {
        matches!(self, Self::Upper | Self::Caseless | Self::Mark)
    }

    pub fn may_be_lower(self) -> bool {
        matches!(self, Self::Lower | Self::Caseless | Self::Mark)
    }

    pub fn is_punctuation(self) -> bool {
        matches!(self, Self::Other | Self::Mark)
    }
}
