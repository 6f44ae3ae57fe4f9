//! Keeps what git said about each commit beside the index.
//!
//! An entry depends on its commit alone, so no rebase or switch of branch can make one wrong.

use std::path::{Path, PathBuf};

use bincode::{Decode, Encode};
use cx_facts::Strings;
use cx_git::{Checkout, LogEntry};
use cx_secrets::Masked;
use cx_workspace::{Home, Workspace};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::format::codec::{decode, encode};
use crate::format::commit::create_home;
use crate::format::container::Container;
use crate::published::{pack, unpack};

/// It gets a new name when entries change their layout or meaning.
const SECTION: &str = "commits-1";
/// So many commits are kept for the switch back.
const MAX_OF_OTHER_BRANCHES: usize = 2000;
const COMMITS_PER_PROCESS: usize = 1250;

#[derive(Default, Encode, Decode)]
pub struct CachedLog {
    state: u64,
    pub paths: Strings,
    pub entries: Vec<LogEntry<u32>>,
    /// How many of the first entries are the checkout's history. The rest are of other branches.
    pub current: usize,
}

pub fn current(workspace: &Workspace, root: usize, checkout: &Checkout) -> Option<CachedLog> {
    let name = format!("{:016x}.history", cx_disk::hash(workspace.roots[root].name.as_bytes()));
    let path_in = |home: &Home| -> PathBuf { home.data_folder().join(&name) };
    let mut known = CachedLog::default();
    for stored in workspace.homes().iter().filter_map(|home| read(&path_in(home))) {
        if stored.state == checkout.state() {
            return Some(stored);
        }
        known = stored;
    }
    let stored = updated(known, checkout)?;
    if let Ok(bytes) = encode(&stored) {
        // With no place to write, the next query only has to ask git again.
        for home in workspace.homes() {
            if create_home(home).is_ok() && Container::write(&path_in(home), &[(SECTION, &bytes)]).is_ok() {
                break;
            }
        }
    }
    Some(stored)
}

/// The recent commits of a checkout, as the part that is published. Git is asked only about those that the part of the
/// last publication lacks.
pub fn log_to_publish(checkout: &Checkout, last: Option<&[u8]>) -> Option<Vec<u8>> {
    let known = last.and_then(|part| unpack(part).ok()).unwrap_or_default();
    let seen = FxHashSet::from_iter(CachedLog::ids(&known).map(str::to_owned));
    let mut log = updated(known, checkout)?;
    log.entries.truncate(log.current);
    for entry in log.entries.iter_mut().filter(|entry| !seen.contains(&entry.id)) {
        // The end of a message may be the start of a secret, which no rule would know.
        let whole_words = entry.message.trim_end_matches(|c: char| !c.is_whitespace() && entry.is_cut());
        entry.message = Masked::new("COMMIT_EDITMSG", whole_words.to_owned()).text;
    }
    pack(&log).ok()
}

impl CachedLog {
    fn ids(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().map(|entry| entry.id.as_str())
    }
}

fn read(path: &Path) -> Option<CachedLog> {
    decode(Container::open(path).ok()?.section(SECTION).ok()?).ok()
}

fn updated(known: CachedLog, checkout: &Checkout) -> Option<CachedLog> {
    let ids = checkout.recent_ids()?;
    let mut entries: Vec<_> = known
        .entries
        .into_iter()
        .map(|entry| entry.map_paths(|path| known.paths.get(path as usize).to_owned()))
        .collect();
    let seen: FxHashSet<_> = entries.iter().map(|entry| entry.id.as_str()).collect();
    let missing: Vec<_> = ids.iter().filter(|id| !seen.contains(id.as_str())).cloned().collect();
    let fresh: Vec<_> = missing.par_chunks(COMMITS_PER_PROCESS).flat_map(|ids| checkout.read(ids)).collect();
    // What git could not read this time is asked for again by the next query.
    let state = if fresh.len() == missing.len() { checkout.state() } else { 0 };
    entries.extend(fresh);

    let ages: FxHashMap<_, _> = ids.iter().zip(0..).collect();
    entries.sort_by_cached_key(|entry| ages.get(&entry.id).copied().unwrap_or(usize::MAX));
    let current = entries.partition_point(|entry| ages.contains_key(&entry.id));
    entries.truncate(current + MAX_OF_OTHER_BRANCHES);

    let mut paths = Strings::default();
    let mut numbers = FxHashMap::default();
    let mut number = |path: String| {
        *numbers.entry(path).or_insert_with_key(|path| {
            paths.push(path);
            paths.len() as u32 - 1
        })
    };
    let entries = entries.into_iter().map(|entry| entry.map_paths(&mut number)).collect();
    Some(CachedLog { state, paths, entries, current })
}
