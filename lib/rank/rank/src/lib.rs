//! Ranking features and their weights.
