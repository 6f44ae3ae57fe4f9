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
    /// The logarithm of its lines.
    Size,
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
}

pub const SIGNAL_COUNT: usize = Signal::IsVendored as usize + 1;

impl Signal {
    /// With all signals measured, and with only those of history and names. `docs/related.md` has the method.
    pub const fn weights(self) -> (f32, f32) {
        match self {
            Self::Base => (-8.0, -8.0),
            Self::Together => (5.0, 5.0),
            Self::Loyalty => (1.0, 1.0),
            Self::Activity => (0.5, 0.5),
            Self::Size => (0.2, 0.2),
            Self::Twin => (2.0, 2.0),
            Self::Name => (1.0, 1.0),
            Self::SameFolder => (0.5, 0.5),
            Self::Nearness => (1.0, 1.0),
            Self::Uses => (1.0, 0.0),
            Self::Used => (0.6, 0.0),
            Self::Mentions => (1.0, 0.0),
            Self::Subtyping => (1.0, 0.0),
            // Too rare in the fitted commits, or worth reading though they seldom change: these are set by judgement.
            Self::Generation => (3.0, 0.0),
            Self::Wraps => (2.0, 0.0),
            Self::Guides => (2.0, 0.0),
            Self::IsVendored => (-2.0, -2.0),
        }
    }
}

/// A commit counts half when this many have followed it.
pub const HALF_WEIGHT_AGE: f32 = 500.0;
/// A commit of more files than this counts in inverse proportion to its size.
pub const FOCUSED_COMMIT_FILES: f32 = 6.0;
/// A commit of more files than this says nothing about any two of them.
pub const MAX_COMMIT_FILES: u32 = 100;
/// Added to the weight of a file's commits, so that a single one is no certainty.
pub const PRIOR_COMMITS: f32 = 0.5;
