//! The keys that a record from `cx-diff` adds.

use crate::{ChangeKind, lines};

/// Empty on a record that only shares its output with changed ones.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Change {
    pub kind: Option<ChangeKind>,
    /// The first and last line of each run that the change wrote.
    pub lines: Vec<(u32, u32)>,
    pub old_name: String,
    pub old_path: String,
    pub old_signature: String,
}

impl Change {
    /// All that the next tool needs, for text output. A deleted symbol has no place to be found by.
    pub(crate) fn as_remark(&self, symbol: &str) -> String {
        let parts = [
            ("lines ", &*lines::as_text(&self.lines)),
            ("symbol ", if self.kind == Some(ChangeKind::Deleted) { symbol } else { "" }),
            ("old name ", &self.old_name),
            ("from ", &self.old_path),
            ("was ", &self.old_signature),
        ];
        let given = parts.iter().filter(|(_, value)| !value.is_empty());
        Vec::from_iter(given.map(|(label, value)| format!("{label}{value}"))).join("; ")
    }

    /// The change and the symbol in a remark.
    pub(crate) fn from_remark(kind: ChangeKind, remark: &str) -> (Self, String) {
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
        };
        (change, part("symbol "))
    }
}
