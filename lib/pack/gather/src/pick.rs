//! What the steps of gathering work from, and the picks that they make.

use cx_navigate::{Place, Target, place_record};
use cx_record::{Area, Kind, Purpose, Record, Role};
use cx_resolver::DefRef;
use cx_search::sem::Search;
use cx_store::{FileId, Found, History, Index};

use crate::kind::TaskKind;

/// The priority of what must be there, above any probability.
pub const ESSENTIAL: f32 = 2.0;

pub struct Task<'a> {
    pub text: &'a str,
    pub kind: TaskKind,
    /// The budget of the pack that is to follow.
    pub tokens: usize,
    /// For a review: the records of the change.
    pub change: Vec<Found>,
}

pub struct Gathering<'a> {
    pub index: &'a Index,
    pub task: &'a Task<'a>,
    pub search: Search<'a>,
    pub history: &'a History,
}

/// A result with its priority. That of a file that was searched for is the probability that it is needed.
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
        let record = Record { purpose, score: priority.min(1.0), branch: String::new(), ..record };
        Self { priority, found: Found { file, record }, def: None }
    }

    pub fn is_in_source(&self) -> bool {
        self.found.record.area == Some(Area::Source)
    }
}

pub fn whole_file(index: &Index, file: FileId, why: &str) -> Found {
    Found { file, record: Record { kind: Some(Kind::File), why: why.to_owned(), ..index.record(file) } }
}

pub fn text_at(index: &Index, file: FileId, offset: u32, why: &str) -> Found {
    Found { file, record: Record { why: why.to_owned(), ..place_record(index, file, offset, Role::Text) } }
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
