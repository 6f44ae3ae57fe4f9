//! Lists of names, and how conventions make one name of another.

/// Whether a list of words, such as that of a standard library's modules, has `word`.
pub fn is_listed(list: &str, word: &str) -> bool {
    let is_whole = |at: usize| {
        let is_gap = |side: Option<char>| side.is_none_or(char::is_whitespace);
        is_gap(list[..at].chars().next_back()) && is_gap(list[at + word.len()..].chars().next())
    };
    !word.is_empty() && list.match_indices(word).any(|(at, _)| is_whole(at))
}

pub fn capitalised(name: &str) -> String {
    let mut letters = name.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

pub fn uncapitalised(name: &str) -> String {
    let mut letters = name.chars();
    letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).collect()
}
