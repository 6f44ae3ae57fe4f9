//! Files that changed in the same commits.

use cx_rank::Decay;
use cx_rank::related::{Feature, RELATED};
use cx_record::{Relation, count_of};
use cx_store::{Commit, FileId, History};
use rustc_hash::FxHashMap;

use crate::candidates::Candidates;
use crate::evidence::Evidence;

/// A commit of more files than this says nothing about any two of them.
const MAX_COMMIT_FILES: u32 = 100;

/// The commits that changed `file`, each with a weight for its size and its age.
fn weighted_commits(history: &History, file: FileId, decay: Decay) -> impl Iterator<Item = (&Commit, f32)> {
    history.of(file).filter(|commit| commit.size <= MAX_COMMIT_FILES).map(move |commit| {
        let by_size = (RELATED.commits.usual_files / commit.size as f32).min(1.0);
        (commit, decay.apply(by_size, commit.age))
    })
}

/// How much `file` has changed lately.
pub fn activity(history: &History, file: FileId) -> f32 {
    weighted_commits(history, file, RELATED.activity_decay).map(|(_, weight)| weight).sum()
}

pub fn add(candidates: &mut Candidates<'_>, history: &History) {
    let mut together = FxHashMap::<FileId, (u32, f32)>::default();
    for (commit, weight) in weighted_commits(history, candidates.seed, RELATED.cochange_decay) {
        for &file in &commit.files {
            let (count, sum) = together.entry(file).or_default();
            *count += 1;
            *sum += weight;
        }
    }
    let Some((seed_count, seed_weight)) = together.remove(&candidates.seed) else { return };
    let commits = count_of(seed_count as usize, "commit");
    for (file, (count, weight)) in together {
        let share_of = |whole: f32| (weight / (whole + RELATED.commits.prior)).sqrt();
        let why = format!("changed together in {count} of {commits}");
        let evidence = Evidence { count, ..Evidence::of_file(Relation::Cochange, why) };
        candidates.add(file, Feature::Cochange, share_of(seed_weight), evidence);
        let own_weight = weighted_commits(history, file, RELATED.cochange_decay).map(|(_, weight)| weight).sum();
        candidates.measure(file, Feature::ReverseCochange, share_of(own_weight));
    }
}
