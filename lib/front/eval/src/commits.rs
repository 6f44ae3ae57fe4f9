//! The commits worth replaying: what each asked for, and which lines it changed.

use anyhow::Result;
use cx_record::path::{bytes_to_text, name_of};
use cx_text::Encoding;

use cx_diff::git::Git;
use cx_diff::lines::edits;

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
    let (mut commits, mut seen) = (Vec::new(), 0);
    while commits.len() < count {
        let page = [format!("--skip={seen}"), format!("--max-count={COMMITS_PER_LISTING}")];
        let listing = git.line(&["rev-list", "--parents", "--date-order", &page[0], &page[1], head, "--"])?;
        for line in listing.lines() {
            if commits.len() == count {
                break;
            }
            seen += 1;
            if let [name, parent] = Vec::from_iter(line.split(' '))[..] {
                commits.extend(read(git, name, parent, encoding)?);
            }
        }
        if listing.is_empty() {
            break;
        }
    }
    commits.reverse();
    let skipped = seen - commits.len();
    Ok((commits, skipped))
}

fn read(git: &Git, name: &str, parent: &str, encoding: Encoding) -> Result<Option<Commit>> {
    let differences = git.differences("diff-tree", &[parent, name])?;
    let modified: Vec<_> = differences
        .iter()
        .filter_map(|one| {
            let (old, new, path) = (one.old.as_ref()?, one.new.as_ref()?, bytes_to_text(&one.path));
            let blobs = [old.blob.as_deref()?, new.blob.as_deref()?];
            (old.is_regular() && new.is_regular() && !is_bookkeeping(&path)).then_some((path, blobs))
        })
        .collect();
    if modified.is_empty() || modified.len() > MAX_MODIFIED_FILES || differences.len() > MAX_TOUCHED_FILES {
        return Ok(None);
    }
    let mut blobs = git.blobs(&Vec::from_iter(modified.iter().flat_map(|(_, blobs)| *blobs)))?.into_iter();
    let changed_lines = |(path, _): (String, _)| {
        let [old, new] = [blobs.next(), blobs.next()].map(|bytes| cx_text::decode(&path, &bytes??, encoding));
        let mut needs = Vec::new();
        for edit in edits(&old?.text, &new?.text) {
            needs.extend(edit.old.is_empty().then_some([edit.old.start - 1, edit.old.start]));
            needs.extend(edit.old.map(|line| [line; 2]));
        }
        (!needs.is_empty()).then_some(ModifiedFile { path, needs })
    };
    let files: Vec<_> = modified.into_iter().filter_map(changed_lines).collect();
    let object = git.line(&["cat-file", "commit", name])?;
    let message = task_of(object.split_once("\n\n").map_or("", |(_, message)| message));
    let is_askable = !files.is_empty() && message.contains(char::is_alphabetic);
    Ok(is_askable.then(|| Commit { parent: parent.to_owned(), message, files }))
}

/// Changelogs and lock files change along with anything.
fn is_bookkeeping(path: &str) -> bool {
    let name = name_of(path).to_lowercase();
    let (stem, extension) = name.rsplit_once('.').unwrap_or((&name, ""));
    let is_prose = ["", "md", "rst", "txt", "adoc"].contains(&extension);
    is_prose && cx_text::classify::is_changelog(path)
        || extension == "lock"
        || stem.ends_with("-lock") && ["json", "yaml"].contains(&extension)
        || ["go.sum", "go.work.sum"].contains(&name.as_str())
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
    Vec::from_iter(words.take(MAX_MESSAGE_WORDS)).join(" ").replace('\0', "")
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_task_has_no_trailers_links_or_numbers() {
        let message = "cx-sem: Fix ranks (#12)\n\nSee https://example.com/1 too.\n\nSigned-off-by: A <a@example.com>";
        assert_eq!(super::task_of(message), "cx-sem: Fix ranks See too.");
    }
}
