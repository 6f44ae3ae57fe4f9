//! The answer of `cx-eval`: how much of what past commits changed cx would have shown, given only their messages.

mod commits;
mod keywords;
mod report;
mod scratch;

use std::path::Path;

use anyhow::{Context, Result, bail};
use cx_note::Notes;
use cx_record::count_of;
use cx_store::Config;
use serde::Deserialize;

use commits::{Commit, ModifiedFile};
use cx_diff::git::Git;
use keywords::Keywords;
pub use report::{Score, chart, verdict};
use scratch::Scratch;

/// A record of `cx-pack --json`.
#[derive(Deserialize)]
struct Packed {
    path: String,
    start_line: u32,
    end_line: u32,
    view: String,
}

/// A score for each budget, over the last `count` suitable commits of the repository around `folder`; none if no
/// commit is suitable. `progress` hears how many are done, of how many.
pub fn replay(
    folder: &Path,
    count: usize,
    budgets: &[usize],
    progress: impl Fn(usize, usize),
    notes: &mut Notes,
) -> Result<Vec<Score>> {
    let Some(top) = cx_store::git::repository_around(folder) else {
        bail!("{} is in no git repository; run cx-eval in one that has a history", folder.display());
    };
    let git = Git::open(top)?;
    let encoding = Config::read(top)?.encoding;
    let (commits, skipped) = match git.resolve("HEAD", "commit") {
        Some(head) => commits::last(&git, &head, count, encoding)?,
        None => Default::default(),
    };
    if commits.is_empty() {
        notes.remark("no commit to replay: one needs a single parent, a message and a few modified files; `git fetch --unshallow` completes a shallow clone");
        return Ok(Vec::new());
    }
    let scratch = Scratch::of(&git)?;
    let mut keywords = Keywords::for_messages(commits.iter().map(|commit| commit.message.as_str()), encoding);
    let mut recalls = vec![Vec::new(); budgets.len()];
    for (done, commit) in commits.iter().enumerate() {
        progress(done, commits.len());
        let said = scratch.move_to(&commit.parent, encoding)?;
        // Without its model, cx scores lower than it could.
        let about_model = said.lines().filter(|line| done == 0 && line.contains("model"));
        about_model.for_each(|line| notes.remark(line));
        keywords.update(&scratch)?;
        let ranked = keywords.rank(&commit.message);
        for ((recalls, &tokens), pack) in recalls.iter_mut().zip(budgets).zip(packs(&scratch, commit, budgets)?) {
            let whole = keywords::within(&ranked, tokens);
            recalls
                .push((recall(commit, |file| shows(&pack, file)), recall(commit, |file| whole.contains(&&*file.path))));
        }
    }
    progress(commits.len(), commits.len());
    notes.remark(format!(
        "replayed {}; skipped {skipped}: merges, bulk commits and those that modify no file",
        count_of(commits.len(), "commit")
    ));
    Ok(budgets.iter().zip(&recalls).map(|(&tokens, recalls)| Score::of(tokens, recalls)).collect())
}

/// What cx packs for the commit's message, at each budget.
fn packs(scratch: &Scratch, commit: &Commit, budgets: &[usize]) -> Result<Vec<Vec<Packed>>> {
    let pack = |tokens: &usize| {
        let tokens = tokens.to_string();
        let found = scratch.tool(&["cx-gather", "--tokens", &tokens, "--", &commit.message], &[])?;
        let pack = scratch.tool(&["cx-pack", "--tokens", &tokens, "--json"], &found)?;
        let records = serde_json::Deserializer::from_slice(&pack).into_iter().collect::<Result<_, _>>();
        records.context("cx-pack's records cannot be read; use cx tools from one release")
    };
    budgets.iter().map(pack).collect()
}

fn shows(pack: &[Packed], file: &ModifiedFile) -> bool {
    let is_code = |part: &&Packed| part.path == file.path && ["file", "symbol", "excerpt"].contains(&&*part.view);
    let parts: Vec<_> = pack.iter().filter(is_code).collect();
    let has = |line: &u32| parts.iter().any(|part| (part.start_line..=part.end_line).contains(line));
    file.needs.iter().all(|either| either.iter().any(has))
}

fn recall(commit: &Commit, is_shown: impl Fn(&ModifiedFile) -> bool) -> f64 {
    commit.files.iter().filter(|file| is_shown(file)).count() as f64 / commit.files.len() as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_counts_only_with_all_its_changed_lines() {
        let part =
            |start_line, end_line, view: &str| Packed { path: "a".into(), start_line, end_line, view: view.into() };
        let file = ModifiedFile { path: "a".into(), needs: vec![[2, 2], [9, 10]] };
        assert!(shows(&[part(1, 3, "symbol"), part(10, 12, "excerpt")], &file));
        assert!(!shows(&[part(1, 8, "symbol"), part(9, 12, "signature")], &file));
    }
}
