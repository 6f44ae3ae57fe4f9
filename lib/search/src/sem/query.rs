//! Reads a query as weighted search terms. Nothing in it is syntax.

use cx_facts::{keys, words};
use cx_record::Area;
use cx_store::{Field, Index};

use super::weights;

/// A longer query, such as a stack trace, is cut here.
const MAX_TERMS: usize = 200;
const STOP_WORDS: &str = "a about after all also an and any are as at be been before being but by can could did do \
    does each for from had has have how if in into is it its not of on or our should so such than that the their them \
    then there these they this those to us was we were what when where whether which while who why will with would you";

#[derive(Clone, Debug)]
pub struct Term {
    pub text: String,
    pub weight: f32,
    /// Whether it is a single word, as opposed to several run together.
    pub is_word: bool,
    /// Whether the user typed it as a word.
    pub is_typed: bool,
    /// For an acronym, the positions of the terms that it stands for.
    pub spelled_out: Vec<usize>,
}

#[derive(Debug, Default)]
pub struct Query {
    pub terms: Vec<Term>,
    /// Each word as typed in lower case, with the position of its term.
    pub words: Vec<(String, usize)>,
    /// The name, if the query is nothing but one.
    pub symbol: Option<String>,
    pub asks_for: Vec<Area>,
}

impl Query {
    pub fn read(index: &Index, text: &str) -> Self {
        let mut query = Self::default();
        let identifiers: Vec<_> = words::identifiers(text).take(10 * MAX_TERMS).collect();
        let is_stop_word = |word: &str| STOP_WORDS.split(' ').any(|stop| stop.eq_ignore_ascii_case(word));
        let has_content = identifiers.iter().any(|word| !is_stop_word(word));
        let mut previous: Option<String> = None;
        for identifier in &identifiers {
            let parts = words::parts(identifier);
            if has_content && is_stop_word(identifier) {
                previous = None;
                continue;
            }
            for part in parts.iter().filter(|part| words::is_meaningful(part)) {
                query.add_word(part, 1.0).into_iter().for_each(|nth| query.terms[nth].is_typed = true);
            }
            words::compound(&parts).map(|whole| query.add(whole, 1.0, false));
            let pair = previous.take().zip(parts.first().cloned()).filter(|_| parts.len() == 1);
            pair.and_then(|(first, second)| words::compound(&[first, second]))
                .map(|joined| query.add(joined, weights::JOINED_WORDS, false));
            previous = parts.first().cloned().filter(|_| parts.len() == 1);
            if let Some(phrase) = expansion(index, identifier) {
                let count = phrase.split(' ').count() as f32;
                let acronym = query.terms.iter().position(|term| term.text == words::stem(&parts[0]));
                let spelled_out = phrase
                    .split(' ')
                    .filter_map(|word| query.add_word(word, weights::EXPANSION / count.sqrt()))
                    .collect();
                if let Some(acronym) = acronym {
                    query.terms[acronym].spelled_out = spelled_out;
                }
            }
        }
        query.symbol = identifiers.last().filter(|_| !text.trim().contains(' ')).map(|name| (*name).to_owned());
        query.asks_for = areas_asked_for(&identifiers);
        query
    }

    fn add(&mut self, text: String, weight: f32, is_word: bool) -> Option<usize> {
        if let Some(nth) = self.terms.iter().position(|term| term.text == text) {
            // A repeat adds less and less.
            self.terms[nth].weight = self.terms[nth].weight.hypot(0.7 * weight).max(weight);
            return Some(nth);
        }
        (self.terms.len() < MAX_TERMS).then(|| {
            self.terms.push(Term { text, weight, is_word, is_typed: false, spelled_out: Vec::new() });
            self.terms.len() - 1
        })
    }

    fn add_word(&mut self, word: &str, weight: f32) -> Option<usize> {
        let known = self.terms.len();
        let nth = self.add(words::stem(word), weight, true)?;
        self.words.extend((nth == known).then(|| (word.to_owned(), nth)));
        Some(nth)
    }
}

/// What an acronym stands for in this workspace: of the phrases with its initials, the one that most shares its
/// files with the acronym itself.
fn expansion(index: &Index, word: &str) -> Option<String> {
    if !(3..=5).contains(&word.len()) || !word.bytes().all(|byte| byte.is_ascii_uppercase()) {
        return None;
    }
    let letters = word.to_ascii_lowercase();
    let prefix = keys::acronym(&letters, "");
    let mut mentions = vec![false; index.file_count()];
    index.for_each_chunk_with(Field::Words, &words::stem(&letters), |file, _, _| mentions[file.index()] = true);
    let mentioning = mentions.iter().filter(|&&mentions| mentions).count();

    let mut phrases: Vec<_> = index
        .terms(Field::Key, &prefix, |_| true)
        .into_iter()
        .map(|key| (key[prefix.len()..].to_owned(), index.files_with(Field::Key, &key)))
        .collect();
    for (nth, root) in index.workspace().roots.iter().enumerate() {
        let name = root.folder.file_name().unwrap_or_default().to_string_lossy();
        if let Some(phrase) = keys::acronym_of(&name).as_ref().and_then(|key| key.strip_prefix(&prefix)) {
            phrases.push((phrase.to_owned(), index.files_below(nth, "").map(cx_store::FileId).collect()));
        }
    }
    let support = |(phrase, files): (String, Vec<cx_store::FileId>)| {
        let shared = files.iter().filter(|file| mentions[file.index()]).count();
        // A common word such as API or URL shares a few files with any phrase.
        (!files.is_empty() && shared * 10 >= mentioning).then_some((shared, files.len(), phrase))
    };
    phrases.into_iter().filter_map(support).max().map(|(.., phrase)| phrase)
}

fn areas_asked_for(identifiers: &[&str]) -> Vec<Area> {
    let area = |word: &&str| match word.to_ascii_lowercase().as_str() {
        "test" | "tests" | "mock" | "fixture" | "benchmark" => Some(Area::Test),
        "docs" | "documentation" | "readme" | "changelog" => Some(Area::Doc),
        "generated" => Some(Area::Generated),
        "vendor" | "vendored" => Some(Area::Vendored),
        "yaml" | "toml" | "makefile" | "dockerfile" => Some(Area::Config),
        _ => None,
    };
    identifiers.iter().filter_map(area).collect()
}
