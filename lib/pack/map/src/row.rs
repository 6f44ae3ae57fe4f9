//! The lines of a map, and how they print.

use cx_note::{CommandLine, MapNote};
use cx_record::{Format, Row, Writer, count_of};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

#[derive(Default)]
pub struct Map {
    pub rows: Vec<MapRow>,
    /// It says what the rows leave out.
    pub cut: Option<MapNote>,
}

impl Map {
    /// The map as the command line prints it, which is what must fit the budget.
    pub fn printed(&self, format: Format) -> String {
        let cuts = Vec::from_iter(self.cut.iter().map(|cut| cut.say(&CommandLine)));
        let mut bytes = Vec::new();
        let mut writer = Writer::new(&mut bytes, format);
        // Writing to memory cannot fail.
        self.rows.iter().try_for_each(|row| writer.write(row)).and_then(|()| writer.finish(&cuts)).ok();
        String::from_utf8_lossy(&bytes).into_owned()
    }
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RowKind {
    Folder,
    #[default]
    File,
}

/// `docs/map.md` explains each key.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct MapRow {
    pub path: String,
    pub kind: RowKind,
    pub files: usize,
    pub lines: u64,
    pub used_by: usize,
    pub about: String,
    pub defines: String,
    pub uses: String,
    pub folders: String,
}

/// The first `max` names, and how many more there are.
pub fn listed(names: &[impl AsRef<str>], max: usize, separator: &str) -> String {
    with_rest(names.iter().take(max).map(AsRef::as_ref).join(separator), names.len().saturating_sub(max))
}

pub fn with_rest(text: String, rest: usize) -> String {
    if rest == 0 { text } else { format!("{text} +{rest}") }
}

fn rounded(lines: u64) -> String {
    match lines {
        0..1000 => count_of(lines as usize, "line"),
        1000..1_000_000 => format!("{}k lines", (lines + 500) / 1000),
        _ => format!("{:.1}M lines", lines as f64 / 1e6),
    }
}

impl Row for MapRow {
    fn path(&self) -> &str {
        &self.path
    }

    fn as_text(&self) -> String {
        let mut text = match self.kind {
            RowKind::Folder => format!("{}/: {}, {}", self.path, count_of(self.files, "file"), rounded(self.lines)),
            RowKind::File => format!("{}: {}", self.path, rounded(self.lines)),
        };
        if self.used_by > 0 {
            text += &format!(", used by {}", self.used_by);
        }
        let parts = [("", &self.about), ("Defines ", &self.defines), ("Uses ", &self.uses), ("Also ", &self.folders)];
        for (label, part) in parts.into_iter().filter(|(_, part)| !part.is_empty()) {
            text += &format!(". {label}{part}");
        }
        text
    }
}
