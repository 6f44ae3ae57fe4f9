//! Decides when a query fetches tables of terms in place of asking the engine, and looks terms up in them.
//!
//! Both ways give the same files. A query asks the engine until that has cost about as much as the tables that it lacks
//! would, so it never spends more than twice what it had to. Tables that the cache could not hold are never fetched.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

use anyhow::Result;
use cx_store::published::{FileList, Repositories, TABLE_PARTS, TermTable, term_hash};
use cx_store::{Field, FileId};
use itertools::Itertools;

use crate::caches::Caches;
use crate::client::{Engine, Traffic};
use crate::documents::fetch_parts;

/// How many bytes of tables take as long to fetch as one lookup, for names and for words. Many files have a word.
const BYTES_PER_LOOKUP: [u64; 2] = [150_000, 1_000_000];
const BYTES_PER_REQUEST: u64 = 8 << 20;

/// One of the [`TABLE_PARTS`], in the repositories of one query.
pub struct Tables {
    kind: usize,
    by_root: Vec<OnceLock<Opened>>,
    /// What the lookups in the engine have cost so far.
    spent: AtomicU64,
    /// The threads of a query tend to need the tables at the same moment.
    pub opening: Mutex<()>,
}

struct Opened {
    list: Arc<FileList>,
    /// One for each table of the list.
    parts: Vec<Arc<[u8]>>,
}

impl Tables {
    pub fn new(kind: usize, roots: usize) -> Self {
        Self {
            kind,
            by_root: (0..roots).map(|_| OnceLock::new()).collect(),
            spent: AtomicU64::new(0),
            opening: Mutex::new(()),
        }
    }

    /// Both parts share the cache.
    pub fn fit(&self, caches: &Caches, repositories: &Repositories, roots: &[usize]) -> bool {
        let bytes: u64 = roots.iter().map(|&root| repositories.all()[root].table_bytes[self.kind]).sum();
        bytes <= caches.tables.capacity() / 2
    }

    /// Whether the tables of `roots` are to be used for so many more lookups.
    pub fn are_worth_it(&self, caches: &Caches, repositories: &Repositories, roots: &[usize], lookups: usize) -> bool {
        if !self.fit(caches, repositories, roots) {
            return false;
        }
        let missing_of = |&root: &usize| {
            let repository = &repositories.all()[root];
            let Some(list) = caches.lists.peek(&repository.list) else { return repository.table_bytes[self.kind] };
            let missing =
                list.tables.iter().filter(|it| !caches.tables.contains_key(&(it.key, TABLE_PARTS[self.kind])));
            missing.map(|table| table.bytes[self.kind]).sum()
        };
        let cost = lookups as u64 * BYTES_PER_LOOKUP[self.kind];
        self.closed(roots).iter().map(missing_of).sum::<u64>() <= self.spent.fetch_add(cost, Ordering::Relaxed) + cost
    }

    pub fn closed(&self, roots: &[usize]) -> Vec<usize> {
        roots.iter().copied().filter(|&root| self.by_root[root].get().is_none()).collect()
    }

    /// Gets the tables of some roots, which are given with their lists.
    pub fn open(
        &self,
        engine: &Engine,
        traffic: &Traffic,
        caches: &Caches,
        roots: Vec<(usize, Arc<FileList>)>,
    ) -> Result<()> {
        let all = roots.iter().flat_map(|(_, list)| &list.tables).collect_vec();
        let id_of = |nth: usize| (all[nth].key, TABLE_PARTS[self.kind]);
        let mut parts = (0..all.len()).map(|nth| caches.tables.get(&id_of(nth))).collect_vec();
        let mut missing = parts.iter().positions(Option::is_none).collect_vec();
        while !missing.is_empty() {
            let mut bytes = 0;
            let has_room = |&&nth: &&usize| {
                bytes += all[nth].bytes[self.kind];
                bytes <= BYTES_PER_REQUEST
            };
            let count = missing.iter().take_while(has_room).count().max(1);
            let batch = missing.drain(..count).collect_vec();
            let fetched = fetch_parts(engine, traffic, &batch.iter().map(|&nth| id_of(nth)).collect_vec())?;
            for (nth, part) in batch.into_iter().zip(fetched) {
                caches.tables.insert(id_of(nth), part.clone());
                parts[nth] = Some(part);
            }
        }
        let mut parts = parts.into_iter().flatten();
        for (root, list) in &roots {
            let parts = parts.by_ref().take(list.tables.len()).collect();
            self.by_root[*root].get_or_init(|| Opened { list: list.clone(), parts });
        }
        Ok(())
    }

    /// In no order. The tables of `roots` must be open.
    pub fn files_with(
        &self,
        repositories: &Repositories,
        roots: &[usize],
        field: Field,
        term: &str,
    ) -> impl Iterator<Item = FileId> {
        let hash = term_hash(field, term);
        let opened = roots.iter().filter_map(|&root| Some((repositories.ids(root).start, self.by_root[root].get()?)));
        opened.flat_map(move |(start, Opened { list, parts })| {
            list.tables.iter().zip(parts).flat_map(move |(table, part)| {
                let positions =
                    TermTable(part).files_with(hash).filter_map(|file| *table.positions.get(file as usize)?);
                positions.map(move |position| FileId(start + position))
            })
        })
    }
}
