//! Where a name is spelled as a whole word, in any file: what resolution cannot see.

use cx_facts::words::is_identifier_char;
use cx_store::{FileId, Index};
use rayon::prelude::*;

/// The file, line and offset of the first match on each line, in order.
pub fn find(index: &Index, word: &str) -> Vec<(FileId, u32, u32)> {
    let in_file = |file: FileId| {
        let source = index.source(file);
        let text = source.text();
        let is_whole = |&at: &usize| {
            !text[..at].ends_with(is_identifier_char) && !text[at + word.len()..].starts_with(is_identifier_char)
        };
        let offsets = memchr::memmem::find_iter(text.as_bytes(), word).filter(is_whole);
        let mut matches: Vec<_> = offsets.map(|at| (file, source.line_of(at as u32), at as u32)).collect();
        matches.dedup_by_key(|(_, line, _)| *line);
        matches
    };
    if word.is_empty() {
        return Vec::new();
    }
    index.files_that_may_hold(word.as_bytes()).into_par_iter().flat_map_iter(in_file).collect()
}
