//! Looks terms up in the postings of all segments, and keeps to the files that the query can see.

use super::Index;
use crate::files::FileId;
use crate::format::postings::Field;
use crate::snapshot::OpenSegment;

/// More of a literal's trigrams would rule out next to nothing.
const MAX_TRIGRAMS: usize = 40;

/// The id of each document of a segment.
type Ids = [Option<FileId>];

impl Index {
    fn segments(&self) -> impl Iterator<Item = (&OpenSegment, &Ids)> {
        self.cancel.unwind_if_cancelled();
        self.snapshot.segments.iter().zip(self.table.ids.iter().map(Vec::as_slice))
    }

    fn for_each_posting(&self, field: Field, term: &[u8], mut visit: impl FnMut(&OpenSegment, &Ids, u32, u32)) {
        for (open, ids) in self.segments() {
            self.or_empty(open.segment.postings().and_then(|postings| match postings.find(field, term)? {
                Some(term) => postings.read(field, &term, |doc, count| visit(open, ids, doc, count)),
                None => Ok(()),
            }));
        }
    }

    /// The files that have a term, in order. `field` must be one of files.
    pub fn files_with(&self, field: Field, term: impl AsRef<[u8]>) -> Vec<FileId> {
        let mut files = Vec::new();
        self.for_each_posting(field, term.as_ref(), |_, ids, doc, _| {
            files.extend(ids.get(doc as usize).copied().flatten())
        });
        files.sort();
        files
    }

    /// The files that have every trigram of `literal`, in any case of ASCII. All of them, if it is too short to tell.
    pub fn files_that_may_hold(&self, literal: &[u8]) -> Vec<FileId> {
        let lower = literal.to_ascii_lowercase();
        let trigrams: Vec<_> =
            lower.windows(3).filter(|trigram| !trigram.contains(&b'\n')).take(MAX_TRIGRAMS).collect();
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

    /// Visits the chunks that have a term, as (file, which of its chunks, count). A file's chunks come together
    /// and in order. `field` must be one of chunks.
    pub fn for_each_chunk_with(&self, field: Field, term: &str, mut visit: impl FnMut(FileId, u32, u32)) {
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
        let mut terms = Vec::new();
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
}
