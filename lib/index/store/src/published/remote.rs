//! What a query needs of the engine. Each call is one round trip at most, so each takes a batch.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use anyhow::Result;

use super::file_list::FileList;
use super::part::{Key, Part};
use super::repository::Repositories;
use crate::files::FileId;
use crate::format::postings::Field;
use crate::lookup::Lookup;

/// The engine, as one query sees it: some repositories, each at one commit. No answer has anything of another.
///
/// A root is a position among those repositories. An answer is whole, or it is an error.
pub trait Remote: Send + Sync {
    fn repositories(&self) -> &Repositories;

    fn file_lists(&self, roots: &[usize]) -> Result<Vec<Arc<FileList>>>;

    /// For each lookup, the files of `roots` that meet it, in order.
    fn find(&self, lookups: &[Lookup], roots: &[usize]) -> Result<Vec<Vec<FileId>>>;

    /// For each term, about how many files of `roots` have it.
    fn count(&self, field: Field, terms: &[&str], roots: &[usize]) -> Result<Vec<usize>>;

    /// Terms of `roots`. Some may be left from their earlier commits.
    fn terms(&self, field: Field, spelling: Spelling<'_>, roots: &[usize]) -> Result<Vec<String>>;

    /// Up to `count` files that have the terms, best first, each with its score.
    fn best_files(&self, terms: &[WeightedTerm], among: Among<'_>, count: usize) -> Result<Vec<(FileId, f32)>>;

    /// A part that can be had without a round trip.
    fn cached(&self, key: Key, part: Part) -> Option<Arc<[u8]>>;

    fn parts(&self, wanted: &[(Key, Part)]) -> Result<Vec<Arc<[u8]>>>;
}

#[derive(Clone, Copy)]
pub enum Spelling<'a> {
    Starting(&'a str),
    /// The terms of a few files that have one within a typing error or two of this.
    Near(&'a str),
}

#[derive(Clone, Debug)]
pub struct WeightedTerm {
    pub field: Field,
    pub term: String,
    pub weight: f32,
}

#[derive(Clone, Copy)]
pub enum Among<'a> {
    Roots(&'a [usize]),
    Files(&'a [Key]),
}

/// What one query may take of the server that it shares with others.
#[derive(Clone, Debug)]
pub struct Allowance {
    /// For what it keeps until its end.
    pub(crate) memory_bytes: u64,
    /// The size of the files that one step may read.
    pub(crate) source_bytes: u64,
    /// Whether some query keeps more than an eighth of that memory. All clones share this, and only one at a time may.
    pub(crate) has_large_query: Arc<AtomicBool>,
}

impl Allowance {
    /// A query may read twice as much source as it may keep.
    pub fn of(memory_bytes: u64) -> Self {
        Self { memory_bytes, source_bytes: memory_bytes.saturating_mul(2), has_large_query: Arc::default() }
    }
}
