//! The features that cx ranks by, and the models that weigh them. `docs/ranking.md` is the guide.
//!
//! Each tool has a module here that names its features, and a file in `data/` with their weights. The crates that
//! read the index compute the features.
//!
//! Internal to cx: the API may change in any release.

mod data;
mod decay;
pub mod gather;
pub mod grep;
mod linear;
pub mod locate;
pub mod related;
pub mod search;
mod trees;
mod words;

pub use decay::Decay;
/// Builds [`Features`] from one `Feature => value` line for each feature.
pub use enum_map::enum_map as features;
pub use linear::{Features, Linear, explanation, name_of};
pub use trees::Trees;
pub use words::{WORDS, WordList};

#[cfg(test)]
mod tests {
    use std::sync::LazyLock;

    use super::*;

    #[test]
    fn every_data_file_has_exactly_the_names_that_the_code_has() {
        LazyLock::force(&search::SEARCH);
        LazyLock::force(&gather::GATHER);
        LazyLock::force(&related::RELATED);
        LazyLock::force(&grep::GREP);
        LazyLock::force(&locate::FILES);
        LazyLock::force(&locate::BLOCKS);
        LazyLock::force(&WORDS);
    }

    #[test]
    fn a_missing_or_unknown_feature_is_an_error() {
        let is_valid = |text| toml::from_str::<Linear<grep::DefinitionFeature>>(text).is_ok();
        assert!(is_valid("size = 1.0\npublic = 1.0"));
        assert!(!is_valid("size = 1.0"));
        assert!(!is_valid("size = 1.0\npublic = 1.0\ncolour = 1.0"));
    }
}
