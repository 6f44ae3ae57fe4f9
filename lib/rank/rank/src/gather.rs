//! The features of `cx-gather`. Their weights are in `data/gather.toml`.

use std::sync::LazyLock;

use serde::Deserialize;

use crate::data::{feature_set, parse, table};
use crate::decay::CommitWeight;
use crate::linear::Linear;

pub static GATHER: LazyLock<GatherModel> = LazyLock::new(|| parse(include_str!("../data/gather.toml")));

feature_set! {
    /// What is measured of a file that a change may concern. The seeds are the best matches of the search.
    FileFeature:
    Bias = "Always 1.",
    Rank = "The logarithm of its rank in the search.",
    Cochange = "The logarithm of how often it changed together with the seeds.",
    Twin = "It is the header, source or test of a seed.",
    User = "It uses what the best passages of the seeds define.",
    Definer = "It defines what those passages use.",
    Passage = "BM25 of its best chunk.",
    Named = "It defines, or is named after, a word that the task writes as code.",
    Cited = "The task has its path, or quotes one of its messages.",
    Size = "The logarithm of its size. A large file matches everything, and a pack seldom shows all its places.",
}

table!(Answers of f32: preferred, other, function_exponent);
table!(Callers of f32: question, fix, review, change);
table!(Context of f32: interface, example, frame, least_related);
table!(Cutoff of f32: listed_file, file_to_edit, relative_match, function_odds);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GatherModel {
    pub file: Linear<FileFeature>,
    pub commits: CommitWeight,
    pub answers: Answers,
    pub callers: Callers,
    pub context: Context,
    pub cutoff: Cutoff,
}
