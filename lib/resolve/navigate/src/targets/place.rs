//! A place in a file, as a user gives it.

use cx_store::{FileId, Index};
use cx_text::words::is_identifier_char;

/// A part that was not given is 0 or empty.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    pub file: FileId,
    pub line: u32,
    pub col: u32,
    pub name: String,
}

impl Place {
    /// The offset of its column, or of its name on its line. There a definition is preferred to a use.
    pub fn offset(&self, index: &Index) -> Option<u32> {
        let (source, facts) = (index.source(self.file), index.facts(self.file));
        if self.name.is_empty() {
            return (self.col != 0).then(|| source.offset(self.line, self.col));
        }
        let is_identifier = self.name.chars().all(is_identifier_char);
        let matches = source.line(self.line).match_indices(&self.name);
        matches
            .map(|(at, _)| source.line_start(self.line) + at as u32)
            .filter(|&at| !is_identifier || source.word_at(at) == self.name)
            .min_by_key(|&at| (facts.def_at(at).is_none(), facts.local_at(at).is_none(), facts.refs_at(at).is_empty()))
    }
}
