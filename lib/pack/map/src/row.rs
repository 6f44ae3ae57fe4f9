//! One line of a map.

use cx_record::{Row, count_of};
use serde::Serialize;

/// `docs/map.md` explains each key.
#[derive(Clone, Debug, Default, Serialize)]
pub struct MapRow {
    pub path: String,
    /// `folder` or `file`.
    pub kind: &'static str,
    pub files: usize,
    pub lines: u64,
    pub used_by: usize,
    pub about: String,
    pub defines: String,
    pub uses: String,
    pub folders: String,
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
            "folder" => format!("{}/: {}, {}", self.path, count_of(self.files, "file"), rounded(self.lines)),
            _ => format!("{}: {}", self.path, rounded(self.lines)),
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
