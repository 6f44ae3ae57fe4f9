//! Makes one file of a deleted and an added one that share most of their lines. git cannot, for an untracked file.

use std::cmp::Reverse;

use super::content::{ChangedFile, Content, lines};
use crate::similarity::{Fingerprint, MAX_PAIRS};

/// A renamed file shares more than this percentage of its lines.
const MIN_SIMILARITY: u32 = 50;

/// The most similar are paired first, and among those the files that keep their name.
pub fn pair(mut files: Vec<ChangedFile>) -> Vec<ChangedFile> {
    let deleted = candidates(&files, |file| file.old.as_ref().filter(|_| file.new.is_none()));
    let added = candidates(&files, |file| file.new.as_ref().filter(|_| file.old.is_none()));
    let are_few = deleted.len() * added.len() <= MAX_PAIRS;
    let mut pairs = Vec::new();
    for (from, old, old_lines) in &deleted {
        for (to, new, new_lines) in added.iter().filter(|(to, ..)| files[*to].root == files[*from].root) {
            let similarity =
                if are_few { old_lines.similarity(new_lines) } else { 100 * u32::from(old_lines == new_lines) };
            if similarity > MIN_SIMILARITY {
                pairs.push((Reverse(similarity), old.path.file_name() != new.path.file_name(), *from, *to));
            }
        }
    }
    pairs.sort();
    for (.., from, to) in pairs {
        if files[to].old.is_none() {
            files[to].old = files[from].old.take();
        }
    }
    files.retain(|file| file.old.is_some() || file.new.is_some());
    files
}

/// The position, content and lines of each file that has the given `side`. Lines as short as a bracket do not count.
fn candidates(
    files: &[ChangedFile],
    side: fn(&ChangedFile) -> Option<&Content>,
) -> Vec<(usize, &Content, Fingerprint)> {
    let fingerprint = |bytes| Fingerprint::of(lines(bytes).filter(|line| line.trim_ascii().len() > 2));
    let sides = files.iter().enumerate().filter_map(|(nth, file)| Some((nth, side(file)?)));
    sides.map(|(nth, it)| (nth, it, fingerprint(&it.bytes))).filter(|(.., lines)| lines.pieces() > 0).collect()
}
