//! The folders that a task names.

use std::collections::BTreeSet;

use cx_rank::gather::GATHER;
use cx_record::Area;
use cx_record::path::folder_of;
use cx_store::{FileId, Index};
use cx_text::words;

use crate::pick::{Claim, Gathering};
use crate::subject::root_called;

const MAX_WRITTEN_PATHS: usize = 40;
/// This many of a folder's files get a claim, each a weaker one.
const FILES_PER_FOLDER: usize = 6;

/// Where a request says to look, and where not.
pub struct Scope<'a> {
    index: &'a Index,
    inside: BTreeSet<FileId>,
    excluded: BTreeSet<FileId>,
    roots: Vec<usize>,
}

impl Scope<'_> {
    /// What the odds of a file are multiplied by.
    pub fn factor(&self, file: FileId) -> f32 {
        if self.inside.contains(&file) {
            GATHER.claims.in_folder
        } else if self.excluded.contains(&file) {
            0.0
        } else if self.roots.is_empty() || self.roots.contains(&self.index.root_of(file)) {
            1.0
        } else {
            GATHER.claims.other_root
        }
    }
}

impl Gathering<'_> {
    pub fn scope(&self) -> Scope<'_> {
        let index = self.index;
        let folders =
            self.written_paths(false).filter(|path| !self.task.is_report && root_called(index, path).is_none());
        let files_at = |path: &str| {
            let mut files = self.folders_like(path);
            files.extend(index.files().filter(|&file| index.path(file).ends_with(path)));
            files
        };
        let excluded =
            self.written_paths(true).filter(|path| !self.task.is_report && root_called(index, path).is_none());
        Scope {
            index,
            inside: folders.flat_map(|path| self.folders_like(path)).collect(),
            excluded: excluded.flat_map(files_at).collect(),
            roots: self.written_paths(false).filter_map(|path| root_called(index, path)).collect(),
        }
    }

    /// The words of the task's sentences that have a slash, but for links and paths from the top of a machine.
    pub fn written_paths(&self, to_leave_out: bool) -> impl Iterator<Item = &str> {
        let is_in_path = |c: char| words::is_identifier_char(c) || "/.-@:~".contains(c);
        let sentences = self.task.sentences.iter().filter(move |sentence| sentence.excludes == to_leave_out);
        let written = sentences.flat_map(move |sentence| sentence.text.split(move |c| !is_in_path(c)));
        let paths = written.map(|word| word.trim_end_matches(['.', ':']));
        paths
            .filter(|word| word.contains('/') && !word.contains(':') && !word.starts_with(['/', '~']))
            .take(MAX_WRITTEN_PATHS)
    }

    /// The files below the folders whose paths end like `written`. Failing that, it may leave out steps in between.
    pub fn folders_like(&self, written: &str) -> Vec<FileId> {
        let index = self.index;
        let steps: Vec<_> = written.split('/').filter(|step| !matches!(*step, "" | ".")).collect();
        let Some(last) = steps.last() else { return Vec::new() };
        let folder = |file: FileId| format!("/{}/", folder_of(&index.workspace_path(file)));
        let inside: Vec<_> =
            index.files().filter(|&file| index.path(file).contains(last)).map(|file| (file, folder(file))).collect();
        let exact = format!("/{}/", steps.join("/"));
        let has_steps = |folder: &str| {
            let mut own = folder.split('/');
            steps.len() > 2 && steps.iter().all(|step| own.any(|own| own == *step))
        };
        let is_exact = inside.iter().any(|(_, folder)| folder.contains(&exact));
        let fitting =
            inside.into_iter().filter(|(_, folder)| if is_exact { folder.contains(&exact) } else { has_steps(folder) });
        fitting.map(|(file, _)| file).collect()
    }

    /// The best file of each named folder is listed, and the next few are likelier for being there.
    pub fn named_folders(&self) -> Vec<Claim> {
        let index = self.index;
        let mut claims = Vec::new();
        for written in
            BTreeSet::from_iter(self.written_paths(false).filter(|written| root_called(index, written).is_none()))
        {
            let mut files = self.folders_like(written);
            files.sort_by_cached_key(|&file| {
                let rank = self.search.shortlist().iter().position(|it| it.file == file).unwrap_or(usize::MAX);
                let words = self.search.chunk_words(file).iter().copied().fold(0.0, f32::max);
                (index.info(file).area != Area::Source, rank, std::cmp::Reverse(words.to_bits()))
            });
            for (nth, file) in files.into_iter().take(FILES_PER_FOLDER).enumerate() {
                let weight = GATHER.claims.folder * self.weight_of_named() / (1 + nth) as f32;
                claims
                    .push(Claim { is_binding: nth == 0, ..Claim::on_file(file, weight, format!("lies in {written}")) });
            }
        }
        claims
    }
}
