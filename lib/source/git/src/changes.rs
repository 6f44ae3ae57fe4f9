//! Asks git which files differ, and for their content. All comparing of content happens in cx.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, bail};

use crate::run::{Git, fields, output_of};

const SUBMODULE_MODE: &str = "160000";

/// What to compare, the old side first. A tree is given by a name from [`Git::resolve`].
#[derive(Clone, Copy)]
pub enum Sides<'a> {
    Trees(&'a str, &'a str),
    TreeAndStaged(&'a str),
    TreeAndWorkTree(&'a str),
    StagedAndWorkTree,
}

/// One side of a file that differs.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub mode: String,
    /// `None` where only the work tree has the content.
    pub blob: Option<String>,
}

pub struct Difference {
    pub path: Vec<u8>,
    pub old: Option<Entry>,
    pub new: Option<Entry>,
}

impl Entry {
    /// Git writes zeros for a side that does not exist, and for content that it has not stored.
    fn parse(mode: &str, blob: &str) -> Option<Self> {
        let is_set = |digits: &str| digits.contains(|digit| digit != '0');
        is_set(mode).then(|| Self { mode: mode.to_owned(), blob: is_set(blob).then(|| blob.to_owned()) })
    }

    pub fn is_regular(&self) -> bool {
        self.mode.starts_with("100")
    }
}

impl Difference {
    pub fn is_submodule(&self) -> bool {
        [&self.old, &self.new].into_iter().flatten().any(|entry| entry.mode == SUBMODULE_MODE)
    }
}

impl Git {
    /// The files below the folder that differ. Of a submodule, only the commit is compared.
    pub fn differences(&self, sides: Sides<'_>) -> Result<Vec<Difference>> {
        let (command, operands) = match sides {
            Sides::Trees(old, new) => ("diff-tree", vec![old, new]),
            Sides::TreeAndStaged(tree) => ("diff-index", vec!["--cached", tree]),
            Sides::TreeAndWorkTree(tree) => ("diff-index", vec![tree]),
            Sides::StagedAndWorkTree => ("diff-files", Vec::new()),
        };
        let mut git = self.command();
        git.args([command, "-r", "-z", "--raw", "--relative", "--no-renames", "--no-ext-diff", "--no-textconv"]);
        // To look inside a submodule, git would run with that one's own filters.
        let listing = output_of(git.arg("--ignore-submodules=dirty").args(operands).arg("--"))?;
        let mut fields = fields(&listing);
        let mut differences = Vec::new();
        while let (Some(header), Some(path)) = (fields.next(), fields.next()) {
            let header = String::from_utf8_lossy(header);
            let [old_mode, new_mode, old, new, status] = Vec::from_iter(header.trim_start_matches(':').split(' '))[..]
            else {
                bail!("git listed a change as `{header}`; use git 2.31 or later");
            };
            // A file in conflict has no one version in git's index.
            let new = Entry::parse(if status == "U" { old_mode } else { new_mode }, new);
            differences.push(Difference { path: path.to_vec(), old: Entry::parse(old_mode, old), new });
        }
        Ok(differences)
    }

    /// The content of each blob, or `None` for one that the repository lacks.
    pub fn blobs(&self, names: &[&str]) -> Result<Vec<Option<Vec<u8>>>> {
        let request = String::from_iter(names.iter().flat_map(|name| [name, "\n"]));
        let output = self.feed(&["cat-file", "--batch", "--buffer"], request.as_bytes())?;
        let mut rest = &output.stdout[..];
        Ok(names.iter().map(|_| take_blob(&mut rest)).collect())
    }

    /// Whether some commit has had `blob` at `path`.
    pub fn has_stored(&self, blob: &str, path: &Path) -> bool {
        let mut log = self.command();
        log.args(["log", "--all", "-1", "--format=%H", &format!("--find-object={blob}"), "--"]).arg(path);
        output_of(&mut log).is_ok_and(|commit| !commit.is_empty())
    }

    pub fn empty_tree(&self) -> Result<String> {
        self.line(&["hash-object", "-t", "tree", "--no-filters", "--stdin"])
    }

    /// The commit at which the histories of two others part, if they have one in common.
    pub fn merge_base(&self, one: &str, other: &str) -> Option<String> {
        self.line(&["merge-base", one, other]).ok()
    }

    /// The files below the folder that git neither tracks nor ignores. A repository among them ends in a slash.
    pub fn untracked_files(&self) -> Result<Vec<Vec<u8>>> {
        Ok(fields(&self.run(&["ls-files", "-z", "--others", "--exclude-standard"])?).map(<[u8]>::to_vec).collect())
    }

    /// The commit that is staged for each submodule below the folder.
    pub fn staged_submodules(&self) -> Result<BTreeMap<Vec<u8>, String>> {
        let listing = self.run(&["ls-files", "-z", "--stage"])?;
        let submodule = |entry: &[u8]| {
            let (header, path) = entry.split_at(entry.iter().position(|&byte| byte == b'\t')?);
            let commit = str::from_utf8(header).ok()?.strip_prefix(SUBMODULE_MODE)?.split_whitespace().next()?;
            Some((path[1..].to_vec(), commit.to_owned()))
        };
        Ok(fields(&listing).filter_map(submodule).collect())
    }
}

/// Takes one answer of `cat-file --batch` off `output`: a line `NAME TYPE SIZE` and the content, or `NAME missing`.
fn take_blob(output: &mut &[u8]) -> Option<Vec<u8>> {
    let header = output.split_off(..=output.iter().position(|&byte| byte == b'\n')?)?;
    let size: usize = str::from_utf8(header).ok()?.split_whitespace().nth(2)?.parse().ok()?;
    Some(output.split_off(..=size)?[..size].to_vec())
}
