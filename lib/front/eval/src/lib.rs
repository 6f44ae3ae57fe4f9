//! The answer of `cx-eval`: how much of what past commits changed cx would have shown, given only their messages.

mod commits;
mod keywords;
mod report;
mod scratch;

use std::path::Path;

use anyhow::{Context, Result, bail};
use cx_git::Git;
use cx_note::{EvalNote, Notes};
use cx_pack::{Part, View};
use cx_workspace::Config;

use commits::{Commit, ModifiedFile};
use keywords::Keywords;
use report::Recall;
pub use report::{Score, chart, verdict};
use scratch::Scratch;

/// A score for each budget, over the last `count` suitable commits of the repository around `folder`; none if no
/// commit is suitable. `progress` hears how many are done, of how many.
pub fn replay(
    folder: &Path,
    count: usize,
    budgets: &[usize],
    progress: impl Fn(usize, usize),
    notes: &mut Notes,
) -> Result<Vec<Score>> {
    let Some(top) = cx_git::repository_around(folder) else {
        bail!("{} is in no git repository; run cx-eval in one that has a history", folder.display());
    };
    let git = Git::open(top)?;
    let encoding = Config::read(top)?.encoding;
    let (commits, skipped) = match git.resolve("HEAD", "commit") {
        Some(head) => commits::last(&git, &head, count, encoding)?,
        None => Default::default(),
    };
    if commits.is_empty() {
        notes.remark(EvalNote::NothingToReplay);
        return Ok(Vec::new());
    }
    if cx_embed::DEFAULT_MODEL.table().is_none() {
        notes.remark(EvalNote::NoModel);
    }
    let scratch = Scratch::of(&git)?;
    let mut keywords = Keywords::for_messages(commits.iter().map(|commit| commit.message.as_str()), encoding);
    let mut recalls = vec![Vec::new(); budgets.len()];
    for (done, commit) in commits.iter().enumerate() {
        progress(done, commits.len());
        scratch.move_to(&commit.parent, encoding)?;
        keywords.update(&scratch)?;
        let ranked = keywords.rank(&commit.message);
        for (recalls, &tokens) in recalls.iter_mut().zip(budgets) {
            let pack = pack(&scratch, &commit.message, tokens)?;
            let whole_files = keywords::within(&ranked, tokens);
            recalls.push(Recall {
                cx: recall(commit, |file| shows(&pack, file)),
                keyword: recall(commit, |file| whole_files.contains(&file.path.as_str())),
            });
        }
    }
    progress(commits.len(), commits.len());
    notes.remark(EvalNote::Replayed { commits: commits.len(), skipped });
    Ok(budgets.iter().zip(&recalls).map(|(&tokens, recalls)| Score::of(tokens, recalls)).collect())
}

/// What cx packs for a commit's message. The tools run as a user would run them, but with an index of their own.
fn pack(scratch: &Scratch, message: &str, tokens: usize) -> Result<Vec<Part>> {
    let tokens = tokens.to_string();
    let found = scratch.tool(&["cx-gather", "--tokens", &tokens, "--", message], &[])?;
    let pack = scratch.tool(&["cx-pack", "--tokens", &tokens, "--json"], &found)?;
    let parts = serde_json::Deserializer::from_slice(&pack).into_iter().collect::<Result<_, _>>();
    parts.context("cx-pack's records cannot be read; use cx tools from one release")
}

fn shows(pack: &[Part], file: &ModifiedFile) -> bool {
    let parts: Vec<_> = pack.iter().filter(|part| part.path == file.path && part.view >= View::Excerpt).collect();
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
        let part = |start_line: u32, end_line: u32, view: &str| -> Part {
            let keys = r#""path": "a", "tokens": 0, "text": "", "copy_of": "", "purpose": "read""#;
            let json = format!(r#"{{"start_line": {start_line}, "end_line": {end_line}, "view": "{view}", {keys}}}"#);
            serde_json::from_str(&json).unwrap()
        };
        let file = ModifiedFile { path: "a".into(), needs: vec![[2, 2], [9, 10]] };
        assert!(shows(&[part(1, 3, "symbol"), part(10, 12, "excerpt")], &file));
        assert!(!shows(&[part(1, 8, "symbol"), part(9, 12, "signature")], &file));
    }
}
