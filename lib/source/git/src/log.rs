//! Reads recent commits from git. Nothing but ids that git itself printed is passed back to it.

use std::path::Path;

use bincode::{Decode, Encode};
use cx_record::path::{bytes_to_text, from_bytes, to_text};

use crate::repository::repository_around;
use crate::run::Git;

const MAX_COMMITS: usize = 5000;
/// It is raised when other commits are listed for the same checkout.
const LISTING_VERSION: u32 = 2;
const MESSAGE_BYTES: usize = 300;
/// Comparing content takes time by the square of the files added and removed, so larger commits get exact renames only.
const SIMILAR_RENAMES: [&str; 2] = ["-M50%", "-l200"];
const EXACT_RENAMES: [&str; 1] = ["-M100%"];

/// One commit. Its paths start at the top of the repository, and `P` is a path or a number that stands for one.
#[derive(Clone, Debug, Encode, Decode)]
pub struct LogEntry<P> {
    pub id: String,
    pub time: i64,
    pub message: String,
    /// A renamed file is here by its new path.
    pub changed: Vec<P>,
    /// The old and the new path of each renamed file.
    pub renames: Vec<(P, P)>,
}

impl<P> LogEntry<P> {
    /// Whether the message may be only the start of the commit's.
    pub fn is_cut(&self) -> bool {
        self.message.len() + char::MAX_LEN_UTF8 > MESSAGE_BYTES
    }

    pub fn map_paths<Q>(self, mut convert: impl FnMut(P) -> Q) -> LogEntry<Q> {
        let changed = self.changed.into_iter().map(&mut convert).collect();
        let renames = self.renames.into_iter().map(|(old, new)| (convert(old), convert(new))).collect();
        LogEntry { id: self.id, time: self.time, message: self.message, changed, renames }
    }
}

/// A folder of a repository, at the commit that is checked out.
pub struct Checkout {
    git: Git,
    head: String,
    /// The folder's path in the repository, with a final `/` unless it is the top.
    pub prefix: String,
    /// The commits at which a shallow clone ends. They seem to add every file.
    boundary: String,
}

impl Checkout {
    /// `None` if there is no repository, or it has no commit yet.
    pub fn at(folder: &Path) -> Option<Self> {
        let top = repository_around(folder)?;
        let git = Git::at(folder);
        let answer = git.run(&["rev-parse", "HEAD^{commit}", "--git-path", "shallow"]).ok()?;
        let (head, shallow) = answer.split_at(answer.iter().position(|&byte| byte == b'\n')?);
        let boundary = std::fs::read_to_string(folder.join(from_bytes(shallow.trim_ascii().to_vec())));
        let prefix = if top == folder { String::new() } else { to_text(folder.strip_prefix(top).ok()?) + "/" };
        Some(Self { git, head: bytes_to_text(head), prefix, boundary: boundary.unwrap_or_default() })
    }

    /// A hash that changes whenever [`Self::recent_ids`] may.
    pub fn state(&self) -> u64 {
        cx_disk::hash(format!("{LISTING_VERSION} {} {} {}", self.head, self.prefix, self.boundary).as_bytes())
    }

    /// The newest comes first. Below the top of a repository, only the commits that touch the folder count. A first
    /// commit does not, since it adds whatever there was.
    pub fn recent_ids(&self) -> Option<Vec<String>> {
        let limit = format!("--max-count={MAX_COMMITS}");
        let mut args = vec!["rev-list", "--no-merges", "--min-parents=1", &limit, &self.head, "--"];
        if !self.prefix.is_empty() {
            args.push(".");
        }
        let listed = self.git.line(&args).ok()?;
        Some(listed.lines().filter(|id| !self.boundary.contains(id)).map(str::to_owned).collect())
    }

    /// The commits `ids` in order, up to the first that git cannot read.
    pub fn read(&self, ids: &[String]) -> Vec<LogEntry<String>> {
        let mut entries = Vec::new();
        while entries.len() < ids.len() {
            entries.extend(self.diff_trees(&ids[entries.len()..], &SIMILAR_RENAMES));
            // A partial clone lacks the content that the next one's renames would be judged by.
            let Some(stuck) = ids.get(entries.len()..=entries.len()) else { break };
            let Some(entry) = self.diff_trees(stuck, &EXACT_RENAMES).pop() else { break };
            entries.push(entry);
        }
        entries
    }

    fn diff_trees(&self, ids: &[String], rename_options: &[&str]) -> Vec<LogEntry<String>> {
        let mut args = vec!["diff-tree", "--stdin", "--always", "--root", "-r", "-z", "--name-status", "--no-ext-diff"];
        args.extend(["--no-textconv", "--encoding=UTF-8", "--format=%x01%H %ct %B"]);
        args.extend(rename_options);
        let output = self.git.feed(&args, (ids.join("\n") + "\n").as_bytes()).ok();
        // A git that was killed may have stopped in the middle of a commit.
        let Some(output) = output.filter(|output| output.status.code().is_some()) else { return Vec::new() };
        let entries = parse(&output.stdout).into_iter().zip(ids);
        entries.take_while(|(entry, id)| entry.id == **id).map(|(entry, _)| entry).collect()
    }
}

/// The output has a header for each commit, which starts with the byte 1, and then a status and its paths for each file.
fn parse(output: &[u8]) -> Vec<LogEntry<String>> {
    let mut entries = Vec::<LogEntry<String>>::new();
    let mut fields = output.split(|&byte| byte == 0);
    while let Some(field) = fields.next() {
        let mut next_path = || bytes_to_text(fields.next().unwrap_or_default());
        match (field.trim_ascii_start(), entries.last_mut()) {
            ([1, header @ ..], _) => entries.push(parse_header(&String::from_utf8_lossy(header))),
            ([b'R', ..], Some(entry)) => {
                let old = next_path();
                let new = next_path();
                entry.changed.push(new.clone());
                entry.renames.push((old, new));
            }
            ([_, ..], Some(entry)) => entry.changed.push(next_path()),
            _ => {}
        }
    }
    entries
}

fn parse_header(header: &str) -> LogEntry<String> {
    let mut parts = header.splitn(3, ' ');
    let [id, time, message] = std::array::from_fn(|_| parts.next().unwrap_or_default());
    let message = message[..message.floor_char_boundary(MESSAGE_BYTES)].trim().to_owned();
    LogEntry { id: id.to_owned(), time: time.parse().unwrap_or(0), message, changed: Vec::new(), renames: Vec::new() }
}
