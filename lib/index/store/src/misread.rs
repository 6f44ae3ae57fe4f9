//! The files that this process has read with bytes replaced, for the notice that goes with their text.

use std::collections::{BTreeMap, HashSet};
use std::sync::{Mutex, MutexGuard, PoisonError};

use cx_facts::keys;
use cx_record::path::folder_of;
use cx_text::Encoding;

use crate::{Field, Index};

/// In every such notice, so that a caller can tell it from a tool's other remarks.
pub const MARK: &str = "set `encoding` in .cx.toml";
const MAX_NAMED: usize = 3;

struct File {
    read_as: Encoding,
    /// Whether what was sought may be among the replaced bytes.
    may_hide_results: bool,
}

/// By the path that records give.
fn files() -> MutexGuard<'static, BTreeMap<String, File>> {
    static FILES: Mutex<BTreeMap<String, File>> = Mutex::new(BTreeMap::new());
    FILES.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn note(shown_path: String, read_as: Encoding) {
    files().entry(shown_path).or_insert(File { read_as, may_hide_results: false });
}

/// Text beyond ASCII cannot be found where bytes were replaced, so those files are named even without a result.
pub fn note_search(index: &Index, sought: &str) {
    if sought.is_ascii() {
        return;
    }
    for file in index.files_with(Field::Key, keys::MISREAD) {
        let read_as = index.workspace().config.encoding;
        files().insert(index.shown_path(file), File { read_as, may_hide_results: true });
    }
}

/// The notice for an output of these paths, each with the text that is shown of it.
pub fn notice<'a>(output: impl Iterator<Item = (&'a str, String)>) -> Option<String> {
    let files = files();
    if files.is_empty() {
        return None;
    }
    let (mut shown, mut quoting) = (HashSet::new(), HashSet::new());
    for (path, text) in output {
        shown.insert(path);
        // A folder's row may quote a file in it.
        if text.contains(char::REPLACEMENT_CHARACTER) {
            quoting.insert(if path == "." { "" } else { path });
        }
    }
    let is_concerned = |(path, file): &(&String, &File)| {
        file.may_hide_results || shown.contains(path.as_str()) || quoting.contains(folder_of(path))
    };
    let mut concerned = Vec::from_iter(files.iter().filter(is_concerned));
    concerned.sort_by_key(|(path, _)| !quoting.contains(path.as_str()));

    let encoding = concerned.first()?.1.read_as.name();
    let names = Vec::from_iter(concerned.iter().take(MAX_NAMED).map(|(path, _)| path.as_str())).join(", ");
    let subject = match concerned.len() {
        1 => format!("{names} is"),
        count if count <= MAX_NAMED => format!("{names} are"),
        count => format!("{names} and {} more are", count - MAX_NAMED),
    };
    Some(format!("{subject} not {encoding}, so some bytes are replaced; {MARK}, as in encoding = \"windows-1252\""))
}
