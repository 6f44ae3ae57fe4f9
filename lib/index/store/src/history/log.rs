//! Reads commits from git. Nothing but ids that git itself printed is passed back to it.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use bincode::{Decode, Encode};
use cx_record::path::{from_bytes, to_text};

use crate::{git, hash};

const MAX_COMMITS: usize = 5000;
const MESSAGE_BYTES: usize = 300;
/// Comparing content takes time by the square of the files added and removed, so larger commits get exact renames only.
const SIMILAR_RENAMES: [&str; 2] = ["-M50%", "-l200"];
const EXACT_RENAMES: [&str; 1] = ["-M100%"];

/// One commit, with paths from the top of the repository.
#[derive(Clone, Debug, Encode, Decode)]
pub struct Entry<P> {
    pub id: String,
    pub time: i64,
    pub message: String,
    /// A renamed file is here by its new path.
    pub changed: Vec<P>,
    /// Old and new.
    pub renames: Vec<(P, P)>,
}

impl<P> Entry<P> {
    pub fn map<Q>(self, mut convert: impl FnMut(P) -> Q) -> Entry<Q> {
        let changed = self.changed.into_iter().map(&mut convert).collect();
        let renames = self.renames.into_iter().map(|(old, new)| (convert(old), convert(new))).collect();
        Entry { id: self.id, time: self.time, message: self.message, changed, renames }
    }
}

pub struct Checkout {
    folder: PathBuf,
    head: String,
    /// The folder's path in the repository, with a final `/` unless it is the top.
    pub prefix: String,
    /// The commits at which a shallow clone ends. They seem to add every file.
    boundary: String,
}

impl Checkout {
    pub fn at(folder: &Path) -> Option<Self> {
        let top = git::repository_around(folder)?;
        let answer = git::command(folder).args(["rev-parse", "HEAD^{commit}", "--git-path", "shallow"]).output().ok();
        let answer = answer.filter(|answer| answer.status.success())?.stdout;
        let (head, shallow) = answer.split_at(answer.iter().position(|&byte| byte == b'\n')?);
        let boundary = std::fs::read_to_string(folder.join(from_bytes(shallow.trim_ascii().to_vec())));
        let prefix = if top == folder { String::new() } else { to_text(folder.strip_prefix(top).ok()?) + "/" };
        let head = String::from_utf8(head.to_vec()).ok()?;
        Some(Self { folder: folder.to_owned(), head, prefix, boundary: boundary.unwrap_or_default() })
    }

    /// Changes whenever [`Self::recent_ids`] may.
    pub fn state(&self) -> u64 {
        hash(format!("{} {} {}", self.head, self.prefix, self.boundary).as_bytes())
    }

    /// Newest first. Below the top of a repository, only the commits that touch the folder.
    pub fn recent_ids(&self) -> Option<Vec<String>> {
        let mut list = git::command(&self.folder);
        list.args(["rev-list", "--no-merges", &format!("--max-count={MAX_COMMITS}"), &self.head, "--"]);
        let listed = list.args((!self.prefix.is_empty()).then_some(".")).output().ok();
        let listed = String::from_utf8(listed.filter(|listed| listed.status.success())?.stdout).ok()?;
        Some(listed.lines().filter(|id| !self.boundary.contains(id)).map(str::to_owned).collect())
    }

    /// The commits `ids` in order, up to the first that git cannot read.
    pub fn read(&self, ids: &[String]) -> Vec<Entry<String>> {
        let mut entries = Vec::new();
        while entries.len() < ids.len() {
            entries.extend(self.compare(&ids[entries.len()..], &SIMILAR_RENAMES));
            // A partial clone lacks the content that the next one's renames would be judged by.
            let Some(stuck) = ids.get(entries.len()..=entries.len()) else { break };
            let Some(entry) = self.compare(stuck, &EXACT_RENAMES).pop() else { break };
            entries.push(entry);
        }
        entries
    }

    fn compare(&self, ids: &[String], renames: &[&str]) -> Vec<Entry<String>> {
        let mut diff = git::command(&self.folder);
        diff.args(["diff-tree", "--stdin", "--always", "--root", "-r", "-z", "--name-status", "--no-ext-diff"]);
        diff.args(["--no-textconv", "--encoding=UTF-8", "--format=%x01%H %ct %B"]).args(renames);
        let Ok(mut child) = diff.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn() else {
            return Vec::new();
        };
        let input = child.stdin.take();
        let output = std::thread::scope(|scope| {
            scope.spawn(|| input.map(|mut input| input.write_all((ids.join("\n") + "\n").as_bytes())));
            child.wait_with_output()
        });
        // A git that was killed may have stopped in the middle of a commit.
        let output = output.ok().filter(|output| output.status.code().is_some());
        let entries = output.map(|output| parse(&output.stdout)).unwrap_or_default();
        entries.into_iter().zip(ids).take_while(|(entry, id)| entry.id == **id).map(|(entry, _)| entry).collect()
    }
}

fn parse(output: &[u8]) -> Vec<Entry<String>> {
    let mut entries = Vec::<Entry<String>>::new();
    let mut fields = output.split(|&byte| byte == 0);
    while let Some(field) = fields.next() {
        let mut path = || to_text(&from_bytes(fields.next().unwrap_or_default().to_vec()));
        match (field.trim_ascii_start(), entries.last_mut()) {
            ([1, header @ ..], _) => entries.push(parse_header(&String::from_utf8_lossy(header))),
            ([b'R', ..], Some(entry)) => {
                let (old, new) = (path(), path());
                entry.changed.push(new.clone());
                entry.renames.push((old, new));
            }
            ([_, ..], Some(entry)) => entry.changed.push(path()),
            _ => {}
        }
    }
    entries
}

fn parse_header(header: &str) -> Entry<String> {
    let mut parts = header.splitn(3, ' ');
    let [id, time, message] = std::array::from_fn(|_| parts.next().unwrap_or_default());
    let end = (0..=MESSAGE_BYTES.min(message.len())).rfind(|&end| message.is_char_boundary(end)).unwrap_or(0);
    let (time, message) = (time.parse().unwrap_or(0), message[..end].trim().to_owned());
    Entry { id: id.to_owned(), time, message, changed: Vec::new(), renames: Vec::new() }
}
