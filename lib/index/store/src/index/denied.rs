//! Hides from a confined query the indexed files that Claude Code's settings deny.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use cx_note::{IndexNote, Note};
use cx_record::path::folder_of;
use cx_workspace::Denied;
use rayon::prelude::*;

use super::Index;
use crate::files::FileId;

impl Index {
    /// Reads the rules as they are now, and goes on as if the denied files were not there.
    pub(crate) fn hide_denied_files(&mut self) -> Result<()> {
        self.denied = Denied::if_confined(&self.workspace)?;
        if !self.denied.is_active() {
            return Ok(());
        }
        let files = Vec::from_iter(self.files());
        let hidden: Vec<_> = files.par_chunks(1024).flat_map_iter(|files| self.denied_among(files)).collect();
        let Some((_, settings)) = hidden.first() else { return Ok(()) };
        if hidden.len() == files.len() {
            bail!(Note::from(IndexNote::AllDenied { settings: settings.display().to_string() }));
        }
        self.hidden = hidden.iter().map(|(file, _)| self.location(*file)).collect();
        self.leave_out(&hidden.iter().map(|(file, _)| *file).collect());
        Ok(())
    }

    /// Those of `files` that are denied, each with the settings that say so. An indexed file's path is its real one.
    fn denied_among(&self, files: &[FileId]) -> Vec<(FileId, PathBuf)> {
        let folder = |file: FileId| (self.root_of(file), folder_of(self.path(file)));
        let mut found = Vec::new();
        for siblings in files.chunk_by(|&one, &other| folder(one) == folder(other)) {
            let first = self.location(siblings[0]);
            if let Some(test) = self.denied.test_for_files_in(first.parent().unwrap_or(Path::new("/"))) {
                found.extend(siblings.iter().filter_map(|&file| Some((file, test(&self.location(file))?))));
            }
        }
        found
    }

    pub fn denied(&self) -> &Denied {
        &self.denied
    }

    /// What to say beside an answer that had to do without denied files.
    pub fn denied_note(&self) -> Option<Note> {
        (!self.hidden.is_empty()).then(|| IndexNote::DeniedNotSearched.into())
    }

    /// Whether denied files were left out of the folder at `location`.
    pub(super) fn hides_files_in(&self, location: &Path) -> bool {
        self.hidden.range(location.to_owned()..).next().is_some_and(|file| file.starts_with(location))
    }
}
