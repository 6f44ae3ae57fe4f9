//! Finds the files of the records that are piped in, and reports the paths that name none.

use std::collections::BTreeSet;

use anyhow::{Result, anyhow};
use cx_note::{Failure, NavigationNote, Note, Notes, RemoteNote, Setback};
use cx_record::{Form, Incoming};
use cx_store::{FileId, FileSet, Index, Part, Reach};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::log_paths;
use super::piped::{Piped, complete_text_row};

impl Piped {
    /// Finds the indexed file of each record.
    pub fn locate(index: &mut Index, incoming: &[Incoming], notes: &mut Notes) -> Result<Vec<Self>> {
        Self::locate_within(index, incoming, Reach::Indexed, notes)
    }

    /// A folder stands for all its indexed files. Paths that name nothing are reported, and are an error if there are
    /// no others.
    pub fn locate_within(
        index: &mut Index,
        incoming: &[Incoming],
        reach: Reach,
        notes: &mut Notes,
    ) -> Result<Vec<Self>> {
        let is_log = incoming.iter().any(|one| matches!(one.form, Form::Mentioned | Form::Prose));
        let mut locator = Locator { is_log, ..Locator::default() };
        let mut located = Vec::new();
        // In a log, a line of dots is a test runner's progress.
        for one in incoming.iter().filter(|one| !is_log || !matches!(one.record.path.trim(), "." | "..")) {
            let files = locator.files_of(index, one, reach);
            located.extend(files.into_iter().map(|file| (file, one)));
        }
        if located.is_empty() && locator.changed.is_empty() && !incoming.is_empty() {
            return Err(locator.failure(index, incoming));
        }
        locator.report(index, incoming, notes);
        notes.warnings.extend(republished(index, &located));
        let index = &*index;
        index.will_read(located.iter().filter(|(_, one)| one.form == Form::Text).map(|(file, _)| *file), &[Part::Text]);
        Ok(located.into_par_iter().flat_map_iter(|(file, one)| Self::in_file(index, file, one)).collect())
    }

    /// A line of text may hold several records.
    fn in_file(index: &Index, file: FileId, Incoming { record, resolved, form }: &Incoming) -> Vec<Self> {
        let mut record = match form {
            Form::Mentioned => log_paths::placed(index, file, record),
            _ => record.clone(),
        };
        let folded = if *form == Form::Text { complete_text_row(index, file, &mut record) } else { Vec::new() };
        let others = folded.into_iter().map(|record| Self { file, resolved: record.confidence.is_some(), record });
        std::iter::once(Self { file, record, resolved: *resolved }).chain(others).collect()
    }
}

/// The note for records whose repositories have been published again since.
fn republished(index: &Index, located: &[(FileId, &Incoming)]) -> Option<Note> {
    let moved_on = located.iter().filter_map(|(file, one)| {
        let repository = index.repository_of(*file)?;
        (*one.record.commit.as_ref()? != repository.commit).then_some(&repository.name)
    });
    let names = Vec::from_iter(BTreeSet::from_iter(moved_on).into_iter().cloned());
    (!names.is_empty()).then(|| RemoteNote::Republished { names }.into())
}

#[derive(Default)]
struct Locator<'a> {
    is_log: bool,
    /// The files of each path that was looked up.
    files: FxHashMap<&'a str, Vec<FileId>>,
    /// The file of each path in a record from cx-diff.
    changed: FxHashMap<&'a str, Option<FileId>>,
    /// Why the first path that exists could not be used.
    refusal: Option<anyhow::Error>,
    first_missing: Option<&'a str>,
    skipped: usize,
}

impl<'a> Locator<'a> {
    fn files_of(
        &mut self,
        index: &mut Index,
        Incoming { record, form, .. }: &'a Incoming,
        reach: Reach,
    ) -> Vec<FileId> {
        let path = record.path.as_str();
        if record.change_kind().is_some() {
            // A change may name a file that is gone, binary or secret. Nobody asked to read that one.
            return Vec::from_iter(*self.changed.entry(path).or_insert_with(|| log_paths::indexed_file(index, path)));
        }
        match form {
            Form::Prose => Vec::new(),
            Form::Mentioned => Vec::from_iter(log_paths::find_logged(index, record)),
            _ if let Some(known) = self.files.get(path) => known.clone(),
            _ => {
                let found = self.find(index, path, *form, reach);
                self.skipped += usize::from(found.is_none());
                let files = found.map(|set| set.files()).unwrap_or_default();
                self.files.insert(path, files.clone());
                files
            }
        }
    }

    fn find(&mut self, index: &mut Index, path: &'a str, form: Form, reach: Reach) -> Option<FileSet> {
        if let Some(installed) = index.select_installed(path).filter(|_| !self.is_log) {
            return Some(installed);
        }
        let Some(location) = index.real_location(path) else {
            let listed = if form == Form::Listed { log_paths::find_listed(index, path) } else { None };
            if listed.is_none() {
                self.first_missing.get_or_insert(path);
            }
            return listed;
        };
        // A library's frames and headers would crowd out the code that is at fault.
        if self.is_log && !index.is_inside(&location) {
            return None;
        }
        match index.select_listed(path, reach) {
            Ok(files) => Some(files),
            Err(refusal) => {
                self.refusal.get_or_insert(refusal);
                None
            }
        }
    }

    /// The error for input in which no record has a file.
    fn failure(self, index: &Index, incoming: &[Incoming]) -> anyhow::Error {
        if !index.is_published() && incoming.iter().any(|one| one.record.commit.is_some()) {
            return Note::from(RemoteNote::NeedsRemote).into();
        }
        let first_place = incoming.iter().find(|one| one.form != Form::Prose).unwrap_or(&incoming[0]);
        let fault = self.refusal.or_else(|| index.select(&first_place.record.path).err());
        let context = if self.is_log { "no piped line names a place in the workspace" } else { "in the piped input" };
        fault.unwrap_or_else(|| anyhow!("send PATH:LINE, one a line")).context(context)
    }

    /// Says what was passed over.
    fn report(self, index: &Index, incoming: &[Incoming], notes: &mut Notes) {
        let files = self.changed.values().filter(|file| file.is_none()).count();
        if files > 0 {
            notes.remark(NavigationNote::ChangedFilesWithoutText { files });
        }
        let missing = self.first_missing.filter(|_| !self.is_log);
        if let Some(first) = self.refusal.or_else(|| index.select(missing?).err()) {
            notes.remark(Setback::SkippedPaths { paths: self.skipped, first: Failure::of(&first) });
        } else if self.is_log && (self.skipped > 0 || incoming.iter().any(|one| one.form == Form::Prose)) {
            notes.remark(NavigationNote::SkippedLogLines);
        }
    }
}
