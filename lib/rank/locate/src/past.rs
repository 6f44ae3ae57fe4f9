//! What a file's own history says of its being changed again.

use cx_rank::Features;
use cx_rank::gather::GATHER;
use cx_rank::locate::FileFeature as Feature;
use cx_store::{Commit, FileId, History};

/// This many commits are the recent ones.
const RECENT: u32 = 300;

pub fn weight_of(commit: &Commit) -> f32 {
    GATHER.commits.apply(1.0, commit.age, commit.size)
}

pub fn add_features(history: &History, file: FileId, features: &mut Features<Feature>) {
    let is_fix =
        |commit: &Commit| ["fix", "Fix", "FIX", "bug", "Bug", "BUG"].iter().any(|word| commit.message.contains(word));
    let recent = history.of(file).take_while(|commit| commit.age < RECENT).count();
    features[Feature::Commits] = history.of(file).count() as f32;
    features[Feature::Activity] = history.of(file).map(weight_of).sum();
    features[Feature::ChangeRate] = recent as f32 / history.commits().len().clamp(1, RECENT as usize) as f32;
    features[Feature::Fixes] = history.of(file).filter(|commit| is_fix(commit)).count() as f32;
    features[Feature::LastChange] = history.of(file).next().map_or(-1.0, |commit| commit.age as f32);
}
