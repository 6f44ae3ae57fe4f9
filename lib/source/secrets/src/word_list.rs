//! Lists of words, each written in lower case with spaces between the words.

use std::sync::OnceLock;

use rustc_hash::FxHashSet;

const MAX_WORD_BYTES: usize = 24;

/// A long list, which is asked often.
pub struct WordList {
    spelled: &'static str,
    words: OnceLock<FxHashSet<&'static [u8]>>,
}

impl WordList {
    pub const fn new(spelled: &'static str) -> Self {
        Self { spelled, words: OnceLock::new() }
    }

    /// In any case.
    pub fn has(&self, word: &str) -> bool {
        let mut buffer = [0; MAX_WORD_BYTES];
        let Some(lower) = buffer.get_mut(..word.len()) else { return false };
        lower.copy_from_slice(word.as_bytes());
        lower.make_ascii_lowercase();
        self.words.get_or_init(|| self.spelled.split(' ').map(str::as_bytes).collect()).contains(&*lower)
    }
}

/// Whether a short list has `word`, in any case.
pub fn is_among(word: &str, list: &str) -> bool {
    list.as_bytes().split(|&byte| byte == b' ').any(|listed| listed.eq_ignore_ascii_case(word.as_bytes()))
}
