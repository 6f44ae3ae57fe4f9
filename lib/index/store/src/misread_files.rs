//! The files that a query has read with bytes replaced, and the note that goes with their text.

use std::collections::{BTreeMap, HashSet};

use cx_note::{IndexNote, Note};
use cx_record::path::folder_of;
use cx_text::Encoding;

const MAX_NAMED: usize = 3;

/// The files by the path that records give.
#[derive(Default)]
pub struct MisreadFiles(pub BTreeMap<String, MisreadFile>);

#[derive(Clone)]
pub struct MisreadFile {
    pub read_as: Encoding,
    /// Whether what was sought may be among the replaced bytes.
    pub may_hide_results: bool,
}

impl MisreadFiles {
    pub fn add(&mut self, shown_path: String, read_as: Encoding) {
        self.0.entry(shown_path).or_insert(MisreadFile { read_as, may_hide_results: false });
    }

    /// The note for an output of these paths, each with the text that is shown of it.
    pub fn note<'a>(&self, output: impl Iterator<Item = (&'a str, String)>) -> Option<Note> {
        if self.0.is_empty() {
            return None;
        }
        let mut shown = HashSet::new();
        let mut garbled = HashSet::new();
        for (path, text) in output {
            shown.insert(path);
            if text.contains(char::REPLACEMENT_CHARACTER) {
                garbled.insert(if path == "." { "" } else { path });
            }
        }
        // A folder's row may quote a file in it.
        let is_concerned = |(path, file): &(&String, &MisreadFile)| {
            file.may_hide_results || shown.contains(path.as_str()) || garbled.contains(folder_of(path))
        };
        let mut concerned = Vec::from_iter(self.0.iter().filter(is_concerned));
        concerned.sort_by_key(|(path, _)| !garbled.contains(path.as_str()));

        let encoding = concerned.first()?.1.read_as.name().to_owned();
        let paths = concerned.iter().take(MAX_NAMED).map(|(path, _)| (*path).clone()).collect();
        Some(IndexNote::Misread { paths, more: concerned.len().saturating_sub(MAX_NAMED), encoding }.into())
    }
}
