//! The closed set of words for what one file is to another.

use cx_record::Word;

/// What the found file is to the given one. The more particular come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Relation {
    Header,
    Source,
    Generated,
    Origin,
    Test,
    Tested,
    Wrapper,
    Interface,
    Implementation,
    Guide,
    Importer,
    Import,
    Mention,
    Cochange,
    Similar,
    Namesake,
    Neighbor,
}

impl Relation {
    /// Relations of one tier compete by their weight; a lower tier says more, whatever it weighs.
    pub(super) fn tier(self) -> Self {
        match self {
            Self::Import | Self::Mention | Self::Cochange => Self::Importer,
            other => other,
        }
    }
}

impl Word for Relation {
    const ALL: &'static [Self] = &[
        Self::Header,
        Self::Source,
        Self::Generated,
        Self::Origin,
        Self::Test,
        Self::Tested,
        Self::Wrapper,
        Self::Interface,
        Self::Implementation,
        Self::Guide,
        Self::Importer,
        Self::Import,
        Self::Mention,
        Self::Cochange,
        Self::Similar,
        Self::Namesake,
        Self::Neighbor,
    ];

    fn as_str(self) -> &'static str {
        match self {
            Self::Header => "header",
            Self::Source => "source",
            Self::Generated => "generated",
            Self::Origin => "origin",
            Self::Test => "test",
            Self::Tested => "tested",
            Self::Wrapper => "wrapper",
            Self::Interface => "interface",
            Self::Implementation => "implementation",
            Self::Guide => "guide",
            Self::Importer => "importer",
            Self::Import => "import",
            Self::Mention => "mention",
            Self::Cochange => "cochange",
            Self::Similar => "similar",
            Self::Namesake => "namesake",
            Self::Neighbor => "neighbor",
        }
    }
}

impl From<Relation> for cx_record::Relation {
    fn from(relation: Relation) -> Self {
        Self::parse(relation.as_str()).unwrap_or(Self::None)
    }
}
