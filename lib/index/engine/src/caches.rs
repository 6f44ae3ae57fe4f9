//! What all queries share. Nothing under a key of these ever changes, so none of it can go stale.

use std::hash::Hash;
use std::sync::Arc;

use cx_store::published::{FileList, Key};
use cx_store::{Lookup, Part};
use quick_cache::sync::{Cache, DefaultLifecycle};
use quick_cache::{DefaultHashBuilder, OptionsBuilder, Weighter};

use crate::found::Findings;

/// An entry must fit into one shard, and the list of a large repository has many megabytes.
const SHARDS: usize = 1;
const ENTRY_BYTES: usize = 100;

pub struct Caches {
    pub lists: Cache<Key, Arc<FileList>, BySize>,
    pub parts: Cache<(Key, Part), Arc<[u8]>, BySize>,
    pub tables: Cache<(Key, Part), Arc<[u8]>, BySize>,
    pub findings: Cache<Lookup, Arc<Findings>, BySize>,
}

#[derive(Clone)]
pub struct BySize;

impl Caches {
    pub fn new(bytes: u64) -> Self {
        Self {
            lists: cache(bytes * 3 / 16, 1 << 20),
            parts: cache(bytes / 4, 2000),
            tables: cache(bytes / 2, 50_000),
            findings: cache(bytes / 16, 1000),
        }
    }
}

fn cache<K: Eq + Hash, V: Clone>(bytes: u64, usual_entry_bytes: u64) -> Cache<K, V, BySize>
where
    BySize: Weighter<K, V>,
{
    let entries = (bytes / usual_entry_bytes).max(1000) as usize;
    let options = OptionsBuilder::new().shards(SHARDS).weight_capacity(bytes).estimated_items_capacity(entries).build();
    let options = options.expect("the capacity and the number of entries are given");
    Cache::with_options(options, BySize, DefaultHashBuilder::default(), DefaultLifecycle::default())
}

impl Weighter<Key, Arc<FileList>> for BySize {
    fn weight(&self, _: &Key, list: &Arc<FileList>) -> u64 {
        (ENTRY_BYTES + list.bytes()) as u64
    }
}

impl Weighter<(Key, Part), Arc<[u8]>> for BySize {
    fn weight(&self, _: &(Key, Part), part: &Arc<[u8]>) -> u64 {
        (ENTRY_BYTES + part.len()) as u64
    }
}

impl Weighter<Lookup, Arc<Findings>> for BySize {
    fn weight(&self, lookup: &Lookup, findings: &Arc<Findings>) -> u64 {
        (lookup.bytes() + findings.bytes()) as u64
    }
}
