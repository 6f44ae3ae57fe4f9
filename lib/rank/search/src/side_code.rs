//! Names that mark code as less likely to be what a search is for.

use cx_rank::WORDS;
use cx_text::words;

/// Whether a folder holds examples, or versions before or after the current one.
pub fn is_side_folder(folder: &str) -> bool {
    let stage = folder.strip_prefix('v').map(|version| version.trim_start_matches(char::is_numeric));
    WORDS.paths.side_folders.has_ignoring_case(folder)
        || folder.starts_with("legacy")
        || stage.is_some_and(|stage| stage.starts_with("alpha") || stage.starts_with("beta"))
}

/// Whether this is the name of a fake, a mock or the like.
pub fn is_test_double(name: &str) -> bool {
    words::identifiers(name).flat_map(words::parts).any(|part| WORDS.paths.test_doubles.has(&part))
}
