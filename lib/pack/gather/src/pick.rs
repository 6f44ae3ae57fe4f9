//! What the steps of gathering work from, and what they choose.

use cx_locate::Evidence;
use cx_navigate::{Place, Target, definition_record, place_record};
use cx_record::{Area, Kind, Purpose, Record, Role};
use cx_resolver::DefRef;
use cx_search::sem::Search;
use cx_store::{FileId, Found, Index, Selection};

use crate::task::Task;

/// The priority of what must be there, above any probability.
pub const ESSENTIAL: f32 = 2.0;

pub struct Gathering<'a> {
    pub index: &'a Index,
    pub task: &'a Task<'a>,
    pub selection: &'a Selection,
    pub search: &'a Search<'a>,
    pub evidence: Evidence<'a>,
}

/// A reason to list a file that the learned model does not know of, such as that the task names it.
pub struct Claim {
    pub file: FileId,
    /// The probability that this reason alone makes the file needed.
    pub weight: f32,
    pub why: String,
    /// The place in the file that it is about, if it is about one.
    pub place: Option<Found>,
    /// Whether the file is listed however unlikely it is.
    pub is_binding: bool,
}

impl Claim {
    pub fn on_file(file: FileId, weight: f32, why: impl Into<String>) -> Self {
        Self { file, weight, why: why.into(), place: None, is_binding: false }
    }

    pub fn on_place(place: Found, weight: f32) -> Self {
        Self { file: place.file, weight, why: place.record.why.clone(), place: Some(place), is_binding: false }
    }

    pub fn binding(self) -> Self {
        Self { is_binding: true, ..self }
    }
}

/// A result with its priority, which is roughly the probability that it is needed.
pub struct Pick {
    pub priority: f32,
    pub found: Found,
    /// The definition from which to look for context.
    pub def: Option<DefRef>,
}

impl Pick {
    pub fn new(priority: f32, purpose: Purpose, Found { file, record }: Found) -> Self {
        let is_calling_test = purpose == Purpose::Caller && record.area == Some(Area::Test);
        let purpose = Some(if is_calling_test { Purpose::Test } else { purpose });
        let record = Record { purpose, score: score_of(priority), branch: String::new(), ..record };
        Self { priority, found: Found { file, record }, def: None }
    }

    pub fn lower_to(&mut self, priority: f32) {
        self.priority = priority;
        self.found.record.score = score_of(priority);
    }

    pub fn is_in_source(&self) -> bool {
        self.found.record.area == Some(Area::Source)
    }
}

/// Text output has two digits, and a pack must get the same from it as from JSON.
fn score_of(priority: f32) -> f32 {
    (priority.clamp(0.01, 1.0) * 100.0).round() / 100.0
}

pub fn whole_file(index: &Index, file: FileId, why: &str) -> Found {
    Found { file, record: Record { kind: Some(Kind::File), why: why.to_owned(), ..index.record(file) } }
}

pub fn text_at(index: &Index, file: FileId, offset: u32, why: &str) -> Found {
    Found { file, record: Record { why: why.to_owned(), ..place_record(index, file, offset, Role::Text) } }
}

pub fn definition(index: &Index, def: DefRef, why: &str) -> Found {
    Found { file: def.file, record: Record { why: why.to_owned(), ..definition_record(index, def) } }
}

/// The definition whose name a record points at.
pub fn def_of(index: &Index, Found { file, record }: &Found) -> Option<DefRef> {
    let id = index.facts(*file).def_at(index.source(*file).offset(record.line, record.col))?;
    Some(DefRef { file: *file, id })
}

pub fn target_of(index: &Index, def: DefRef) -> Target {
    let (line, col) = index.source(def.file).position(def.get(index).at);
    Target::Place(Place { file: def.file, line, col, name: String::new() })
}
