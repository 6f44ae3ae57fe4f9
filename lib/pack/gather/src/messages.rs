//! Follows a message that the task quotes from a file of translations, by its key, to the code that shows it.

use cx_language::conventions::files::is_translation;
use cx_rank::gather::GATHER;
use cx_record::Area;
use cx_search::sem::fixed_letters;
use cx_store::FileId;
use cx_text::words;

use crate::pick::{Claim, Gathering, text_at};

/// This many files of translations are read, and this many of their keys followed.
const MAX_FILES: usize = 3;
const MAX_KEYS: usize = 3;
/// Fewer letters may be in a task by chance.
const MIN_LETTERS: usize = 14;
const MAX_LINE_BYTES: usize = 600;
/// A key that more files have is a common word.
const MAX_USERS: usize = 6;
const MAX_READ: usize = 200;

impl Gathering<'_> {
    pub fn translated_messages(&self) -> Vec<Claim> {
        let index = self.index;
        let best_chunk = |file: FileId| self.search.chunk_words(file).iter().copied().fold(0.0, f32::max);
        let mut files: Vec<_> =
            index.files().filter(|&file| best_chunk(file) > 0.3 && is_translation(index.path(file))).collect();
        files.sort_by(|a, b| best_chunk(*b).total_cmp(&best_chunk(*a)));
        let mut keys = Vec::new();
        let mut claims = Vec::new();
        for file in files.into_iter().take(MAX_FILES) {
            let source = index.source(file);
            for line in 1..=source.line_count() {
                let Some(key) = quoted_key(source.line(line), source.line(line - 1), self.task.text) else { continue };
                if keys.len() < MAX_KEYS && !keys.contains(&key) {
                    keys.push(key);
                    let place = text_at(index, file, source.first_word(line), "has the quoted message");
                    claims.push(Claim::on_place(place, self.weight_of_named()).binding());
                    claims.extend(self.users_of_key(key));
                }
            }
        }
        claims
    }

    fn users_of_key(&self, key: &str) -> Vec<Claim> {
        let index = self.index;
        let mut files = index.files_that_may_hold(key.as_bytes());
        files.retain(|&file| index.info(file).area == Area::Source && !is_translation(index.path(file)));
        let use_in = |file: FileId| {
            let text = index.source(file).text();
            let is_in_key = |c: char| words::is_identifier_char(c) || c == '-';
            let is_whole =
                |at: &usize| !text[..*at].ends_with(is_in_key) && !text[at + key.len()..].starts_with(is_in_key);
            let at = text.match_indices(key).map(|(at, _)| at).find(is_whole)?;
            Some(text_at(index, file, at as u32, "has the key of the quoted message"))
        };
        let places: Vec<_> = files.into_iter().take(MAX_READ).filter_map(use_in).collect();
        let weight = GATHER.claims.message / (places.len() as f32).sqrt();
        let is_rare = places.len() <= MAX_USERS;
        places.into_iter().filter(|_| is_rare).map(|place| Claim::on_place(place, weight).binding()).collect()
    }
}

/// The key of a line of translations, if `task` quotes its text. In gettext's files the key is the line above.
fn quoted_key<'a>(line: &'a str, above: &'a str, task: &str) -> Option<&'a str> {
    let line = Some(line.trim()).filter(|line| line.len() <= MAX_LINE_BYTES)?;
    let (key, text) = if let Some(text) = line.strip_prefix("msgstr ") {
        (above.strip_prefix("msgid ")?, text)
    } else if let Some((_, rest)) = line.split_once(" name=\"") {
        let (key, rest) = rest.split_once('"')?;
        (key, rest.split_once('>')?.1.split('<').next()?)
    } else {
        ["=>", "\":", "':", "=", ":"].iter().find_map(|mark| line.split_once(mark))?
    };
    let key = key.trim_matches(|c: char| c.is_whitespace() || "\"'".contains(c));
    (key.len() > 2 && fixed_letters(text.trim(), task) >= MIN_LETTERS).then_some(key)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_key_is_found_in_each_format() {
        for (above, line) in [
            ("", r#"  "sold-out": "Only %1 items are left in stock","#),
            ("", "    sold-out: Only %{count} items are left in stock"),
            ("", "sold-out=Only {0} items are left in stock"),
            ("", "'sold-out' => 'Only $count items are left in stock',"),
            ("", r#"<string name="sold-out">Only %d items are left in stock</string>"#),
            (r#"msgid "sold-out""#, r#"msgstr "Only %d items are left in stock""#),
        ] {
            assert_eq!(quoted_key(line, above, "It says: Only 3 items are left in stock"), Some("sold-out"), "{line}");
            assert_eq!(quoted_key(line, above, "items are left"), None);
        }
    }
}
