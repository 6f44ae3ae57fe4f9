//! What a query says of its next steps, so that published repositories can be read in few round trips and within
//! limits. For a local index each of these does nothing, and costs nothing.

use std::ops::Range;

use cx_note::{Note, RemoteNote};
use cx_record::Choice;
use itertools::Itertools;

use super::Index;
use super::remote::{Interest, Narrowed, Published};
use crate::files::{FileId, FileSet};
use crate::lookup::Lookup;
use crate::published::{Part, Repository};

impl Index {
    /// Whether the roots are published repositories, and so nothing of them is on this machine.
    pub fn is_published(&self) -> bool {
        self.published.is_some()
    }

    /// The publication that each root is. A local index has none.
    pub fn repositories(&self) -> impl Iterator<Item = &Repository> {
        self.published.iter().flat_map(|published| published.repositories().all()).map(AsRef::as_ref)
    }

    pub fn repository_of(&self, file: FileId) -> Option<&Repository> {
        Some(&self.published.as_ref()?.repositories().all()[self.root_of(file)])
    }

    /// The logs of the published repositories that matter most to the query. `None` for a local index.
    pub(crate) fn published_logs<T: bincode::Decode<()>>(&self) -> Option<Vec<(usize, T)>> {
        self.published.as_ref().map(Published::logs)
    }

    /// What to say beside a search of repositories that could not publish all of their text files.
    pub fn unpublished_note(&self) -> Option<Note> {
        let published = self.published.as_ref()?;
        let all = published.roots().iter().map(|&root| &published.repositories().all()[root]);
        let (counts, names): (Vec<_>, Vec<_>) =
            all.filter(|it| it.left_out > 0).map(|it| (it.left_out as usize, it.name.clone())).unzip();
        (!names.is_empty()).then(|| RemoteNote::FilesLeftOut { files: counts.iter().sum(), names }.into())
    }

    /// Says that these parts of `files` are about to be read, in that order.
    pub fn will_read(&self, files: impl IntoIterator<Item = FileId>, parts: &[Part]) {
        if let Some(published) = &self.published {
            published.will_read(&files.into_iter().unique().collect_vec(), parts);
        }
    }

    /// Says that these lookups are about to be made.
    pub fn will_look_up(&self, lookups: impl IntoIterator<Item = Lookup>) {
        if let Some(published) = &self.published {
            published.prepare(lookups.into_iter());
        }
    }

    /// Counts memory that the query keeps for its results.
    pub fn spend(&self, bytes: usize) {
        if let Some(published) = &self.published {
            published.spend(bytes as u64);
        }
    }

    /// Says that nothing outside the repositories of `scopes` need be looked at from now on.
    pub fn look_only_in<'a>(&self, scopes: impl Iterator<Item = &'a Choice<FileSet>>) {
        if let Some(published) = &self.published {
            published.focus_on(self.roots_in(scopes).0);
        }
    }

    /// Says that results are wanted only from the repositories of `scopes`. Names are still resolved in all.
    pub fn list_only_from<'a>(&self, scopes: impl Iterator<Item = &'a Choice<FileSet>>) {
        if let Some(published) = &self.published {
            published.list_only(self.roots_in(scopes).0);
        }
    }

    /// Whether a result in this file could be wanted, by what [`Self::list_only_from`] was told.
    pub fn may_be_listed(&self, file: FileId) -> bool {
        self.published.as_ref().is_none_or(|published| published.is_listed(file))
    }

    /// Chooses the [`Self::ranked_files`] among those that the filters keep. `has_filters` tells whether `keeps` goes
    /// by more than `scopes`.
    pub fn choose_ranked_files<'a>(
        &self,
        interest: impl FnOnce() -> Interest,
        scopes: impl Iterator<Item = &'a Choice<FileSet>>,
        has_filters: bool,
        keeps: &dyn Fn(FileId) -> bool,
    ) {
        if let Some(published) = self.published.as_ref().filter(|published| published.ranked_files().is_empty()) {
            let (roots, are_whole) = self.roots_in(scopes);
            published.choose_ranked(&interest(), &roots, (has_filters || !are_whole).then_some(keeps));
        }
    }

    /// `None` if every file that the filters keep is ranked.
    pub fn narrowed(&self) -> Option<Narrowed> {
        self.published.as_ref()?.narrowed()
    }

    /// The roots that may have a file within all `scopes`, in order, and whether all of their files are.
    fn roots_in<'a>(&self, scopes: impl Iterator<Item = &'a Choice<FileSet>>) -> (Vec<usize>, bool) {
        let mut roots = Vec::from_iter(0..self.workspace.roots.len());
        let mut are_whole = true;
        for scope in scopes.filter(|scope| !scope.is_empty()) {
            roots.retain(|&root| {
                let ids = self.files_below(root, "");
                let shared = |sets: &[FileSet]| sets.iter().map(|set| shared_ids(set, &ids)).max().unwrap_or(0);
                let wanted = if scope.wanted.is_empty() { ids.len() } else { shared(&scope.wanted) };
                let unwanted = shared(&scope.unwanted);
                let is_kept = wanted > 0 && unwanted < ids.len();
                are_whole &= !is_kept || wanted == ids.len() && unwanted == 0;
                is_kept
            });
        }
        (roots, are_whole)
    }
}

/// How many of `ids` are in `set`.
fn shared_ids(set: &FileSet, ids: &Range<u32>) -> usize {
    match set {
        FileSet::File(file) => usize::from(ids.contains(&file.0)),
        FileSet::Folder(ranges) => {
            let from_first = &ranges[ranges.partition_point(|range| range.end <= ids.start)..];
            let touching = from_first.iter().take_while(|range| range.start < ids.end);
            touching.map(|range| (range.start.max(ids.start)..range.end.min(ids.end)).len()).sum()
        }
    }
}
