//! Publishes one commit of a repository, or removes the repository.
//!
//! 1. A writer starts from generation N, and writes new files under new keys, marked with N + 1. No list names them yet.
//! 2. It makes them searchable, and then replaces the repository's document, unless another writer has done so first.
//! 3. It deletes what is marked N + 1 or lower and is in neither list. That takes what killed and losing writers left,
//!    and nothing of a later one, whose files are marked higher and whose list keeps only files of the list before it.

use std::sync::Arc;

use anyhow::{Context, Result, bail};
use cx_store::Part;
use cx_store::published::{FileList, Key, NewPublishedFile, Repository, pack, unpack};
use opensearch::http::{Method, StatusCode};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::caches::Caches;
use crate::client::{Engine, Refusal, Reply, Traffic, is_refusal};
use crate::directory::Document;
use crate::documents::{Bulk, fetch_parts};
use crate::queries::one_of;
use crate::schema::{check_name, new_key, repository_id, version};
use crate::view::View;

/// A small engine refuses more than a tenth of its heap in all the requests that it is working on.
const REQUEST_BYTES: usize = 3 << 20;
const CACHE_BYTES: u64 = 256 << 20;
const MAX_VERSIONS: usize = 100;

pub struct Writer {
    engine: Arc<Engine>,
    traffic: Arc<Traffic>,
    name: String,
    /// The document that this writer started from.
    base: Stored,
}

/// A document, with the condition that it has not been written since.
struct Stored {
    document: Document,
    condition: String,
}

#[derive(Debug, PartialEq)]
pub enum Outcome {
    Done,
    /// Another writer has published or removed the repository meanwhile, and nothing of this one can be seen.
    Overtaken,
}

impl Writer {
    /// Creates the indices if there are none, and reads the repository's current generation.
    pub fn begin(engine: &Arc<Engine>, traffic: &Arc<Traffic>, name: &str) -> Result<Self> {
        check_name(name)?;
        create_missing_indices(engine, traffic)?;
        let base = Stored::read(engine, traffic, repository_id(name), version())?;
        let writer = Self { engine: engine.clone(), traffic: traffic.clone(), name: name.to_owned(), base };
        if writer.base.document.name.is_none() {
            writer.refuse_nested_name()?;
        }
        Ok(writer)
    }

    /// Paths would be ambiguous if one name were a folder of another.
    fn refuse_nested_name(&self) -> Result<()> {
        let above = Vec::from_iter(self.name.match_indices('/').map(|(at, _)| &self.name[..at]));
        let nested = [json!({"terms": {"name": above}}), json!({"prefix": {"name": format!("{}/", self.name)}})];
        let path = format!("{}/_search", self.engine.indices.repositories);
        let answer: Value = self.engine.post(&self.traffic, &path, &json!({"query": {"bool": {"should": nested}}}))?;
        match answer["hits"]["hits"][0]["_source"]["name"].as_str() {
            Some(other) => bail!("paths in {} could not be told from those in {other}; give another --name", self.name),
            None => Ok(()),
        }
    }

    pub fn published(&self) -> Option<Repository> {
        self.base.document.repository()
    }

    /// The list of what is published, if the engine still has every file of it.
    pub fn intact_list(&self) -> Result<Option<FileList>> {
        let Some(published) = self.published() else { return Ok(None) };
        if self.count(&self.engine.indices.parts, &[published.list])? == 0 {
            return Ok(None);
        }
        let list: FileList = unpack(&self.part(published.list, Part::Whole)?)?;
        let keys = Vec::from_iter(list.keys());
        let indices = &self.engine.indices;
        let is_intact = self.count(&indices.files, &keys)? == list.files().len()
            && self.count(&indices.parts, &keys)? == list.part_count();
        Ok(is_intact.then_some(list))
    }

    fn count(&self, index: &str, keys: &[Key]) -> Result<usize> {
        let body = json!({"query": one_of("key", keys)});
        let answer: Value = self.engine.post(&self.traffic, &format!("{index}/_count"), &body)?;
        Ok(answer["count"].as_u64().context("the engine did not count")? as usize)
    }

    pub fn part(&self, key: Key, part: Part) -> Result<Arc<[u8]>> {
        Ok(fetch_parts(&self.engine, &self.traffic, &[(key, part)])?.remove(0))
    }

    fn bulk(&self) -> Bulk<'_> {
        Bulk::new(&self.engine, self.base.document.id, self.base.document.generation + 1)
    }

    /// Returns the key of each file.
    pub fn add_files(&self, files: &[NewPublishedFile]) -> Result<Vec<Key>> {
        let keys = Vec::from_iter(files.iter().map(|_| new_key()));
        let mut bulk = self.bulk();
        for (key, file) in keys.iter().zip(files) {
            bulk.add_file(*key, file)?;
            if bulk.bytes() > REQUEST_BYTES {
                bulk.send(&self.traffic)?;
            }
        }
        bulk.send(&self.traffic)?;
        Ok(keys)
    }

    /// Stores the parts of a list, a log or a table under a new key.
    pub fn add_parts(&self, parts: &[(Part, &[u8])]) -> Result<Key> {
        let key = new_key();
        let mut bulk = self.bulk();
        for (part, bytes) in parts {
            bulk.add_part(key, *part, bytes)?;
            bulk.send(&self.traffic)?;
        }
        Ok(key)
    }

    fn refresh(&self, index: &str) -> Result<()> {
        self.engine.call::<Value>(&self.traffic, Method::Post, &format!("{index}/_refresh"), Vec::new()).map(drop)
    }

    /// Lets the writer query the files that it has added, as the repository that has `list`.
    pub fn preview(&self, list: &FileList) -> Result<View> {
        self.refresh(&self.engine.indices.files)?;
        // The list is in no other place, so it must never be evicted.
        let caches = Caches::new(CACHE_BYTES + 16 * list.bytes() as u64);
        let key = new_key();
        caches.lists.insert(key, Arc::new(list.clone()));
        let repository = Repository {
            name: self.name.clone(),
            list: key,
            files: list.files().len() as u32,
            table_bytes: list.table_bytes(),
            ..Repository::default()
        };
        let repositories = vec![(self.base.document.id, Arc::new(repository))];
        Ok(View::new(self.engine.clone(), Arc::new(caches), self.traffic.clone(), repositories))
    }

    /// Makes `list` what readers see. `repository` gets its key here. `last` is the list that was published before.
    pub fn commit(&self, repository: &mut Repository, list: &FileList, last: Option<&FileList>) -> Result<Outcome> {
        repository.list = self.add_parts(&[(Part::Whole, &pack(list)?)])?;
        let indices = self.engine.indices.of_version(&version());
        self.refresh(&indices)?;
        let document = self.base.next(Some(repository))?;
        if self.base.replace(&self.engine, &self.traffic, &document)? == Outcome::Overtaken {
            return Ok(Outcome::Overtaken);
        }
        let mut kept = Vec::from_iter([list].into_iter().chain(last).flat_map(FileList::keys));
        for publication in [repository.clone()].into_iter().chain(self.published()) {
            kept.extend([publication.list].into_iter().chain(publication.log));
        }
        kept.sort_unstable();
        kept.dedup();
        let swept = sweep(&self.engine, &self.traffic, &document, &kept);
        swept
            .context("the commit is published, but older files could not be deleted; the next publication does that")?;
        Ok(Outcome::Done)
    }

    /// Deletes a repository in the versions of all releases. Tells whether there was one.
    pub fn remove(engine: &Engine, traffic: &Traffic, name: &str) -> Result<bool> {
        check_name(name)?;
        let id = repository_id(name);
        let path = format!("{}/_search?ignore_unavailable=true", engine.indices.repositories);
        let answer: Value =
            engine.post(traffic, &path, &json!({"query": {"term": {"id": id}}, "size": MAX_VERSIONS}))?;
        let hits = answer["hits"]["hits"].as_array().context("the engine does not answer as OpenSearch does")?;
        let mut versions =
            Vec::from_iter(hits.iter().filter_map(|hit| hit["_source"]["version"].as_str()).map(str::to_owned));
        // A first publication that was killed has left files, and no document.
        let has_indices = answer["_shards"]["total"] != 0;
        if has_indices && !versions.contains(&version()) {
            versions.push(version());
        }
        let mut was_published = false;
        for version in versions {
            let removed = loop {
                let stored = Stored::read(engine, traffic, id, version.clone())?;
                let removed = stored.next(None)?;
                if stored.replace(engine, traffic, &removed)? == Outcome::Done {
                    was_published |= stored.document.name.is_some();
                    break removed;
                }
            };
            let path = format!("{}/_refresh?ignore_unavailable=true", engine.indices.of_version(&version));
            engine.call::<Value>(traffic, Method::Post, &path, Vec::new())?;
            sweep(engine, traffic, &removed, &[]).context("its files could not all be deleted; remove it again")?;
        }
        Ok(was_published)
    }
}

impl Stored {
    /// This asks the primary shard, and so sees every write.
    fn read(engine: &Engine, traffic: &Traffic, id: i64, version: String) -> Result<Self> {
        let none = Document { id, version, ..Document::default() };
        let path = format!("{}?preference=_primary", none.path(engine));
        match engine.call::<Value>(traffic, Method::Get, &path, Vec::new()) {
            Ok(found) => {
                let condition = format!("if_seq_no={}&if_primary_term={}", found["_seq_no"], found["_primary_term"]);
                Ok(Self { document: Document::deserialize(&found["_source"])?, condition })
            }
            Err(error) if is_missing(&error) => Ok(Self { document: none, condition: "op_type=create".to_owned() }),
            Err(error) => Err(error),
        }
    }

    /// The document of the next generation. Without a repository it is a removal.
    fn next(&self, repository: Option<&Repository>) -> Result<Document> {
        Ok(Document {
            generation: self.document.generation + 1,
            stamp: fastrand::u32(..),
            name: repository.map(|repository| repository.name.clone()),
            published: repository.map(serde_json::to_value).transpose()?,
            ..self.document.clone()
        })
    }

    /// When this returns, every copy of the index shows the new document.
    fn replace(&self, engine: &Engine, traffic: &Traffic, next: &Document) -> Result<Outcome> {
        let path = format!("{}?refresh=true&{}", next.path(engine), self.condition);
        match engine.call::<Written>(traffic, Method::Put, &path, serde_json::to_vec(next)?) {
            Err(error) if is_refusal(&error, "version_conflict_engine_exception") => {
                // A request that was sent again conflicts with itself.
                let now = Self::read(engine, traffic, next.id, next.version.clone())?.document;
                let is_own = (now.generation, now.stamp) == (next.generation, next.stamp);
                Ok(if is_own { Outcome::Done } else { Outcome::Overtaken })
            }
            written => written.map(|_| Outcome::Done),
        }
    }
}

/// A replica that fails a write is taken out of service, so the write holds all the same.
#[derive(Deserialize)]
struct Written {}

impl Reply for Written {
    fn check(&self) -> Result<()> {
        Ok(())
    }
}

fn is_missing(error: &anyhow::Error) -> bool {
    error.downcast_ref::<Refusal>().is_some_and(|refusal| refusal.status == StatusCode::NOT_FOUND)
}

fn create_missing_indices(engine: &Engine, traffic: &Traffic) -> Result<()> {
    let definitions = engine.indices.definitions();
    let names = Vec::from_iter(definitions.iter().map(|(name, _)| *name)).join(",");
    let path = format!("{names}/_settings/index.uuid?ignore_unavailable=true");
    let existing: Value = engine.call(traffic, Method::Get, &path, Vec::new())?;
    for (name, definition) in definitions.iter().filter(|(name, _)| existing.get(name).is_none()) {
        match engine.call::<Value>(traffic, Method::Put, name, serde_json::to_vec(definition)?) {
            Err(error) if is_refusal(&error, "resource_already_exists_exception") => {}
            created => created.map(drop).with_context(|| format!("cannot create the index {name}"))?,
        }
    }
    Ok(())
}

/// Deletes the files and parts that were written for the generation of `document` or an earlier one, but for `kept`.
fn sweep(engine: &Engine, traffic: &Traffic, document: &Document, kept: &[Key]) -> Result<()> {
    let own =
        [json!({"term": {"repository": document.id}}), json!({"range": {"generation": {"lte": document.generation}}})];
    let indices = engine.indices.of_version(&document.version);
    // Only a removal must be seen at once. What a publication deletes is in no list that anyone reads.
    let refreshes = kept.is_empty();
    let path = format!("{indices}/_delete_by_query?conflicts=proceed&ignore_unavailable=true&refresh={refreshes}");
    let body = json!({"query": {"bool": {"filter": own, "must_not": one_of("key", kept)}}});
    let answer: Value = engine.post(traffic, &path, &body)?;
    match answer["failures"][0]["cause"]["type"].as_str() {
        Some(kind) => bail!("the engine answered {kind}"),
        None => Ok(()),
    }
}
