//! One query's repositories. Every search is limited to them, and every hit must be in one of their lists.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use cx_note::{Note, RemoteNote};
use cx_store::published::{
    Among, FileList, Key, Remote, Repositories, Repository, Spelling, WeightedTerm, table_of, unpack,
};
use cx_store::{Field, FileId, Lookup, Part};
use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde_json::Value;

use crate::caches::Caches;
use crate::client::{Engine, Traffic};
use crate::documents::fetch_parts;
use crate::found::Findings;
use crate::queries::{self, Found};
use crate::tables::Tables;

/// Most lookups find few files, and the engine makes room for a whole page in advance.
const FIRST_PAGE: usize = 1000;
const LATER_PAGES: usize = 10_000;
const MAX_FILES_PER_LOOKUP: usize = 200_000;
const LISTS_PER_REQUEST: usize = 32;
const COUNTS_PER_REQUEST: usize = 500;

pub struct View {
    engine: Arc<Engine>,
    caches: Arc<Caches>,
    traffic: Arc<Traffic>,
    repositories: Repositories,
    /// By root: the number by which documents name it.
    ids: Vec<i64>,
    root_by_id: FxHashMap<i64, usize>,
    root_by_list: FxHashMap<Key, usize>,
    /// The keys of all lists, in order.
    all_lists: Arc<[Key]>,
    tables: [Tables; 2],
}

impl View {
    pub(crate) fn new(
        engine: Arc<Engine>,
        caches: Arc<Caches>,
        traffic: Arc<Traffic>,
        mut repositories: Vec<(i64, Arc<Repository>)>,
    ) -> Self {
        repositories.sort_by(|one, other| one.1.name.cmp(&other.1.name));
        let (ids, all): (Vec<_>, Vec<_>) = repositories.into_iter().unzip();
        Self {
            root_by_id: ids.iter().copied().zip(0..).collect(),
            root_by_list: all.iter().map(|repository| repository.list).zip(0..).collect(),
            all_lists: all.iter().map(|repository| repository.list).sorted().collect(),
            tables: [0, 1].map(|kind| Tables::new(kind, all.len())),
            repositories: Repositories::new(all),
            ids,
            engine,
            caches,
            traffic,
        }
    }

    fn filter_of(&self, roots: impl Iterator<Item = usize>) -> Value {
        queries::one_of("repository", &roots.map(|root| self.ids[root]).collect_vec())
    }

    fn lists_of(&self, roots: &[usize]) -> Arc<[Key]> {
        if roots.len() == self.ids.len() {
            return self.all_lists.clone();
        }
        roots.iter().map(|&root| self.repositories.all()[root].list).sorted().collect()
    }

    /// The root and the position of each hit. There is none for a file of another generation.
    fn places(&self, hits: &[(Key, i64)]) -> Result<Vec<Option<(usize, u32)>>> {
        let root_of = |id: &i64| self.root_by_id.get(id).copied();
        let roots = hits.iter().filter_map(|(_, id)| root_of(id)).unique().collect_vec();
        let lists = FxHashMap::from_iter(roots.iter().copied().zip(self.file_lists(&roots)?));
        let place = |(key, id): &(Key, i64)| root_of(id).and_then(|root| Some((root, lists[&root].position_of(*key)?)));
        Ok(hits.iter().map(place).collect())
    }

    /// All hits of each lookup, in the publications that are given with it.
    fn hits_of(&self, lookups: &[(&Lookup, Vec<Key>)]) -> Result<Vec<Vec<(Key, i64)>>> {
        let filter = |lists: &[Key]| self.filter_of(lists.iter().map(|list| self.root_by_list[list]));
        let filters = lookups.iter().map(|(_, lists)| filter(lists)).collect_vec();
        let mut hits = vec![Vec::new(); lookups.len()];
        let mut unfinished = Vec::from_iter(0..lookups.len());
        let mut size = FIRST_PAGE;
        while !unfinished.is_empty() {
            let page = |&nth: &usize| queries::page(lookups[nth].0, &filters[nth], size, hits[nth].last().copied());
            let pages = queries::search_all(&self.engine, &self.traffic, &unfinished.iter().map(page).collect_vec())?;
            for (nth, page) in std::mem::take(&mut unfinished).into_iter().zip(pages.into_iter().map(Found::into_hits))
            {
                unfinished.extend((page.len() == size).then_some(nth));
                hits[nth].extend(page);
                if hits[nth].len() > MAX_FILES_PER_LOOKUP {
                    bail!(Note::from(RemoteNote::TooManyFiles { most: MAX_FILES_PER_LOOKUP }));
                }
            }
            size = LATER_PAGES;
        }
        Ok(hits)
    }

    fn by_publication(&self, hits: &[(Key, i64)]) -> Result<Vec<(Key, Arc<[u32]>)>> {
        let mut by_root = BTreeMap::<_, Vec<_>>::new();
        for (root, position) in self.places(hits)?.into_iter().flatten() {
            by_root.entry(root).or_default().push(position);
        }
        let of_root = |(root, positions): (usize, Vec<u32>)| {
            (self.repositories.all()[root].list, positions.into_iter().sorted_unstable().collect())
        };
        Ok(by_root.into_iter().map(of_root).collect())
    }

    fn find_in_engine(&self, lookups: &[&Lookup], roots: &[usize]) -> Result<Vec<Vec<FileId>>> {
        let wanted = self.lists_of(roots);
        let mut known =
            lookups.iter().map(|lookup| self.caches.findings.get(*lookup).unwrap_or_default()).collect_vec();
        let missing = known.iter().map(|findings| findings.missing(&wanted)).enumerate();
        let (positions, asked): (Vec<_>, Vec<_>) =
            missing.filter(|(_, lists)| !lists.is_empty()).map(|(nth, lists)| (nth, (lookups[nth], lists))).unzip();
        for (nth, hits) in positions.into_iter().zip(self.hits_of(&asked)?) {
            known[nth] = Arc::new(known[nth].with(&wanted, self.by_publication(&hits)?));
            self.caches.findings.insert(lookups[nth].clone(), known[nth].clone());
        }
        Ok(known.iter().map(|findings| self.files_in(findings, &wanted)).collect())
    }

    fn open(&self, tables: &Tables, roots: &[usize]) -> Result<()> {
        if tables.closed(roots).is_empty() {
            return Ok(());
        }
        let _turn = tables.opening.lock();
        let closed = tables.closed(roots);
        let lists = self.file_lists(&closed)?;
        tables.open(&self.engine, &self.traffic, &self.caches, closed.into_iter().zip(lists).collect())
    }

    fn files_in(&self, findings: &Findings, wanted: &[Key]) -> Vec<FileId> {
        let own = findings.files.iter().filter(|(list, _)| wanted.binary_search(list).is_ok());
        let by_root = own.map(|(list, positions)| (self.repositories.ids(self.root_by_list[list]).start, positions));
        by_root.sorted().flat_map(|(start, positions)| positions.iter().map(move |it| FileId(start + it))).collect()
    }
}

impl Remote for View {
    fn repositories(&self) -> &Repositories {
        &self.repositories
    }

    fn file_lists(&self, roots: &[usize]) -> Result<Vec<Arc<FileList>>> {
        let key_of = |nth: usize| self.repositories.all()[roots[nth]].list;
        let mut lists = (0..roots.len()).map(|nth| self.caches.lists.get(&key_of(nth))).collect_vec();
        for missing in lists.iter().positions(Option::is_none).collect_vec().chunks(LISTS_PER_REQUEST) {
            let wanted = missing.iter().map(|&nth| (key_of(nth), Part::Whole)).collect_vec();
            for (&nth, part) in missing.iter().zip(fetch_parts(&self.engine, &self.traffic, &wanted)?) {
                let list: Arc<FileList> = Arc::new(unpack(&part)?);
                ensure!(list.files().len() == self.repositories.ids(roots[nth]).len(), "a list of files is not whole");
                self.caches.lists.insert(key_of(nth), list.clone());
                lists[nth] = Some(list);
            }
        }
        Ok(lists.into_iter().flatten().collect())
    }

    fn find(&self, lookups: &[Lookup], roots: &[usize]) -> Result<Vec<Vec<FileId>>> {
        let mut answers = vec![None; lookups.len()];
        for (kind, tables) in self.tables.iter().enumerate() {
            let own = lookups.iter().zip(&mut answers).filter_map(|(lookup, answer)| match lookup {
                Lookup::Term(field, term) if table_of(*field) == Some(kind) => Some((*field, term, answer)),
                _ => None,
            });
            let own = own.collect_vec();
            if !own.is_empty() && tables.are_worth_it(&self.caches, &self.repositories, roots, own.len()) {
                self.open(tables, roots)?;
                for (field, term, answer) in own {
                    *answer =
                        Some(tables.files_with(&self.repositories, roots, field, term).sorted_unstable().collect());
                }
            }
        }
        let left = answers.iter().positions(Option::is_none).collect_vec();
        if !left.is_empty() {
            let found = self.find_in_engine(&left.iter().map(|&nth| &lookups[nth]).collect_vec(), roots)?;
            left.into_iter().zip(found).for_each(|(nth, files)| answers[nth] = Some(files));
        }
        Ok(answers.into_iter().flatten().collect())
    }

    /// The engine also counts the files of the last generation. So that scores do not depend on what is in the cache,
    /// it is asked only if the tables are too large.
    fn count(&self, field: Field, terms: &[&str], roots: &[usize]) -> Result<Vec<usize>> {
        let tables = table_of(field).map(|kind| &self.tables[kind]);
        if let Some(tables) = tables.filter(|tables| tables.fit(&self.caches, &self.repositories, roots)) {
            self.open(tables, roots)?;
            return Ok(terms
                .iter()
                .map(|term| tables.files_with(&self.repositories, roots, field, term).count())
                .collect());
        }
        let mut counts = Vec::new();
        for terms in terms.chunks(COUNTS_PER_REQUEST) {
            let body = queries::counts(field, terms, self.filter_of(roots.iter().copied()));
            let found: Found = queries::search(&self.engine, &self.traffic, &body)?;
            counts.extend(queries::counts_in(&found.aggregations));
        }
        ensure!(counts.len() == terms.len(), "the engine counted only some of the terms");
        Ok(counts)
    }

    fn terms(&self, field: Field, spelling: Spelling<'_>, roots: &[usize]) -> Result<Vec<String>> {
        let body = queries::terms(field, spelling, self.filter_of(roots.iter().copied()));
        let found: Found = queries::search(&self.engine, &self.traffic, &body)?;
        let is_whole = matches!(spelling, Spelling::Near(_)) || queries::has_all_terms(&found.aggregations);
        ensure!(is_whole, Note::from(RemoteNote::TooManyNames { most: queries::MAX_LISTED_TERMS }));
        Ok(queries::terms_in(&found.aggregations))
    }

    fn best_files(&self, terms: &[WeightedTerm], among: Among<'_>, count: usize) -> Result<Vec<(FileId, f32)>> {
        let filter = match among {
            Among::Roots(roots) => self.filter_of(roots.iter().copied()),
            Among::Files(keys) => queries::one_of("key", keys),
        };
        let found: Found<(f32, Key, i64)> =
            queries::search(&self.engine, &self.traffic, &queries::best(terms, filter, count))?;
        let (scores, hits): (Vec<_>, Vec<_>) =
            found.into_hits().into_iter().map(|(score, key, id)| (score, (key, id))).unzip();
        let file = |(root, position): (usize, u32)| FileId(self.repositories.ids(root).start + position);
        Ok(self
            .places(&hits)?
            .into_iter()
            .zip(scores)
            .filter_map(|(place, score)| Some((file(place?), score)))
            .collect())
    }

    fn cached(&self, key: Key, part: Part) -> Option<Arc<[u8]>> {
        self.caches.parts.get(&(key, part))
    }

    fn parts(&self, wanted: &[(Key, Part)]) -> Result<Vec<Arc<[u8]>>> {
        let mut parts = wanted.iter().map(|&(key, part)| self.cached(key, part)).collect_vec();
        let missing = parts.iter().positions(Option::is_none).collect_vec();
        let fetched = fetch_parts(&self.engine, &self.traffic, &missing.iter().map(|&nth| wanted[nth]).collect_vec())?;
        for (nth, part) in missing.into_iter().zip(fetched) {
            self.caches.parts.insert(wanted[nth], part.clone());
            parts[nth] = Some(part);
        }
        Ok(parts.into_iter().flatten().collect())
    }
}
