//! How well a name, of a file or of a definition, says what the query says.

use cx_facts::words;
use rustc_hash::FxHashMap;

use super::query::Query;

pub struct NameMatcher<'a> {
    query: &'a Query,
    importance: &'a [f32],
    query_length: f32,
    /// The weight of a name's word that is not in the query.
    other_word: f32,
    /// By lower-case word: the position of its term in the query.
    terms: FxHashMap<String, Option<usize>>,
}

impl<'a> NameMatcher<'a> {
    pub fn new(query: &'a Query, importance: &'a [f32]) -> Self {
        let weights = query
            .terms
            .iter()
            .zip(importance)
            .filter(|(term, weight)| term.is_word && **weight > 0.0)
            .map(|(_, weight)| weight);
        let (count, squares) =
            weights.fold((0.0f32, 0.0f32), |(count, squares), weight| (count + 1.0, squares + weight * weight));
        Self {
            query,
            importance,
            query_length: squares.sqrt(),
            other_word: (squares / count.max(1.0)).sqrt(),
            terms: FxHashMap::default(),
        }
    }

    fn term_of(&mut self, word: String) -> Option<usize> {
        *self.terms.entry(word).or_insert_with_key(|word| {
            let stem = words::stem(word);
            self.query.terms.iter().position(|term| term.text == stem)
        })
    }

    /// The cosine of the query and the name, from 0 to 1.
    pub fn cosine(&mut self, name: &str) -> f32 {
        let (mut matched, mut others): (Vec<usize>, f32) = (Vec::new(), 0.0);
        for word in words::identifiers(name).flat_map(words::parts).filter(|word| words::is_meaningful(word)) {
            match self.term_of(word) {
                Some(term) if !matched.contains(&term) => matched.push(term),
                Some(_) => {}
                None => others += 1.0,
            }
        }
        let shared: f32 = matched.iter().map(|&term| self.weight(term).powi(2)).sum();
        let length = (shared + others * self.other_word.powi(2)).sqrt();
        if shared > 0.0 { (shared / (length * self.query_length)).min(1.0) } else { 0.0 }
    }

    /// A name such as `routergroup` stands for the two words of the query that it joins.
    fn weight(&self, term: usize) -> f32 {
        if self.query.terms[term].is_word { self.importance[term] } else { self.other_word * std::f32::consts::SQRT_2 }
    }
}
