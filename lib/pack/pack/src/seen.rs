//! What earlier packs showed, so that a later one can leave it out.
//!
//! A ledger is JSON lines: a header, then for each range that was shown its file, its first line and a hash of each
//! line. An earlier pack itself, as Markdown or as records, serves too, but is never written to.

use std::cmp::Reverse;
use std::fs::{File, Permissions};
use std::io::{ErrorKind, Write};
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use cx_note::{Note, PackNote};
use cx_record::path::{locate, to_text};
use cx_record::printable;
use cx_store::{FileId, Index};
use cx_text::Encoding;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::output::Part;

const HEADER: &str = "{\"cx_seen\":1}\n";
/// A ledger names files, and a short line can be guessed from its hash.
const PRIVATE: u32 = 0o600;
/// Fewer equal lines in a row may be equal by chance.
const MIN_RUN: usize = 4;
/// Around a change, this many old lines are shown again.
const CONTEXT_LINES: usize = 3;
/// Of the lines that equal an old one, only the nearest are tried.
const MAX_TRIES: usize = 16;

#[derive(Clone, Debug, Deserialize, Serialize)]
struct Shown {
    path: String,
    start_line: u32,
    hashes: Vec<u32>,
}

impl Shown {
    fn new(path: String, start_line: u32, text: &str) -> Self {
        Self { path, start_line, hashes: text.lines().map(line_hash).collect() }
    }
}

/// Only the lines are serialised. The ledgers stay with the front that opened them, which also writes them.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub struct Seen {
    by_location: FxHashMap<String, Vec<Shown>>,
    #[serde(skip)]
    ledgers: Vec<PathBuf>,
    #[serde(skip)]
    current: PathBuf,
}

fn line_hash(line: &str) -> u32 {
    cx_disk::hash(printable(line).as_bytes()) as u32
}

/// Appends to a ledger, which other packs may be writing too.
fn append(ledger: &Path, lines: &str) -> std::io::Result<()> {
    let mut file = File::options().create(true).append(true).mode(PRIVATE).open(ledger)?;
    // A ledger that was there before becomes private too. Another user's, or a device, stays as it is.
    if file.metadata()?.is_file() {
        file.set_permissions(Permissions::from_mode(PRIVATE)).ok();
    }
    file.lock()?;
    let start = if file.metadata()?.len() == 0 { HEADER } else { "\n" };
    file.write_all(format!("{start}{lines}").as_bytes())
}

impl Seen {
    /// Reads ledgers and earlier packs. The `files`, and the paths in them, start from the folder `current`.
    pub fn open(current: &Path, files: &[PathBuf]) -> Result<Self> {
        let mut seen = Self { current: current.to_owned(), ..Self::default() };
        for file in files {
            let path = file.display().to_string();
            let bytes = match std::fs::read(current.join(file)) {
                Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
                Err(error) => bail!(Note::from(PackNote::SeenUnreadable { path, cause: error.to_string() })),
                Ok(bytes) => bytes,
            };
            let text = Encoding::UTF_8.decode(&bytes).text;
            let ranges = if text.is_empty() || text.starts_with(HEADER) {
                seen.ledgers.push(file.clone());
                // A line that a killed pack left unfinished only means that its code is shown again.
                text.lines().filter_map(|line| serde_json::from_str(line).ok()).collect()
            } else {
                in_records(&text).or_else(|| in_markdown(&text)).ok_or(Note::from(PackNote::SeenIsNoPack { path }))?
            };
            for range in ranges {
                let real = seen.real_location(&range.path);
                // The path of a published file may happen to name a file here too.
                if real != range.path {
                    seen.by_location.entry(range.path.clone()).or_default().push(range.clone());
                }
                seen.by_location.entry(real).or_default().push(range);
            }
        }
        Ok(seen)
    }

    pub fn is_empty(&self) -> bool {
        self.by_location.is_empty()
    }

    /// What a server may be told: only what was shown under the paths that `is_published` knows.
    pub fn only(&self, is_published: impl Fn(&str) -> bool) -> Self {
        let published = self.by_location.iter().filter(|(location, _)| is_published(location));
        Self {
            by_location: published.map(|(location, shown)| (location.clone(), shown.clone())).collect(),
            ..Self::default()
        }
    }

    fn real_location(&self, path: &str) -> String {
        let location = locate(&self.current, path);
        to_text(&location.canonicalize().unwrap_or(location))
    }

    /// The ledgers that [`Self::note`] would create, as the user spelled them.
    pub fn new_ledgers(&self) -> impl Iterator<Item = &PathBuf> {
        self.ledgers.iter().filter(|ledger| !self.current.join(ledger).metadata().is_ok_and(|file| file.len() > 0))
    }

    /// Adds a pack to each ledger.
    pub fn note(&self, parts: &[Part]) -> Result<()> {
        let mut lines = String::new();
        for part in parts.iter().filter(|part| !part.text.is_empty()) {
            let location = if part.commit.is_some() { part.path.clone() } else { self.real_location(&part.path) };
            let shown = Shown::new(location, part.start_line, &part.text);
            lines += &(serde_json::to_string(&shown)? + "\n");
        }
        for ledger in &self.ledgers {
            if let Err(error) = append(&self.current.join(ledger), &lines) {
                let path = ledger.display().to_string();
                bail!(Note::from(PackNote::SeenUnwritable { path, cause: error.to_string() }));
            }
        }
        Ok(())
    }

    /// For each line number, whether the line was shown as it is now. It is empty if nothing of the file was.
    pub(crate) fn lines(&self, index: &Index, file: FileId) -> Vec<bool> {
        let location = match self.by_location.is_empty() {
            true => None,
            false if index.is_published() => Some(index.shown_path(file)),
            false => index.location(file).canonicalize().ok().map(|real| to_text(&real)),
        };
        let Some(ranges) = location.and_then(|location| self.by_location.get(&location)) else { return Vec::new() };
        let source = index.source(file);
        let now: Vec<_> = (0..=source.line_count()).map(|line| line_hash(source.line(line))).collect();
        let mut lines_by_hash = FxHashMap::<u32, Vec<usize>>::default();
        for (line, hash) in now.iter().enumerate().skip(1) {
            lines_by_hash.entry(*hash).or_default().push(line);
        }
        let mut is_seen = vec![false; now.len()];
        for Shown { start_line, hashes: old, .. } in ranges {
            let mut at = 0;
            let mut expected = *start_line as usize;
            while at < old.len() {
                let starts = lines_by_hash.get(&old[at]).map_or(&[][..], Vec::as_slice);
                let (line, length) = longest_run(&old[at..], &now, starts, expected);
                if length < MIN_RUN.min(old.len()) {
                    at += 1;
                    expected += 1;
                    continue;
                }
                let before = if at > 0 { CONTEXT_LINES } else { 0 };
                let after = if at + length < old.len() { CONTEXT_LINES } else { 0 };
                if before + after < length {
                    is_seen[line + before..line + length - after].fill(true);
                }
                at += length;
                expected = line + length;
            }
        }
        is_seen
    }
}

/// The first line and the length of the longest start of `old` in `now`. It tries the `starts` nearest to `expected`.
fn longest_run(old: &[u32], now: &[u32], starts: &[usize], expected: usize) -> (usize, usize) {
    let nearest = starts.partition_point(|&line| line < expected).saturating_sub(MAX_TRIES / 2);
    let run = |&line: &usize| (line, old.iter().zip(&now[line..]).take_while(|(a, b)| a == b).count());
    let runs = starts[nearest..].iter().take(MAX_TRIES).map(run);
    runs.max_by_key(|&(line, length)| (length, Reverse(line.abs_diff(expected)))).unwrap_or_default()
}

fn in_records(text: &str) -> Option<Vec<Shown>> {
    #[derive(Deserialize)]
    struct Row {
        path: String,
        start_line: u32,
        #[serde(rename = "view")]
        _view: String,
        text: String,
    }
    let shown = |row: Row| Shown::new(row.path, row.start_line, &row.text);
    text.lines().map(|line| serde_json::from_str(line).ok().map(shown)).collect()
}

fn in_markdown(text: &str) -> Option<Vec<Shown>> {
    let title = text.lines().next()?.strip_prefix("# ")?;
    title.split_once(" of ").filter(|(count, _)| count.parse::<u32>().is_ok())?;
    let mut shown = Vec::<Shown>::new();
    let mut path = "";
    for line in text.lines() {
        let (number, code) = line.split_once('\t').unwrap_or((line, ""));
        if let Some((heading, _)) = line.strip_prefix("## ").and_then(|heading| heading.rsplit_once(" (")) {
            path = heading;
        } else if let Ok(number) = number.parse::<u32>() {
            let follows = |range: &&mut Shown| {
                range.path == path && range.start_line as usize + range.hashes.len() == number as usize
            };
            match shown.last_mut().filter(follows) {
                Some(range) => range.hashes.push(line_hash(code)),
                None => shown.push(Shown { path: path.to_owned(), start_line: number, hashes: vec![line_hash(code)] }),
            }
        }
    }
    Some(shown)
}
