//! Settings that give the name and the value each a key of their own, as Kubernetes, .NET and Terraform do.

use crate::slices::{QUOTES, clip, indentation, last_line, last_run_of, range_of, run_of};
use crate::word_list::{WordList, is_among};
use cx_text::words::is_identifier_char;

static NAME_KEYS: WordList = WordList::new("name key id variable output parameterkey optionname parameter");
static VALUE_KEYS: WordList = WordList::new("value default defaultvalue parametervalue content string secret_string");
const MAX_ENTRY_BYTES: usize = 400;

/// Whether the word after `before` is the value of a key such as `name`.
pub fn is_named(before: &str) -> bool {
    let mut line = last_line(before);
    // The word may end a path, as in `name = "/prod/db/password"`.
    if line.ends_with('/') {
        line = line.trim_end_matches(|c| is_identifier_char(c) || "/-".contains(c));
    }
    let key = line.trim_end_matches(['"', '\'', '\\', ' ', ':', '=', '>']);
    key.len() < line.len() && NAME_KEYS.has(last_run_of(key, is_identifier_char))
}

/// The text from the value on, in the entry that `after` is the rest of. Lines left of `column` are outside it.
pub fn value_after(after: &str, column: usize) -> Option<&str> {
    let near = clip(after, MAX_ENTRY_BYTES);
    for (nth, line) in near.lines().enumerate() {
        if nth > 0 && (indentation(line) < column || line.trim_start().starts_with("- ")) {
            return None;
        }
        let own = line.split('}').next().and_then(|part| part.split("/>").next()).unwrap_or(line);
        for word in own.split(|c| !is_identifier_char(c)).filter(|word| !word.is_empty()) {
            let place = range_of(word, after);
            let Some(value) = given_to_key(&after[..place.start], &after[place.end..]) else { continue };
            if VALUE_KEYS.has(word) {
                return Some(value);
            } else if is_among(word, "name key valuefrom value_from") {
                return None;
            }
        }
        if own.len() < line.len() {
            return None;
        }
    }
    None
}

/// The same where the value stands on the line above the name, which ends `before`.
pub fn value_before<'a>(text: &'a str, before: &'a str) -> Option<&'a str> {
    let line = last_line(before);
    let above = last_line(before[..before.len() - line.len()].strip_suffix('\n')?);
    let value = above.trim_start().strip_prefix("- value:").filter(|_| !line.trim_start().starts_with('-'))?;
    Some(&text[range_of(value, text).start..])
}

/// The text from the value on, where `after` is the rest of a call such as `option("--password", default="…")`.
pub fn default_in_call(after: &str) -> Option<&str> {
    let arguments = after.strip_prefix(QUOTES)?.strip_prefix(',')?;
    let own = run_of(clip(arguments, MAX_ENTRY_BYTES), |c| c != ')');
    own.match_indices("default").find_map(|(at, key)| given_to_key("", &arguments[at + key.len()..]))
}

fn given_to_key<'a>(before: &str, after: &'a str) -> Option<&'a str> {
    if before.ends_with('<') {
        return after.starts_with('>').then_some(after);
    }
    let rest = after.trim_start_matches('\\').trim_start_matches(QUOTES).trim_start_matches(' ');
    rest.strip_prefix("=>").or_else(|| rest.strip_prefix([':', '=']))
}
