//! What the caller chooses about a search.

use cx_rank::search::FileFeature;

cx_record::words! {
    /// Whether to rank by words, by vectors or by both.
    #[derive(Default)]
    Mode { Keyword = "keyword", Semantic = "semantic", #[default] Hybrid = "hybrid" }
}

impl Mode {
    pub(super) fn uses(self, feature: FileFeature) -> bool {
        use FileFeature::*;
        match feature {
            Meaning | Gist | Deep | Card => self != Self::Keyword,
            Words | Extent | Opening | Name | Folder | Symbol | Named | Mention | Quote | Precedent => {
                self != Self::Semantic
            }
            _ => true,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Options {
    pub mode: Mode,
    /// The most records; 0 for all.
    pub limit: usize,
    /// The most records of one file, from 1.
    pub per_file: usize,
    pub explain: bool,
}
