//! Writes the documents of files and parts, many to a request, and fetches parts.

use std::borrow::Cow;
use std::fmt::Write as _;
use std::io::Write as _;
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use cx_facts::Strings;
use cx_store::published::{ChunkTerms, Key, NewPublishedFile};
use cx_store::{Field, Part};
use cx_text::words::{ascii_runs, is_identifier_char};
use itertools::Itertools;
use opensearch::http::Method;
use rustc_hash::FxHashSet;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::client::{Engine, Passing, Reply, Traffic, failure_of};
use crate::schema::{IDENTIFIERS, STRETCHES, ascii_words, field_name, part_id, push_trigram, spelled, stretches_of};

const PARTS_PER_REQUEST: usize = 1000;

/// The documents of one request. Each names its repository, and the generation that it was written for.
pub struct Bulk<'a> {
    engine: &'a Engine,
    repository: i64,
    generation: u64,
    lines: Vec<u8>,
}

#[derive(Deserialize)]
struct Written {
    errors: bool,
    #[serde(default)]
    items: Vec<Value>,
}

#[derive(Deserialize)]
struct Fetched {
    docs: Vec<FetchedPart>,
}

#[derive(Deserialize)]
struct FetchedPart {
    #[serde(rename = "_source")]
    source: Option<PartSource>,
    error: Option<Value>,
}

#[derive(Deserialize)]
struct PartSource {
    data: String,
}

impl<'a> Bulk<'a> {
    pub fn new(engine: &'a Engine, repository: i64, generation: u64) -> Self {
        Self { engine, repository, generation, lines: Vec::new() }
    }

    pub fn add_file(&mut self, key: Key, file: &NewPublishedFile) -> Result<()> {
        let runs = FxHashSet::from_iter(ascii_runs(&file.text));
        let stretches = FxHashSet::from_iter(runs.iter().copied().flat_map(stretches_of));
        let [words, names] = file.search_terms().map(with_counts);
        let terms = json!({
            field_name(Field::Trigram): as_tokens(&file.trigrams),
            STRETCHES: as_tokens(&stretches),
            IDENTIFIERS: runs.into_iter().flat_map(ascii_words).join(" "),
            field_name(Field::Defined): keywords(&file.defined),
            field_name(Field::Used): keywords(&file.used),
            field_name(Field::Key): keywords(&file.keys),
            field_name(Field::Path): keywords(file.path_terms()).join(" "),
            field_name(Field::Words): words,
            field_name(Field::Names): names,
        });
        self.add(&self.engine.indices.files, &format!("{key:x}"), key, terms)?;
        file.parts()?.iter().try_for_each(|(part, bytes)| self.add_part(key, *part, bytes))
    }

    pub fn add_part(&mut self, key: Key, part: Part, bytes: &[u8]) -> Result<()> {
        self.add(&self.engine.indices.parts, &part_id(key, part), key, json!({"data": BASE64_STANDARD.encode(bytes)}))
    }

    fn add(&mut self, index: &str, id: &str, key: Key, mut document: Value) -> Result<()> {
        document["repository"] = self.repository.into();
        document["generation"] = self.generation.into();
        document["key"] = key.into();
        for line in [json!({"index": {"_index": index, "_id": id}}), document] {
            serde_json::to_writer(&mut self.lines, &line)?;
            writeln!(self.lines)?;
        }
        Ok(())
    }

    pub fn bytes(&self) -> usize {
        self.lines.len()
    }

    /// Sends what has been added, and starts over.
    pub fn send(&mut self, traffic: &Traffic) -> Result<()> {
        if !self.lines.is_empty() {
            let path = "_bulk?filter_path=errors,items.*.error,items.*.status";
            self.engine.call::<Written>(traffic, Method::Post, path, std::mem::take(&mut self.lines))?;
        }
        Ok(())
    }
}

fn as_tokens<'a>(trigrams: impl IntoIterator<Item = &'a [u8; 3]>) -> String {
    let mut text = String::new();
    for trigram in trigrams {
        push_trigram(trigram, &mut text);
        text.push(' ');
    }
    text
}

fn keywords(terms: &Strings) -> Vec<Cow<'_, str>> {
    terms.iter().map(spelled).collect()
}

/// As the engine's filter `delimited_term_freq` reads them. No query has a term like that of `operator|`.
fn with_counts(terms: &ChunkTerms) -> String {
    let mut text = String::new();
    for (term, count) in terms.totals().filter(|(term, _)| !term.is_empty() && term.chars().all(is_identifier_char)) {
        write!(text, "{}|{count} ", spelled(term)).ok();
    }
    text
}

/// Unlike a search, this sees a part as soon as it is written.
pub fn fetch_parts(engine: &Engine, traffic: &Traffic, wanted: &[(Key, Part)]) -> Result<Vec<Arc<[u8]>>> {
    let path = format!("{}/_mget", engine.indices.parts);
    let mut parts = Vec::new();
    for batch in wanted.chunks(PARTS_PER_REQUEST) {
        let ids = batch.iter().map(|&(key, part)| part_id(key, part)).collect_vec();
        let fetched: Fetched = engine.post(traffic, &path, &json!({"ids": ids}))?;
        for doc in fetched.docs {
            let source = doc.source.context("a published file is missing; publish its repository again")?;
            parts.push(BASE64_STANDARD.decode(source.data)?.into());
        }
    }
    if parts.len() != wanted.len() {
        bail!("the engine sent {} of {} parts", parts.len(), wanted.len());
    }
    Ok(parts)
}

impl Reply for Written {
    fn check(&self) -> Result<()> {
        let mut outcomes = self.items.iter().map(|item| &item["index"]);
        match outcomes.find(|outcome| outcome["error"].is_object()) {
            Some(failed) => Err(failure_of(failed["status"].as_u64().unwrap_or(0) as u16, &failed["error"])),
            None if self.errors => bail!("the engine did not store every document"),
            None => Ok(()),
        }
    }
}

impl Reply for Fetched {
    fn check(&self) -> Result<()> {
        match self.docs.iter().find_map(|doc| doc.error.as_ref()) {
            Some(error) => bail!(Passing(format!("a shard failed: {}", error["type"].as_str().unwrap_or_default()))),
            None => Ok(()),
        }
    }
}
