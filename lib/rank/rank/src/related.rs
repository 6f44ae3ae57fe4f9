//! The features of `cx-related`. Their weights are in `data/related.toml`.

use std::sync::LazyLock;

use enum_map::EnumMap;
use serde::Deserialize;

use crate::data::{feature_set, parse, table};
use crate::decay::Decay;
use crate::linear::Linear;

pub static RELATED: LazyLock<RelatedModel> = LazyLock::new(|| parse(include_str!("../data/related.toml")));

feature_set! {
    /// What is measured of a file that may be related to a given one, the seed.
    Feature:
    Twin = "By their names, the two are a test and its subject, or a header and its source.",
    Name = "The share of words that the two names have in common.",
    SameFolder = "It lies in the seed's folder, which counts less for a folder of many files.",
    Guide = "It is the nearest README or `AGENTS.md`.",
    Cochange = "The square root of the share of the seed's commits that changed this file too.",
    ReverseCochange = "The square root of the share of this file's commits that changed the seed too.",
    UsesSeed = "The logarithm of the seed's names that it uses, each counted by its rarity.",
    UsedBySeed = "The same for its names that the seed uses.",
    Subtyping = "A type of one extends or implements a type of the other, which counts less when many files do.",
    Linked = "Either file uses the other.",
    Bridge = "It shares a rare string and is code in another language, so that no import could tie the two.",
    Wrapper = "It defines a decorator or middleware that runs around the seed's code.",
    Generation = "One of the two is generated from the other.",
    Mentions = "The logarithm of the rare strings and names that both have, each counted by its rarity.",
    Vocabulary = "The square root of the share of the seed's uncommon identifiers that it has, less for a long file.",
    Bias = "Always 1.",
    Activity = "The logarithm of how much it has changed lately.",
    Nearness = "How near the two folders are to each other.",
    Vendored = "It is vendored, and the seed is not.",
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Weight {
    full: f32,
    #[serde(default)]
    quick: f32,
}

table!(Commits of f32: usual_files, prior);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RelatedModel {
    pub cochange_decay: Decay,
    pub activity_decay: Decay,
    pub commits: Commits,
    file: EnumMap<Feature, Weight>,
}

impl RelatedModel {
    /// The model for when every feature is measured.
    pub fn full(&self) -> Linear<Feature> {
        Linear { weights: EnumMap::from_fn(|feature| self.file[feature].full) }
    }

    /// The model for when only history and paths are looked at.
    pub fn quick(&self) -> Linear<Feature> {
        Linear { weights: EnumMap::from_fn(|feature| self.file[feature].quick) }
    }
}
