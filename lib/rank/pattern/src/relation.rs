//! What a record is to the given file or folder, and which records to print.

use cx_note::Notes;
use cx_record::{Choice, Record, Word, count_of};

/// Without a limit, every part is printed, but only so many siblings.
const DEFAULT_SIBLINGS: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Example,
    Missing,
    Part,
    Sibling,
}

impl Word for Relation {
    const ALL: &'static [Self] = &[Self::Example, Self::Missing, Self::Part, Self::Sibling];

    fn as_str(self) -> &'static str {
        match self {
            Self::Example => "example",
            Self::Missing => "missing",
            Self::Part => "part",
            Self::Sibling => "sibling",
        }
    }
}

/// Applies `--relation` and `--limit`.
pub fn narrow(records: &mut Vec<Record>, relations: &Choice<Relation>, limit: Option<usize>, notes: &mut Notes) {
    let relation = |record: &Record| record.relation.and_then(|relation| Relation::parse(relation.as_str()));
    let before = records.len();
    records.retain(|record| relations.keeps_word(relation(record)));
    if records.is_empty() && before > 0 {
        notes.remark(format!("{}, all removed by --relation", count_of(before, "result")));
    }
    let parts = records.iter().filter(|record| relation(record) != Some(Relation::Sibling)).count();
    notes.limit(records, limit.unwrap_or(parts + DEFAULT_SIBLINGS));
}

impl From<Relation> for cx_record::Relation {
    fn from(relation: Relation) -> Self {
        Self::parse(relation.as_str()).unwrap_or(Self::None)
    }
}
