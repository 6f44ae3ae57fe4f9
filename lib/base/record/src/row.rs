//! What a row of output offers to the writer, and a record as such a row.

use serde::Serialize;

use crate::keys::Keys;
use crate::record::Record;

const PASSAGES_ON_TERMINAL: usize = 4;

/// Anything that a tool prints one a line.
pub trait Row: Serialize {
    /// The row with its documented keys. Its own `Serialize` may hold more, so that a response loses nothing.
    fn as_json(&self) -> impl Serialize {
        self
    }

    fn path(&self) -> &str;

    /// The code in its text, and the part of that to mark.
    fn code(&self) -> &str {
        ""
    }

    fn mark(&self) -> &str {
        ""
    }

    /// Every file that the row names.
    fn paths(&self) -> Vec<&str> {
        vec![self.path()]
    }

    /// The row for people, on one line.
    fn as_text(&self) -> String;

    /// The row for people, where one line is not enough.
    fn lines(&self) -> Vec<String> {
        vec![self.as_text()]
    }

    /// The same on a terminal, where nothing reads it back.
    fn brief_lines(&self) -> Vec<String> {
        self.lines()
    }
}

impl Row for Record {
    fn as_json(&self) -> impl Serialize {
        Keys(self)
    }

    fn path(&self) -> &str {
        &self.path
    }

    fn code(&self) -> &str {
        &self.text
    }

    fn mark(&self) -> &str {
        if self.matched.is_empty() { &self.name } else { &self.matched }
    }

    fn paths(&self) -> Vec<&str> {
        std::iter::once(self.path()).chain(self.copy_places().map(|(path, _)| path)).collect()
    }

    fn brief_lines(&self) -> Vec<String> {
        let passages = self.passages.as_ref().map(|all| all[..all.len().min(PASSAGES_ON_TERMINAL)].to_vec());
        Self { passages, ..self.clone() }.lines()
    }

    fn as_text(&self) -> String {
        self.with_remarks(&self.remarks())
    }
}
