//! Hides from a confined query the indexed files that Claude Code's settings deny.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Result, bail};
use cx_note::{IndexNote, Note};
use cx_record::path::{ancestors, folder_of, locate};
use cx_workspace::Denied;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::Index;
use crate::files::FileId;

impl Index {
    /// Reads the rules as they are now, and goes on as if the denied files were not there.
    pub(crate) fn hide_denied_files(&mut self) -> Result<()> {
        self.denied = Denied::if_confined(&self.workspace)?;
        if !self.denied.is_active() || !self.denied.has_rules(|| self.folders_with_settings()) {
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

    /// A new `.claude` changes the stamp of its folder, and so the snapshot, unless that stamp had not settled. No
    /// stamp is unsettled for a query whose answer counts without an update.
    fn folders_with_settings(&self) -> Vec<PathBuf> {
        let kept = self.updated_with.is_none().then_some(&self.snapshot.folders_with_settings);
        if let Some(folders) = kept.and_then(OnceLock::get) {
            return folders.clone();
        }
        let mut folders = FxHashSet::default();
        for file in self.files() {
            for folder in ancestors(folder_of(self.path(file))) {
                if !folders.insert((self.root_of(file), folder)) {
                    break;
                }
            }
        }
        let locations = Vec::from_iter(folders)
            .into_par_iter()
            .map(|(root, path)| locate(&self.workspace.roots[root].folder, path));
        let found: Vec<_> = locations.filter(|folder| Denied::may_have_settings(folder)).collect();
        if let Some(kept) = kept {
            kept.get_or_init(|| found.clone());
        }
        found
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
