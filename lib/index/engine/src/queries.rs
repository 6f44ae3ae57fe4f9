//! Makes the engine's searches from cx's lookups, and reads their hits. A user's text is only ever the value of a term.

use anyhow::{Result, ensure};
use cx_store::published::{Key, Spelling, WeightedTerm};
use cx_store::{Field, Lookup, trigrams_of};
use cx_text::words::ascii_runs;
use itertools::Itertools;
use opensearch::http::Method;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::client::{Engine, Passing, Reply, Shards, Traffic, failure_of};
use crate::schema::{IDENTIFIERS, STRETCHES, ascii_words, field_name, push_trigram, spelled, stretches_of};

/// The engine refuses a search of over 1024 clauses.
const MAX_CLAUSES: usize = 900;
/// It also refuses a list of over 65,536 values.
const MAX_VALUES: usize = 50_000;
const MAX_STRETCHES: usize = 16;
const SEARCHES_PER_REQUEST: usize = 200;
/// The engine refuses an answer of over 65,535 buckets.
pub const MAX_LISTED_TERMS: usize = 60_000;
/// The names that are near a misspelled one are taken from so many files.
const FILES_FOR_NEAR_TERMS: usize = 20;

/// The hits of a search that sorts by key and then by repository, maybe after the score.
#[derive(Deserialize)]
pub struct Found<S = (Key, i64)> {
    #[serde(default)]
    timed_out: bool,
    #[serde(rename = "_shards")]
    shards: Option<Shards>,
    #[serde(default = "Hits::none")]
    hits: Hits<S>,
    #[serde(default)]
    pub aggregations: Value,
    /// These two are of one search among several.
    status: Option<u16>,
    error: Option<Value>,
}

#[derive(Deserialize)]
struct Hits<S> {
    hits: Vec<Hit<S>>,
}

#[derive(Deserialize)]
struct Hit<S> {
    sort: S,
}

#[derive(Deserialize)]
struct Several {
    responses: Vec<Found>,
}

impl<S> Hits<S> {
    fn none() -> Self {
        Self { hits: Vec::new() }
    }
}

impl<S> Found<S> {
    pub fn into_hits(self) -> Vec<S> {
        self.hits.hits.into_iter().map(|hit| hit.sort).collect()
    }
}

impl<S: serde::de::DeserializeOwned> Reply for Found<S> {
    fn check(&self) -> Result<()> {
        if let Some(error) = &self.error {
            return Err(failure_of(self.status.unwrap_or(0), error));
        }
        ensure!(!self.timed_out, Passing("the engine ran out of time".to_owned()));
        self.shards.as_ref().ok_or_else(|| anyhow::anyhow!("the engine's answer is not that of a search"))?.check()
    }
}

impl Reply for Several {
    fn check(&self) -> Result<()> {
        self.responses.iter().try_for_each(Found::check)
    }
}

const WANTED_KEYS: [&str; 6] = ["timed_out", "_shards.failed", "hits.hits.sort", "aggregations", "status", "error"];

pub fn search<S: serde::de::DeserializeOwned>(engine: &Engine, traffic: &Traffic, body: &Value) -> Result<Found<S>> {
    let keys = WANTED_KEYS.join(",");
    let path = format!("{}/_search?allow_partial_search_results=false&filter_path={keys}", engine.indices.files);
    engine.post(traffic, &path, body)
}

pub fn search_all(engine: &Engine, traffic: &Traffic, bodies: &[Value]) -> Result<Vec<Found>> {
    if let [body] = bodies {
        return Ok(vec![search(engine, traffic, body)?]);
    }
    let keys = WANTED_KEYS.map(|key| format!("responses.{key}")).join(",");
    let path = format!("{}/_msearch?filter_path={keys}", engine.indices.files);
    let mut all = Vec::new();
    for batch in bodies.chunks(SEARCHES_PER_REQUEST) {
        let lines = batch.iter().map(|body| format!("{{\"allow_partial_search_results\":false}}\n{body}\n"));
        let several: Several = engine.call(traffic, Method::Post, &path, String::from_iter(lines).into_bytes())?;
        ensure!(several.responses.len() == batch.len(), "the engine answered only some of the searches");
        all.extend(several.responses);
    }
    Ok(all)
}

/// The documents whose `field` has one of `values`.
pub fn one_of(field: &str, values: &[i64]) -> Value {
    any(values.chunks(MAX_VALUES).map(|values| json!({"terms": {field: values}})).collect())
}

fn any(mut choices: Vec<Value>) -> Value {
    match choices.len() {
        0 => json!({"match_none": {}}),
        1 => choices.remove(0),
        _ => json!({"bool": {"should": choices, "minimum_should_match": 1}}),
    }
}

fn all(parts: Vec<Value>) -> Value {
    json!({"bool": {"filter": parts}})
}

fn term(field: &str, term: &str) -> Value {
    json!({"term": {field: spelled(term)}})
}

/// One page of the files that meet `lookup` and `filter`, in order of key.
pub fn page(lookup: &Lookup, filter: &Value, size: usize, after: Option<(Key, i64)>) -> Value {
    let condition = match clauses_in(lookup) {
        clauses if clauses > MAX_CLAUSES => all(Vec::new()),
        clauses => condition(lookup, MAX_CLAUSES / clauses.max(1)),
    };
    let mut body = json!({
        "query": all(vec![condition, filter.clone()]),
        "size": size,
        "sort": ["key", "repository"],
        "stored_fields": "_none_",
        "track_total_hits": false,
    });
    if let Some(after) = after {
        body["search_after"] = json!(after);
    }
    body
}

/// The terms of `choices`, if they are all terms of one field. Those make one clause.
fn terms_of_one_field(choices: &[Lookup]) -> Option<(Field, Vec<&str>)> {
    let Lookup::Term(field, _) = choices.first()? else { return None };
    let terms = choices.iter().map(|choice| match choice {
        Lookup::Term(other, term) if other == field => Some(term.as_str()),
        _ => None,
    });
    Some((*field, terms.collect::<Option<_>>()?))
}

/// The fewest clauses that say anything of each part of a lookup.
fn clauses_in(lookup: &Lookup) -> usize {
    match lookup {
        Lookup::Any(choices) if terms_of_one_field(choices).is_some() => choices.len().div_ceil(MAX_VALUES),
        Lookup::All(parts) | Lookup::Any(parts) => parts.iter().map(clauses_in).sum::<usize>().max(1),
        Lookup::Term(..) | Lookup::Literal(_) | Lookup::Word(_) => 1,
    }
}

/// A literal or a word takes at most `room` clauses. Fewer only admit more files.
fn condition(lookup: &Lookup, room: usize) -> Value {
    let of_each = |parts: &[Lookup]| parts.iter().map(|part| condition(part, room)).collect();
    match lookup {
        Lookup::Term(field, text) => term(field_name(*field), text),
        Lookup::Word(word) if ascii_words(word).next().is_some() => {
            all(ascii_words(word).take(room).map(|piece| term(IDENTIFIERS, piece)).collect())
        }
        Lookup::Word(word) => condition(&Lookup::Literal(word.clone().into_bytes()), room),
        Lookup::Literal(literal) => {
            let clause = |field, gram: [u8; 3]| {
                let mut text = String::new();
                push_trigram(&gram, &mut text);
                term(field, &text)
            };
            let text = String::from_utf8_lossy(literal);
            let stretches = ascii_runs(&text).flat_map(stretches_of).unique().map(|hash| clause(STRETCHES, hash));
            let trigrams = trigrams_of(literal).into_iter().unique().map(|it| clause(field_name(Field::Trigram), it));
            all(stretches.take(MAX_STRETCHES).chain(trigrams).take(room).collect())
        }
        Lookup::Any(choices) if let Some((field, terms)) = terms_of_one_field(choices) => {
            let of_terms = |terms: &[&str]| json!({"terms": {field_name(field): terms.iter().map(|it| spelled(it)).collect_vec()}});
            any(terms.chunks(MAX_VALUES).map(of_terms).collect())
        }
        Lookup::All(parts) => all(of_each(parts)),
        Lookup::Any(choices) => any(of_each(choices)),
    }
}

/// The files that score best by BM25.
pub fn best(terms: &[WeightedTerm], filter: Value, count: usize) -> Value {
    let clause = |WeightedTerm { field, term, weight }: &WeightedTerm| json!({"term": {field_name(*field): {"value": spelled(term), "boost": weight}}});
    let clauses = terms.iter().take(MAX_CLAUSES).map(clause).collect_vec();
    json!({
        "query": {"bool": {"must": any(clauses), "filter": filter}},
        "size": count,
        "sort": ["_score", "key", "repository"],
        "stored_fields": "_none_",
        "track_total_hits": false,
    })
}

/// Counts the files that have each term. [`counts_in`] reads the answer.
pub fn counts(field: Field, terms: &[&str], filter: Value) -> Value {
    let filters = terms.iter().map(|text| term(field_name(field), text)).collect_vec();
    json!({"query": all(vec![filter]), "size": 0, "aggs": {"counts": {"filters": {"filters": filters}}}})
}

pub fn counts_in(aggregations: &Value) -> Vec<usize> {
    let buckets = aggregations["counts"]["buckets"].as_array().into_iter().flatten();
    buckets.map(|bucket| bucket["doc_count"].as_u64().unwrap_or(0) as usize).collect()
}

/// Lists terms of a field. [`terms_in`] reads the answer.
pub fn terms(field: Field, spelling: Spelling<'_>, filter: Value) -> Value {
    let field = field_name(field);
    // Without the hint, the engine would first number all terms of the shard.
    let mut listing = json!({"terms": {"field": field, "size": MAX_LISTED_TERMS, "execution_hint": "map"}});
    let (condition, aggregation) = match spelling {
        Spelling::Starting(prefix) => {
            // In the engine's regex, a backslash before a letter or digit would name a class.
            let escaped = prefix.chars().map(|c| if c.is_ascii_punctuation() { format!("\\{c}") } else { c.into() });
            listing["terms"]["include"] = format!("{}.*", String::from_iter(escaped)).into();
            (json!({"prefix": {field: prefix}}), json!({"filter": {"match_all": {}}, "aggs": {"terms": listing}}))
        }
        Spelling::Near(word) => {
            let condition = json!({"fuzzy": {field: {"value": spelled(word), "fuzziness": "AUTO:1,6"}}});
            (condition, json!({"sampler": {"shard_size": FILES_FOR_NEAR_TERMS}, "aggs": {"terms": listing}}))
        }
    };
    json!({"query": {"bool": {"must": condition, "filter": filter}}, "size": 0, "aggs": {"files": aggregation}})
}

pub fn has_all_terms(aggregations: &Value) -> bool {
    aggregations["files"]["terms"]["sum_other_doc_count"] == 0
}

pub fn terms_in(aggregations: &Value) -> Vec<String> {
    let buckets = aggregations["files"]["terms"]["buckets"].as_array().into_iter().flatten();
    buckets.filter_map(|bucket| Some(bucket["key"].as_str()?.to_owned())).sorted().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_lookup_has_more_clauses_than_the_engine_takes() {
        for literals in [1, 30, 900, 5000] {
            let literal =
                |nth: usize| Lookup::Literal(format!("{nth} the quick brown fox jumps over a lazy dog").into());
            let body = page(&Lookup::Any((0..literals).map(literal).collect()), &json!({}), 1, None).to_string();
            let clauses = body.matches("\"term\"").count();
            assert!(clauses <= MAX_CLAUSES && (clauses >= literals || clauses == 0), "{literals}: {clauses}");
        }
    }
}
