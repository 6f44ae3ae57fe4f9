//! A file as it is sent to the engine. It is indexed into a segment like any other, and then taken out again.

use anyhow::Result;
use cx_facts::{Strings, keys};

use super::chunk_terms::ChunkTerms;
use super::file_list::ListedFile;
use super::part::{Key, Part, RankingPart, pack};
use super::term_table::term_hash;
use crate::format::builder::{BuiltFile, SegmentBuilder};
use crate::format::postings::Field;
use crate::format::segment::FileInfo;

pub struct NewPublishedFile {
    pub path: String,
    /// With its secrets masked.
    pub text: String,
    pub trigrams: Vec<[u8; 3]>,
    pub defined: Strings,
    pub used: Strings,
    pub keys: Strings,
    info: FileInfo,
    /// The outline and then the body, as a segment has them.
    facts: Vec<u8>,
    ranking: RankingPart,
}

impl NewPublishedFile {
    /// The files of a segment that is being built. `texts` has the masked text of each.
    pub fn all_of(builder: &SegmentBuilder, texts: Vec<String>) -> Vec<Self> {
        let new_file = |(built, text): (BuiltFile<'_>, String)| Self {
            path: built.path.to_owned(),
            text,
            trigrams: Vec::new(),
            defined: Strings::default(),
            used: Strings::default(),
            keys: Strings::default(),
            info: built.info.clone(),
            facts: built.facts.to_vec(),
            ranking: RankingPart { chunks: built.chunks, vectors: built.vectors.to_vec(), ..RankingPart::default() },
        };
        let mut files: Vec<_> = builder.files().zip(texts).map(new_file).collect();
        let owners = Vec::from_iter(files.iter().enumerate().flat_map(|(nth, it)| it.info.chunks().map(move |_| nth)));
        for field in Field::ALL {
            for (bytes, postings) in builder.postings(field).terms() {
                let term = String::from_utf8_lossy(bytes);
                for (doc, count) in postings {
                    let file = &mut files[if field.holds_chunks() { owners[doc as usize] } else { doc as usize }];
                    match field {
                        Field::Trigram => file.trigrams.extend(bytes.first_chunk()),
                        Field::Defined => file.defined.push(&term),
                        Field::Used => file.used.push(&term),
                        // The engine finds whole words by a field of its own.
                        Field::Key if term.starts_with(keys::UNRANKED) => {}
                        Field::Key => file.keys.push(&term),
                        Field::Path => file.ranking.path_terms.push(&term),
                        Field::Words => file.ranking.words.add(&term, doc - file.info.first_chunk, count),
                        Field::Names => file.ranking.names.add(&term, doc - file.info.first_chunk, count),
                    }
                }
            }
        }
        files
    }

    pub fn path_terms(&self) -> &Strings {
        &self.ranking.path_terms
    }

    /// The search terms of its text, and those of the names that it defines.
    pub fn search_terms(&self) -> [&ChunkTerms; 2] {
        [&self.ranking.words, &self.ranking.names]
    }

    /// The hashes of its terms, for each part of a table.
    pub fn term_hashes(&self) -> [Vec<u64>; 2] {
        let fields = [
            (Field::Defined, &self.defined),
            (Field::Used, &self.used),
            (Field::Key, &self.keys),
            (Field::Path, self.path_terms()),
        ];
        let names = fields.into_iter().flat_map(|(field, terms)| terms.iter().map(move |term| term_hash(field, term)));
        [names.collect(), self.ranking.words.starting_with("").map(|term| term_hash(Field::Words, term)).collect()]
    }

    /// Its entry in a list. `model` is that of its vectors.
    pub fn listed(&self, key: Key, version: u64, model: Option<u64>) -> ListedFile {
        ListedFile {
            key,
            version,
            info: FileInfo { first_chunk: 0, facts_at: 0, ..self.info.clone() },
            own_area: self.info.area,
            area_by_users: None,
            has_secrets: self.keys.position(cx_secrets::MASKED_KEY).is_some(),
            is_misread: self.keys.position(keys::MISREAD).is_some(),
            model,
        }
    }

    /// A file without facts has no outline and no body.
    pub fn parts(&self) -> Result<Vec<(Part, Vec<u8>)>> {
        let mut parts = vec![(Part::Text, pack(&self.text)?), (Part::Ranking, pack(&self.ranking)?)];
        if self.info.parsed {
            let (outline, body) = self.facts.split_at(self.info.outline_bytes as usize);
            parts.extend([(Part::Outline, outline.to_vec()), (Part::Body, body.to_vec())]);
        }
        Ok(parts)
    }
}
