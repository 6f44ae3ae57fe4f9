//! The indices, their fields, and how cx's names and terms are spelled in them.

use std::borrow::Cow;

use anyhow::{Result, ensure};
use base64::Engine as _;
use base64::prelude::BASE64_STANDARD_NO_PAD;
use cx_store::published::Key;
use cx_store::{FEATURE_VERSION, Field, Part};
use cx_text::words::ascii_runs;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

/// Raised when the indices or the parts change their layout.
const LAYOUT_VERSION: u32 = 1;
const MAX_NAME_BYTES: usize = 200;
/// The engine's tokenizer cuts longer terms.
const MAX_TERM_BYTES: usize = 200;

/// The length of a stretch, and among how many neighbours one is chosen.
const STRETCH_BYTES: usize = 7;
const STRETCH_WINDOW: usize = 3;

/// The fields of a file's [`ascii_words`], and of the [`stretches_of`] those. Most large files have every trigram of a
/// name, and each one that is read in vain costs much more over a network than on a local disk.
pub const IDENTIFIERS: &str = "identifiers";
pub const STRETCHES: &str = "stretches";

pub struct Indices {
    prefix: String,
    /// All releases share this one, so that each can tell which repositories it cannot read.
    pub repositories: String,
    pub files: String,
    pub parts: String,
}

/// A release reads only what was published in its own version.
pub fn version() -> String {
    format!("v{LAYOUT_VERSION}.{FEATURE_VERSION}")
}

impl Indices {
    pub fn new(prefix: &str) -> Result<Self> {
        let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '_';
        ensure!(
            prefix.starts_with(|c: char| c.is_ascii_lowercase()) && prefix.chars().all(is_plain),
            "the prefix `{prefix}` is not valid; use small letters, digits and underscores"
        );
        let [files, parts] = ["files", "parts"].map(|kind| format!("{prefix}-{}-{kind}", version()));
        Ok(Self { prefix: prefix.to_owned(), repositories: format!("{prefix}-repositories"), files, parts })
    }

    /// The indices of the files and of the parts that some release has written, as a request names them.
    pub fn of_version(&self, version: &str) -> String {
        format!("{0}-{version}-files,{0}-{version}-parts", self.prefix)
    }

    /// Each index with the request that creates it. Shards and replicas are left to the operator's templates.
    pub fn definitions(&self) -> [(&str, Value); 3] {
        let number = json!({"type": "long"});
        let keyword = json!({"type": "keyword", "doc_values": false});
        // Queries list the terms of these fields.
        let listed_keyword = json!({"type": "keyword"});
        let tokens = json!({"type": "text", "analyzer": "whitespace", "index_options": "docs", "norms": false});
        let counted = json!({"type": "text", "analyzer": "counted", "index_options": "freqs", "similarity": "files"});
        // A replica must have a file's terms once a refresh has returned, which copying segments does not promise.
        let replication = json!({"type": "DOCUMENT"});
        let repositories = json!({
            "settings": {"index": {"number_of_shards": 1, "refresh_interval": "1s", "replication": replication}},
            "mappings": {"dynamic": false, "properties": {"id": number, "stamp": number, "name": keyword}},
        });
        let files = json!({
            "settings": {
                "index": {
                    "refresh_interval": "30s",
                    "replication": replication,
                    "similarity": {"files": {"type": "BM25", "k1": 2.0, "b": 0.6}},
                },
                "analysis": {"analyzer": {"counted": {"tokenizer": "whitespace", "filter": ["delimited_term_freq"]}}},
            },
            "mappings": {"dynamic": "strict", "_source": {"enabled": false}, "properties": {
                "repository": number, "generation": number, "key": number,
                field_name(Field::Trigram): tokens, IDENTIFIERS: tokens, STRETCHES: tokens, field_name(Field::Path): tokens,
                field_name(Field::Defined): listed_keyword, field_name(Field::Key): listed_keyword,
                field_name(Field::Used): keyword,
                field_name(Field::Words): counted, field_name(Field::Names): counted,
            }},
        });
        let parts = json!({
            "settings": {"index": {"refresh_interval": "30s", "replication": replication}},
            "mappings": {"dynamic": false, "properties": {"repository": number, "generation": number, "key": number}},
        });
        [(&self.files, files), (&self.parts, parts), (&self.repositories, repositories)]
    }
}

pub fn field_name(field: Field) -> &'static str {
    match field {
        Field::Trigram => "trigrams",
        Field::Defined => "defined",
        Field::Used => "used",
        Field::Key => "keys",
        Field::Path => "path",
        Field::Words => "words",
        Field::Names => "names",
    }
}

/// A term as the engine has it. One that is too long ends in a hash.
pub fn spelled(term: &str) -> Cow<'_, str> {
    if term.len() <= MAX_TERM_BYTES {
        return term.into();
    }
    format!("{}{:016x}", &term[..term.floor_char_boundary(MAX_TERM_BYTES)], cx_disk::hash(term.as_bytes())).into()
}

pub fn push_trigram(trigram: &[u8; 3], text: &mut String) {
    BASE64_STANDARD_NO_PAD.encode_string(trigram, text);
}

/// The [`ascii_runs`] that are short enough to be terms.
pub fn ascii_words(text: &str) -> impl Iterator<Item = &str> {
    ascii_runs(text).filter(|word| word.len() <= MAX_TERM_BYTES)
}

/// Hashes of about half the stretches of a run, in any case. Of any few neighbours the lowest is taken, so those of a
/// part of the run are among them.
pub fn stretches_of(run: &str) -> Vec<[u8; 3]> {
    let hash = |stretch: &[u8]| cx_disk::hash(stretch).to_le_bytes().as_chunks().0[0];
    let hashes: Vec<[u8; 3]> = run.to_ascii_lowercase().as_bytes().windows(STRETCH_BYTES).map(hash).collect();
    hashes.windows(STRETCH_WINDOW).filter_map(|window| window.iter().min().copied()).collect()
}

pub fn part_id(key: Key, part: Part) -> String {
    let letter = match part {
        Part::Outline => 'o',
        Part::Body => 'b',
        Part::Text => 't',
        Part::Ranking => 'r',
        Part::Whole => 'w',
        Part::NameTable => 'n',
        Part::WordTable => 's',
    };
    format!("{key:x}{letter}")
}

pub fn new_key() -> Key {
    fastrand::i64(0..)
}

/// The number by which documents name their repository. Nobody can choose a name that shares another's.
pub fn repository_id(name: &str) -> i64 {
    let digest: [u8; 32] = Sha256::digest(name).into();
    i64::from_le_bytes(digest.as_chunks().0[0]) & i64::MAX
}

/// A name starts the paths of its repository, so it must read as a path and nothing else.
pub fn check_name(name: &str) -> Result<()> {
    let is_step = |step: &str| {
        !matches!(step, "" | "." | "..") && step.chars().all(|c| c.is_ascii_alphanumeric() || "._-+@~".contains(c))
    };
    ensure!(
        name.split('/').all(is_step) && name.len() <= MAX_NAME_BYTES && !name.starts_with('-'),
        "`{name}` cannot name a repository; give --name up to {MAX_NAME_BYTES} letters, digits and ._-+@~, as in team/api"
    );
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_a_plain_relative_path() {
        for name in ["api", "team/api", "a/b/serde-1.0+x", "@scope/.github"] {
            assert!(check_name(name).is_ok(), "{name}");
        }
        for name in ["", "/api", "api/", "a//b", "../a", "a/./b", "a b", "a:1", "a,b", "!a", "team/*", "-a"] {
            assert!(check_name(name).is_err(), "{name}");
        }
    }

    #[test]
    fn the_stretches_of_any_part_of_a_word_are_among_the_words() {
        let word = "setModelParameter_SensitivityToData2";
        let whole = stretches_of(word);
        for (start, end) in (0..word.len()).flat_map(|start| (start..=word.len()).map(move |end| (start, end))) {
            let of_part = stretches_of(&word[start..end].to_uppercase());
            assert!(of_part.iter().all(|hash| whole.contains(hash)) && of_part.is_empty() == (end - start < 9));
        }
    }

    #[test]
    fn long_terms_stay_apart() {
        let [one, other] = ["a", "b"].map(|end| "é".repeat(20_000) + end);
        assert!(spelled(&one) != spelled(&other) && spelled(&one).len() < 255);
    }
}
