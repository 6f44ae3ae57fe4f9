//! INTERIM: this whole file goes when the fronts use `Session`, and the imports name the new crates.

use std::sync::atomic::{AtomicBool, Ordering};

pub use cx_disk::{create_private, hash, read_regular};
pub use cx_git as git;
pub use cx_workspace::*;

use crate::index::Index;
pub use crate::session::with_current_index as with_whole_index;

static HAS_HIDDEN: AtomicBool = AtomicBool::new(false);

pub(crate) fn publish(index: &Index) {
    HAS_HIDDEN.fetch_or(index.denied_note().is_some(), Ordering::Relaxed);
    cx_secrets::note_masked(index.has_masked());
    misread::FILES.lock().unwrap().0.extend(index.misread().0.clone());
}

pub mod denied {
    pub fn notice() -> Option<&'static str> {
        let has_hidden = super::HAS_HIDDEN.load(super::Ordering::Relaxed);
        has_hidden.then_some("files that Claude Code's Read rules deny were not searched")
    }
}

pub mod misread {
    use std::sync::{LazyLock, Mutex};

    pub use cx_note::ENCODING_REMEDY as MARK;

    use crate::misread_files::MisreadFiles;

    pub(super) static FILES: LazyLock<Mutex<MisreadFiles>> = LazyLock::new(Mutex::default);

    pub fn note(shown_path: String, read_as: cx_text::Encoding) {
        FILES.lock().unwrap().add(shown_path, read_as);
    }

    pub fn note_search(index: &crate::index::Index, sought: &str) {
        index.note_search(sought);
    }

    pub fn notice<'a>(output: impl Iterator<Item = (&'a str, String)>) -> Option<String> {
        FILES.lock().unwrap().note(output).map(|note| note.to_string())
    }
}
