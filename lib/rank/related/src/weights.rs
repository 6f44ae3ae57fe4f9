//! Every weight of the ranking. A file's score is the logistic function of its weighted signals.

/// Something that is measured of a candidate.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Signal {
    /// Always 1.
    Base,
    /// The root of the share of the given file's commits that changed this one too.
    Together,
    /// The root of the share of this file's commits that changed the given one too.
    Loyalty,
    /// The logarithm of how much it has changed lately.
    Activity,
    /// Either file uses the other.
    Linked,
    /// A test and its subject by name, or a header and its source.
    Twin,
    /// The share of words that the two names have in common.
    Name,
    SameFolder,
    /// The share of folders that the two paths have in common.
    Nearness,
    /// The logarithm of the names that it uses of the given file, each by its rarity.
    Uses,
    /// Likewise, of the names that the given file uses of it.
    Used,
    /// The logarithm of the rare strings and names that both have, each by its rarity.
    Mentions,
    /// One type extends or implements another. Less when many files do.
    Subtyping,
    /// A generated file and its origin.
    Generation,
    Wraps,
    Guides,
    IsVendored,
    /// The root of the share of the given file's uncommon identifiers that it has, less for a long file.
    Vocabulary,
}

pub const SIGNAL_COUNT: usize = Signal::Vocabulary as usize + 1;

impl Signal {
    /// With all signals measured, and with only those of history and names. `docs/related.md` has the method.
    pub const fn weights(self) -> (f32, f32) {
        match self {
            Self::Base => (-7.2, -7.3),
            Self::Together => (3.1, 5.0),
            Self::Loyalty => (0.5, 1.2),
            Self::Activity => (0.3, 0.4),
            Self::Linked => (0.6, 0.0),
            Self::Twin => (1.4, 1.2),
            Self::Name => (0.6, 1.2),
            Self::SameFolder => (0.3, 0.9),
            Self::Nearness => (1.0, 1.5),
            Self::Uses => (0.2, 0.0),
            Self::Used => (0.1, 0.0),
            Self::Mentions => (1.0, 0.0),
            Self::Subtyping => (0.1, 0.0),
            Self::Vocabulary => (2.9, 0.0),
            // Too rare in the fitted commits, or worth reading though they seldom change: these are set by judgement.
            Self::Generation => (3.0, 0.0),
            Self::Wraps => (2.0, 0.0),
            Self::Guides => (1.0, 0.0),
            Self::IsVendored => (-2.0, -2.0),
        }
    }
}

/// A commit counts half when this many have followed it.
pub const HALF_WEIGHT_AGE: f32 = 500.0;
/// In a file's activity, a commit's weight halves each time that this many follow it.
pub const ACTIVITY_HALF_LIFE: f32 = 200.0;
/// A commit of more files than this counts in inverse proportion to its size.
pub const FOCUSED_COMMIT_FILES: f32 = 6.0;
/// A commit of more files than this says nothing about any two of them.
pub const MAX_COMMIT_FILES: u32 = 100;
/// Added to the weight of a file's commits, so that a single one is no certainty.
pub const PRIOR_COMMITS: f32 = 0.5;
