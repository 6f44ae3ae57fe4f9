//! The baseline: whole files in the order of plain BM25. It shares no index and no signal with `cx-sem`.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;

use anyhow::Result;
use cx_git::fields;
use cx_record::path::{bytes_to_text, from_bytes};
use cx_text::{Encoding, words};
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::scratch::Scratch;

/// BM25's usual parameters.
const K1: f64 = 1.2;
const B: f64 = 0.75;
const BYTES_PER_TOKEN: usize = 4;
const MAX_FILE_BYTES: u64 = 4 << 20;

struct Document {
    path: String,
    bytes: usize,
    length: usize,
    counts: HashMap<String, usize>,
}

pub struct Keywords {
    encoding: Encoding,
    /// Only the terms that some message has are counted.
    vocabulary: FxHashSet<String>,
    /// By git's line for the file, which changes with its content. `None` for what is not text.
    documents: BTreeMap<Vec<u8>, Option<Document>>,
}

fn terms(text: &str) -> impl Iterator<Item = String> {
    words::identifiers(text).flat_map(words::parts).filter(|part| part.len() > 1)
}

impl Keywords {
    pub fn for_messages<'a>(messages: impl Iterator<Item = &'a str>, encoding: Encoding) -> Self {
        Self { encoding, vocabulary: messages.flat_map(terms).collect(), documents: BTreeMap::new() }
    }

    /// Reads the files that are new in the checkout.
    pub fn update(&mut self, scratch: &Scratch) -> Result<()> {
        let listing = scratch.git(&["ls-files", "-z", "--stage"])?;
        let entries = BTreeSet::from_iter(fields(&listing).filter(|entry| entry.starts_with(b"100")));
        self.documents.retain(|entry, _| entries.contains(&entry[..]));
        let unread = entries.into_par_iter().filter(|entry| !self.documents.contains_key(*entry));
        let read: Vec<_> = unread.map(|entry| (entry.to_vec(), self.read(&scratch.tree(), entry))).collect();
        self.documents.extend(read);
        Ok(())
    }

    fn read(&self, tree: &Path, entry: &[u8]) -> Option<Document> {
        let name = entry.splitn(2, |&byte| byte == b'\t').nth(1)?;
        let path = bytes_to_text(name);
        let location = tree.join(from_bytes(name.to_vec()));
        location.metadata().ok().filter(|metadata| metadata.len() <= MAX_FILE_BYTES)?;
        let text = cx_text::decode(&path, &std::fs::read(location).ok()?, self.encoding)?.text;
        let all = terms(&path).chain(terms(&text)).collect_vec();
        let length = all.len();
        let counts = all.into_iter().filter(|term| self.vocabulary.contains(term)).counts();
        Some(Document { path, bytes: text.len(), length, counts })
    }

    /// The files that match, best first, each with its tokens.
    pub fn rank(&self, message: &str) -> Vec<(&str, usize)> {
        let documents: Vec<_> = self.documents.values().flatten().collect();
        let total = documents.len() as f64;
        let mean_length = documents.iter().map(|document| document.length as f64).sum::<f64>() / total;
        let mut scores = vec![0.0; documents.len()];
        for term in BTreeSet::from_iter(terms(message)) {
            let counts = documents.iter().map(|document| document.counts.get(&term));
            let counts = counts.enumerate().filter_map(|(nth, count)| Some((nth, *count? as f64))).collect_vec();
            let rarity = (1.0 + (total - counts.len() as f64 + 0.5) / (counts.len() as f64 + 0.5)).ln();
            for (nth, count) in counts {
                let damping = K1 * (1.0 - B + B * documents[nth].length as f64 / mean_length);
                scores[nth] += rarity * count * (K1 + 1.0) / (count + damping);
            }
        }
        let mut ranked: Vec<_> = scores.into_iter().zip(documents).filter(|(score, _)| *score > 0.0).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0).then_with(|| a.1.path.cmp(&b.1.path)));
        ranked.into_iter().map(|(_, one)| (one.path.as_str(), one.bytes.div_ceil(BYTES_PER_TOKEN))).collect()
    }
}

/// The ranked files that a budget holds. One that is too large for what is left is passed over.
pub fn within<'a>(ranked: &[(&'a str, usize)], mut tokens: usize) -> Vec<&'a str> {
    let mut paths = Vec::new();
    for &(path, size) in ranked {
        if size <= tokens {
            tokens -= size;
            paths.push(path);
        }
    }
    paths
}
