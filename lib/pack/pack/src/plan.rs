//! The lines that a pack will show of each file.

use crate::candidate::Candidate;
use crate::shown::ShownLines;

pub struct PlannedFile<'a> {
    pub wanted: Candidate,
    pub shown: ShownLines<'a>,
    /// The position of the file that this one is nearly the same as.
    pub copy_of: Option<usize>,
}

pub struct Plan<'a> {
    /// They are in order of rank.
    pub files: Vec<PlannedFile<'a>>,
    /// How many candidates ranked too low to be opened.
    pub unopened: usize,
}

impl Plan<'_> {
    pub fn spent(&self) -> usize {
        self.files.iter().map(|file| file.shown.spent).sum()
    }
}
