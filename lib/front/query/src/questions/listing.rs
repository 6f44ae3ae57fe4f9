//! The ways to list results that several questions share.

use std::collections::HashMap;

use cx_note::Notes;
use cx_record::{Record, Role};
use cx_store::{FileId, Found, Index};
use serde::{Deserialize, Serialize};

use crate::query::Query;
use crate::response::Rows;
use crate::tally::{self, Tally};

/// How many lines to add around each result.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct ContextLines {
    pub before: u32,
    pub after: u32,
}

impl ContextLines {
    pub(super) fn around(self, index: &Index, results: Vec<Found>) -> Rows {
        Rows::Records(cx_navigate::with_context(index, results, self.before, self.after))
    }
}

/// The results of each file together, in the order of the files' first results.
pub(super) fn by_file(mut results: Vec<Found>) -> Rows {
    let mut positions = HashMap::new();
    for (position, found) in results.iter().enumerate() {
        positions.entry(found.file).or_insert(position);
    }
    results.sort_by_key(|found| positions[&found.file]);
    Rows::ByFile(Record::with_same_keys(results.into_iter().map(|found| found.record).collect()))
}

/// The rows to give in place of records, if the results are to be counted or only their paths printed.
pub(super) fn tallied(
    index: &Index,
    query: &Query<'_>,
    tally: Option<Tally>,
    results: impl Iterator<Item = (FileId, Role)>,
    notes: &mut Notes,
) -> Option<Rows> {
    let tally = tally.or(query.format.is_paths().then_some(Tally::Files))?;
    let limit = query.filters.limit_or_all();
    if tally == Tally::Summary {
        let mut rows = tally::summary(index, results);
        notes.limit(&mut rows, limit);
        Some(Rows::Summary(rows))
    } else {
        let mut rows = tally::by_file(index, results, tally == Tally::Counts);
        notes.limit(&mut rows, limit);
        Some(Rows::Files(rows))
    }
}
