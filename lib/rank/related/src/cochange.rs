//! Files that changed in the same commits.

use cx_record::count_of;
use cx_store::{Commit, FileId, History};
use rustc_hash::FxHashMap;

use super::weights::{
    ACTIVITY_HALF_LIFE, FOCUSED_COMMIT_FILES, HALF_WEIGHT_AGE, MAX_COMMIT_FILES, PRIOR_COMMITS, Signal,
};
use super::{Evidence, Findings, Relation};

/// Each with a weight for how few files it changed.
fn focused_commits(history: &History, file: FileId) -> impl Iterator<Item = (&Commit, f32)> {
    let commits = history.of(file).filter(|commit| commit.size <= MAX_COMMIT_FILES);
    commits.map(|commit| (commit, (FOCUSED_COMMIT_FILES / commit.size as f32).min(1.0)))
}

/// Each with a weight for that and for its age.
fn telling_commits(history: &History, file: FileId) -> impl Iterator<Item = (&Commit, f32)> {
    focused_commits(history, file).map(|(commit, focus)| (commit, focus / (1.0 + commit.age as f32 / HALF_WEIGHT_AGE)))
}

/// How much `file` has changed lately.
pub fn activity(history: &History, file: FileId) -> f32 {
    focused_commits(history, file).map(|(commit, focus)| focus / (commit.age as f32 / ACTIVITY_HALF_LIFE).exp2()).sum()
}

pub fn add(findings: &mut Findings<'_>, history: &History) {
    let mut together = FxHashMap::<FileId, (u32, f32)>::default();
    for (commit, weight) in telling_commits(history, findings.seed) {
        for &file in &commit.files {
            let (count, sum) = together.entry(file).or_default();
            (*count, *sum) = (*count + 1, *sum + weight);
        }
    }
    let Some((total, own)) = together.remove(&findings.seed) else { return };
    let commits = count_of(total as usize, "commit");
    for (file, (count, weight)) in together {
        let why = format!("changed together in {count} of {commits}");
        let evidence = Evidence { count, ..Evidence::of_file(Relation::Cochange, why) };
        findings.add(file, Signal::Together, (weight / (own + PRIOR_COMMITS)).sqrt(), evidence);
        let theirs: f32 = telling_commits(history, file).map(|(_, weight)| weight).sum();
        findings.measure(file, Signal::Loyalty, (weight / (theirs + PRIOR_COMMITS)).sqrt());
    }
}
