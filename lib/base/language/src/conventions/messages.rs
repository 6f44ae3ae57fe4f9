//! How programs write error messages and stack traces.

use crate::word::Words;

/// What stands between a path and its line number.
pub const BEFORE_LINE_NUMBER: Words = &[":line ", ":", "\", line ", "(", " on line ", "#L"];
/// The sign of a trace that lists its innermost frame last, as Python's does.
pub const INNERMOST_FRAME_LAST: &str = "most recent call last";
/// A regex for the opening of a string literal, an escape, or a place for a value in the common styles of formatting.
pub const PLACEHOLDER: &str =
    r#"^[a-zA-Z@$]{0,2}["'`]|[$#]?\{[^}]*\}?|\\\([^)]*\)|\\+.|%(\(\w+\))?[-+#0-9.*\[\]]*[lhz]*[a-zA-Z@]|%\d+|\$\w+"#;
