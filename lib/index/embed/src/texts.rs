//! What the transformer reads of a file: one card for the whole, and a text for each chunk.
//!
//! Vectors are stored under the hash of their text, so a change here needs no new version: the next `cx-index`
//! embeds whatever reads differently.

use cx_facts::{Def, Flags, Outline};
use cx_record::Kind;
use cx_record::path::{folder_of, stem_of};
use cx_store::{Chunk, FileId, Index, TextKey};
use cx_text::words;

/// The transformer reads no further. Its time grows with the length.
pub const MAX_TOKENS: usize = 128;
/// A query is embedded only once, and may be a long task.
pub const MAX_QUERY_TOKENS: usize = 256;
/// How many of a card's words its path and names may take. The rest is for comments.
const CARD_NAME_WORDS: usize = 64;
const COMMENT_WORDS: usize = 32;
/// Longer runs are hashes or encoded data.
const MAX_WORD_BYTES: usize = 64;

pub fn key(text: &str) -> TextKey {
    cx_disk::hash(text.as_bytes())
}

/// The file's card, then the text of each of its chunks.
pub fn of_file(index: &Index, file: FileId) -> Vec<String> {
    let path = index.path(file);
    let text = index.read_text(file);
    let outline = index.outline(file);
    let imports = outline.import_statements();
    let chunks = index.chunks(file).into_iter().map(|chunk| of_chunk(path, &text, chunk, &imports));
    std::iter::once(card(path, &text, outline, &imports)).chain(chunks).collect()
}

pub fn of_query(query: &str) -> String {
    let mut prose = Prose::default();
    prose.add_code(query, MAX_QUERY_TOKENS);
    prose.text
}

/// A summary of the file: its path, its main names and their comments.
fn card(path: &str, text: &str, outline: &Outline, imports: &[(u32, u32)]) -> String {
    let mut prose = Prose::default();
    prose.add_words(folder_of(path), MAX_TOKENS);
    prose.add_words(stem_of(path), MAX_TOKENS);
    prose.text.push(':');

    let is_main = |def: &&Def| {
        let is_unit = def.kind.is_type() || def.kind.is_callable() || def.kind == Kind::Section;
        def.is_symbol() && !def.flags.has(Flags::LOCAL | Flags::IMPLIED) && (is_unit || def.parent.is_none())
    };
    let mut defs: Vec<_> = outline.defs.iter().filter(is_main).collect();
    defs.sort_by_key(|def| (!def.flags.has(Flags::PUBLIC), !def.kind.is_type(), !def.kind.is_callable()));
    let mut names = Vec::new();
    for name in defs.iter().map(|def| outline.name(def.name)) {
        if prose.words < CARD_NAME_WORDS && !names.contains(&name) {
            names.push(name);
            prose.add_words(name, CARD_NAME_WORDS);
            prose.text.push(',');
        }
    }

    // What precedes the code describes the file. One without definitions has only its opening to go by.
    let starts = outline.defs.iter().map(|def| def.start).chain(imports.iter().map(|import| import.0));
    let opening = slice(text, outline.preamble_end, starts.min().unwrap_or(text.len() as u32));
    let comment_words = if defs.is_empty() { MAX_TOKENS } else { COMMENT_WORDS };
    for comment in std::iter::once(opening).chain(defs.iter().map(|def| slice(text, def.start, def.head))) {
        prose.add_words(comment, MAX_TOKENS.min(prose.words + comment_words));
    }
    prose.text
}

fn of_chunk(path: &str, text: &str, chunk: Chunk, imports: &[(u32, u32)]) -> String {
    let mut prose = Prose::default();
    prose.add_words(stem_of(path), MAX_TOKENS);
    prose.text.push(':');
    for (start, end) in chunk.stretches_outside(imports) {
        prose.add_code(slice(text, start, end), MAX_TOKENS);
    }
    prose.text
}

fn slice(text: &str, start: u32, end: u32) -> &str {
    text.get(start as usize..end as usize).unwrap_or_default()
}

/// Lower-case words with single spaces. Each word is at least one token, so a limit on words loses no token.
#[derive(Default)]
struct Prose {
    text: String,
    words: usize,
}

impl Prose {
    fn push(&mut self, word: &str, limit: usize) {
        if self.words < limit {
            self.text.extend([if self.text.is_empty() { "" } else { " " }, word]);
            self.words += 1;
        }
    }

    fn add_identifier(&mut self, identifier: &str, limit: usize) {
        if !identifier.is_ascii() {
            // `parts` would double the characters of a script without spaces.
            self.push(&identifier[..identifier.floor_char_boundary(4 * MAX_TOKENS)], limit);
        } else if identifier.len() <= MAX_WORD_BYTES {
            words::parts(identifier).iter().for_each(|part| self.push(part, limit));
        }
    }

    /// Adds the words of `text`, until there are `limit` in all.
    fn add_words(&mut self, text: &str, limit: usize) {
        for identifier in words::identifiers(text) {
            if self.words >= limit {
                break;
            }
            self.add_identifier(identifier, limit);
        }
    }

    /// Like [`Self::add_words`], but keeps the punctuation.
    fn add_code(&mut self, text: &str, limit: usize) {
        let mut rest = text.trim_start();
        while let Some(first) = rest.chars().next().filter(|_| self.words < limit) {
            let identifier = rest.len() - rest.trim_start_matches(words::is_identifier_char).len();
            if identifier > 0 {
                self.add_identifier(&rest[..identifier], limit);
                rest = &rest[identifier..];
            } else {
                // A run such as `///` or `-----` would cost a token for each mark.
                self.push(&rest[..first.len_utf8()], limit);
                rest = rest.trim_start_matches(first);
            }
            rest = rest.trim_start();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chunk_is_its_file_name_and_split_code_without_imports() {
        let text = "import os\n\n### Go\ndef  parseHTTP(max_size):\n";
        let chunk = Chunk { start: 0, end: text.len() as u32, terms: 0 };
        assert_eq!(
            of_chunk("a/web_client.py", text, chunk, &[(0, 9)]),
            "web client: # go def parse http ( max size ) :"
        );
    }

    #[test]
    fn long_texts_are_cut() {
        assert_eq!(of_query(&"oneTwo ".repeat(1000)).split(' ').count(), MAX_QUERY_TOKENS);
    }
}
