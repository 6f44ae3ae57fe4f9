//! One file of a pack: which of its lines are shown, and what they cost.

use std::cell::Cell;

use cx_language::conventions::files::is_notebook;
use cx_record::printable;
use cx_store::{FileId, Index};
use cx_text::Source;

use crate::candidate::Candidate;
use crate::options::View;
use crate::tokens;

/// The mark between two ranges, with its line break.
const GAP_TOKENS: usize = 2;
/// What a heading and its fences take besides the path.
const HEADING_TOKENS: usize = 12;
/// For a guess at lines that have not been counted yet.
const BYTES_PER_TOKEN: f32 = 4.2;

/// More empty lines in a row than this stand for the JSON around a notebook's cells.
const MAX_EMPTY_IN_CELL: usize = 2;

/// The lines from `first` to `last`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lines {
    pub first: u32,
    pub last: u32,
    pub view: View,
}

impl Lines {
    pub fn new((first, last): (u32, u32), view: View) -> Self {
        Self { first, last, view }
    }

    pub fn excerpt(range: (u32, u32)) -> Self {
        Self::new(range, View::Excerpt)
    }

    pub fn single(line: u32) -> Self {
        Self::excerpt((line, line))
    }
}

pub struct PlannedFile<'a> {
    pub wanted: Candidate,
    pub shown: ShownLines<'a>,
    /// The position of the file that this one is nearly the same as.
    pub copy_of: Option<usize>,
}

/// Each of its lists is indexed by line number.
pub struct ShownLines<'a> {
    pub path: String,
    pub source: &'a Source,
    views: Vec<View>,
    /// A cost is 0 until it is counted.
    costs: Vec<Cell<u32>>,
    budget: usize,
    /// Whether an earlier pack showed the line.
    seen: Vec<bool>,
    /// Whether the line is outside a notebook's cells, and so never shown. It is empty for any other file.
    padding: Vec<bool>,
    /// The tokens of what is shown.
    pub spent: usize,
}

/// A line as a pack prints it. The digits start a new token, so the costs of lines add up exactly.
pub fn numbered(source: &Source, line: u32) -> String {
    match source.line(line) {
        "" => format!("{line}\n"),
        text => format!("{line}\t{}\n", printable(text)),
    }
}

fn notebook_padding(source: &Source) -> Vec<bool> {
    let lines = Vec::from_iter(1..=source.line_count());
    let is_empty = |line: &u32| source.line(*line).is_empty();
    let mut padding = vec![false; lines.len() + 1];
    for run in lines.chunk_by(|a, b| is_empty(a) && is_empty(b)).filter(|run| is_empty(&run[0])) {
        let (first, last) = (run[0] as usize, run[run.len() - 1] as usize);
        padding[first..=last].fill(run.len() > MAX_EMPTY_IN_CELL || first == 1 || last == lines.len());
    }
    padding
}

impl<'a> ShownLines<'a> {
    pub fn new(index: &'a Index, file: FileId, budget: usize, seen: Vec<bool>) -> Self {
        let source = index.source(file);
        let slots = source.line_count() as usize + 2;
        Self {
            path: index.shown_path(file),
            source,
            views: vec![View::Path; slots],
            costs: vec![Cell::new(0); slots],
            budget,
            seen,
            padding: if is_notebook(index.path(file)) { notebook_padding(source) } else { Vec::new() },
            spent: 0,
        }
    }

    pub fn whole_file(&self) -> Lines {
        Lines::new((1, self.source.line_count()), View::File)
    }

    pub fn line_cost(&self, line: u32) -> usize {
        let cost = &self.costs[line as usize];
        if cost.get() == 0 {
            cost.set(tokens::count_up_to(&numbered(self.source, line), self.budget) as u32);
        }
        cost.get() as usize
    }

    fn shows(&self, line: u32) -> bool {
        self.views.get(line as usize).is_some_and(|view| *view != View::Path)
    }

    /// Whether no earlier pack showed the line, and it is no padding.
    fn may_show(&self, line: u32) -> bool {
        self.seen.get(line as usize) != Some(&true) && !self.is_padding(line)
    }

    pub fn is_padding(&self, line: u32) -> bool {
        self.padding.get(line as usize).is_some_and(|padding| *padding)
    }

    pub fn has_seen_lines(&self) -> bool {
        self.seen.contains(&true)
    }

    /// The lines of `ranges` that are not shown yet, in order.
    pub fn missing(&self, ranges: &[Lines]) -> Vec<u32> {
        let lines = ranges.iter().flat_map(|range| range.first.max(1)..=range.last.min(self.source.line_count()));
        let mut lines: Vec<_> = lines.filter(|&line| !self.shows(line) && self.may_show(line)).collect();
        lines.sort_unstable();
        lines.dedup();
        lines
    }

    fn overhead(&self, missing: &[u32]) -> usize {
        let heading =
            if self.spent == 0 && !missing.is_empty() { HEADING_TOKENS + tokens::count(&self.path) } else { 0 };
        heading + GAP_TOKENS * missing.chunk_by(|a, b| a + 1 == *b).count()
    }

    /// Roughly what showing `ranges` would add, without running the tokenizer over them.
    pub fn estimate(&self, ranges: &[Lines]) -> usize {
        let missing = self.missing(ranges);
        let bytes: usize = missing.iter().map(|&line| self.source.line(line).trim_start().len()).sum();
        let heading = if self.spent == 0 { HEADING_TOKENS + self.path.len() / 4 } else { 0 };
        (bytes as f32 / BYTES_PER_TOKEN) as usize + 2 * missing.len() + heading
    }

    /// What showing `ranges` would add; `None` if that is more than `room`.
    pub fn cost(&self, ranges: &[Lines], room: usize) -> Option<usize> {
        let missing = self.missing(ranges);
        let start = Some(self.overhead(&missing)).filter(|cost| *cost <= room)?;
        missing.iter().try_fold(start, |cost, &line| Some(cost + self.line_cost(line)).filter(|cost| *cost <= room))
    }

    pub fn add(&mut self, ranges: &[Lines], cost: usize) {
        let fullest = if self.has_seen_lines() { View::Excerpt } else { View::File };
        for range in ranges {
            for line in range.first.max(1)..=range.last.min(self.source.line_count()) {
                if self.may_show(line) {
                    self.views[line as usize] = self.views[line as usize].max(range.view.min(fullest));
                }
            }
        }
        self.spent += cost;
    }

    /// What is shown, as ranges in order. Ranges that touch are one, as are those with only an empty line between.
    /// Signatures stay apart from code that is shown in full.
    pub fn ranges(&self) -> Vec<Lines> {
        let mut ranges: Vec<Lines> = Vec::new();
        for line in (1..=self.source.line_count()).filter(|&line| self.shows(line)) {
            let view = self.views[line as usize];
            let touches = |last: u32| last + 1 == line || last + 2 == line && self.source.line(last + 1).is_empty();
            match ranges.last_mut() {
                Some(open) if touches(open.last) && (open.view == View::Signature) == (view == View::Signature) => {
                    open.last = line;
                    open.view = open.view.max(view);
                }
                _ => ranges.push(Lines { first: line, last: line, view }),
            }
        }
        if let [only] = &mut ranges[..]
            && only.view != View::Signature
            && (only.first, only.last) == (1, self.source.line_count())
        {
            only.view = View::File;
        }
        ranges
    }
}
