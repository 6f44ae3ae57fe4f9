//! How well a name or a path says what the query says.

use cx_embed::{Table, similarity};
use cx_rank::search::SEARCH;
use cx_text::words;
use rustc_hash::FxHashMap;

use super::query::{Query, Term};

/// The term of the query that a word is, with the share that it counts.
type Match = Option<(usize, f32)>;

/// Compares texts with the query, and remembers what it has found out about each word.
pub struct Matcher<'a> {
    query: &'a Query,
    /// By term.
    weights: &'a [f32],
    table: Option<&'a Table>,
    /// By term: its word's vector, if there is a model.
    vectors: &'a [Vec<u8>],
    query_length: f32,
    query_sum: f32,
    /// The weight of a name's word that is not in the query.
    other_word: f32,
    /// By [`opening`]: whether a term or a synonym starts so.
    openings: Vec<bool>,
    matches: FxHashMap<String, Match>,
    closeness: FxHashMap<String, Vec<f32>>,
    /// The terms in each identifier, with their shares.
    identifiers: FxHashMap<String, Vec<(usize, f32)>>,
}

const OPENINGS: usize = 1024;

/// A number below [`OPENINGS`] for the first two letters of a word.
fn opening(word: &str) -> usize {
    word.bytes().take(2).fold(0, |number, byte| number * 32 + usize::from(byte % 32))
}

pub fn word_vector(table: &Table, word: &str) -> Vec<u8> {
    table.vector(table.pieces(word).into_iter().map(|piece| (piece, 1.0)))
}

pub fn words_of(name: &str) -> impl Iterator<Item = String> {
    words::identifiers(name).flat_map(words::parts).filter(|word| words::is_meaningful(word))
}

/// The start of a text, of at most `bytes`.
pub fn head(text: &str, bytes: usize) -> &str {
    &text[..text.floor_char_boundary(bytes)]
}

impl<'a> Matcher<'a> {
    pub fn new(query: &'a Query, weights: &'a [f32], table: Option<&'a Table>, vectors: &'a [Vec<u8>]) -> Self {
        let of_words = || query.words().map(|(nth, _)| weights[nth]);
        let query_length = of_words().map(|weight| weight * weight).sum::<f32>().sqrt().max(f32::MIN_POSITIVE);
        let query_sum = of_words().sum::<f32>().max(f32::MIN_POSITIVE);
        let other_word = query_length / (of_words().count().max(1) as f32).sqrt();
        let mut openings = vec![false; OPENINGS];
        for term in &query.terms {
            for text in term.synonyms.iter().map(|(text, _)| text).chain([&term.text]).chain(&term.word) {
                openings[opening(text)] = true;
            }
        }
        let (matches, closeness, identifiers) = Default::default();
        Self {
            query,
            weights,
            table,
            vectors,
            query_length,
            query_sum,
            other_word,
            openings,
            matches,
            closeness,
            identifiers,
        }
    }

    /// Calls `visit` with each word of `text` that is a term of the query, and tells how many others there are.
    pub fn scan(&mut self, text: &str, mut visit: impl FnMut(&str, usize, f32)) -> usize {
        let mut others = 0;
        let mut take = |matcher: &mut Self, word: &str| match matcher.term_of(word) {
            Some((term, share)) => visit(word, term, share),
            None => others += 1,
        };
        if !text.is_ascii() || self.query.terms.iter().any(|term| !term.spelled_out.is_empty()) {
            self.words(text).iter().for_each(|word| take(self, word));
            return others;
        }
        let mut lower = String::new();
        for part in words::identifiers(text).flat_map(words::ascii_parts).filter(|part| words::is_meaningful(part)) {
            lower.clear();
            lower.push_str(part);
            lower.make_ascii_lowercase();
            take(self, &lower);
        }
        others
    }

    /// The position and share of each term that an identifier is, as a whole or by its parts.
    pub fn terms_in(&mut self, identifier: &str) -> &[(usize, f32)] {
        if !self.identifiers.contains_key(identifier) {
            let mut parts = words::parts(identifier);
            parts.extend((parts.len() > 1).then(|| parts.concat()));
            let terms =
                parts.iter().filter(|part| words::is_meaningful(part)).filter_map(|part| self.term_of(part)).collect();
            self.identifiers.insert(identifier.to_owned(), terms);
        }
        &self.identifiers[identifier]
    }

    fn term_of(&mut self, word: &str) -> Match {
        // Stemming leaves the first two letters, so they rule out most words at once.
        if !self.openings[opening(word)] {
            return None;
        }
        if let Some(&known) = self.matches.get(word) {
            return known;
        }
        let stem = words::stem(word);
        let terms = || self.query.terms.iter().enumerate();
        let as_synonym = |(nth, term): (usize, &Term)| Some((nth, term.synonyms.iter().find(|it| it.0 == stem)?.1));
        let exact = terms().find(|(_, term)| term.text == stem).map(|(nth, _)| (nth, 1.0));
        let found = exact.or_else(|| terms().find_map(as_synonym));
        self.matches.insert(word.to_owned(), found);
        found
    }

    /// Like [`Self::term_of`], but a word also counts for its start and the reverse: `router` for `routing`.
    fn loose_term_of(&mut self, word: &str) -> Match {
        let abbreviation = SEARCH.terms.abbreviation;
        let strict = self.term_of(word);
        let starts_alike = |(nth, own): (usize, &str)| {
            let stem = &self.query.terms[nth].text;
            let is_longer = stem.len() >= 4 && word.starts_with(stem.as_str()) && word.len() <= stem.len() + 4;
            (is_longer || word.len() >= 3 && own.starts_with(word)).then_some((nth, abbreviation))
        };
        strict
            .filter(|(_, share)| *share >= abbreviation)
            .or_else(|| self.query.words().find_map(starts_alike))
            .or(strict)
    }

    /// The words of a text, with an acronym of the query in place of those that it stands for.
    fn words(&self, text: &str) -> Vec<String> {
        let mut found: Vec<_> = words_of(text).collect();
        for term in self.query.terms.iter().filter(|term| !term.spelled_out.is_empty()) {
            let spells_out =
                |run: &[String]| run.iter().zip(&term.spelled_out).all(|(word, stem)| word.starts_with(stem));
            while let Some(start) = found.windows(term.spelled_out.len()).position(spells_out) {
                found.splice(start..start + term.spelled_out.len(), term.word.clone());
            }
        }
        found
    }

    /// The cosine of the query and the name, from 0 to 1.
    pub fn cosine(&mut self, name: &str) -> f32 {
        let mut matched: Vec<(usize, f32)> = Vec::new();
        let others = self.scan(name, |_, term, share| {
            if matched.iter().all(|known| known.0 != term) {
                matched.push((term, share));
            }
        });
        let others = others as f32 * self.other_word.powi(2);
        let shared: f32 = matched.into_iter().map(|(term, share)| (share * self.weight(term)).powi(2)).sum();
        if shared > 0.0 { (shared / ((shared + others).sqrt() * self.query_length)).min(1.0) } else { 0.0 }
    }

    /// A name such as `routergroup` stands for the two words of the query that it joins.
    fn weight(&self, term: usize) -> f32 {
        if self.query.terms[term].word.is_some() {
            self.weights[term]
        } else {
            self.other_word * std::f32::consts::SQRT_2
        }
    }

    /// The share of the name's words that the query has.
    pub fn share_in_query(&mut self, name: &str) -> f32 {
        let parts = self.words(name);
        if words::compound(&parts).is_some_and(|whole| self.query.terms.iter().any(|term| term.text == whole)) {
            return 1.0;
        }
        let shares = parts.iter().map(|word| self.loose_term_of(word).map_or(0.0, |(_, share)| share));
        shares.sum::<f32>() / parts.len().max(1) as f32
    }

    /// The share of the query that the text has.
    pub fn share_of_query(&mut self, text: &str) -> f32 {
        let mut shares = vec![0f32; self.weights.len()];
        self.scan(text, |_, term, share| shares[term] = shares[term].max(share));
        self.weighted_mean(&shares)
    }

    /// Like [`Self::share_of_query`], but each word of the query counts by the text's closest one in meaning.
    pub fn closeness(&mut self, text: &str) -> f32 {
        let mut shares = vec![0f32; self.weights.len()];
        for word in self.words(text) {
            if !self.closeness.contains_key(&word) {
                let own = self.table.map(|table| word_vector(table, &word)).unwrap_or_default();
                let mut cosines: Vec<_> = self.vectors.iter().map(|other| similarity(&own, other)).collect();
                if let Some((term, share)) = self.term_of(&word) {
                    cosines[term] = cosines[term].max(share);
                }
                self.closeness.insert(word.clone(), cosines);
            }
            shares.iter_mut().zip(&self.closeness[&word]).for_each(|(share, &cosine)| *share = share.max(cosine));
        }
        self.weighted_mean(&shares)
    }

    fn weighted_mean(&self, shares: &[f32]) -> f32 {
        let sum: f32 = shares.iter().enumerate().map(|(term, share)| share * self.weight(term)).sum();
        (sum / self.query_sum).min(1.0)
    }
}
