//! Applies the user's filters to results.

use std::collections::BTreeSet;

use cx_note::{Culprit, Flag, Notes, Removed};
use cx_record::{Area, Choice, Filter, Kind, Record, Role};

use crate::files::{FileId, FileSet};
use crate::index::Index;

/// A record, with the file that it is in.
#[derive(Clone, Debug)]
pub struct Found {
    pub file: FileId,
    pub record: Record,
}

/// What a query's output may hold.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// Each must keep a file, and is blamed if it does not: the path operands, `--scope`, the piped records.
    pub scopes: Vec<(Culprit, Choice<FileSet>)>,
    pub filter: Filter,
}

impl Selection {
    /// The choice of files that each of the scopes makes.
    pub fn limits(&self) -> impl Iterator<Item = &Choice<FileSet>> {
        self.scopes.iter().map(|(_, choice)| choice)
    }

    /// The filter that removes everything in `file`, if any does.
    pub fn file_rejection(&self, index: &Index, file: FileId) -> Option<Culprit> {
        let filter = &self.filter;
        if let Some((culprit, _)) = self.scopes.iter().find(|(_, scope)| !scope.keeps(|set| set.contains(file))) {
            Some(*culprit)
        } else if !filter.lang.keeps_word(Some(index.info(file).lang)) {
            Some(Culprit::Flag(Flag::Lang))
        } else if !filter.glob.is_empty() && !filter.glob.keeps(index.shown_path(file).trim_start_matches("../")) {
            Some(Culprit::Flag(Flag::Glob))
        } else {
            None
        }
    }

    /// The filter that removes a result in a file that is kept. A test inside a source file has an area of its own.
    pub fn row_rejection(&self, area: Option<Area>, role: Option<Role>, kind: Option<Kind>) -> Option<Culprit> {
        let filter = &self.filter;
        let verdicts = [
            (Culprit::Flag(Flag::Area), filter.area.keeps_word(area)),
            (Culprit::Flag(Flag::Role), filter.role.keeps_word(role)),
            (Culprit::Flag(Flag::Kind), filter.kind.keeps_word(kind)),
        ];
        verdicts.into_iter().find(|(_, is_kept)| !is_kept).map(|(culprit, _)| culprit)
    }

    pub fn rejection(&self, index: &Index, Found { file, record }: &Found) -> Option<Culprit> {
        self.file_rejection(index, *file).or_else(|| self.row_rejection(record.area, record.role, record.kind))
    }

    pub fn apply(&self, index: &Index, results: &mut Vec<Found>, notes: &mut Notes) {
        let before = results.len();
        let mut culprits = BTreeSet::new();
        results.retain(|found| {
            let culprit = self.rejection(index, found);
            culprits.extend(culprit);
            culprit.is_none()
        });
        if results.is_empty() && before > 0 {
            notes.blame(culprits, Removed::Results(before));
        }
    }
}
