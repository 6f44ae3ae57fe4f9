//! From paths and filters that the user typed to files of the index.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result, bail};
use cx_facts::{Source, classify};
use cx_record::path::{self, name_of, to_text};

use crate::index::Guest;
use crate::{FileId, FileInfo, Index, MAX_FILE_BYTES};

/// With this variable set, a tool reads only indexed files. It is for operands that come from a model.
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

impl Index {
    /// The file or folder at `text`, a path from the current folder. A file that the index leaves out is read
    /// as plain text, since the user asked for it by name.
    pub fn select(&mut self, text: &str) -> Result<FileSet> {
        let named = path::locate(&self.workspace().current, text);
        let Some(location) = named.canonicalize().ok().filter(|_| !text.is_empty()) else {
            bail!("{text}: no such file or folder; {}", self.hint_for_missing(text));
        };
        if self.leaves_by_link(&named, &location) {
            bail!("{text} is a link that leads out of the workspace; to read {}, name that", location.display());
        }
        let mut ranges = Vec::new();
        for (root, folder) in self.workspace().roots.iter().map(|root| &root.folder).enumerate() {
            if let Ok(inner) = location.strip_prefix(folder).map(to_text) {
                if let Some(file) = self.find_file(root, &inner) {
                    return Ok(FileSet::File(file));
                }
                ranges.push(self.files_below(root, &inner));
            } else if folder.starts_with(&location) {
                ranges.push(self.files_below(root, ""));
            }
        }
        if !location.is_dir() && is_confined() {
            bail!("{text} is not among the workspace's indexed files");
        } else if !location.is_dir() {
            return self.admit(&location).with_context(|| text.to_owned()).map(FileSet::File);
        }
        if ranges.is_empty() {
            bail!("{text} is outside the workspace; run cx there, or add it with `cx-index --add`");
        }
        Ok(FileSet::Folder(ranges))
    }

    /// A repository's own link must not make a list of its files read the user's.
    fn leaves_by_link(&self, named: &Path, location: &Path) -> bool {
        let is_inside = |path: &Path| self.workspace().roots.iter().any(|root| path.starts_with(&root.folder));
        let is_own_link = |path: &Path| {
            path.is_symlink()
                && path.parent().and_then(|folder| folder.canonicalize().ok()).is_some_and(|it| is_inside(&it))
        };
        !is_inside(location) && named.ancestors().any(is_own_link)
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

    fn admit(&mut self, location: &Path) -> Result<FileId> {
        if let Some((file, _)) = self.guests().zip(&self.guests).find(|(_, guest)| guest.location == location) {
            return Ok(file);
        }
        let metadata = location.metadata()?;
        if !metadata.is_file() || metadata.len() > MAX_FILE_BYTES {
            bail!("cx reads only regular files of up to {} MiB; name another", MAX_FILE_BYTES >> 20);
        }
        let path = to_text(&path::relative(&self.workspace().folder, location));
        let bytes = std::fs::read(location).context("cannot be read; check its permissions")?;
        let source = Source::new(cx_facts::decode(&path, bytes).context("is a binary file; name a text file")?);
        let lang = classify::lang_of(&path, source.text());
        let info = FileInfo {
            hash: crate::hash(source.text().as_bytes()),
            bytes: metadata.len() as u32,
            lines: source.line_count(),
            terms: 0,
            lang,
            area: classify::area_of(&path, lang, source.text()),
            parsed: false,
            first_chunk: 0,
            chunk_count: 0,
            facts_at: 0,
            outline_bytes: 0,
            body_bytes: 0,
        };
        Ok(self.add_guest(Guest { location: location.to_owned(), path, info, text: source.text().to_owned() }))
    }
}
