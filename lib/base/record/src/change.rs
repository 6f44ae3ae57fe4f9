//! The keys that a record from `cx-diff` adds.

use serde::{Deserialize, Serialize};

use crate::{ChangeKind, Record, Role, Word, lines};

/// Empty on a record that only shares its output with changed ones.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Change {
    pub kind: Option<ChangeKind>,
    /// The first and last line of each run that the change wrote.
    pub lines: Vec<(u32, u32)>,
    pub old_name: String,
    pub old_path: String,
    pub old_signature: String,
    /// Whether a deleted method stood in for one of a supertype.
    pub overrode: bool,
}

impl Change {
    /// All that the next tool needs, for text output. A deleted symbol has no place to be found by.
    pub(crate) fn as_remark(&self, record: &Record) -> String {
        let is_deleted = self.kind == Some(ChangeKind::Deleted) && record.role != Some(Role::Text);
        let parts = [
            ("lines ", &*lines::as_text(&self.lines)),
            ("symbol ", if is_deleted { &record.symbol } else { "" }),
            ("kind ", record.kind.filter(|_| is_deleted).map_or("", Word::as_str)),
            ("overrode ", if self.overrode { "a method" } else { "" }),
            ("old name ", &self.old_name),
            ("from ", &self.old_path),
            ("was ", &self.old_signature),
        ];
        let given = parts.iter().filter(|(_, value)| !value.is_empty());
        Vec::from_iter(given.map(|(label, value)| format!("{label}{value}"))).join("; ")
    }

    /// Fills in what a remark says of a record.
    pub(crate) fn read_remark(record: &mut Record, kind: ChangeKind, remark: &str) {
        let remark = format!("; {}", remark.trim());
        // A signature may hold the separator, and so comes last.
        let (parts, signature) = remark.split_once("; was ").unwrap_or((&remark, ""));
        let part = |label| parts.split("; ").find_map(|part| part.strip_prefix(label)).unwrap_or_default().to_owned();
        let change = Self {
            kind: Some(kind),
            lines: lines::parse(&part("lines ")),
            old_name: part("old name "),
            old_path: part("from "),
            old_signature: signature.to_owned(),
            overrode: !part("overrode ").is_empty(),
        };
        record.kind = record.kind.or(Word::parse(&part("kind ")));
        (record.change, record.symbol) = (Some(change.into()), part("symbol "));
    }
}
