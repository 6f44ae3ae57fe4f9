//! Parses both sides of each changed file, and compares their lines.

use std::path::Path;

use anyhow::Result;
use cx_record::ChangeKind;
use cx_record::path::{relative, to_text};
use cx_store::{FileId, Index};
use cx_text::Decoded;
use rayon::prelude::*;

use super::version::Version;
use crate::files::content::{ChangedFile, Content};
use crate::lines::{self, Edit};

/// A changed file. A version that does not exist, or has no text, is empty.
pub struct FileDiff {
    pub root: usize,
    /// Both paths are from the current folder.
    pub path: String,
    pub old_path: String,
    pub kind: ChangeKind,
    pub is_binary: bool,
    pub indexed: Option<FileId>,
    pub old: Version,
    pub new: Version,
    /// The work tree's version, if that is not the new one.
    pub later: Option<Version>,
    pub edits: Vec<Edit>,
    /// The lines of the new version that the change wrote, in order.
    pub written: Vec<u32>,
}

impl FileDiff {
    /// Whether the change has replaced or removed this line of the old version.
    pub fn is_edited(&self, old_line: u32) -> bool {
        self.edits.iter().any(|edit| edit.old.contains(&old_line))
    }
}

pub fn compare_all(index: &Index, files: &[ChangedFile]) -> Result<Vec<FileDiff>> {
    let pool = rayon::ThreadPoolBuilder::new().stack_size(cx_syntax::STACK_BYTES).build()?;
    Ok(pool.install(|| files.par_iter().filter_map(|file| compare(index, file)).collect()))
}

fn compare(index: &Index, file: &ChangedFile) -> Option<FileDiff> {
    let (workspace, folder) = (index.workspace(), &index.workspace().roots[file.root].folder);
    let old_path = &file.old.as_ref().or(file.new.as_ref())?.path;
    let new_path = &file.new.as_ref().or(file.old.as_ref())?.path;
    let kind = match (&file.old, &file.new) {
        (None, _) => ChangeKind::Added,
        (_, None) => ChangeKind::Deleted,
        _ if old_path == new_path => ChangeKind::Modified,
        _ if old_path.file_name() == new_path.file_name() => ChangeKind::Moved,
        _ => ChangeKind::Renamed,
    };
    // A patch that renames a file may not be applied yet.
    let here = [new_path, old_path].into_iter().find(|path| folder.join(path).is_file()).unwrap_or(new_path);
    let indexed = index.find_file(file.root, &to_text(here));
    let shown = |path: &Path| to_text(&relative(&workspace.current, &folder.join(path)));
    // What the index leaves out, such as a file of secrets, is not quoted.
    let is_quoted = indexed.is_some() || kind == ChangeKind::Deleted || !folder.join(here).exists();
    let reader = Reader { index, indexed, is_quoted, shown_path: shown(here) };
    let old = reader.read(old_path, file.old.as_ref());
    let new = reader.read(new_path, file.new.as_ref());
    let edits = lines::edits(&old.unmasked, &new.unmasked);
    Some(FileDiff {
        root: file.root,
        path: reader.shown_path,
        old_path: shown(old_path),
        kind,
        is_binary: old.is_binary || new.is_binary,
        indexed,
        later: indexed.filter(|_| !new.is_indexed).map(|file| Version::stored(index, file)),
        written: written_lines(&edits, &new.version),
        edits,
        old: old.version,
        new: new.version,
    })
}

/// Reads the sides of one file.
struct Reader<'a> {
    index: &'a Index,
    indexed: Option<FileId>,
    is_quoted: bool,
    shown_path: String,
}

struct Side {
    version: Version,
    /// Lines are compared in this text, so that a changed secret shows as a change.
    unmasked: String,
    is_binary: bool,
    /// Whether the index has this very version, which then is not parsed again.
    is_indexed: bool,
}

impl Reader<'_> {
    fn read(&self, path: &Path, content: Option<&Content>) -> Side {
        let (index, path) = (self.index, to_text(path));
        let bytes = content.map_or(&[][..], |content| &content.bytes);
        let decoded = cx_text::decode(&path, bytes, index.workspace().config.encoding);
        let is_binary = decoded.is_none();
        let Decoded { text, misread_as } = decoded.filter(|_| self.is_quoted).unwrap_or_default();
        if let Some(encoding) = misread_as {
            index.note_misread(self.shown_path.clone(), encoding);
        }
        let stored = self.indexed.filter(|&file| index.path(file) == path && index.read_unmasked(file) == text);
        let version = match stored {
            Some(file) => Version::stored(index, file),
            None => Version::parse(&path, text.clone()),
        };
        Side { version, unmasked: text, is_binary, is_indexed: stored.is_some() }
    }
}

fn written_lines(edits: &[Edit], new: &Version) -> Vec<u32> {
    let lines_of = |edit: &Edit| {
        // Taking an argument's line out of a call changes that call.
        let above = edit.new.start - 1;
        let is_in_list = edit.new.is_empty() && above > 0 && new.source.line(above).trim_end().ends_with(['(', ',']);
        if is_in_list { above..above + 1 } else { edit.new.clone() }
    };
    edits.iter().flat_map(lines_of).collect()
}
