//! Asks the engine which files have a term, once for each query.

use std::sync::Arc;

use itertools::Itertools;

use super::Published;
use crate::files::FileId;
use crate::format::postings::Field;
use crate::index::loaded::lock;
use crate::lookup::Lookup;
use crate::published::Spelling;

impl Published {
    /// From now on, no lookup gives a file outside `roots`, which must be in order.
    pub fn focus_on(&self, roots: Vec<usize>) {
        self.focus.get_or_init(|| roots);
        lock(&self.found).clear();
    }

    pub fn files(&self) -> impl Iterator<Item = FileId> + use<> {
        let ranges = Vec::from_iter(self.roots().iter().map(|&root| self.repositories().ids(root)));
        ranges.into_iter().flatten().map(FileId)
    }

    pub fn files_for(&self, lookup: &Lookup) -> Vec<FileId> {
        if *lookup == Lookup::EVERY_FILE {
            return self.files().collect();
        }
        let known = lock(&self.found).get(lookup).cloned();
        let files = known.unwrap_or_else(|| self.look_up(vec![lookup.clone()]).remove(0));
        self.read_ahead.may_read(files.clone());
        files.to_vec()
    }

    /// Makes those of `lookups` that are new in one round trip.
    pub fn prepare(&self, lookups: impl Iterator<Item = Lookup>) {
        let mut lookups: Vec<_> = lookups.unique().collect();
        let found = lock(&self.found);
        lookups.retain(|lookup| !found.contains_key(lookup));
        drop(found);
        self.look_up(lookups);
    }

    fn look_up(&self, lookups: Vec<Lookup>) -> Vec<Arc<[FileId]>> {
        let answers = self.or_stop(self.remote.find(&lookups, self.roots()));
        self.spend(answers.iter().map(|files| size_of_val(files.as_slice()) as u64).sum());
        let answers: Vec<Arc<[FileId]>> = answers.into_iter().map(Arc::from).collect();
        lock(&self.found).extend(lookups.into_iter().zip(answers.iter().cloned()));
        answers
    }

    pub fn terms(&self, field: Field, spelling: Spelling<'_>) -> Vec<String> {
        self.or_stop(self.remote.terms(field, spelling, self.roots()))
    }

    /// Whether any repository has the term, in focus or not.
    pub fn has_anywhere(&self, field: Field, term: &str) -> bool {
        !self.or_stop(self.remote.find(&[Lookup::term(field, term)], &self.all_roots))[0].is_empty()
    }
}
