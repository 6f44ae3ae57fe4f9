//! Looks terms up in the postings of all segments, and keeps to the files that the query can see.

use std::collections::BTreeSet;
use std::sync::atomic::Ordering;

use cx_facts::keys;
use cx_text::words;
use rayon::prelude::*;

use super::Index;
use crate::files::FileId;
use crate::format::postings::Field;
use crate::lookup::{Lookup, trigrams_of};
use crate::published::{ChunkTerms, RankingPart, Spelling};
use crate::snapshot::OpenSegment;

/// So much text is read sooner than the dictionaries of words are opened.
const BYTES_READ_ANYWAY: u64 = 256 << 10;

/// The id of each document of a segment.
type Ids = [Option<FileId>];

impl Index {
    fn segments(&self) -> impl Iterator<Item = (&OpenSegment, &Ids)> {
        self.cancel.unwind_if_cancelled();
        self.snapshot.segments.iter().zip(self.table.ids.iter().map(Vec::as_slice))
    }

    /// The first look-up in a field verifies its whole dictionary in each segment, which all cores can share. A worker
    /// must not wait for them, as it would take up other work of the query while it holds a lock.
    fn open_field(&self, field: Field) {
        let is_open = &self.cache.open_fields[field as usize];
        if rayon::current_thread_index().is_none()
            && self.snapshot.segments.len() > 1
            && !is_open.swap(true, Ordering::Relaxed)
        {
            self.snapshot.segments.par_iter().for_each(|open| {
                self.or_empty(open.segment.postings().and_then(|postings| postings.field(field).map(drop)));
            });
        }
    }

    fn for_each_posting(&self, field: Field, term: &[u8], mut visit: impl FnMut(&OpenSegment, &Ids, u32, u32)) {
        self.open_field(field);
        for (open, ids) in self.segments() {
            self.or_empty(open.segment.postings().and_then(|postings| match postings.find(field, term)? {
                Some(term) => postings.read(field, &term, |doc, count| visit(open, ids, doc, count)),
                None => Ok(()),
            }));
        }
    }

    /// The files that have a term, in order. `field` must be one of files.
    pub fn files_with(&self, field: Field, term: impl AsRef<str>) -> Vec<FileId> {
        if let Some(published) = &self.published {
            return published.files_for(&Lookup::term(field, term.as_ref()));
        }
        let mut files = Vec::new();
        self.for_each_posting(field, term.as_ref().as_bytes(), |_, ids, doc, _| {
            files.extend(ids.get(doc as usize).copied().flatten())
        });
        files.sort();
        files
    }

    /// The files whose text has a search term, ranked or not, in order.
    pub fn files_with_search_term(&self, term: &str) -> Vec<FileId> {
        if let Some(published) = &self.published {
            return published.files_for(&Lookup::term(Field::Words, term));
        }
        let mut files = Vec::new();
        self.for_each_chunk_with(Field::Words, term, |file, _, _| files.push(file));
        files.sort();
        files.dedup();
        files
    }

    /// The [`Self::ranked_files`] whose paths have a search term, in order.
    pub fn ranked_files_with_path(&self, term: &str) -> Vec<FileId> {
        let Some(published) = &self.published else { return self.files_with(Field::Path, term) };
        let has_term = |file: &FileId| published.ranking_part(*file).path_terms.iter().any(|own| own == term);
        published.ranked_files().iter().copied().filter(has_term).collect()
    }

    /// For each search term, how many of the [`Self::files`] have it in their text. `None` if all of them are ranked,
    /// so that their postings tell.
    pub fn count_files_with(&self, terms: &[&str]) -> Option<Vec<usize>> {
        let published = self.published.as_ref()?;
        (published.ranked_files().len() < self.files_in_view()).then(|| published.count_files_with(terms))
    }

    /// Whether the text or the path of any file has a search term, be that file ranked or not.
    pub fn has_search_term(&self, term: &str) -> bool {
        match &self.published {
            Some(published) => [Field::Words, Field::Path].into_iter().any(|field| published.has_anywhere(field, term)),
            None => self.has_chunk_with(Field::Words, term) || !self.files_with(Field::Path, term).is_empty(),
        }
    }

    /// The files that meet a lookup, in order.
    pub fn files_for(&self, lookup: &Lookup) -> Vec<FileId> {
        match lookup {
            _ if let Some(published) = &self.published => published.files_for(lookup),
            Lookup::Term(field, term) => self.files_with(*field, term),
            Lookup::Literal(literal) => self.files_that_may_hold(literal),
            Lookup::Word(word) => self.files_that_may_hold_word(word),
            Lookup::All(parts) => {
                let shared = parts.iter().map(|part| self.files_for(part)).reduce(|mut files, others| {
                    files.retain(|file| others.binary_search(file).is_ok());
                    files
                });
                shared.unwrap_or_else(|| self.files().collect())
            }
            Lookup::Any(choices) => {
                BTreeSet::from_iter(choices.iter().flat_map(|choice| self.files_for(choice))).into_iter().collect()
            }
        }
    }

    /// Most large files have every trigram of a name, but few have it as an identifier.
    fn files_that_may_hold_word(&self, word: &str) -> Vec<FileId> {
        let mut files = self.files_that_may_hold(word.as_bytes());
        for compound in words::ascii_compounds(word) {
            if files.iter().map(|&file| u64::from(self.info(file).bytes)).sum::<u64>() <= BYTES_READ_ANYWAY {
                break;
            }
            let holders: [&[FileId]; 4] = [
                &self.files_with_search_term(&compound),
                &self.files_with(Field::Key, keys::unranked(&compound)),
                &self.files_with(Field::Key, keys::UNLISTED_WORDS),
                if self.workspace.access.shows_secrets { self.masked_files() } else { &[] },
            ];
            files.retain(|file| holders.iter().any(|holders| holders.binary_search(file).is_ok()));
        }
        files
    }

    /// The files that have every trigram of `literal`, in any case of ASCII. All of them, if it is too short to tell.
    pub fn files_that_may_hold(&self, literal: &[u8]) -> Vec<FileId> {
        if let Some(published) = &self.published {
            return published.files_for(&Lookup::Literal(literal.to_vec()));
        }
        let trigrams = trigrams_of(literal);
        let mut counts = vec![0; self.file_count()];
        for trigram in &trigrams {
            self.for_each_posting(Field::Trigram, trigram, |_, ids, doc, _| {
                if let Some(Some(file)) = ids.get(doc as usize) {
                    counts[file.index()] += 1;
                }
            });
        }
        // The index has no trigrams of the secrets, so any file with one may hold the literal.
        if self.workspace.access.shows_secrets {
            for file in self.masked_files() {
                counts[file.index()] = trigrams.len();
            }
        }
        self.files().filter(|file| counts[file.index()] == trigrams.len()).collect()
    }

    /// The postings of each ranked file, if the files are published ones.
    fn published_postings(&self, field: Field) -> impl Iterator<Item = (FileId, &ChunkTerms)> {
        self.published.iter().flat_map(move |published| {
            published.ranked_files().iter().map(move |&file| {
                let RankingPart { words, names, .. } = published.ranking_part(file);
                (file, if field == Field::Names { names } else { words })
            })
        })
    }

    /// Visits the chunks of the [`Self::ranked_files`] that have a term, as (file, which of its chunks, count). A file's
    /// chunks come together and in order. `field` must be one of chunks.
    pub fn for_each_chunk_with(&self, field: Field, term: &str, mut visit: impl FnMut(FileId, u32, u32)) {
        for (file, terms) in self.published_postings(field) {
            terms.postings(term).for_each(|(chunk, count)| visit(file, chunk, count));
        }
        // Postings ascend, so the file is mostly that of the last one, or soon after it.
        let mut doc = 0;
        self.for_each_posting(field, term.as_bytes(), |open, ids, chunk, count| {
            let starts = &open.chunk_starts;
            if starts.get(doc).is_none_or(|&start| start > chunk) {
                doc = 0;
            }
            doc += starts.iter().skip(doc + 1).take_while(|&&start| start <= chunk).count();
            if let (Some(&Some(file)), Some(info)) = (ids.get(doc), open.segment.files().get(doc))
                && info.chunks().contains(&(chunk as usize))
            {
                visit(file, chunk - starts[doc], count);
            }
        });
    }

    pub fn has_chunk_with(&self, field: Field, term: &str) -> bool {
        // In a segment without dead files, any posting will do.
        let is_sure = |(open, ids): (&OpenSegment, &Ids)| {
            let found = open.segment.postings().and_then(|postings| postings.find(field, term.as_bytes()));
            self.or_empty(found).is_some() && !ids.contains(&None)
        };
        let mut has_any = self.segments().any(is_sure);
        if !has_any {
            self.for_each_chunk_with(field, term, |_, _, _| has_any = true);
        }
        has_any
    }

    /// The terms that start with `prefix` and pass `wanted`, in order. Some may be left from dead files only, but
    /// none from denied ones.
    pub fn terms(&self, field: Field, prefix: &str, wanted: impl Fn(&str) -> bool) -> Vec<String> {
        let mut terms = match &self.published {
            Some(published) if !field.holds_chunks() => published.terms(field, Spelling::Starting(prefix)),
            _ => Vec::new(),
        };
        terms.retain(|term| wanted(term));
        if field.holds_chunks() {
            let of_files = self.published_postings(field).flat_map(|(_, terms)| terms.starting_with(prefix));
            terms.extend(of_files.filter(|term| wanted(term)).map(str::to_owned));
        }
        for (open, _) in self.segments() {
            self.or_empty(open.segment.postings().and_then(|postings| {
                postings.for_each_term(field, prefix.as_bytes(), |term, _| {
                    terms.extend(str::from_utf8(term).ok().filter(|term| wanted(term)).map(str::to_owned));
                    Ok(())
                })
            }));
        }
        terms.sort();
        terms.dedup();
        if !self.hidden.is_empty() {
            terms.retain(|term| match field.holds_chunks() {
                true => self.has_chunk_with(field, term),
                false => !self.files_with(field, term).is_empty(),
            });
        }
        terms
    }

    /// Like [`Self::terms`], for those that `is_near` takes for misspellings of `word`.
    pub fn terms_near(&self, field: Field, word: &str, is_near: impl Fn(&str) -> bool) -> Vec<String> {
        let Some(published) = &self.published else { return self.terms(field, "", is_near) };
        published.terms(field, Spelling::Near(word)).into_iter().filter(|term| is_near(term)).collect()
    }
}
