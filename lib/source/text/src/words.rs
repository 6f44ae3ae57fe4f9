//! Splits code and queries into the same search terms.
//!
//! A change here changes what the index holds: raise `FEATURE_VERSION` in `cx-store`.

use std::sync::LazyLock;

use rust_stemmers::{Algorithm, Stemmer};

/// Longer runs of letters and digits are hashes or encoded data.
const MAX_IDENTIFIER_BYTES: usize = 64;

#[inline]
pub fn is_identifier_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || !c.is_ascii() && c.is_alphanumeric()
}

/// The identifiers and words of a text.
pub fn identifiers(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| !is_identifier_char(c));
    words.filter(|word| !word.is_empty() && (word.len() <= MAX_IDENTIFIER_BYTES || !word.is_ascii()))
}

#[inline]
pub fn is_ascii_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// The runs of ASCII letters, digits and underscores. Those of a whole word are among those of its text, whichever
/// other characters a tool takes for parts of a word.
pub fn ascii_runs(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !u8::try_from(c).is_ok_and(is_ascii_word_byte)).filter(|run| !run.is_empty())
}

/// The [`compound`] of each of a text's [`ascii_runs`] that has one.
pub fn ascii_compounds(text: &str) -> impl Iterator<Item = String> {
    let phrases = ascii_runs(text).filter(|run| run.len() <= MAX_IDENTIFIER_BYTES && ascii_parts(run).nth(1).is_some());
    phrases.filter_map(|run| compound(&parts(run)))
}

/// The lower-case parts of an identifier: `parseHTTP2Header` gives `parse`, `http2` and `header`.
/// Scripts without spaces give overlapping pairs of characters.
pub fn parts(identifier: &str) -> Vec<String> {
    if identifier.is_ascii() {
        return ascii_parts(identifier).map(str::to_ascii_lowercase).collect();
    }
    let chars: Vec<char> = identifier.chars().collect();
    let mut parts = Vec::new();
    let mut start = 0;
    for end in 1..=chars.len() {
        if end < chars.len() && !starts_part(&chars, end) {
            continue;
        }
        let part = &chars[start..end];
        start = end;
        if is_unspaced(part[0]) && part.len() > 2 {
            parts.extend(part.windows(2).map(String::from_iter));
        } else if part[0] != '_' && part.len() <= MAX_IDENTIFIER_BYTES {
            parts.push(part.iter().flat_map(|c| c.to_lowercase()).collect());
        }
    }
    parts
}

/// The parts of an ASCII identifier, in their own case.
pub fn ascii_parts(identifier: &str) -> impl Iterator<Item = &str> {
    let bytes = identifier.as_bytes();
    let ends = (1..=bytes.len()).filter(move |&at| at == bytes.len() || starts_ascii_part(bytes, at));
    let mut start = 0;
    let parts = ends.map(move |end| &identifier[std::mem::replace(&mut start, end)..end]);
    parts.filter(|part| *part != "_" && part.len() <= MAX_IDENTIFIER_BYTES)
}

/// The same as [`starts_part`], but faster.
#[inline]
fn starts_ascii_part(bytes: &[u8], at: usize) -> bool {
    let (previous, this) = (bytes[at - 1], bytes[at]);
    let is_lower = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_lowercase);
    let leads_word = || is_lower(at + 1) && (bytes[at + 1] != b's' || is_lower(at + 2));
    previous == b'_' || this == b'_' || this.is_ascii_uppercase() && (!previous.is_ascii_uppercase() || leads_word())
}

fn starts_part(chars: &[char], at: usize) -> bool {
    let (previous, this) = (chars[at - 1], chars[at]);
    let is_lower = |at: usize| chars.get(at).is_some_and(|c| c.is_lowercase());
    // The last capital of `HTTPServer` starts a word, but that of `IDs` does not.
    let leads_word = is_lower(at + 1) && (chars[at + 1] != 's' || is_lower(at + 2));
    previous == '_'
        || this == '_'
        || is_unspaced(previous) != is_unspaced(this)
        || this.is_uppercase() && (!previous.is_uppercase() || leads_word)
}

/// Kana, Han and Thai.
fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{0e00}'..='\u{0e7f}')
}

pub fn stem(part: &str) -> String {
    static STEMMER: LazyLock<Stemmer> = LazyLock::new(|| Stemmer::create(Algorithm::English));
    STEMMER.stem(part).into_owned()
}

/// Whether a part carries meaning: single letters and numbers other than status codes and the like do not.
pub fn is_meaningful(part: &str) -> bool {
    let digits = part.bytes().filter(u8::is_ascii_digit).count();
    part.len() > 1 && (digits <= 4 && (digits < part.len() || digits >= 3))
}

/// The stems of every meaningful part in a text.
pub fn stems(text: &str) -> Vec<String> {
    identifiers(text).flat_map(parts).filter(|part| is_meaningful(part)).map(|part| stem(&part)).collect()
}

/// The term for an identifier of several parts as a whole, the same in every case style.
pub fn compound(parts: &[String]) -> Option<String> {
    let is_phrase = parts.len() > 1 && parts.iter().all(|part| !part.starts_with(is_unspaced));
    (is_phrase && parts.iter().any(|part| is_meaningful(part))).then(|| stem(&parts.concat()))
}

/// The search terms of one identifier.
pub fn terms(identifier: &str) -> Vec<String> {
    let parts = parts(identifier);
    let stems = parts.iter().filter(|part| is_meaningful(part)).map(|part| stem(part));
    stems.chain(compound(&parts)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn identifiers_split_in_every_case_style() {
        for (identifier, expected) in [
            ("parseHTTP2Header", "parse http2 header"),
            ("HTTPServer", "http server"),
            ("__MAX_podIDs", "max pod ids"),
            ("ÜberGröße", "über größe"),
            ("用户登录", "用户 户登 登录"),
        ] {
            assert_eq!(parts(identifier).join(" "), expected);
        }
    }

    #[test]
    fn case_styles_share_their_terms() {
        assert_eq!(terms("allocatedDevices"), terms("allocated_devices"));
        assert_eq!(stems("Allocator allocation x 12 404"), ["alloc", "alloc", "404"]);
    }
}
