//! Evaluates gradient-boosted trees. `fit/train.py` writes their files.

use serde::Deserialize;

/// The position of a feature, a threshold, and where to go on for a value up to it and above it. A negative number
/// there stands for a leaf, whose position is its bitwise complement.
type Split = (usize, f32, i32, i32);

#[derive(Deserialize)]
struct Tree {
    splits: Vec<Split>,
    leaves: Vec<f32>,
}

/// The weights of a logistic function that turns a score into a probability.
#[derive(Deserialize)]
struct Calibration {
    score: f32,
    /// For the logarithm of a candidate's share of the odds of all candidates.
    share: f32,
    bias: f32,
}

#[derive(Deserialize)]
pub struct Trees {
    features: Vec<String>,
    calibration: Calibration,
    trees: Vec<Tree>,
}

impl Trees {
    /// `names` are those of the values in a row. The file may lack some, so a new feature can be measured before any
    /// model has been fitted to it.
    pub fn parse(json: &str, names: &[String]) -> Result<Self, String> {
        let mut model: Self = serde_json::from_str(json).map_err(|fault| fault.to_string())?;
        let position =
            |name: &String| names.iter().position(|own| own == name).ok_or(format!("no feature is called {name}"));
        let positions = model.features.iter().map(position).collect::<Result<Vec<_>, _>>()?;
        for (feature, ..) in model.trees.iter_mut().flat_map(|tree| &mut tree.splits) {
            *feature = positions[*feature];
        }
        Ok(model)
    }

    /// The probability of each of the candidates of one query.
    pub fn probabilities(&self, rows: &[Vec<f32>]) -> Vec<f32> {
        let mut scores = vec![0.0; rows.len()];
        for tree in &self.trees {
            for (score, row) in scores.iter_mut().zip(rows) {
                *score += tree.value(row);
            }
        }
        let log_total = scores.iter().map(|score| score.exp()).sum::<f32>().ln();
        let weights = &self.calibration;
        let log_odds = |score: f32| weights.score * score + weights.share * (score - log_total) + weights.bias;
        scores.into_iter().map(|score| 1.0 / (1.0 + (-log_odds(score)).exp())).collect()
    }
}

impl Tree {
    fn value(&self, row: &[f32]) -> f32 {
        let mut node = 0;
        while node >= 0 {
            let (feature, threshold, below, above) = self.splits[node as usize];
            node = if row[feature] <= threshold { below } else { above };
        }
        self.leaves[!node as usize]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MODEL: &str = r#"{"features": ["b"], "calibration": {"score": 0, "share": 1, "bias": 0},
        "trees": [{"splits": [[0, 0.5, -1, 1], [0, 2, -2, -3]], "leaves": [0, 0.6931472, 1.609438]}]}"#;

    #[test]
    fn features_are_found_by_name_and_a_threshold_belongs_below() {
        let model = Trees::parse(MODEL, &["a".into(), "b".into()]).unwrap();
        let probabilities = model.probabilities(&[vec![9.0, 0.5], vec![9.0, 2.0], vec![0.0, 3.0]]);
        for (probability, odds) in probabilities.into_iter().zip([1.0 / 8.0, 2.0 / 8.0, 5.0 / 8.0]) {
            assert!((probability - odds / (1.0 + odds)).abs() < 1e-5, "{probability}");
        }
        assert!(Trees::parse(MODEL, &["a".into()]).is_err());
    }
}
