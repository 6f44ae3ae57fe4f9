//! One place in the code, as the tools pass it on.

use serde::{Deserialize, Serialize};

use crate::{Area, Change, Confidence, Kind, Purpose, Relation, Role};
use cx_language::Lang;

/// `docs/records.md` explains each key.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Record {
    pub path: String,
    pub line: u32,
    pub col: u32,
    pub start_line: u32,
    pub end_line: u32,
    pub role: Option<Role>,
    pub kind: Option<Kind>,
    pub name: String,
    pub symbol: String,
    pub within: String,
    pub lang: Option<Lang>,
    pub area: Option<Area>,
    pub score: f32,
    pub confidence: Option<Confidence>,
    pub text: String,
    pub why: String,
    pub deprecated: bool,
    /// Set in a workspace of several roots, and then on every record.
    pub root: Option<String>,
    /// Set if it is from a published repository: the commit that its place is in.
    pub commit: Option<String>,
    /// How it stands to the target, where a tool tells.
    pub relation: Option<Relation>,
    /// How many steps from the target it is, where a tool tells.
    pub depth: Option<u32>,
    /// How many times its relation holds, where a tool tells.
    pub count: Option<u32>,
    /// From cx-sem: the `PATH:LINE` of each near-identical place that has no record of its own, one a line.
    pub copies: Option<String>,
    /// From a search: the line ranges of the file that matter most, best first.
    pub passages: Option<Vec<(u32, u32)>>,
    /// From cx-gather: what the task needs it for.
    pub purpose: Option<Purpose>,
    /// The parts of the score, if they were asked for.
    pub explain: Option<String>,
    /// From cx-diff: what the change does here.
    pub change: Option<Box<Change>>,
    /// What a pattern matched, for a terminal to mark.
    pub matched: String,
    /// The lines that lead to it where text output draws a tree.
    pub branch: String,
    /// Whether `score` is what ranked this record, which text output then shows.
    pub scored: bool,
}

impl Record {
    /// Gives every record the optional keys that any has.
    pub fn with_same_keys(mut records: Vec<Self>) -> Vec<Self> {
        let has_relation = records.iter().any(|record| record.relation.is_some());
        let has_depth = records.iter().any(|record| record.depth.is_some());
        let has_copies = records.iter().any(|record| record.copies.is_some());
        let has_change = records.iter().any(|record| record.change.is_some());
        let has_passages = records.iter().any(|record| record.passages.is_some());
        let has_root = records.iter().any(|record| record.root.is_some());
        let has_commit = records.iter().any(|record| record.commit.is_some());
        for record in &mut records {
            record.root = has_root.then(|| record.root.take().unwrap_or_default());
            record.commit = has_commit.then(|| record.commit.take().unwrap_or_default());
            record.passages = has_passages.then(|| record.passages.take().unwrap_or_default());
            record.change = has_change.then(|| record.change.take().unwrap_or_default());
            record.copies = has_copies.then(|| record.copies.take().unwrap_or_default());
            record.relation = has_relation.then(|| record.relation.unwrap_or(Relation::None));
            record.depth = has_depth.then(|| record.depth.unwrap_or(0));
        }
        records
    }

    pub fn change_kind(&self) -> Option<crate::ChangeKind> {
        self.change.as_ref()?.kind
    }

    pub(crate) fn shown_score(&self) -> f64 {
        (f64::from(self.score) * 1000.0).round() / 1000.0
    }

    /// The path and line of each copy.
    pub fn copy_places(&self) -> impl Iterator<Item = (&str, u32)> {
        let places = self.copies.iter().flat_map(|copies| copies.lines());
        places.filter_map(|place| place.rsplit_once(':').and_then(|(path, line)| Some((path, line.parse().ok()?))))
    }
}
