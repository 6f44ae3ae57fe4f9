//! The recent commits of each root, in terms of the files that are there now.

mod cache;

use cx_git::Checkout;
use rustc_hash::FxHashMap;

use cache::CachedLog;
pub use cache::log_to_publish;

use crate::files::FileId;
use crate::index::Index;

/// A commit that is not a merge.
#[derive(Clone, Debug, PartialEq)]
pub struct Commit {
    pub root: usize,
    /// How many of its root's commits are newer.
    pub age: u32,
    /// When it was committed, in seconds since 1970.
    pub time: i64,
    /// The subject and the start of the body.
    pub message: String,
    /// How many files it changed, with those that are gone or outside the root.
    pub size: u32,
    /// The live files that it changed, under whatever name they had then. Sorted.
    pub files: Vec<FileId>,
}

#[derive(Debug, Default)]
pub struct History {
    commits: Vec<Commit>,
    /// By file: positions in `commits`.
    by_file: FxHashMap<FileId, Vec<u32>>,
}

impl History {
    /// Asks git only about commits that it has not seen. A root without git or commits has no history.
    pub fn open(index: &Index) -> Self {
        let commits: Vec<_> = match index.published_logs() {
            Some(logs) => logs.into_iter().flat_map(|(root, log)| commits_in(index, root, log, "")).collect(),
            None => {
                index.roots().into_iter().flat_map(|root| commits_of_root(index, root).unwrap_or_default()).collect()
            }
        };
        let mut by_file = FxHashMap::<_, Vec<_>>::default();
        for (position, commit) in (0..).zip(&commits) {
            for file in &commit.files {
                by_file.entry(*file).or_default().push(position);
            }
        }
        Self { commits, by_file }
    }

    /// By root, and then newest first.
    pub fn commits(&self) -> &[Commit] {
        &self.commits
    }

    /// The commits that changed `file`, newest first.
    pub fn of(&self, file: FileId) -> impl Iterator<Item = &Commit> {
        self.by_file.get(&file).into_iter().flatten().map(|&position| &self.commits[position as usize])
    }
}

fn commits_of_root(index: &Index, root: usize) -> Option<Vec<Commit>> {
    let checkout = Checkout::at(&index.workspace().roots[root].folder)?;
    let stored = cache::current(index.workspace(), root, &checkout)?;
    Some(commits_in(index, root, stored, &checkout.prefix))
}

/// `prefix` is the root's path in its repository.
fn commits_in(index: &Index, root: usize, stored: CachedLog, prefix: &str) -> Vec<Commit> {
    let live = |path: &str| index.find_file(root, path.strip_prefix(prefix)?);
    // What each path stood for at the commit in hand, going back in time.
    let mut meanings: Vec<_> = stored.paths.iter().map(live).collect();
    let mut commits = Vec::new();
    for (age, entry) in (0..).zip(stored.entries.into_iter().take(stored.current)) {
        let meaning = |path: u32| meanings.get(path as usize).copied().flatten();
        let mut files: Vec<_> = entry.changed.iter().filter_map(|&path| meaning(path)).collect();
        files.sort();
        files.dedup();
        let mut before: FxHashMap<_, _> = entry.renames.iter().map(|&(_, new)| (new, None)).collect();
        before.extend(entry.renames.iter().map(|&(old, new)| (old, meaning(new))));
        for (path, file) in before {
            if let Some(meaning) = meanings.get_mut(path as usize) {
                *meaning = file;
            }
        }
        let size = entry.changed.len() as u32;
        commits.push(Commit { root, age, time: entry.time, message: entry.message, size, files });
    }
    commits
}
