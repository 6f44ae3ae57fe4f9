//! Collects one field's postings in memory while a segment is built.

use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TermId(u32);

/// A posting is a document above an 8-bit count. Scores saturate long before 255.
const COUNT_BITS: u32 = 8;
const MAX_COUNT: u32 = (1 << COUNT_BITS) - 1;

#[derive(Default)]
pub struct Inverter {
    ids: FxHashMap<Box<[u8]>, TermId>,
    postings: Vec<Vec<u32>>,
}

impl Inverter {
    pub fn intern(&mut self, term: &[u8]) -> TermId {
        if let Some(&id) = self.ids.get(term) {
            return id;
        }
        let id = TermId(self.postings.len() as u32);
        self.ids.insert(term.into(), id);
        self.postings.push(Vec::new());
        id
    }

    /// Counts `count` more uses of a term. Documents must come in ascending order.
    pub fn add(&mut self, term: TermId, doc: u32, count: u32) {
        let postings = &mut self.postings[term.0 as usize];
        match postings.last_mut() {
            Some(last) if *last >> COUNT_BITS == doc => *last += count.min(MAX_COUNT - (*last & MAX_COUNT)),
            _ => postings.push(doc << COUNT_BITS | count.min(MAX_COUNT)),
        }
    }

    pub fn add_term(&mut self, term: impl AsRef<[u8]>, doc: u32) {
        let term = self.intern(term.as_ref());
        self.add(term, doc, 1);
    }

    /// Each used term in ascending order, with its (document, count) pairs.
    pub(crate) fn sorted(&self) -> impl Iterator<Item = (&[u8], impl ExactSizeIterator<Item = (u32, u32)>)> {
        let mut terms: Vec<_> = self.ids.iter().map(|(term, id)| (&**term, &self.postings[id.0 as usize])).collect();
        terms.retain(|(_, postings)| !postings.is_empty());
        terms.sort_unstable_by_key(|(term, _)| *term);
        let unpack = |posting: &u32| (posting >> COUNT_BITS, posting & MAX_COUNT);
        terms.into_iter().map(move |(term, postings)| (term, postings.iter().map(unpack)))
    }
}
