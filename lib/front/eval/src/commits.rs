//! The commits worth replaying: what each asked for, and which lines it changed.

use anyhow::Result;
use cx_diff::lines::edits;
use cx_git::{Difference, Git, Sides};
use cx_language::conventions::files::{PROSE_EXTENSIONS, is_lock_file};
use cx_record::path::{bytes_to_text, name_of};
use cx_text::{Encoding, classify, decode};
use itertools::Itertools;

const MAX_MESSAGE_WORDS: usize = 100;
/// Past either, a commit is bulk work that no message describes.
const MAX_MODIFIED_FILES: usize = 15;
const MAX_TOUCHED_FILES: usize = 50;
const COMMITS_PER_LISTING: usize = 200;

pub struct Commit {
    pub parent: String,
    pub message: String,
    pub files: Vec<ModifiedFile>,
}

pub struct ModifiedFile {
    pub path: String,
    /// For each changed line of the parent's version, the two lines of which a reader must see one: itself twice, or
    /// the neighbours of an insertion.
    pub needs: Vec<[u32; 2]>,
}

/// The last `count` of them, oldest first, and how many others were passed over.
pub fn last(git: &Git, head: &str, count: usize, encoding: Encoding) -> Result<(Vec<Commit>, usize)> {
    let mut commits = Vec::new();
    let mut seen = 0;
    while commits.len() < count {
        let page = [format!("--skip={seen}"), format!("--max-count={COMMITS_PER_LISTING}")];
        let listing = git.line(&["rev-list", "--parents", "--date-order", &page[0], &page[1], head, "--"])?;
        if listing.is_empty() {
            break;
        }
        let mut lines = listing.lines();
        while commits.len() < count
            && let Some(line) = lines.next()
        {
            seen += 1;
            if let Some((name, parent)) = line.split(' ').collect_tuple() {
                commits.extend(read(git, name, parent, encoding)?);
            }
        }
    }
    commits.reverse();
    let skipped = seen - commits.len();
    Ok((commits, skipped))
}

fn read(git: &Git, name: &str, parent: &str, encoding: Encoding) -> Result<Option<Commit>> {
    let differences = git.differences(Sides::Trees(parent, name))?;
    let modified = differences.iter().filter_map(|it| Some((bytes_to_text(&it.path), blobs_of(it)?)));
    let modified = modified.filter(|(path, _)| !is_bookkeeping(path)).collect_vec();
    if modified.is_empty() || modified.len() > MAX_MODIFIED_FILES || differences.len() > MAX_TOUCHED_FILES {
        return Ok(None);
    }
    let blobs = git.blobs(&Vec::from_iter(modified.iter().flat_map(|(_, blobs)| *blobs)))?;
    let versions = modified.into_iter().zip(blobs.into_iter().tuples());
    let files =
        versions.filter_map(|((path, _), (old, new))| modified_file(path, &old?, &new?, encoding)).collect_vec();
    let object = git.line(&["cat-file", "commit", name])?;
    let message = task_of(object.split_once("\n\n").map_or("", |(_, message)| message));
    let is_askable = !files.is_empty() && message.contains(char::is_alphabetic);
    Ok(is_askable.then(|| Commit { parent: parent.to_owned(), message, files }))
}

/// The old and the new blob, if both sides are regular files.
fn blobs_of(difference: &Difference) -> Option<[&str; 2]> {
    let old = difference.old.as_ref().filter(|old| old.is_regular())?;
    let new = difference.new.as_ref().filter(|new| new.is_regular())?;
    Some([old.blob.as_deref()?, new.blob.as_deref()?])
}

/// There is none for a binary file, or for one whose text is the same.
fn modified_file(path: String, old: &[u8], new: &[u8], encoding: Encoding) -> Option<ModifiedFile> {
    let mut needs = Vec::new();
    for edit in edits(&decode(&path, old, encoding)?.text, &decode(&path, new, encoding)?.text) {
        needs.extend(edit.old.is_empty().then_some([edit.old.start - 1, edit.old.start]));
        needs.extend(edit.old.map(|line| [line; 2]));
    }
    (!needs.is_empty()).then_some(ModifiedFile { path, needs })
}

/// Changelogs and lock files change along with anything.
fn is_bookkeeping(path: &str) -> bool {
    let name = name_of(path).to_lowercase();
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    PROSE_EXTENSIONS.contains(&extension) && classify::is_changelog(path) || is_lock_file(&name)
}

/// The start of a message, without trailers, links and issue numbers.
fn task_of(message: &str) -> String {
    let is_trailer = |line: &str| {
        line.split_once(": ")
            .is_some_and(|(key, _)| key.contains('-') && key.chars().all(|c| c.is_alphabetic() || c == '-'))
    };
    let is_reference = |word: &&str| {
        word.contains("://")
            || word.split_once('#').is_some_and(|(_, rest)| rest.starts_with(|c: char| c.is_ascii_digit()))
    };
    let lines = message.lines().enumerate().filter(|(nth, line)| *nth == 0 || !is_trailer(line));
    let words = lines.flat_map(|(_, line)| line.split_whitespace()).filter(|word| !is_reference(word));
    words.take(MAX_MESSAGE_WORDS).join(" ").replace('\0', "")
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_task_has_no_trailers_links_or_numbers() {
        let message = "cx-sem: Fix ranks (#12)\n\nSee https://example.com/1 too.\n\nSigned-off-by: A <a@example.com>";
        assert_eq!(super::task_of(message), "cx-sem: Fix ranks See too.");
    }
}
