//! Names that mark code as less likely to be what a search is for.

const SIDE_FOLDERS: [&str; 10] =
    ["example", "examples", "sample", "samples", "demo", "demos", "docs_src", "compat", "deprecated", "experimental"];

/// A folder for code that stands beside the main line: examples, and versions before or after the current one.
pub fn is_aside(folder: &str) -> bool {
    let stage = folder.strip_prefix('v').map(|version| version.trim_start_matches(char::is_numeric));
    SIDE_FOLDERS.iter().any(|side| side.eq_ignore_ascii_case(folder))
        || folder.starts_with("legacy")
        || stage.is_some_and(|stage| stage.starts_with("alpha") || stage.starts_with("beta"))
}

/// The name of a file or type that takes the place of the real one.
pub fn is_double(name: &str) -> bool {
    let mut parts = cx_text::words::identifiers(name).flat_map(cx_text::words::parts);
    parts.any(|part| matches!(part.as_str(), "fake" | "mock" | "stub" | "noop" | "dummy"))
}
