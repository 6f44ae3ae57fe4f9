//! Splits a text into the pieces that o200k encodes one by one. No token spans two pieces.
//!
//! The encoding defines them by a regex, which takes longer to compile than a small pack takes to count.
//! Each function here gives the length in bytes of one kind of piece at the start of a text.

use crate::classes::Class;

const LINE_ENDS: [char; 2] = ['\r', '\n'];
/// The regex takes the long s for a case of `s`.
const CONTRACTIONS: [&str; 8] = ["s", "ſ", "t", "re", "ve", "m", "ll", "d"];
const MAX_DIGITS: usize = 3;

pub fn split(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let first = text.chars().next()?;
        let length = word(text, first).or_else(|| number(text)).or_else(|| punctuation(text));
        let piece;
        (piece, text) = text.split_at(length.unwrap_or_else(|| space(text)));
        Some(piece)
    })
}

fn run(text: &str, belongs: impl Fn(Class) -> bool) -> usize {
    text.find(|character| !belongs(Class::of(character))).unwrap_or(text.len())
}

/// Letters, perhaps with one other character before them and a contraction after them.
fn word(text: &str, first: char) -> Option<usize> {
    let class = Class::of(first);
    let may_lead = class.is_punctuation() || class == Class::Space && !LINE_ENDS.contains(&first);
    let start = if may_lead { first.len_utf8() } else { 0 };
    let letters = &text[start..];
    let capitals = run(letters, Class::may_be_upper);
    let small = run(&letters[capitals..], Class::may_be_lower);
    let end = if small > 0 {
        start + capitals + small
    } else {
        // A word ends in lower case if it can, and a character without case counts as that.
        match text[..start + capitals].trim_end_matches(|last| !Class::of(last).may_be_lower()).len() {
            0 if capitals == 0 => return None,
            0 => start + capitals,
            end => end,
        }
    };
    Some(end + contraction(&text[end..]))
}

fn contraction(text: &str) -> usize {
    let Some(rest) = text.strip_prefix('\'') else { return 0 };
    let follows = |ending: &&str| rest.get(..ending.len()).is_some_and(|own| own.eq_ignore_ascii_case(ending));
    CONTRACTIONS.into_iter().find(follows).map_or(0, |ending| 1 + ending.len())
}

fn number(text: &str) -> Option<usize> {
    let digits = text.chars().take(MAX_DIGITS).take_while(|&digit| Class::of(digit) == Class::Number);
    Some(digits.map(char::len_utf8).sum()).filter(|&length| length > 0)
}

/// It takes one space before it, and the line ends and slashes after it.
fn punctuation(text: &str) -> Option<usize> {
    let signs = text.strip_prefix(' ').unwrap_or(text);
    let length = run(signs, Class::is_punctuation);
    (length > 0).then(|| text.len() - signs[length..].trim_start_matches(['\r', '\n', '/']).len())
}

/// White space up to its last line end. If it has none, its last character is left for the next piece.
fn space(text: &str) -> usize {
    let space = &text[..run(text, |class| class == Class::Space)];
    match (space.rfind(LINE_ENDS), space.char_indices().next_back()) {
        (Some(line_end), _) => line_end + 1,
        (None, Some((last, _))) if last > 0 && space.len() < text.len() => last,
        _ => space.len(),
    }
}
