//! Rewrites TypeScript that the grammar misreads into text of the same length that it reads well.

use std::borrow::Cow;

/// Puts a semicolon before a generic call signature. Without one, the grammar takes its type parameters for arguments
/// of the type on the line before, and may lose the rest of the file.
pub fn separate_signatures(text: &str) -> Cow<'_, str> {
    let (mut prepared, mut at, mut follows_type) = (Cow::Borrowed(text), 0, false);
    for line in text.split_inclusive('\n') {
        let code = line.trim();
        let opens_parameters = code
            .strip_prefix('<')
            .is_some_and(|rest| rest.is_empty() || rest.starts_with(char::is_uppercase) || rest.starts_with("const "));
        if follows_type && opens_parameters && line.starts_with([' ', '\t']) {
            prepared.to_mut().replace_range(at..at + 1, ";");
        }
        if !code.is_empty() && !code.starts_with(['/', '*']) {
            follows_type = code.ends_with(|c: char| c.is_alphanumeric() || ">]}".contains(c)) && !code.ends_with("=>");
        }
        at += line.len();
    }
    prepared
}
