//! Feature vectors, and the evaluator that turns one into a score.

use std::fmt::Display;

use enum_map::{EnumArray, EnumMap};
use serde::{Deserialize, Serialize};

/// The value of each feature of the enum `F` for one candidate. A feature that is not set is 0.
pub type Features<F> = EnumMap<F, f32>;

/// A linear model, which has a weight for each feature.
#[derive(Deserialize)]
#[serde(bound = "EnumMap<F, f32>: Deserialize<'de>", transparent)]
pub struct Linear<F: EnumArray<f32>> {
    pub weights: EnumMap<F, f32>,
}

impl<F: EnumArray<f32> + Copy> Linear<F> {
    /// What each feature adds to the score.
    pub fn terms(&self, features: &Features<F>) -> impl Iterator<Item = (F, f32)> {
        self.weights.iter().map(|(feature, weight)| (feature, weight * features[feature]))
    }

    /// The terms are added in the order of the enum, so reordering it can change the last bit of a score.
    pub fn score(&self, features: &Features<F>) -> f32 {
        self.terms(features).map(|(_, term)| term).sum()
    }

    /// The logistic function of the score.
    pub fn probability(&self, features: &Features<F>) -> f32 {
        1.0 / (1.0 + (-self.score(features)).exp())
    }
}

/// The name that a feature has in its data file.
pub fn name_of(feature: impl Serialize) -> impl Display {
    std::fmt::from_fn(move |formatter| feature.serialize(formatter))
}

/// Lists the terms of a score for `--explain`, the largest first: `words=3.10 name=1.25 test=-2.00`.
pub fn explanation(terms: impl Iterator<Item = (impl Display, f32)>) -> String {
    let mut terms: Vec<_> = terms.filter(|(_, term)| term.abs() >= 0.005).collect();
    terms.sort_by(|a, b| b.1.total_cmp(&a.1));
    Vec::from_iter(terms.iter().map(|(name, term)| format!("{name}={term:.2}"))).join(" ")
}
