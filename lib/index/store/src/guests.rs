//! Reads files that the index leaves out, as plain text, for the tools that need no more.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use cx_record::path::{self, to_text};
use cx_secrets as secrets;
use cx_text::{Source, classify};

use crate::index::Guest;
use crate::{FileId, FileInfo, INTERNAL_NAMES, Index, MAX_FILE_BYTES, misread};

/// They are held in memory, so a folder may not have more files than this, nor more bytes than one file may.
const MAX_FOLDER_FILES: usize = 20_000;

impl Index {
    /// Reads a file that the user named, whatever it holds.
    pub(crate) fn admit(&mut self, location: &Path) -> Result<FileId> {
        match self.guest_at(location) {
            Some(file) => Ok(file),
            None => Ok(self.add_guest(self.read_guest(location)?)),
        }
    }

    /// Reads a file that only came in a list or with its folder, unless it holds keys.
    pub(crate) fn admit_unnamed(&mut self, location: &Path) -> Result<FileId> {
        let guest = self.read_guest(location)?;
        if secrets::is_key_file(&guest.path, &guest.text) {
            bail!("is a key file; it is read only as an operand");
        }
        Ok(self.guest_at(location).unwrap_or_else(|| self.add_guest(guest)))
    }

    /// Reads the text files below a folder. Links are not followed.
    pub(crate) fn admit_folder(&mut self, folder: &Path) -> Result<Vec<FileId>> {
        Ok(files_below(folder)?.iter().filter_map(|location| self.admit_unnamed(location).ok()).collect())
    }

    pub(crate) fn guests_below(&self, location: &Path) -> impl Iterator<Item = FileId> {
        let guests = self.guests().zip(&self.guests);
        guests.filter(move |(_, guest)| guest.location.starts_with(location)).map(|(file, _)| file)
    }

    fn guest_at(&self, location: &Path) -> Option<FileId> {
        self.guest_ids.get(location).copied()
    }

    fn read_guest(&self, location: &Path) -> Result<Guest> {
        let metadata = location.metadata()?;
        if !metadata.is_file() || metadata.len() > MAX_FILE_BYTES {
            bail!("cx reads only regular files of up to {} MiB; name another", MAX_FILE_BYTES >> 20);
        }
        let path = to_text(&path::relative(&self.workspace().folder, location));
        let bytes = std::fs::read(location).context("cannot be read; check its permissions")?;
        let decoded = cx_text::decode(&path, &bytes, self.workspace().config.encoding);
        let decoded = decoded.context("is a binary file; name a text file")?;
        if let Some(encoding) = decoded.misread_as {
            misread::note(to_text(&path::relative(&self.workspace().current, location)), encoding);
        }
        let source = Source::new(decoded.text);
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
        Ok(Guest { location: location.to_owned(), path, info, text: source.text().to_owned() })
    }
}

/// In order of path.
fn files_below(top: &Path) -> Result<Vec<PathBuf>> {
    let (mut folders, mut files, mut bytes) = (vec![top.to_owned()], Vec::new(), 0);
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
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
                bail!("has over {MAX_FOLDER_FILES} files or {} MiB", MAX_FILE_BYTES >> 20);
            }
        }
    }
    files.sort();
    Ok(files)
}
