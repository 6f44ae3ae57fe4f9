//! The document of each repository, which names its current generation. Writing it is the commit.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Result, bail};
use cx_store::published::Repository;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::client::{Engine, Traffic, is_refusal};
use crate::queries::{self, Found};
use crate::schema::version;

const PAGE: usize = 2000;

/// Every release must be able to read and write these keys. Only `published` differs between versions.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Document {
    pub id: i64,
    pub version: String,
    /// It rises with each publication and removal. The document stays, so that it never starts over.
    pub generation: u64,
    /// Drawn at random. The sum of all stamps tells whether a copy of the directory is current.
    pub stamp: u32,
    /// A removed repository has neither of these.
    pub name: Option<String>,
    pub published: Option<Value>,
}

#[derive(Clone)]
pub struct Entry {
    pub document: Arc<Document>,
    /// There is none if it is removed, is of another version, or has lost files.
    pub readable: Option<Arc<Repository>>,
}

/// A copy of all documents.
#[derive(Clone, Default)]
pub struct Directory {
    /// By the id of the repository and the version.
    pub entries: BTreeMap<(i64, String), Entry>,
    /// The engine's number for the latest write that the copy has.
    latest_write: Option<u64>,
}

impl Document {
    pub fn path(&self, engine: &Engine) -> String {
        format!("{}/_doc/{:x}-{}", engine.indices.repositories, self.id, self.version)
    }

    pub fn repository(&self) -> Option<Repository> {
        serde_json::from_value(self.published.clone().filter(|_| self.version == version())?).ok()
    }
}

impl Directory {
    /// The directory as it is now. It is `self` if nothing has changed, which takes one small request to see.
    pub fn refreshed(self: &Arc<Self>, engine: &Engine, traffic: &Traffic) -> Result<Arc<Self>> {
        // A copy cannot be brought up to date if the index was restored, or a replica is behind it.
        for start in [self.clone(), Arc::default()] {
            match start.with_later_writes(engine, traffic) {
                Err(error) if is_refusal(&error, "index_not_found_exception") => return Ok(Arc::default()),
                Err(error) => return Err(error),
                Ok(Some(current)) => return Ok(current),
                Ok(None) => {}
            }
        }
        bail!("the engine's nodes disagree on the list of repositories")
    }

    /// `None` if the result is not what the engine has.
    fn with_later_writes(mut self: Arc<Self>, engine: &Engine, traffic: &Traffic) -> Result<Option<Arc<Self>>> {
        let path = format!("{}/_search?allow_partial_search_results=false", engine.indices.repositories);
        loop {
            let mut body = json!({"size": PAGE, "sort": ["_seq_no"], "aggs": {"stamps": {"sum": {"field": "stamp"}}}});
            if let Some(latest) = self.latest_write {
                body["search_after"] = json!([latest]);
            }
            let answer: Value = engine.post(traffic, &path, &body)?;
            let Some(hits) = answer["hits"]["hits"].as_array() else {
                bail!("the engine's answer is not that of a search; check its URL");
            };
            if let Some(last) = hits.last() {
                let documents = hits.iter().map(|hit| Document::deserialize(&hit["_source"]));
                let entries = entries_of(documents.collect::<Result<_, _>>()?, engine, traffic)?;
                let copy = Arc::make_mut(&mut self);
                copy.latest_write = last["sort"][0].as_u64();
                copy.entries.extend(entries.into_iter().map(|it| ((it.document.id, it.document.version.clone()), it)));
            }
            if hits.len() < PAGE {
                let stamps: u64 = self.entries.values().map(|entry| u64::from(entry.document.stamp)).sum();
                return Ok((answer["aggregations"]["stamps"]["value"].as_f64() == Some(stamps as f64)).then_some(self));
            }
        }
    }
}

/// A repository with fewer files in the engine than it has published would give short answers, so it is not read.
fn entries_of(documents: Vec<Document>, engine: &Engine, traffic: &Traffic) -> Result<Vec<Entry>> {
    let ids = Vec::from_iter(documents.iter().map(|document| document.id));
    let body = json!({
        "query": queries::one_of("repository", &ids),
        "size": 0,
        "aggs": {"files": {"terms": {"field": "repository", "size": PAGE}}},
    });
    let counted = match queries::search(engine, traffic, &body) {
        Err(error) if is_refusal(&error, "index_not_found_exception") => Value::Null,
        found => found.map(|found: Found| found.aggregations)?,
    };
    let buckets = counted["files"]["buckets"].as_array().into_iter().flatten();
    let counts = BTreeMap::from_iter(buckets.map(|bucket| (bucket["key"].as_i64(), bucket["doc_count"].as_u64())));
    let entry = |document: Document| {
        let stored = counts.get(&Some(document.id)).copied().flatten().unwrap_or(0);
        let readable = document.repository().filter(|repository| u64::from(repository.files) <= stored).map(Arc::new);
        Entry { document: Arc::new(document), readable }
    };
    Ok(documents.into_iter().map(entry).collect())
}
