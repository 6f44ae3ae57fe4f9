//! A record that one tool takes from another.

use serde::{Deserialize, Serialize};

use crate::record::Record;

/// A record as it came in.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Incoming {
    pub record: Record,
    /// Whether the name at `col` was resolved by the tool that sent it, as opposed to found by a search.
    pub resolved: bool,
    pub form: Form,
}

/// How a record was spelled, which says how much is left to work out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Form {
    /// It means what it says.
    #[default]
    Exact,
    /// A row of cx's text. Its `text` still ends with its remarks, as only the file tells those from a comment.
    Text,
    /// A path in a list, which may start at the top of the repository.
    Listed,
    /// A place in a log, which may be from another folder or machine. Its column counts characters.
    Mentioned,
    /// A line that names no place. Its start is in `path`.
    Prose,
}

impl Incoming {
    pub(crate) fn of(record: Record, form: Form) -> Self {
        Self { resolved: record.confidence.is_some() || record.change.is_some(), record, form }
    }

    pub fn path(path: String, form: Form) -> Self {
        Self::of(Record { path, ..Record::default() }, form)
    }
}

/// A record that is handed on within one process, with the score that it would have after a pipe.
impl From<Record> for Incoming {
    fn from(record: Record) -> Self {
        let score = record.shown_score() as f32;
        Self::of(Record { score, ..record }, Form::Exact)
    }
}
