//! Finds the files of the records that are piped in.

use anyhow::{Result, anyhow};
use cx_note::Notes;
use cx_record::path::locate_loosely;
use cx_record::{Form, Incoming, Record, count_of};
use cx_store::{FileId, FileSet, Index, Reach};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::mentioned::{self, Finder};
use crate::{Place, from_text};

/// A record from another tool, in a file that exists.
#[derive(Clone, Debug)]
pub struct Piped {
    pub file: FileId,
    pub record: Record,
    /// Whether its sender resolved the name in it.
    pub resolved: bool,
}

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
        let mut locator = Locator { index, reach, is_log, lookups: Lookups::default() };
        let mut located = Vec::new();
        // In a log, a line of dots is a test runner's progress.
        for one in incoming.iter().filter(|one| !is_log || !matches!(one.record.path.trim(), "." | "..")) {
            let files = locator.files_of(one);
            located.extend(files.into_iter().map(|file| (file, one)));
        }
        let Locator { index, lookups, .. } = locator;
        lookups.report(index, incoming, !located.is_empty(), is_log, notes)?;
        let index = &*index;
        Ok(located.into_par_iter().map(|(file, one)| Self::of(index, file, one)).collect())
    }

    fn of(index: &Index, file: FileId, Incoming { record, resolved, form }: &Incoming) -> Self {
        let mut record = if *form == Form::Mentioned { mentioned::placed(index, file, record) } else { record.clone() };
        if *form == Form::Text {
            from_text::complete(index, file, &mut record);
        }
        Self { file, record, resolved: *resolved }
    }

    pub fn place(&self) -> Place {
        let Record { line, start_line, col, .. } = self.record;
        Place { file: self.file, line: if line == 0 { start_line } else { line }, col, name: String::new() }
    }
}

struct Locator<'a, 'b> {
    index: &'b mut Index,
    reach: Reach,
    is_log: bool,
    lookups: Lookups<'a>,
}

#[derive(Default)]
struct Lookups<'a> {
    finder: Finder,
    files: FxHashMap<&'a str, Vec<FileId>>,
    changed: FxHashMap<&'a str, Option<FileId>>,
    /// Why the first path that exists could not be used.
    refusal: Option<anyhow::Error>,
    first_missing: Option<&'a str>,
    skipped: usize,
}

impl<'a> Locator<'a, '_> {
    fn files_of(&mut self, Incoming { record, form, .. }: &'a Incoming) -> Vec<FileId> {
        let path = record.path.as_str();
        if record.change_kind().is_some() {
            // A change may name a file that is gone, binary or secret. Nobody asked to read that one.
            let indexed = || if let Ok(FileSet::File(file)) = self.index.select(path) { Some(file) } else { None };
            return Vec::from_iter(*self.lookups.changed.entry(path).or_insert_with(indexed));
        }
        match form {
            Form::Prose => Vec::new(),
            Form::Mentioned => Vec::from_iter(self.lookups.finder.mentioned(self.index, record)),
            _ if let Some(known) = self.lookups.files.get(path) => known.clone(),
            _ => {
                let found = self.find(path, *form);
                self.lookups.skipped += usize::from(found.is_none());
                self.lookups.files.entry(path).or_insert(found.map(|set| set.files()).unwrap_or_default()).clone()
            }
        }
    }

    fn find(&mut self, path: &'a str, form: Form) -> Option<FileSet> {
        if let Ok(location) = locate_loosely(&self.index.workspace().current, path).canonicalize() {
            // A library's frames and headers would crowd out the code that is at fault.
            if self.is_log && !self.index.is_inside(&location) {
                return None;
            }
            let selected = self.index.select_listed(path, self.reach);
            return selected.map_err(|refusal| _ = self.lookups.refusal.get_or_insert(refusal)).ok();
        }
        let listed = (form == Form::Listed).then(|| self.lookups.finder.listed(self.index, path)).flatten();
        if listed.is_none() {
            self.lookups.first_missing.get_or_insert(path);
        }
        listed
    }
}

impl Lookups<'_> {
    /// Tells what was passed over, in one notice.
    fn report(
        self,
        index: &Index,
        incoming: &[Incoming],
        has_any: bool,
        is_log: bool,
        notes: &mut Notes,
    ) -> Result<()> {
        let unread = self.changed.values().filter(|file| file.is_none()).count();
        if unread > 0 {
            notes.remark(format!("no text for {}: deleted, binary or not indexed", count_of(unread, "changed file")));
        }
        let fault_of = |path: &str| index.select(path).err();
        if !has_any && self.changed.is_empty() && !incoming.is_empty() {
            let first_place = incoming.iter().find(|one| one.form != Form::Prose).unwrap_or(&incoming[0]);
            let fault = self.refusal.or_else(|| fault_of(&first_place.record.path));
            let context = if is_log { "no piped line names a place in the workspace" } else { "in the piped input" };
            return Err(fault.unwrap_or_else(|| anyhow!("send PATH:LINE, one a line")).context(context));
        }
        if let Some(first) = self.refusal.or_else(|| fault_of(self.first_missing.filter(|_| !is_log)?)) {
            notes.remark(format!("skipped {} in the piped input; {first:#}", count_of(self.skipped, "path")));
        } else if is_log && (self.skipped > 0 || incoming.iter().any(|one| one.form == Form::Prose)) {
            notes.remark("passed over the piped lines that name no place in the workspace");
        }
        Ok(())
    }
}
