//! Names inside file names, in any case style.

use std::ops::Range;

use cx_text::names::capitalised;
use itertools::Itertools;

/// Longer runs of words are not tried as names.
const MAX_NAME_WORDS: usize = 6;

/// The flat form of a name is the same for `FooBar`, `foo_bar` and `foobar`.
pub fn flat(name: &str) -> String {
    name.chars().filter(|c| !matches!(c, '_' | '-')).flat_map(char::to_lowercase).collect()
}

/// A file's name up to its first dot, since `.test.ts` is all ending.
pub fn base(file_name: &str) -> &str {
    file_name.split('.').next().unwrap_or(file_name)
}

pub fn words(name: &str) -> Vec<Range<usize>> {
    let chars: Vec<_> = name.char_indices().collect();
    let mut words = Vec::<Range<usize>>::new();
    for (nth, &(at, c)) in chars.iter().enumerate().filter(|(_, (_, c))| c.is_alphanumeric()) {
        let is_lower = |nth: usize| chars.get(nth).is_some_and(|(_, c)| c.is_lowercase());
        let starts = || c.is_uppercase() && (!chars[nth - 1].1.is_uppercase() || is_lower(nth + 1));
        match words.last_mut() {
            Some(word) if word.end == at && !starts() => word.end = at + c.len_utf8(),
            _ => words.push(at..at + c.len_utf8()),
        }
    }
    words
}

/// Every run of whole words.
pub fn spans(name: &str) -> Vec<Range<usize>> {
    let words = words(name);
    let from = |first: usize| {
        let start = words[first].start;
        words[first..].iter().take(MAX_NAME_WORDS).map(move |last| start..last.end)
    };
    (0..words.len()).flat_map(from).collect()
}

/// Where a file's name holds the name whose flat form is `wanted`.
pub fn find(file_name: &str, wanted: &str) -> Option<Range<usize>> {
    spans(base(file_name)).into_iter().find(|span| flat(&file_name[span.clone()]) == wanted)
}

/// `name` in the style of the name at `span` of `model`.
pub fn styled(name: &str, model: &str, span: Range<usize>) -> String {
    let old = &model[span];
    let mut parts = words(name).into_iter().map(|word| &name[word]);
    if old.starts_with(char::is_uppercase) {
        parts.map(capitalised).collect()
    } else if old.contains(char::is_uppercase) {
        parts.next().map(str::to_lowercase).into_iter().chain(parts.map(capitalised)).collect()
    } else {
        let separator = [old, name, model].iter().find_map(|text| text.matches(['_', '-']).next());
        parts.map(str::to_lowercase).join(separator.unwrap_or_default())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_found_as_whole_words_in_any_style() {
        assert_eq!(find("ResolvedFraTrade.java", "fra"), Some(8..11));
        assert_eq!(find("Fraction.java", "fra"), None);
        assert_eq!(find("node_ports_test.go", "nodeports"), Some(0..10));
        assert_eq!(find("HTTPServer.ts", "http"), Some(0..4));
    }

    #[test]
    fn a_name_takes_the_style_of_the_one_it_replaces() {
        assert_eq!(styled("gift_card", "UserService.java", 0..4), "GiftCard");
        assert_eq!(styled("GiftCard", "user_test.go", 0..4), "gift_card");
        assert_eq!(styled("GiftCard", "lineItem.ts", 0..8), "giftCard");
    }
}
