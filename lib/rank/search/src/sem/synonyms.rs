//! Other ways in which this workspace says the words of a query: acronyms, abbreviations and related words.

use cx_embed::Table;
use cx_facts::keys;
use cx_rank::search::SEARCH;
use cx_store::{Field, FileId, Index, Lookup};
use cx_text::words;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::query::{Query, Term};

/// Only the leading words of a long query are looked up.
const MAX_WORDS: usize = 16;
const RELATED_WORDS: usize = 4;
pub const MIN_RELATEDNESS: f32 = 0.4;
const ABBREVIATION_BYTES: std::ops::RangeInclusive<usize> = 3..=6;
/// A longer term that an abbreviation fits is rather several words run together.
const MAX_STEM_BYTES: usize = 9;
/// Two spellings of a word occur together in this share of the chunks that have the rarer one.
const MIN_COOCCURRENCE: f32 = 0.2;

pub fn add(index: &Index, query: &mut Query, table: Option<&Table>) {
    let text = query.text.clone();
    let mut acronyms: Vec<_> = words::identifiers(&text).filter(|word| is_acronym(word)).take(MAX_WORDS).collect();
    acronyms.sort_unstable();
    acronyms.dedup();
    for acronym in acronyms {
        spell_out(index, query, acronym);
    }
    let leading: Vec<_> = query.terms.iter_mut().filter(|term| term.is_typed).take(MAX_WORDS).collect();
    leading.into_par_iter().for_each(|term| add_to_term(index, term, table));
}

fn add_to_term(index: &Index, term: &mut Term, table: Option<&Table>) {
    let word = term.word.as_deref().unwrap_or_default();
    term.synonyms.extend(other_spelling(index, word, table).map(|other| (other, SEARCH.terms.abbreviation)));
    let Some(table) = table.filter(|_| term.spelled_out.is_empty()) else { return };
    for (other, relatedness) in table.related(word, MIN_RELATEDNESS) {
        let other = words::stem(other);
        let is_new = other != term.text && term.synonyms.iter().all(|(known, _)| *known != other);
        if is_new && term.synonyms.len() < RELATED_WORDS && index.has_chunk_with(Field::Words, &other) {
            term.synonyms.push((other, relatedness));
        }
    }
}

fn is_acronym(word: &str) -> bool {
    (3..=5).contains(&word.len()) && word.bytes().all(|byte| byte.is_ascii_uppercase())
}

fn spell_out(index: &Index, query: &mut Query, acronym: &str) {
    let letters = acronym.to_ascii_lowercase();
    let position = query.terms.iter().position(|term| term.text == words::stem(&letters));
    let Some((nth, phrase)) = position.zip(expansion(index, &letters)) else { return };
    let parts: Vec<_> = phrase.split(' ').map(str::to_owned).collect();
    let stems: Vec<_> = parts.iter().map(|word| words::stem(word)).collect();
    let term = &mut query.terms[nth];
    term.synonyms.extend(words::compound(&parts).map(|whole| (whole, 1.0)));
    term.spelled_out.clone_from(&stems);
    let weight = term.weight / parts.len() as f32;
    for (word, stem) in parts.iter().zip(stems) {
        if query.terms.iter().all(|term| term.text != stem) {
            query.add_word(word, weight);
        }
    }
}

/// What an acronym stands for: of the phrases with its initials, the one that most shares its files with it.
fn expansion(index: &Index, letters: &str) -> Option<String> {
    let prefix = keys::acronym(letters, "");
    let mut mentions = vec![false; index.file_count()];
    index.for_each_chunk_with(Field::Words, &words::stem(letters), |file, _, _| mentions[file.index()] = true);
    let mentioning = mentions.iter().filter(|&&mentions| mentions).count();

    let spelled_out = index.terms(Field::Key, &prefix, |_| true);
    index.will_look_up(spelled_out.iter().map(|key| Lookup::term(Field::Key, key)));
    let mut phrases: Vec<_> = spelled_out
        .into_iter()
        .map(|key| (key[prefix.len()..].to_owned(), index.files_with(Field::Key, &key)))
        .collect();
    for nth in index.roots() {
        let name = index.workspace().roots[nth].folder.file_name().unwrap_or_default().to_string_lossy();
        if let Some(phrase) = keys::acronym_of(&name).as_ref().and_then(|key| key.strip_prefix(&prefix)) {
            phrases.push((phrase.to_owned(), index.files_below(nth, "").map(FileId).collect()));
        }
    }
    let support = |(phrase, files): (String, Vec<FileId>)| {
        let shared = files.iter().filter(|file| mentions[file.index()]).count();
        // A common word such as API or URL shares a few files with any phrase.
        (!files.is_empty() && shared * 10 >= mentioning).then_some((shared, files.len(), phrase))
    };
    phrases.into_iter().filter_map(support).max().map(|(.., phrase)| phrase)
}

/// The term that abbreviates `word` here, or that `word` abbreviates: of those that are spelled like it, the one that
/// most often shares a chunk with it.
fn other_spelling(index: &Index, word: &str, table: Option<&Table>) -> Option<String> {
    if !word.bytes().all(|byte| byte.is_ascii_lowercase()) || word.len() < *ABBREVIATION_BYTES.start() {
        return None;
    }
    let stem = words::stem(word);
    let chunks_with = |term: &str| {
        let mut chunks = Vec::new();
        index.for_each_chunk_with(Field::Words, term, |file, nth, _| chunks.push((file, nth)));
        chunks
    };
    let candidates = similar_spellings(index, word, table).into_iter().filter(|other| *other != stem);
    let others: Vec<_> = candidates.map(|other| (chunks_with(&other), other)).collect();
    if others.iter().all(|(chunks, _)| chunks.is_empty()) {
        return None;
    }
    let own = FxHashSet::from_iter(chunks_with(&stem));
    let supported = |(chunks, other): (Vec<(FileId, u32)>, String)| {
        let shared = chunks.iter().filter(|chunk| own.contains(chunk)).count();
        // A spelling that the code never uses shares no chunk, and the commonest other one is the best guess.
        let support = if own.is_empty() { chunks.len() } else { shared };
        let is_enough = support > 0 && shared as f32 >= MIN_COOCCURRENCE * chunks.len().min(own.len()) as f32;
        is_enough.then_some((support, other))
    };
    others.into_iter().filter_map(supported).max().map(|(_, other)| other)
}

/// The terms that could be short for `word`, and those that it could be short for.
fn similar_spellings(index: &Index, word: &str, table: Option<&Table>) -> Vec<String> {
    // `form` is no abbreviation of `format`. Without a dictionary, words of four letters or more are suspect.
    let is_english = |word: &str| table.map_or(word.len() > 4, |table| word.len() > 3 && table.pieces(word).len() == 1);
    let fits = |long: &str| long.len() >= word.len() + 2 && long.len() <= MAX_STEM_BYTES;
    let mut candidates = short_forms(word);
    candidates.retain(|short| !is_english(short));
    if word.len() <= 4 && !word[1..].contains(is_vowel) {
        candidates.extend(index.terms(Field::Words, &word[..1], |long| fits(long) && is_subsequence(word, long)));
    } else if ABBREVIATION_BYTES.contains(&word.len()) && table.is_some() && !is_english(word) {
        let starts_word = |long: &str| table.is_some_and(|table| table.has_word_starting(long));
        candidates.extend(index.terms(Field::Words, word, |long| fits(long) && starts_word(long)));
    }
    candidates
}

fn is_vowel(letter: char) -> bool {
    "aeiou".contains(letter)
}

fn is_subsequence(short: &str, long: &str) -> bool {
    let mut letters = long.bytes();
    short.bytes().all(|wanted| letters.any(|letter| letter == wanted))
}

/// The stems of a word's starts (`conn`), and its first letter with two of its consonants (`ctx`).
fn short_forms(word: &str) -> Vec<String> {
    let lengths = ABBREVIATION_BYTES.filter(|length| length + 2 <= word.len());
    let mut forms: Vec<_> = lengths.map(|length| words::stem(&word[..length])).collect();
    let consonants: Vec<_> = word[1..].chars().filter(|&letter| !is_vowel(letter) && word.len() >= 5).take(7).collect();
    for (nth, second) in consonants.iter().enumerate() {
        forms.extend(consonants[nth + 1..].iter().map(|third| format!("{}{second}{third}", &word[..1])));
    }
    forms.sort();
    forms.dedup();
    forms
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn usual_abbreviations_are_among_the_short_forms() {
        for (word, short) in [("context", "ctx"), ("configuration", "cfg"), ("message", "msg"), ("connection", "conn")]
        {
            assert!(short_forms(word).iter().any(|form| form == short), "{word}");
        }
        assert!(short_forms("port").is_empty());
    }
}
