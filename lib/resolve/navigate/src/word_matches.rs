//! Where a name is spelled as a whole word, in any file: what resolution cannot see.

use cx_store::{FileId, Index};
use cx_text::words::is_identifier_char;
use rayon::prelude::*;

/// The file, line and offset of the first match on each line, in order.
pub fn find(index: &Index, word: &str) -> Vec<(FileId, u32, u32)> {
    let in_file = |file: FileId| {
        // Most of these files are wanted for nothing else, so they are not kept.
        let text = index.read_text(file);
        let is_whole = |&at: &usize| {
            !text[..at].ends_with(is_identifier_char) && !text[at + word.len()..].starts_with(is_identifier_char)
        };
        let (mut line, mut counted) = (1, 0);
        let place = |at: usize| {
            line +=
                memchr::memchr_iter(b'\n', &text.as_bytes()[std::mem::replace(&mut counted, at)..at]).count() as u32;
            (file, line, at as u32)
        };
        let mut matches: Vec<_> =
            memchr::memmem::find_iter(text.as_bytes(), word).filter(is_whole).map(place).collect();
        matches.dedup_by_key(|(_, line, _)| *line);
        matches
    };
    if word.is_empty() {
        return Vec::new();
    }
    index.files_that_may_hold(word.as_bytes()).into_par_iter().flat_map_iter(in_file).collect()
}
