//! Turns the paths that a query is given into files, or says why it cannot use them.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use cx_note::{IndexNote, Note, Notes, Unusable};
use cx_record::path::{self, name_of, to_text};
use cx_workspace::INTERNAL_NAMES;

use super::Index;
use crate::files::{FileId, FileSet};

/// Files that are committed only so that their folder is.
const PLACEHOLDERS: [&str; 3] = [".gitkeep", ".keep", ".gitignore"];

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
pub struct LeftOut(IndexNote);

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
        notes.warn(IndexNote::OperandsLeftOut { first: Box::new(first.0), more: all.len() });
        Ok(())
    }

    fn error(path: &str, reason: Unusable) -> anyhow::Error {
        Self(IndexNote::Unusable { path: path.to_owned(), reason }).into()
    }

    /// Inside a query this error has a type of its own, so that it can be passed over. A front needs only the note.
    pub(crate) fn into_note(error: anyhow::Error) -> anyhow::Error {
        match (*error).downcast_ref::<Self>() {
            Some(Self(note)) => Note::from(note.clone()).into(),
            None => error,
        }
    }
}

impl std::fmt::Display for LeftOut {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        Note::from(self.0.clone()).fmt(formatter)
    }
}

impl std::error::Error for LeftOut {}

impl Index {
    /// The indexed file or folder at `text`, a path from the current folder. It is an error if the index has nothing
    /// there, since any answer would wrongly say that nothing was found.
    pub fn select(&self, text: &str) -> Result<FileSet> {
        if let Some(installed) = self.select_installed(text) {
            return Ok(installed);
        }
        let location = self.existing(text)?;
        self.indexed_at(&location).ok_or_else(|| self.refusal(text, &location))
    }

    /// Like [`Self::select`], for a path that the user typed. A folder's key files are never read.
    pub fn select_named(&mut self, text: &str, reach: Reach) -> Result<FileSet> {
        self.refuse_denied(&path::locate_loosely(&self.workspace.current, text), Some(text))?;
        // A dependency's folder has more than its source code, for a tool that may read any text.
        let reads_any_text = reach == Reach::Text && !self.workspace.access.is_confined;
        match self.select_installed(text) {
            Some(installed) if !reads_any_text || matches!(installed, FileSet::File(_)) => Ok(installed),
            _ => self.select_scope(text, reach),
        }
    }

    /// Like [`Self::select_named`], for a path that is to be searched. The installed dependencies are in no search.
    pub fn select_scope(&mut self, text: &str, reach: Reach) -> Result<FileSet> {
        self.refuse_denied(&path::locate_loosely(&self.workspace.current, text), Some(text))?;
        let location = self.existing(text)?;
        if let Some(set) = self.indexed_at(&location) {
            return Ok(set);
        }
        let may_enter = self.is_inside(&location) && !self.is_internal(&location);
        if reach == Reach::Indexed || self.workspace.access.is_confined || location.is_dir() && !may_enter {
            return Err(self.refusal(text, &location));
        }
        if !location.is_dir() {
            return self.add_named(&location).with_context(|| text.to_owned()).map(FileSet::File);
        }
        let files = self.add_folder(&location).map_err(|reason| LeftOut::error(text, reason))?;
        Ok(FileSet::of(files.into_iter()))
    }

    /// Like [`Self::select`], for a path that came in a list. Nobody asked for that very file, so no key file is read.
    pub fn select_listed(&mut self, text: &str, reach: Reach) -> Result<FileSet> {
        if let Some(installed @ FileSet::File(_)) = self.select_installed(text) {
            return Ok(installed);
        }
        let location = self.existing(text)?;
        if let Some(set) = self.indexed_at(&location) {
            return Ok(set);
        }
        if reach == Reach::Indexed
            || self.workspace.access.is_confined
            || location.is_dir()
            || self.is_internal(&location)
        {
            return Err(self.refusal(text, &location));
        }
        self.add_listed(&location).with_context(|| text.to_owned()).map(FileSet::File)
    }

    /// What the query has at `text` so far, to be left out of it. That may be nothing.
    pub fn select_unwanted(&self, text: &str) -> Result<FileSet> {
        if self.denied.covers(&path::locate_loosely(&self.workspace.current, text)) {
            return Ok(FileSet::Folder(Vec::new()));
        }
        let location = self.existing(text)?;
        let unindexed = self.unindexed_files().filter(|&file| self.location(file).starts_with(&location));
        Ok(FileSet::of(self.stored_at(&location).files().into_iter().chain(unindexed)))
    }

    fn refuse_denied(&self, location: &Path, path: Option<&str>) -> Result<(), LeftOut> {
        self.denied.refusal(location, path).map_or(Ok(()), |note| Err(LeftOut(note)))
    }

    /// Whether `text`, a path from the current folder, names anything. It need not be indexed.
    pub fn exists(&self, text: &str) -> bool {
        self.real_location(text).is_some()
    }

    pub fn is_file(&self, text: &str) -> bool {
        self.real_location(text).is_some_and(|location| match self.is_published() {
            true => matches!(self.stored_at(&location), FileSet::File(_)),
            false => location.is_file(),
        })
    }

    /// Where a path from the current folder leads, if anything is there. For published repositories their lists of
    /// files decide, so that no path tells anything of the server's own disk.
    pub fn real_location(&self, text: &str) -> Option<PathBuf> {
        if !self.is_published() {
            return path::locate_loosely(&self.workspace.current, text).canonicalize().ok();
        }
        let inner = path::join("", text);
        let location = self.workspace.folder.join(&inner);
        let is_there = !text.starts_with('/') && self.stored_at(&location) != FileSet::Folder(Vec::new());
        is_there.then_some(location)
    }

    fn existing(&self, text: &str) -> Result<PathBuf> {
        let named = path::locate_loosely(&self.workspace.current, text);
        // This comes first, so that the answer does not tell whether it exists.
        self.refuse_denied(&named, None)?;
        let Some(location) = self.real_location(text).filter(|_| !text.is_empty()) else {
            bail!("{text}: no such file or folder; {}", self.hint_for_missing(text));
        };
        if !self.is_published() && self.leaves_by_link(&named, &location) {
            bail!("{text} is a link that leads out of the workspace; to read {}, name that", location.display());
        }
        Ok(location)
    }

    pub(super) fn stored_at(&self, location: &Path) -> FileSet {
        let mut ranges = Vec::new();
        for (root, folder) in self.workspace.roots.iter().map(|root| &root.folder).enumerate() {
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
    pub(super) fn indexed_at(&self, location: &Path) -> Option<FileSet> {
        let set = self.stored_at(location);
        let (FileSet::Folder(ranges), false) = (&set, self.is_published()) else { return Some(set) };
        let is_placeholder = |id: u32| PLACEHOLDERS.contains(&name_of(self.path(FileId(id))));
        let is_root = !ranges.is_empty() && self.workspace.roots.iter().any(|root| root.folder == location);
        (is_root || !ranges.iter().cloned().flatten().all(is_placeholder)).then_some(set)
    }

    /// Whether a real path lies in a root.
    pub fn is_inside(&self, location: &Path) -> bool {
        self.workspace.roots.iter().any(|root| location.starts_with(&root.folder))
    }

    fn is_internal(&self, location: &Path) -> bool {
        let inner = path::relative(&self.workspace.folder, location);
        inner.iter().any(|part| INTERNAL_NAMES.iter().any(|name| part == *name))
    }

    fn refusal(&self, text: &str, location: &Path) -> anyhow::Error {
        let checkout = cx_git::repository_around(location);
        let is_other_worktree = |folder: &Path| {
            cx_git::is_linked_worktree(folder) && !self.workspace.roots.iter().any(|it| it.folder.starts_with(folder))
        };
        let is_confined = self.workspace.access.is_confined;
        if is_confined && !location.is_dir() {
            return anyhow!("{text} is not among the workspace's indexed files");
        }
        let reason = if self.hides_files_in(location) {
            Unusable::FilesDenied
        } else if self.is_internal(location) {
            Unusable::Internal
        } else if checkout.is_some_and(is_other_worktree) {
            Unusable::OtherWorktree
        } else if !self.is_inside(location) {
            Unusable::Outside
        } else {
            Unusable::NotIndexed { can_be_read: !is_confined }
        };
        LeftOut::error(text, reason)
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
        let mut same_name = self.files_called(name);
        let shared_end =
            |file: FileId| self.path(file).bytes().rev().zip(text.bytes().rev()).take_while(|(a, b)| a == b).count();
        same_name.sort_by_key(|&file| std::cmp::Reverse(shared_end(file)));
        let nearest: Vec<_> = same_name.iter().take(3).map(|&file| self.shown_path(file)).collect();
        if !nearest.is_empty() {
            format!("did you mean {}?", nearest.join(" or "))
        } else if self.is_published() {
            "a remote path starts with the name of its repository".into()
        } else {
            "paths start at the current folder".into()
        }
    }
}
