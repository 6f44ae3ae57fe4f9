//! What earlier packs showed, so that a later one can leave it out.
//!
//! A ledger is JSON lines: a header, then for each range that was shown its file, its first line and a hash of each
//! line. An earlier pack itself, as Markdown or as records, serves too, but is never written to.

use std::io::{ErrorKind, Write};
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use cx_record::path::{locate, to_text};
use cx_record::printable;
use cx_text::Source;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::render::Part;

const HEADER: &str = "{\"cx_seen\":1}\n";
/// A ledger names files, and a short line can be guessed from its hash.
const PRIVATE: u32 = 0o600;
/// Fewer equal lines in a row may be equal by chance.
const MIN_RUN: usize = 4;
/// Around a change, this many old lines are shown again.
const CONTEXT_LINES: usize = 3;
/// Of the lines that equal an old one, only the nearest are tried.
const MAX_TRIES: usize = 16;

#[derive(Deserialize, Serialize)]
struct Shown {
    path: String,
    start_line: u32,
    hashes: Vec<u32>,
}

#[derive(Default)]
pub struct Seen {
    by_file: FxHashMap<PathBuf, Vec<Shown>>,
    ledgers: Vec<PathBuf>,
}

fn line_hash(line: &str) -> u32 {
    cx_store::hash(printable(line).as_bytes()) as u32
}

fn real_location(path: &str) -> PathBuf {
    let location = locate(Path::new(""), path);
    location.canonicalize().unwrap_or(location)
}

/// For a ledger that was there before. Another user's, or a device, stays as it is.
fn make_private(ledger: &std::fs::File) -> std::io::Result<()> {
    if ledger.metadata()?.is_file() {
        ledger.set_permissions(std::fs::Permissions::from_mode(PRIVATE)).ok();
    }
    Ok(())
}

impl Seen {
    pub fn read(files: &[PathBuf]) -> Result<Self> {
        let mut seen = Self::default();
        for file in files {
            let text = match std::fs::read(file) {
                Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
                read => read.with_context(|| format!("cannot read {}; give --seen a file", file.display()))?,
            };
            let text = cx_text::Encoding::UTF_8.decode(&text).text;
            let shown = if text.is_empty() || text.starts_with(HEADER) {
                seen.ledgers.push(file.clone());
                // A line that a killed pack left unfinished only means that its code is shown again.
                text.lines().filter_map(|line| serde_json::from_str(line).ok()).collect()
            } else if let Some(shown) = in_records(&text).or_else(|| in_markdown(&text)) {
                shown
            } else {
                bail!(
                    "{} is not from cx-pack; give --seen an earlier pack, or a new file to keep track in",
                    file.display()
                );
            };
            shown
                .into_iter()
                .for_each(|range: Shown| seen.by_file.entry(real_location(&range.path)).or_default().push(range));
        }
        Ok(seen)
    }

    /// The ledgers that [`Self::note`] would create.
    pub fn new_ledgers(&self) -> impl Iterator<Item = &PathBuf> {
        self.ledgers.iter().filter(|ledger| !ledger.metadata().is_ok_and(|file| file.len() > 0))
    }

    /// Adds a pack to each ledger.
    pub fn note(&self, parts: &[Part]) -> Result<()> {
        let mut lines = String::new();
        for part in parts.iter().filter(|part| !part.text.is_empty()) {
            let (path, hashes) = (to_text(&real_location(&part.path)), part.text.lines().map(line_hash).collect());
            lines += &(serde_json::to_string(&Shown { path, start_line: part.start_line, hashes })? + "\n");
        }
        for ledger in &self.ledgers {
            let append = || {
                let mut file = std::fs::File::options().create(true).append(true).mode(PRIVATE).open(ledger)?;
                make_private(&file)?;
                file.lock()?;
                let start = if file.metadata()?.len() == 0 { HEADER } else { "\n" };
                file.write_all(format!("{start}{lines}").as_bytes())
            };
            append().with_context(|| {
                format!("cannot write {}; give --seen a file in a writable folder", ledger.display())
            })?;
        }
        Ok(())
    }

    /// By line number: whether it was shown as it is now. Empty if nothing of the file was.
    pub fn lines(&self, location: &Path, source: &Source) -> Vec<bool> {
        let real = (!self.by_file.is_empty()).then(|| location.canonicalize().ok()).flatten();
        let Some(ranges) = real.and_then(|real| self.by_file.get(&real)) else { return Vec::new() };
        let now: Vec<_> = (0..=source.line_count()).map(|line| line_hash(source.line(line))).collect();
        let mut places: FxHashMap<u32, Vec<usize>> = FxHashMap::default();
        now.iter().enumerate().skip(1).for_each(|(line, hash)| places.entry(*hash).or_default().push(line));
        let mut is_seen = vec![false; now.len()];
        for Shown { start_line, hashes: old, .. } in ranges {
            let (mut at, mut expected) = (0, *start_line as usize);
            while at < old.len() {
                let equal = places.get(&old[at]).map_or(&[][..], Vec::as_slice);
                let nearest = equal.partition_point(|&line| line < expected).saturating_sub(MAX_TRIES / 2);
                let run =
                    |&line: &usize| (old[at..].iter().zip(&now[line..]).take_while(|(a, b)| a == b).count(), line);
                let runs = equal[nearest..].iter().take(MAX_TRIES).map(run);
                let best = runs.max_by_key(|&(length, line)| (length, std::cmp::Reverse(line.abs_diff(expected))));
                let Some((length, line)) = best.filter(|(length, _)| *length >= MIN_RUN.min(old.len())) else {
                    (at, expected) = (at + 1, expected + 1);
                    continue;
                };
                let [before, after] =
                    [at > 0, at + length < old.len()].map(|is_break| CONTEXT_LINES * usize::from(is_break));
                is_seen[line..line + length]
                    .iter_mut()
                    .take(length.saturating_sub(after))
                    .skip(before)
                    .for_each(|it| *it = true);
                (at, expected) = (at + length, line + length);
            }
        }
        is_seen
    }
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
    let shown =
        |Row { path, start_line, text, .. }| Shown { path, start_line, hashes: text.lines().map(line_hash).collect() };
    text.lines().map(|line| serde_json::from_str(line).ok().map(shown)).collect()
}

fn in_markdown(text: &str) -> Option<Vec<Shown>> {
    let title = text.lines().next()?.strip_prefix("# ")?;
    title.split_once(" of ").filter(|(count, _)| count.parse::<u32>().is_ok())?;
    let (mut shown, mut path) = (Vec::<Shown>::new(), "");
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
