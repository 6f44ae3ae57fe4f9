//! A file that may go into a pack, and the places in it that the user asked for.

use cx_navigate::place_record;
use cx_record::{Purpose, Role};
use cx_store::{FileId, Index};

/// Further hits in one file are not looked at.
pub const MAX_HITS: usize = 400;

/// A place that a record or an operand points at.
#[derive(Clone, Copy, Debug)]
pub struct Hit {
    pub line: u32,
    pub col: u32,
    /// The lines that the record says belong to it. One that came as text says nothing.
    pub given_extent: Option<(u32, u32)>,
    pub is_definition: bool,
    /// Whether it has to change, so that some of it must be shown before more of anything else is.
    pub is_essential: bool,
    /// It is 1 for the first input, and falls with rank.
    pub value: f32,
}

#[derive(Clone, Debug)]
pub struct Candidate {
    pub file: FileId,
    pub hits: Vec<Hit>,
    /// Lines that were asked for exactly.
    pub ranges: Vec<(u32, u32)>,
    /// The value of asking for the file as such. It is 0 if only parts were asked for.
    pub whole_value: f32,
    pub is_pinned: bool,
    /// The lines that a search found to matter most, best first.
    pub passages: Vec<(u32, u32)>,
    /// How many files with passages came before it.
    pub search_rank: usize,
    /// From cx-gather: the probability that it is needed, relative to the likeliest. Its `passages` then have no order.
    pub likelihood: Option<f32>,
    /// An operand has none.
    pub purpose: Option<Purpose>,
}

impl Hit {
    /// The lines that belong to it. This may read the file, so it is only for those that a pack opens.
    pub fn extent(&self, index: &Index, file: FileId) -> (u32, u32) {
        self.given_extent.unwrap_or_else(|| {
            let here = place_record(index, file, index.source(file).first_word(self.line), Role::Text);
            (here.start_line, here.end_line)
        })
    }
}

impl Candidate {
    pub fn new(file: FileId) -> Self {
        Self {
            file,
            hits: Vec::new(),
            ranges: Vec::new(),
            whole_value: 0.0,
            is_pinned: false,
            passages: Vec::new(),
            search_rank: 0,
            likelihood: None,
            purpose: None,
        }
    }

    /// Whether cx-gather has chosen its lines.
    pub fn is_planned(&self) -> bool {
        self.likelihood.is_some() && !self.passages.is_empty()
    }

    pub fn is_wanted_whole(&self) -> bool {
        self.whole_value > 0.0
    }

    /// Whether more of the file may be shown than its `ranges`.
    pub fn may_widen(&self) -> bool {
        self.is_wanted_whole() || !self.hits.is_empty()
    }

    /// Further hits in a file add less than the first.
    pub fn value(&self) -> f32 {
        self.hits.iter().map(|hit| hit.value).chain([self.whole_value]).fold(0.0, f32::hypot)
    }
}
