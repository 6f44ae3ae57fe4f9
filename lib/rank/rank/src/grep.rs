//! The features by which `cx-grep` orders hits of the same sort. Their weights are in `data/grep.toml`.

use std::sync::LazyLock;

use serde::Deserialize;

use crate::data::{feature_set, parse};
use crate::linear::Linear;

pub static GREP: LazyLock<GrepModel> = LazyLock::new(|| parse(include_str!("../data/grep.toml")));

feature_set! {
    /// What is measured of the file that a hit is in.
    FileFeature:
    Matches = "The logarithm of its number of matching lines.",
    Path = "The share of the matched words that its path has.",
    Aside = "It lies in a folder of examples, or of old or pre-release code.",
}

feature_set! {
    /// What is measured of a definition whose name a hit is in.
    DefinitionFeature:
    Size = "The logarithm of its size, up to a limit.",
    Public = "It is public.",
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GrepModel {
    pub file: Linear<FileFeature>,
    pub definition: Linear<DefinitionFeature>,
}
