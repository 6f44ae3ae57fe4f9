//! From paths and filters that the user typed to files of the index.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use cx_note::Notes;
use cx_record::path::{self, name_of, to_text};
use cx_record::shell_word;

use crate::{FileId, INTERNAL_NAMES, Index, git};

/// Files that are committed only so that their folder is.
const PLACEHOLDERS: [&str; 3] = [".gitkeep", ".keep", ".gitignore"];

/// Stands for a denied path that may have come through a pipe, unseen by the reader of the message.
const UNNAMED: &str = "a given path";

/// With this variable set, a tool reads only indexed files that are not denied. It is for operands that come from a model.
pub const CONFINED: &str = "CX_CONFINED";

pub fn is_confined() -> bool {
    std::env::var_os(CONFINED).is_some_and(|value| !value.is_empty() && value != "0")
}

/// What one path names.
#[derive(Clone, Debug, PartialEq)]
pub enum FileSet {
    File(FileId),
    /// Ranges of ids, in order.
    Folder(Vec<Range<u32>>),
}

impl FileSet {
    pub fn of(files: impl Iterator<Item = FileId>) -> Self {
        Self::Folder(BTreeSet::from_iter(files).into_iter().map(|file| file.0..file.0 + 1).collect())
    }

    pub fn files(&self) -> Vec<FileId> {
        match self {
            Self::File(file) => vec![*file],
            Self::Folder(ranges) => ranges.iter().cloned().flatten().map(FileId).collect(),
        }
    }

    pub fn contains(&self, file: FileId) -> bool {
        match self {
            Self::File(own) => *own == file,
            Self::Folder(ranges) => ranges
                .get(ranges.partition_point(|range| range.end <= file.0))
                .is_some_and(|range| range.contains(&file.0)),
        }
    }
}

/// How far beyond the index a path may lead.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reach {
    /// Nowhere: the tool needs what the index knows of a file.
    Indexed,
    /// To any text, which is read as such.
    Text,
}

/// A path exists, but the tool can use nothing there. The message has the remedy.
#[derive(Debug)]
pub struct LeftOut(pub(crate) String);

impl LeftOut {
    /// Beside operands that can be used, as from a shell's `*`, each is a warning. Otherwise the first is the error.
    pub fn report(mut all: Vec<Self>, are_others_usable: bool, notes: &mut Notes) -> Result<()> {
        if all.is_empty() {
            return Ok(());
        }
        let first = all.swap_remove(0);
        if !are_others_usable {
            bail!(first);
        }
        let more = if all.is_empty() { String::new() } else { format!(" and {} more", all.len()) };
        notes.warn(format!("left out one operand{more}: {first}"));
        Ok(())
    }
}

impl std::fmt::Display for LeftOut {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for LeftOut {}

impl Index {
    /// The indexed file or folder at `text`, a path from the current folder. It is an error if the index has nothing
    /// there, since any answer would wrongly say that nothing was found.
    pub fn select(&self, text: &str) -> Result<FileSet> {
        let location = self.existing(text)?;
        self.indexed_at(&location).ok_or_else(|| self.refusal(text, &location))
    }

    /// Like [`Self::select`], for a path that the user typed. A folder's key files are never read.
    pub fn select_named(&mut self, text: &str, reach: Reach) -> Result<FileSet> {
        self.denied.refuse(&path::locate_loosely(&self.workspace().current, text), text)?;
        let location = self.existing(text)?;
        if let Some(set) = self.indexed_at(&location) {
            return Ok(set);
        }
        let may_enter = self.is_inside(&location) && !self.is_internal(&location);
        if reach == Reach::Indexed || is_confined() || location.is_dir() && !may_enter {
            return Err(self.refusal(text, &location));
        }
        if !location.is_dir() {
            return self.admit(&location).with_context(|| text.to_owned()).map(FileSet::File);
        }
        match self.admit_folder(&location) {
            Ok(files) if files.is_empty() => bail!(LeftOut(format!(
                "{text} holds no text file but for key files and links; name such a file itself, or another folder"
            ))),
            Ok(files) => Ok(FileSet::of(files.into_iter())),
            Err(excess) => bail!(LeftOut(format!(
                "{text} is not indexed and {excess}; name a folder in it, or run `cx-index --add {}`",
                shell_word(text)
            ))),
        }
    }

    /// Like [`Self::select`], for a path that came in a list. Nobody asked for that very file, so no key file is read.
    pub fn select_listed(&mut self, text: &str, reach: Reach) -> Result<FileSet> {
        let location = self.existing(text)?;
        if let Some(set) = self.indexed_at(&location) {
            return Ok(set);
        }
        if reach == Reach::Indexed || is_confined() || location.is_dir() || self.is_internal(&location) {
            return Err(self.refusal(text, &location));
        }
        self.admit_unnamed(&location).with_context(|| text.to_owned()).map(FileSet::File)
    }

    /// What the query has at `text` so far, to be left out of it. That may be nothing.
    pub fn select_unwanted(&self, text: &str) -> Result<FileSet> {
        if self.denied.covers(&path::locate_loosely(&self.workspace().current, text)) {
            return Ok(FileSet::Folder(Vec::new()));
        }
        let location = self.existing(text)?;
        Ok(FileSet::of(self.stored_at(&location).files().into_iter().chain(self.guests_below(&location))))
    }

    fn existing(&self, text: &str) -> Result<PathBuf> {
        let named = path::locate_loosely(&self.workspace().current, text);
        // First, so that the answer does not tell whether it exists.
        self.denied.refuse(&named, UNNAMED)?;
        let Some(location) = named.canonicalize().ok().filter(|_| !text.is_empty()) else {
            bail!("{text}: no such file or folder; {}", self.hint_for_missing(text));
        };
        if self.leaves_by_link(&named, &location) {
            bail!("{text} is a link that leads out of the workspace; to read {}, name that", location.display());
        }
        Ok(location)
    }

    fn stored_at(&self, location: &Path) -> FileSet {
        let mut ranges = Vec::new();
        for (root, folder) in self.workspace().roots.iter().map(|root| &root.folder).enumerate() {
            if let Ok(inner) = location.strip_prefix(folder).map(to_text) {
                if let Some(file) = self.find_file(root, &inner) {
                    return FileSet::File(file);
                }
                ranges.push(self.files_below(root, &inner));
            } else if folder.starts_with(location) {
                ranges.push(self.files_below(root, ""));
            }
        }
        ranges.retain(|range| !range.is_empty());
        FileSet::Folder(ranges)
    }

    /// `None` if the index has nothing there, or only the file that keeps an ignored folder in git.
    fn indexed_at(&self, location: &Path) -> Option<FileSet> {
        let set = self.stored_at(location);
        let FileSet::Folder(ranges) = &set else { return Some(set) };
        let is_placeholder = |id: u32| PLACEHOLDERS.contains(&name_of(self.path(FileId(id))));
        let is_root = !ranges.is_empty() && self.workspace().roots.iter().any(|root| root.folder == location);
        (is_root || !ranges.iter().cloned().flatten().all(is_placeholder)).then_some(set)
    }

    /// Whether a real path lies in a root.
    pub fn is_inside(&self, location: &Path) -> bool {
        self.workspace().roots.iter().any(|root| location.starts_with(&root.folder))
    }

    fn is_internal(&self, location: &Path) -> bool {
        let inner = path::relative(&self.workspace().folder, location);
        inner.iter().any(|part| INTERNAL_NAMES.iter().any(|name| part == *name))
    }

    fn refusal(&self, text: &str, location: &Path) -> anyhow::Error {
        let checkout = git::repository_around(location);
        let is_other_worktree = |folder: &Path| {
            git::is_linked_worktree(folder) && !self.workspace().roots.iter().any(|it| it.folder.starts_with(folder))
        };
        if is_confined() && !location.is_dir() {
            anyhow!("{text} is not among the workspace's indexed files")
        } else if self.hides_files_in(location) {
            LeftOut(format!("the files in {text} are denied by Claude Code's Read rules; name another folder")).into()
        } else if self.is_internal(location) {
            LeftOut(format!("{text} belongs to version control or cx; name a file there to cx-grep or cx-pack")).into()
        } else if checkout.is_some_and(is_other_worktree) {
            LeftOut(format!("{text} is in another worktree, which is a workspace of its own; run cx there")).into()
        } else if !self.is_inside(location) {
            LeftOut(format!("{text} is outside the workspace; run cx there, or add it with `cx-index --add`")).into()
        } else {
            let readers = if is_confined() { "" } else { ", and cx-grep and cx-pack read it as an operand" };
            let remedy = "`cx-index --skipped` tells why, `cx-index --add FOLDER` takes in an ignored folder";
            LeftOut(format!("{text} is not in the index; {remedy}{readers}")).into()
        }
    }

    /// A repository's own link must not make a list of its files read the user's.
    fn leaves_by_link(&self, named: &Path, location: &Path) -> bool {
        let is_own_link = |path: &Path| {
            path.is_symlink()
                && path.parent().and_then(|folder| folder.canonicalize().ok()).is_some_and(|it| self.is_inside(&it))
        };
        !self.is_inside(location) && named.ancestors().any(is_own_link)
    }

    fn hint_for_missing(&self, text: &str) -> String {
        let name = name_of(text.trim_end_matches('/'));
        let mut same_name: Vec<_> = self.files().filter(|&file| name_of(self.path(file)) == name).collect();
        let shared_end =
            |file: FileId| self.path(file).bytes().rev().zip(text.bytes().rev()).take_while(|(a, b)| a == b).count();
        same_name.sort_by_key(|&file| std::cmp::Reverse(shared_end(file)));
        let nearest: Vec<_> = same_name.iter().take(3).map(|&file| self.shown_path(file)).collect();
        if nearest.is_empty() {
            "paths start at the current folder".into()
        } else {
            format!("did you mean {}?", nearest.join(" or "))
        }
    }
}
