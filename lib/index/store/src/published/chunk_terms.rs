//! The postings of one file's chunks.

use bincode::{Decode, Encode};
use cx_facts::Strings;

/// A posting is a chunk's position above an 8-bit count, as while a segment is built.
const COUNT_BITS: u32 = 8;

#[derive(Default, Encode, Decode)]
pub struct ChunkTerms {
    /// In order.
    terms: Strings,
    /// Where the postings of each term end.
    ends: Vec<u32>,
    postings: Vec<u32>,
}

impl ChunkTerms {
    /// Terms must come in order, and the chunks of each term too.
    pub(crate) fn add(&mut self, term: &str, chunk: u32, count: u32) {
        if self.terms.is_empty() || self.terms.get(self.terms.len() - 1) != term {
            self.terms.push(term);
            self.ends.push(0);
        }
        self.postings.push(chunk << COUNT_BITS | count);
        if let Some(end) = self.ends.last_mut() {
            *end = self.postings.len() as u32;
        }
    }

    fn postings_at(&self, nth: usize) -> impl Iterator<Item = (u32, u32)> {
        let start = nth.checked_sub(1).map_or(0, |previous| self.ends[previous]);
        let postings = self.postings.get(start as usize..self.ends[nth] as usize).unwrap_or_default();
        postings.iter().map(|posting| (posting >> COUNT_BITS, posting % (1 << COUNT_BITS)))
    }

    /// The position and the count of each chunk that has `term`.
    pub(crate) fn postings(&self, term: &str) -> impl Iterator<Item = (u32, u32)> {
        let nth = self.terms.partition_point(|other| other < term);
        let found = (nth < self.ends.len() && self.terms.get(nth) == term).then(|| self.postings_at(nth));
        found.into_iter().flatten()
    }

    pub(crate) fn starting_with<'a>(&'a self, prefix: &'a str) -> impl Iterator<Item = &'a str> {
        let from_first = self.terms.partition_point(|other| other < prefix)..self.terms.len();
        from_first.map(|nth| self.terms.get(nth)).take_while(move |term| term.starts_with(prefix))
    }

    /// Each term with its count in the whole file.
    pub fn totals(&self) -> impl Iterator<Item = (&str, u32)> {
        self.terms.iter().enumerate().map(|(nth, term)| (term, self.postings_at(nth).map(|(_, count)| count).sum()))
    }
}
