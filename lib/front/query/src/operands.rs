//! What a question is about: paths or names, and the records of an earlier answer.

use std::collections::HashSet;

use anyhow::Result;
use cx_navigate::{Piped, Target, name_referents};
use cx_note::{Culprit, GeneralNote, Notes};
use cx_record::{Choice, Incoming};
use cx_store::{FileId, FileSet, Index, LeftOut, Reach};
use serde::{Deserialize, Serialize};

use crate::anchors::Anchors;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Operands {
    pub named: Vec<String>,
    /// An empty list is an earlier answer that found nothing, which is not the same as no earlier answer.
    pub piped: Option<Vec<Incoming>>,
}

/// The operands of a question about definitions.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Targets {
    /// Each may be a name, a file or a place.
    pub operands: Operands,
    /// Names that are never taken for paths.
    pub symbols: Vec<String>,
    /// For a server: the targets that are in the checkout of whoever asks.
    pub(crate) anchors: Anchors,
}

/// The files that a search is limited to.
pub(crate) struct Scope {
    pub limit: (Culprit, Choice<FileSet>),
    pub piped: Vec<Piped>,
}

impl Operands {
    pub fn named(named: Vec<String>) -> Self {
        Self { named, piped: None }
    }

    pub(crate) fn count(&self) -> usize {
        self.named.len() + self.piped.as_ref().map_or(0, Vec::len)
    }

    /// The piped records, in their files.
    pub(crate) fn records(&self, index: &mut Index, reach: Reach, notes: &mut Notes) -> Result<Vec<Piped>> {
        let Some(piped) = &self.piped else { return Ok(Vec::new()) };
        if piped.is_empty() {
            notes.remark(GeneralNote::NoRecordsCameIn);
        }
        Piped::locate_within(index, piped, reach, notes)
    }

    /// The indexed files of the paths and records, in order and each once.
    pub(crate) fn files(&self, index: &mut Index, notes: &mut Notes) -> Result<Vec<FileId>> {
        let mut files: Vec<_> = self.paths(index, Reach::Indexed, notes)?.iter().flat_map(FileSet::files).collect();
        files.extend(self.records(index, Reach::Indexed, notes)?.iter().map(|piped| piped.file));
        let mut seen = HashSet::new();
        files.retain(|file| seen.insert(*file));
        Ok(files)
    }

    /// The named paths and the files of the piped records.
    pub(crate) fn scope(&self, index: &mut Index, reach: Reach, notes: &mut Notes) -> Result<Scope> {
        let mut wanted = self.paths(index, reach, notes)?;
        let piped = self.records(index, reach, notes)?;
        let mut culprit = Culprit::GivenPaths;
        if self.piped.is_some() {
            wanted.push(FileSet::of(piped.iter().map(|piped| piped.file)));
            culprit = Culprit::PipedRecords;
        }
        Ok(Scope { limit: (culprit, Choice { wanted, unwanted: Vec::new() }), piped })
    }

    /// What each of the named paths holds.
    fn paths(&self, index: &mut Index, reach: Reach, notes: &mut Notes) -> Result<Vec<FileSet>> {
        let mut sets = Vec::new();
        let mut left_out = Vec::new();
        for path in &self.named {
            match index.select_named(path, reach) {
                Ok(set) => sets.push(set),
                Err(error) => left_out.push(error.downcast::<LeftOut>()?),
            }
        }
        LeftOut::report(left_out, !sets.is_empty() || self.piped.is_some(), notes)?;
        Ok(sets)
    }
}

impl Targets {
    pub fn new(operands: Operands, symbols: Vec<String>) -> Self {
        Self { operands, symbols, anchors: Anchors::default() }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.operands.count() == 0 && self.symbols.is_empty() && self.anchors.is_empty()
    }

    pub(crate) fn locate(&self, index: &mut Index, notes: &mut Notes) -> Result<Vec<Target>> {
        let mut targets = self.symbols.iter().map(|name| Target::symbol(name)).collect::<Result<Vec<_>>>()?;
        for operand in &self.operands.named {
            targets.push(Target::parse(index, operand)?);
        }
        for target in &targets {
            if let Target::Symbol(name) = target {
                index.note_search(name);
            }
        }
        let mut records = self.operands.records(index, Reach::Indexed, notes)?;
        name_referents(index, &mut records);
        targets.extend(records.into_iter().map(|piped| Target::Piped(piped.into())));
        targets.extend(Target::gone(index, self.operands.piped.as_deref().unwrap_or_default()));
        Ok(targets)
    }

    pub(crate) fn has_change(&self) -> bool {
        self.operands.piped.iter().flatten().any(|incoming| incoming.record.change_kind().is_some())
    }

    /// Whether the records come from a diff. An empty list may.
    pub(crate) fn are_a_change(&self) -> bool {
        self.operands.piped.as_ref().is_some_and(Vec::is_empty) || self.has_change()
    }
}
