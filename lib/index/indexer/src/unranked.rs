//! Finds the identifiers that are no search terms, so that a search for a whole word can rule out files all the same.

use cx_text::words;
use rustc_hash::FxHashSet;

/// A table with less text than this for each of its different words would fill the index with them.
const MIN_BYTES_PER_WORD: usize = 200;

/// The compounds in `text` that the identifiers of its `searched` stretches do not give. These must be in order.
pub fn compounds(text: &str, searched: impl Iterator<Item = (u32, u32)>) -> Vec<String> {
    let mut compounds = Vec::new();
    let mut gap_start = 0;
    for stretch in searched.map(|(start, end)| start as usize..end as usize) {
        let Some(inside) = text.get(stretch.clone()) else { continue };
        compounds.extend(words::ascii_compounds(with_cut_words(text, gap_start, stretch.start)));
        gap_start = stretch.end;
        if !inside.is_ascii() {
            let mixed = words::identifiers(inside).filter(|identifier| !identifier.is_ascii());
            compounds.extend(mixed.flat_map(words::ascii_compounds));
        }
    }
    compounds.extend(words::ascii_compounds(with_cut_words(text, gap_start, text.len())));
    compounds
}

/// All the compounds of a table, unless they are too many.
pub fn compounds_of_table(text: &str) -> Option<Vec<String>> {
    let mut runs = FxHashSet::default();
    for run in words::ascii_runs(text) {
        if runs.insert(run) && runs.len() * MIN_BYTES_PER_WORD > text.len() {
            return None;
        }
    }
    Some(runs.into_iter().flat_map(words::ascii_compounds).collect())
}

/// The text from `start` to `end`, with all of any word that one of them lies inside.
fn with_cut_words(text: &str, start: usize, end: usize) -> &str {
    let is_word = |at: usize| text.as_bytes().get(at).copied().is_some_and(words::is_ascii_word_byte);
    let is_inside_word = |at: usize| at > 0 && is_word(at - 1) && is_word(at);
    let (mut start, mut end) = (start.min(end), end);
    while is_inside_word(start) {
        start -= 1;
    }
    while is_inside_word(end) {
        end += 1;
    }
    &text[start..end]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_lists_its_compounds_only_if_it_repeats_them() {
        assert_eq!(compounds_of_table(&"a maxSize\n".repeat(50)).unwrap(), ["maxsiz"]);
        assert_eq!(compounds_of_table(&String::from_iter((0..500).map(|nth| format!("FLAG_{nth}\n")))), None);
    }

    #[test]
    fn every_compound_is_a_search_term_or_unranked() {
        const PIECES: [&str; 10] = ["get", "Pod", "_", "id", "Map", " ", "\n", "é", "用", "."];
        let mut random = fastrand::Rng::with_seed(3);
        let mut unranked = 0;
        for _ in 0..2000 {
            let text = String::from_iter((0..20).map(|_| random.choice(PIECES).unwrap()));
            let mut bounds = Vec::from_iter((0..6).map(|_| random.u32(..=text.len() as u32)));
            bounds.sort_unstable();
            let searched = || bounds.chunks(2).map(|pair| (pair[0], pair[1]));
            let mut known = compounds(&text, searched());
            unranked += known.len();
            let stretches = searched().filter_map(|(start, end)| text.get(start as usize..end as usize));
            known.extend(stretches.flat_map(words::identifiers).flat_map(words::terms));
            for compound in words::ascii_compounds(&text) {
                assert!(known.contains(&compound), "{compound} of {text:?}, searched in {bounds:?}");
            }
        }
        assert!(unranked > 1000);
    }
}
