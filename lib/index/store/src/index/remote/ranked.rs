//! Chooses the files that a search ranks. Locally those are all files. Here the engine proposes the best few hundred,
//! and the query goes on in their repositories alone, so that its cost does not grow with the number of others.

use cx_record::Area;
use itertools::Itertools;
use rayon::prelude::*;

use super::Published;
use crate::files::FileId;
use crate::format::postings::Field;
use crate::published::{Among, Part, RankingPart, WeightedTerm};

const RANKED_FILES: usize = 400;
/// The engine knows no areas, so it proposes more files than are kept.
const PROPOSED_FILES: usize = 4 * RANKED_FILES;
/// Up to so many files are named to the engine. Of more, their repositories are.
const MAX_NAMED_FILES: usize = 20_000;
const MAX_ROOTS: usize = 24;
/// A further repository is left out if the query would then look in more files than this, unless it is among the first.
const MAX_FILES_IN_FOCUS: u32 = 40_000;
/// The repositories of so many of the best files are always looked in, and the first of them bring their history.
const LEADING_FILES: usize = 20;
const MAX_ROOTS_WITH_HISTORY: usize = 4;
/// Decoding a file for ranking takes time and memory by its size, so those after the leading ones share this much.
const MAX_RANKED_BYTES: u64 = 24 << 20;

/// What a search is after.
#[derive(Default)]
pub struct Interest {
    pub terms: Vec<WeightedTerm>,
    /// The areas that count as much as source does.
    pub areas: Vec<Area>,
    /// Files that are ranked whatever their words.
    pub files: Vec<FileId>,
    /// Files whose repositories must be looked in.
    pub needed: Vec<FileId>,
}

/// How far a search has narrowed down what it looks at.
pub struct Narrowed {
    pub files: usize,
    pub repositories: usize,
    pub of_repositories: usize,
}

pub struct Ranked {
    /// In order.
    files: Vec<FileId>,
    leading_roots: Vec<usize>,
    /// How many repositories the filters allowed, if not all of their files are ranked.
    chosen_from: Option<usize>,
}

impl Ranked {
    pub fn leading_roots(&self) -> &[usize] {
        &self.leading_roots
    }
}

impl Published {
    /// Only the first call chooses. `roots` are those in scope, and `keeps` is there if it may reject some of their files.
    pub fn choose_ranked(&self, interest: &Interest, roots: &[usize], keeps: Option<&dyn Fn(FileId) -> bool>) {
        if self.ranked.get().is_some() {
            return;
        }
        let size: usize = roots.iter().map(|&root| self.repositories().ids(root).len()).sum();
        let kept = (size <= RANKED_FILES || keeps.is_some() && size <= 10 * MAX_NAMED_FILES).then(|| {
            self.open_all(roots.iter().copied());
            let files = roots.iter().flat_map(|&root| self.repositories().ids(root)).map(FileId);
            // The few files of small repositories are all ranked, as they are locally.
            files.filter(|&file| size <= RANKED_FILES || keeps.is_none_or(|keeps| keeps(file))).collect_vec()
        });
        let (best, chosen_from) = match kept {
            Some(kept) if kept.len() <= RANKED_FILES && self.source_bytes(&kept) <= MAX_RANKED_BYTES => (kept, None),
            kept => {
                let mut best = self.proposed(interest, roots, kept.filter(|kept| kept.len() <= MAX_NAMED_FILES));
                best.retain(|&file| keeps.is_none_or(|keeps| keeps(file)));
                (best, Some(roots.len()))
            }
        };
        let best = interest.files.iter().chain(&best).copied().unique().collect_vec();
        let focus = self.roots_to_look_in(&best, &interest.needed, chosen_from.is_none());
        let root_of = |file: &FileId| self.repositories().root_of(*file);
        let leading_roots = best.iter().map(root_of).unique().filter(|root| focus.contains(root));
        let leading_roots = leading_roots.take(MAX_ROOTS_WITH_HISTORY).sorted().collect();

        let mut files = Vec::new();
        let mut bytes = 0;
        for file in best.into_iter().filter(|file| focus.contains(&root_of(file))) {
            let size = u64::from(self.file(file).info.bytes);
            if files.len() < LEADING_FILES || files.len() < RANKED_FILES && bytes + size <= MAX_RANKED_BYTES {
                files.push(file);
                bytes += size;
            }
        }
        files.sort();
        self.focus_on(focus);
        self.will_read(&files, &[Part::Ranking]);
        files.par_iter().with_min_len(RANKED_FILES / 2).for_each(|&file| {
            self.ranking_part(file);
        });
        self.ranked.get_or_init(|| Ranked { files, leading_roots, chosen_from });
    }

    fn source_bytes(&self, files: &[FileId]) -> u64 {
        files.iter().map(|&file| u64::from(self.file(file).info.bytes)).sum()
    }

    /// The best files of `roots`, or of those that are `kept`, best first.
    fn proposed(&self, interest: &Interest, roots: &[usize], kept: Option<Vec<FileId>>) -> Vec<FileId> {
        let keys = kept.map(|files| files.iter().map(|&file| self.file(file).key).collect_vec());
        let among = keys.as_deref().map_or(Among::Roots(roots), Among::Files);
        let mut best = self.or_stop(self.remote.best_files(&interest.terms, among, PROPOSED_FILES));
        for (file, score) in &mut best {
            *score *= match self.file(*file).info.area {
                area if interest.areas.contains(&area) => 1.0,
                Area::Source => 1.0,
                Area::Test | Area::Config | Area::Doc => 0.75,
                Area::Generated | Area::Vendored => 0.6,
            };
        }
        best.sort_by(|one, other| other.1.total_cmp(&one.1).then(one.0.cmp(&other.0)));
        best.into_iter().map(|(file, _)| file).collect()
    }

    /// In order.
    fn roots_to_look_in(&self, best: &[FileId], needed: &[FileId], takes_all: bool) -> Vec<usize> {
        let repositories = self.repositories();
        let mut roots = Vec::new();
        let mut files = 0;
        for (rank, &file) in best.iter().take(RANKED_FILES).enumerate() {
            let root = repositories.root_of(file);
            let size = repositories.all()[root].files;
            let has_room = roots.len() < MAX_ROOTS && files + size <= MAX_FILES_IN_FOCUS;
            if !roots.contains(&root) && (takes_all || rank < LEADING_FILES || has_room) {
                roots.push(root);
                files += size;
            }
        }
        roots.extend(needed.iter().map(|&file| repositories.root_of(file)));
        let roots = roots.into_iter().sorted().dedup().collect_vec();
        self.open_all(roots.iter().copied());
        roots
    }

    /// In order. There are none until they have been chosen.
    pub fn ranked_files(&self) -> &[FileId] {
        self.ranked.get().map_or(&[], |ranked| &ranked.files)
    }

    /// `None` if every file that the filters allow is ranked.
    pub fn narrowed(&self) -> Option<Narrowed> {
        let ranked = self.ranked.get()?;
        let of_repositories = ranked.chosen_from?.max(self.roots().len());
        Some(Narrowed { files: ranked.files.len(), repositories: self.roots().len(), of_repositories })
    }

    pub fn ranking_part(&self, file: FileId) -> &RankingPart {
        self.loaded(file).ranking.get_or_init(|| Box::new(self.read(file, Part::Ranking, true)))
    }

    /// What has been read of a file for ranking, without a round trip.
    pub fn ranked_part(&self, file: FileId) -> Option<&RankingPart> {
        self.ranked_files().binary_search(&file).ok().map(|_| self.ranking_part(file))
    }

    /// For each term, how many files of the repositories in focus have it in their text.
    pub fn count_files_with(&self, terms: &[&str]) -> Vec<usize> {
        self.or_stop(self.remote.count(Field::Words, terms, self.roots()))
    }
}
