//! One place in the code, as the tools pass it on.

use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::{Area, Change, Confidence, Kind, Lang, Purpose, Role, Word, lines};

/// `docs/records.md` explains each key.
#[derive(Clone, Debug, Default, PartialEq)]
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
    /// How it stands to the target, where a tool tells.
    pub relation: Option<String>,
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
        for record in &mut records {
            record.passages = has_passages.then(|| record.passages.take().unwrap_or_default());
            record.change = has_change.then(|| record.change.take().unwrap_or_default());
            record.copies = has_copies.then(|| record.copies.take().unwrap_or_default());
            record.relation = has_relation.then(|| record.relation.take().unwrap_or_default());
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

impl Serialize for Record {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        fn or_empty(word: Option<impl Word>) -> &'static str {
            word.map_or("", Word::as_str)
        }
        let mut row = serializer.serialize_map(None)?;
        row.serialize_entry("path", &self.path)?;
        row.serialize_entry("line", &self.line)?;
        row.serialize_entry("col", &self.col)?;
        row.serialize_entry("start_line", &self.start_line)?;
        row.serialize_entry("end_line", &self.end_line)?;
        row.serialize_entry("role", or_empty(self.role))?;
        row.serialize_entry("kind", or_empty(self.kind))?;
        row.serialize_entry("name", &self.name)?;
        row.serialize_entry("symbol", &self.symbol)?;
        row.serialize_entry("within", &self.within)?;
        row.serialize_entry("lang", or_empty(self.lang))?;
        row.serialize_entry("area", or_empty(self.area))?;
        row.serialize_entry("score", &self.shown_score())?;
        row.serialize_entry("confidence", or_empty(self.confidence))?;
        row.serialize_entry("text", &self.text)?;
        row.serialize_entry("why", &self.why)?;
        row.serialize_entry("deprecated", &self.deprecated)?;
        if let Some(root) = &self.root {
            row.serialize_entry("root", root)?;
        }
        if let Some(relation) = &self.relation {
            row.serialize_entry("relation", relation)?;
        }
        if let Some(depth) = &self.depth {
            row.serialize_entry("depth", depth)?;
        }
        if let Some(count) = &self.count {
            row.serialize_entry("count", count)?;
        }
        if let Some(change) = &self.change {
            row.serialize_entry("change", or_empty(change.kind))?;
            row.serialize_entry("changed_lines", &lines::as_text(&change.lines))?;
            row.serialize_entry("old_name", &change.old_name)?;
            row.serialize_entry("old_path", &change.old_path)?;
            row.serialize_entry("old_signature", &change.old_signature)?;
            row.serialize_entry("overrode", &change.overrode)?;
        }
        if let Some(purpose) = self.purpose {
            row.serialize_entry("purpose", purpose.as_str())?;
        }
        for (key, text) in [
            ("passages", &self.passages.as_deref().map(lines::as_text)),
            ("copies", &self.copies),
            ("explain", &self.explain),
        ] {
            text.iter().try_for_each(|text| row.serialize_entry(key, text))?;
        }
        row.end()
    }
}

/// What a tool has to say besides its rows.
#[derive(Clone, Debug, Default)]
pub struct Notes {
    /// Totals, hints and warnings, for stderr.
    pub remarks: Vec<String>,
    /// What was left out. Text output ends with these, since an agent may never see stderr.
    pub cuts: Vec<String>,
}

impl Notes {
    pub fn remark(&mut self, remark: impl Into<String>) {
        self.remarks.push(remark.into());
    }

    /// A remark that changes how the rows are to be read, and so goes where cuts do.
    pub fn warn(&mut self, warning: impl Into<String>) {
        self.cuts.push(warning.into());
    }

    /// Keeps the first `limit` rows (0 keeps all), and says so if that drops any.
    pub fn limit<T>(&mut self, rows: &mut Vec<T>, limit: usize) {
        if limit != 0 && rows.len() > limit {
            self.cut(limit, rows.len());
            rows.truncate(limit);
        }
    }

    pub fn cut(&mut self, shown: usize, total: usize) {
        self.cuts.push(format!("{shown} of {total}; --limit 0 for all"));
    }
}
