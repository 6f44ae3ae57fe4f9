//! Reads files that the index leaves out, as plain text, for the tools that need no more.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Context, Result, bail};
use cx_note::Unusable;
use cx_record::path::{self, to_text};
use cx_text::{Source, classify};
use cx_workspace::INTERNAL_NAMES;

use super::Index;
use crate::files::FileId;
use crate::format::codec::MAX_FILE_BYTES;
use crate::format::segment::FileInfo;

/// They are held in memory, so a folder may not have more files than this, nor more bytes than one file may.
const MAX_FOLDER_FILES: usize = 20_000;

pub struct UnindexedFile {
    pub location: PathBuf,
    pub path: String,
    pub info: FileInfo,
    pub text: String,
}

impl Index {
    /// The files that were named to this query though the index leaves them out.
    pub fn unindexed_files(&self) -> impl Iterator<Item = FileId> + use<> {
        (self.table.addresses.len() as u32..self.cache.loaded.len() as u32).map(FileId)
    }

    /// Reads a file that the user named, whatever it holds.
    pub(super) fn add_named(&mut self, location: &Path) -> Result<FileId> {
        match self.cache.unindexed_ids.get(location) {
            Some(&file) => Ok(file),
            None => Ok(self.add(self.read_unindexed(location)?)),
        }
    }

    /// Reads a file that only came in a list or with its folder, unless it holds keys.
    pub(super) fn add_listed(&mut self, location: &Path) -> Result<FileId> {
        let unindexed = self.read_unindexed(location)?;
        if cx_secrets::is_key_file(&unindexed.path, &unindexed.text) {
            bail!("is a key file; it is read only as an operand");
        }
        Ok(self.cache.unindexed_ids.get(location).copied().unwrap_or_else(|| self.add(unindexed)))
    }

    /// Reads the text files below a folder. Links are not followed.
    pub(super) fn add_folder(&mut self, folder: &Path) -> Result<Vec<FileId>, Unusable> {
        let files = Vec::from_iter(files_below(folder)?.iter().filter_map(|location| self.add_listed(location).ok()));
        if files.is_empty() { Err(Unusable::NoTextFiles) } else { Ok(files) }
    }

    fn add(&mut self, unindexed: UnindexedFile) -> FileId {
        let file = FileId(self.cache.loaded.len() as u32);
        self.cache.unindexed_ids.insert(unindexed.location.clone(), file);
        self.cache.unindexed.push(unindexed);
        self.cache.loaded.push(OnceLock::new());
        file
    }

    fn read_unindexed(&self, location: &Path) -> Result<UnindexedFile> {
        self.cancel.unwind_if_cancelled();
        let metadata = location.metadata()?;
        if !metadata.is_file() || metadata.len() > MAX_FILE_BYTES {
            bail!("cx reads only regular files of up to {} MiB; name another", MAX_FILE_BYTES >> 20);
        }
        let path = to_text(&path::relative(&self.workspace.folder, location));
        let bytes = std::fs::read(location).context("cannot be read; check its permissions")?;
        let decoded = cx_text::decode(&path, &bytes, self.workspace.config.encoding);
        let decoded = decoded.context("is a binary file; name a text file")?;
        if let Some(encoding) = decoded.misread_as {
            self.note_misread(to_text(&path::relative(&self.workspace.current, location)), encoding);
        }
        let source = Source::new(decoded.text);
        let lang = classify::lang_of(&path, source.text());
        let area = classify::area_of(&path, lang, source.text());
        let hash = cx_disk::hash(source.text().as_bytes());
        let info = FileInfo::of_plain_text(hash, metadata.len() as u32, source.line_count(), lang, area);
        Ok(UnindexedFile { location: location.to_owned(), path, info, text: source.text().to_owned() })
    }
}

/// In order of path.
fn files_below(top: &Path) -> Result<Vec<PathBuf>, Unusable> {
    let mut folders = vec![top.to_owned()];
    let mut files = Vec::new();
    let mut bytes = 0;
    while let Some(folder) = folders.pop() {
        for entry in cx_disk::list_folder(&folder) {
            let Ok(metadata) = entry.metadata() else { continue };
            if INTERNAL_NAMES.iter().any(|name| entry.file_name() == *name) {
                continue;
            } else if metadata.is_dir() {
                folders.push(entry.path());
            } else if metadata.is_file() {
                files.push(entry.path());
                bytes += metadata.len();
            }
            if files.len() > MAX_FOLDER_FILES || bytes > MAX_FILE_BYTES {
                return Err(Unusable::TooLarge { max_files: MAX_FOLDER_FILES, max_mebibytes: MAX_FILE_BYTES >> 20 });
            }
        }
    }
    files.sort();
    Ok(files)
}
