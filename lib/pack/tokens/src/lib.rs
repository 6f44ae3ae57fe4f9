//! Counts tokens with o200k. Special tokens such as `<|endoftext|>` are ordinary text to it.
//!
//! A tokenizer crate such as bpe-openai takes 80 ms to load its vocabulary, in every process. So `build.rs` lays it out
//! as a table that is read in place, and the tests compare the counts with those of such a crate.
//!
//! Internal to cx: the API may change in any release.

mod classes;
mod layout;
mod pieces;
mod vocabulary;

pub fn count(text: &str) -> usize {
    pieces::split(text).map(|piece| vocabulary::count_in(piece.as_bytes())).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_agrees(text: &str) {
        let reference = bpe_openai::o200k_base();
        assert_eq!(Vec::from_iter(pieces::split(text)), Vec::from_iter(reference.split(text)));
        assert_eq!(count(text), reference.count(text), "{text:?}");
    }

    #[test]
    fn mixtures_of_every_kind_of_character_count_as_in_the_reference() {
        let scraps = "a|b|the|Z|HTTP|ǅ|é|É|ʰ|漢|の|\u{301}|\u{94d}|7|42|²|Ⅷ| |  |\t|\n|\r|\u{a0}|\u{2028}|\u{85}|\u{b}|\u{1c}|\0|\
                      '|'s|'S|'ſ|'rE|'ll|'l|'d|/|_|(|=|-|€|🙂|\u{feff}";
        let scraps = Vec::from_iter(scraps.split('|'));
        let mut random = fastrand::Rng::with_seed(18);
        for _ in 0..20_000 {
            assert_agrees(&String::from_iter((0..random.usize(..12)).map(|_| scraps[random.usize(..scraps.len())])));
        }
    }

    #[test]
    fn code_and_long_pieces_count_as_in_the_reference() {
        assert_agrees(include_str!("pieces.rs"));
        let mut random = fastrand::Rng::with_seed(18);
        assert_agrees(&String::from_iter((0..20_000).map(|_| random.lowercase())));
        assert_agrees(&String::from_iter((0..20_000).map(|_| random.char(..))));
        for repeated in ["=", " ", "a", "ab", "\n", "漢", "<|endoftext|>"] {
            assert_agrees(&repeated.repeat(3001));
        }
    }
}
