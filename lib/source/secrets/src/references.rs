//! Values that stand for a secret which is kept elsewhere: variables, templates, paths and pieces of code.

use crate::randomness::SYMBOLS;
use crate::slices::{QUOTES, run_of};
use crate::words::{is_numbered, is_plain_words, speaks_of_secret, words_of};
use cx_text::words::is_identifier_char;

const TEMPLATE_MARKS: [&str; 14] =
    ["%d", "%.*s", "${", "{{", "#{", "$(", "<%", "%(", "\\(", "{%", "%s", "%v", "{}", "<?"];
const BRACKETS: [(&str, &str); 9] =
    [("*", "*"), ("<", ">"), ("{", "}"), ("[", "]"), ("(", ")"), ("%", "%"), ("@", "@"), ("__", "__"), ("&lt;", ";")];

pub fn has_template(value: &str) -> bool {
    TEMPLATE_MARKS.iter().any(|mark| value.contains(mark))
}

pub fn is_reference(value: &str) -> bool {
    let is_constant =
        (value.contains('_') || value.contains("-SHA")) && !value.contains(char::is_lowercase) && is_plain_words(value);
    let is_path = ["./", "../", "~/", "--"].iter().any(|start| value.starts_with(start))
        || value.contains(['/', '\\', ':']) && !value.contains(SYMBOLS) && !value.contains(QUOTES)
        || value.contains("/$")
        || value.contains(":$");
    let is_code = value.contains("::")
        || value.contains("->")
        || value.ends_with("&quot;")
        || value.ends_with([')', ']', '(', '[', '{', '>']);
    has_template(value)
        || is_constant
        || is_path
        || is_code
        || is_member(value)
        || has_marks_of_variable(value) && !is_chosen(value)
}

/// As `config.password` is, also with the `!` by which TypeScript and Swift say that it has a value.
fn is_member(value: &str) -> bool {
    let Some((_, last)) = value.rsplit_once('.') else { return false };
    let is_setting = !last.contains(char::is_lowercase) || words_of(last).any(speaks_of_secret);
    let last = if is_setting && value.starts_with(char::is_lowercase) { last.trim_end_matches('!') } else { last };
    last.len() >= 2 && last.starts_with(char::is_alphabetic) && !last.contains(SYMBOLS)
}

/// A sigil, brackets, or the punctuation of a type or a rule.
fn has_marks_of_variable(value: &str) -> bool {
    let has_sigil = value
        .trim_matches(QUOTES)
        .strip_prefix(['$', '@', ':'])
        .is_some_and(|name| !run_of(name, is_identifier_char).is_empty() && !name.replace('$', "").contains(SYMBOLS));
    has_sigil
        || BRACKETS.iter().any(|(open, close)| value.starts_with(open) && value.ends_with(close))
        || value.contains('{') && value.contains('}')
        || value.contains('|')
        || value.contains(['<', '>', ',']) && !value.ends_with(SYMBOLS)
}

/// People put those marks into passwords too. `$unflower9` has a number and does not say what it holds, as `$dbPass2` does.
fn is_chosen(value: &str) -> bool {
    let has_cases =
        value.contains(char::is_lowercase) && (value.contains(char::is_uppercase) || value.starts_with('$'));
    value.len() >= 8
        && has_cases
        && words_of(value).any(is_numbered)
        && !words_of(value).any(|word| speaks_of_secret(word.strip_suffix(char::is_numeric).unwrap_or(word)))
}
