//! What a record is to the given file or folder, and which records to print.

use cx_note::{Culprit, Flag, Notes, Removed};
use cx_record::{Choice, Record, Relation, Word};

/// Without a limit, every part is printed, but only so many siblings.
const DEFAULT_SIBLINGS: usize = 10;

/// One of the relations that a pattern has. Only these may be asked for, and records come in their order.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PatternRelation(pub(crate) Relation);

impl Word for PatternRelation {
    const ALL: &'static [Self] =
        &[Self(Relation::Example), Self(Relation::Missing), Self(Relation::Part), Self(Relation::Sibling)];

    fn as_str(self) -> &'static str {
        self.0.as_str()
    }
}

/// Applies `--relation` and `--limit`.
pub fn narrow(records: &mut Vec<Record>, relations: &Choice<PatternRelation>, limit: Option<usize>, notes: &mut Notes) {
    let before = records.len();
    records.retain(|record| relations.keeps_word(record.relation.map(PatternRelation)));
    if records.is_empty() && before > 0 {
        notes.blame([Culprit::Flag(Flag::Relation)].into(), Removed::Results(before));
    }
    let parts = records.iter().filter(|record| record.relation != Some(Relation::Sibling)).count();
    notes.limit(records, limit.unwrap_or(parts + DEFAULT_SIBLINGS));
}
