//! Several records of one file on one line of text: the first as usual, and the others after `also`.

use serde::Serialize;

use crate::folded::ALSO;
use crate::{Record, Row};

const MAX_REASON_BYTES: usize = 56;

/// A line of text. It names a definition where a plain row has its signature, and it says why it is listed.
#[derive(Serialize)]
pub struct FileLine<'a> {
    first: Record,
    others: &'a [Record],
}

impl<'a> FileLine<'a> {
    /// A record that says more than the short form can hold starts a line of its own.
    pub fn of(records: &'a [Record]) -> Vec<Self> {
        let mut lines = Vec::new();
        let mut rest = records;
        while let Some((first, later)) = rest.split_first() {
            let (others, after) = later.split_at(later.iter().take_while(|other| first.can_hold(other)).count());
            lines.push(Self { first: first.shortened(), others });
            rest = after;
        }
        lines
    }
}

impl Row for FileLine<'_> {
    fn path(&self) -> &str {
        &self.first.path
    }

    fn code(&self) -> &str {
        &self.first.text
    }

    fn mark(&self) -> &str {
        &self.first.name
    }

    fn as_text(&self) -> String {
        let first = &self.first;
        // The remarks of a change end with free text.
        if first.change_kind().is_some() {
            return first.as_text();
        }
        let others: Vec<_> = self.others.iter().map(|other| other.short_form(first)).collect();
        let others = if others.is_empty() { String::new() } else { format!("{ALSO}{}", others.join(", ")) };
        let parts = [first.remarks(), reason_of(first), others];
        first.with_remarks(&Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join("; "))
    }
}

/// The record's `why`, unless its remarks have that already. It must hold nothing that a reader takes for a key.
fn reason_of(record: &Record) -> String {
    if record.count.is_some() || !record.why.contains(' ') {
        return String::new();
    }
    let mut reason = record.why.replace([';', '#'], ",");
    while reason.len() > MAX_REASON_BYTES
        && let Some(last_item) = reason.rfind(", ")
    {
        reason.truncate(last_item);
    }
    reason
}
