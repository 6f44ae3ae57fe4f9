//! The stem and the pieces of each word, worked out once.

use cx_embed::{Piece, Table};
use cx_text::words;
use rustc_hash::FxHashMap;

pub struct Word {
    pub stem: String,
    pub pieces: Vec<Piece>,
}

pub struct KnownWords<'a> {
    table: Option<&'a Table>,
    words: FxHashMap<String, Word>,
}

impl<'a> KnownWords<'a> {
    pub fn new(table: Option<&'a Table>) -> Self {
        Self { table, words: FxHashMap::default() }
    }

    /// Visits the meaningful parts of an identifier.
    pub fn for_each(&mut self, identifier: &str, mut visit: impl FnMut(&Word)) {
        let analyse = |part: &String| Word {
            stem: words::stem(part),
            pieces: self.table.map(|table| table.pieces(part)).unwrap_or_default(),
        };
        for part in words::parts(identifier).into_iter().filter(|part| words::is_meaningful(part)) {
            visit(self.words.entry(part).or_insert_with_key(analyse));
        }
    }
}
