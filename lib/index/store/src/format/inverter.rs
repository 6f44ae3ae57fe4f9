//! Collects one field's postings in memory while a segment is built.

use std::ops::Range;

use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TermId(u32);

/// A posting is a document above an 8-bit count. Scores saturate long before 255.
const COUNT_BITS: u32 = 8;
const MAX_COUNT: u32 = (1 << COUNT_BITS) - 1;

/// Postings go into one log, and are sorted by term at the end. A list for each term would miss the cache at each step.
#[derive(Default)]
pub struct Inverter {
    ids: FxHashMap<Box<[u8]>, TermId>,
    terms: Vec<Term>,
    log: Vec<(TermId, u32)>,
}

#[derive(Clone, Copy, Default)]
struct Term {
    postings: u32,
    /// The document of its last posting, and where that is in the log.
    last_doc: u32,
    last_at: u32,
}

/// The postings of each term, back to back.
pub(crate) struct Inverted<'a> {
    terms: Vec<(&'a [u8], Range<usize>)>,
    postings: Vec<u32>,
}

impl Inverter {
    pub fn intern(&mut self, term: &[u8]) -> TermId {
        if let Some(&id) = self.ids.get(term) {
            return id;
        }
        let id = TermId(self.terms.len() as u32);
        self.ids.insert(term.into(), id);
        self.terms.push(Term::default());
        id
    }

    /// Counts `count` more uses of a term. Documents must come in ascending order.
    #[inline]
    pub fn add(&mut self, id: TermId, doc: u32, count: u32) {
        let term = &mut self.terms[id.0 as usize];
        if term.postings > 0 && term.last_doc == doc {
            let (_, last) = &mut self.log[term.last_at as usize];
            *last += count.min(MAX_COUNT - (*last & MAX_COUNT));
        } else {
            *term = Term { postings: term.postings + 1, last_doc: doc, last_at: self.log.len() as u32 };
            self.log.push((id, doc << COUNT_BITS | count.min(MAX_COUNT)));
        }
    }

    pub fn add_term(&mut self, term: impl AsRef<[u8]>, doc: u32) {
        let term = self.intern(term.as_ref());
        self.add(term, doc, 1);
    }

    pub(crate) fn sorted(&self) -> Inverted<'_> {
        let mut total = 0;
        let mut ends = Vec::from_iter(self.terms.iter().map(|term| {
            total += term.postings;
            total - term.postings
        }));
        let mut postings = vec![0; self.log.len()];
        for &(TermId(id), posting) in &self.log {
            postings[ends[id as usize] as usize] = posting;
            ends[id as usize] += 1;
        }
        let range = |id: usize| (ends[id] - self.terms[id].postings) as usize..ends[id] as usize;
        let mut terms = Vec::from_iter(self.ids.iter().map(|(term, id)| (&**term, range(id.0 as usize))));
        terms.retain(|(_, range)| !range.is_empty());
        terms.sort_unstable_by_key(|(term, _)| *term);
        Inverted { terms, postings }
    }
}

impl Inverted<'_> {
    /// Each used term in ascending order, with its (document, count) pairs.
    pub fn terms(&self) -> impl Iterator<Item = (&[u8], impl ExactSizeIterator<Item = (u32, u32)>)> {
        let unpack = |posting: &u32| (posting >> COUNT_BITS, posting & MAX_COUNT);
        self.terms.iter().map(move |(term, range)| (*term, self.postings[range.clone()].iter().map(unpack)))
    }
}
