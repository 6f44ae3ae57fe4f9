//! The keys of a record in JSON output, as `docs/records.md` lists them.

use cx_language::Word;
use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::lines;
use crate::record::Record;

pub(crate) struct Keys<'a>(pub &'a Record);

impl Serialize for Keys<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        fn or_empty(word: Option<impl Word>) -> &'static str {
            word.map_or("", Word::as_str)
        }
        let record = self.0;
        let mut row = serializer.serialize_map(None)?;
        row.serialize_entry("path", &record.path)?;
        row.serialize_entry("line", &record.line)?;
        row.serialize_entry("col", &record.col)?;
        row.serialize_entry("start_line", &record.start_line)?;
        row.serialize_entry("end_line", &record.end_line)?;
        row.serialize_entry("role", or_empty(record.role))?;
        row.serialize_entry("kind", or_empty(record.kind))?;
        row.serialize_entry("name", &record.name)?;
        row.serialize_entry("symbol", &record.symbol)?;
        row.serialize_entry("within", &record.within)?;
        row.serialize_entry("lang", or_empty(record.lang))?;
        row.serialize_entry("area", or_empty(record.area))?;
        row.serialize_entry("score", &record.shown_score())?;
        row.serialize_entry("confidence", or_empty(record.confidence))?;
        row.serialize_entry("text", &record.text)?;
        row.serialize_entry("why", &record.why)?;
        row.serialize_entry("deprecated", &record.deprecated)?;
        if let Some(root) = &record.root {
            row.serialize_entry("root", root)?;
        }
        if let Some(commit) = &record.commit {
            row.serialize_entry("commit", commit)?;
        }
        if let Some(relation) = &record.relation {
            row.serialize_entry("relation", relation)?;
        }
        if let Some(depth) = &record.depth {
            row.serialize_entry("depth", depth)?;
        }
        if let Some(count) = &record.count {
            row.serialize_entry("count", count)?;
        }
        if let Some(change) = &record.change {
            row.serialize_entry("change", or_empty(change.kind))?;
            row.serialize_entry("changed_lines", &lines::as_text(&change.lines))?;
            row.serialize_entry("old_name", &change.old_name)?;
            row.serialize_entry("old_path", &change.old_path)?;
            row.serialize_entry("old_signature", &change.old_signature)?;
            row.serialize_entry("overrode", &change.overrode)?;
        }
        if let Some(purpose) = record.purpose {
            row.serialize_entry("purpose", purpose.as_str())?;
        }
        for (key, text) in [
            ("passages", &record.passages.as_deref().map(lines::as_text)),
            ("copies", &record.copies),
            ("explain", &record.explain),
        ] {
            text.iter().try_for_each(|text| row.serialize_entry(key, text))?;
        }
        row.end()
    }
}
