//! Rewrites TypeScript that the grammar misreads into text of the same length that it reads well.

use std::borrow::Cow;
use std::ops::Range;

pub fn prepare(text: &str) -> Cow<'_, str> {
    let mut prepared = separate_signatures(text);
    for at in variance_marks(text) {
        prepared.to_mut().replace_range(at.clone(), &" ".repeat(at.len()));
    }
    for at in type_imports(text) {
        prepared.to_mut().replace_range(at.clone(), &"_".repeat(at.len()));
    }
    prepared
}

/// The `import("x")` of a type such as `import("x").Box<T>`. The grammar allows no type arguments after it, as it does
/// after a name.
fn type_imports(text: &str) -> impl Iterator<Item = Range<usize>> {
    text.match_indices("import(").filter_map(|(at, opening)| {
        let quoted = &text[at + opening.len()..];
        let quote = quoted.chars().next().filter(|first| matches!(first, '"' | '\''))?;
        let after_path = &quoted[1 + quoted[1..].find([quote, '\n'])?..];
        let member = after_path.strip_prefix(quote)?.strip_prefix(").")?;
        let is_value = text[..at].ends_with("typeof ") || !member.starts_with(char::is_uppercase);
        (!is_value).then(|| at..text.len() - member.len() - 1)
    })
}

/// The `in` and `out` before type parameters, which the grammar takes for their names.
fn variance_marks(text: &str) -> impl Iterator<Item = Range<usize>> {
    let marks = ["in out ", "in ", "out "].into_iter().flat_map(|mark| text.match_indices(mark));
    marks.map(|(at, mark)| at..at + mark.len()).filter(|mark| {
        let before = text[..mark.start].trim_end();
        // A directive to the compiler may stand on the line before.
        let starts_parameter = before.ends_with(['<', ',']) || before.ends_with("*/");
        starts_parameter && text[mark.end..].starts_with(char::is_uppercase)
    })
}

/// Puts a semicolon before a generic call signature. Without one, the grammar takes its type parameters for arguments
/// of the type on the line before, and may lose the rest of the file.
fn separate_signatures(text: &str) -> Cow<'_, str> {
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
