//! Turns the steps of a plan into rows.

use cx_note::MapNote;
use cx_outline::visible_definitions;
use cx_record::path::{ancestors, is_within};
use cx_record::{Area, Word};
use cx_store::{Index, Selection};
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::dependencies::Dependencies;
use crate::graph::FileGraph;
use crate::plan::Step;
use crate::row::{Map, MapRow, RowKind, listed};
use crate::signatures::{self, Detail};
use crate::tree::{Folder, ROOT, Tree};
use crate::{key_names, summary};

const MAX_FOLDERS: usize = 6;
/// No definition prints in fewer tokens.
const MIN_DEFINITION_TOKENS: usize = 2;

pub struct Renderer<'a> {
    index: &'a Index,
    graph: &'a FileGraph,
    tree: &'a Tree,
    selection: &'a Selection,
    dependencies: Dependencies<'a>,
    /// The rows are kept, because many lengths of one plan are tried.
    rows: FxHashMap<Step, MapRow>,
}

impl<'a> Renderer<'a> {
    pub fn new(index: &'a Index, graph: &'a FileGraph, tree: &'a Tree, selection: &'a Selection) -> Self {
        Self { index, graph, tree, selection, dependencies: Dependencies::new(graph, tree), rows: FxHashMap::default() }
    }

    /// Every file's whole interface, unless there is none or it is sure to exceed `tokens`.
    pub fn whole(&mut self, tokens: usize) -> Option<Map> {
        let files = &self.graph.files;
        let is_filtered = self.selection.row_rejection(Some(Area::Source), None, None).is_some();
        let mut shown = Vec::new();
        let mut least_tokens = 0;
        for (at, file) in files.iter().enumerate() {
            let outline = self.index.outline(file.id);
            let count = visible_definitions(outline).count();
            least_tokens += MIN_DEFINITION_TOKENS * if is_filtered { count.min(1) } else { count };
            if least_tokens > tokens {
                return None;
            }
            if count > 0 || !outline.imports.is_empty() {
                shown.push(at);
            }
        }
        shown.sort_by(|&one, &other| files[other].rank.total_cmp(&files[one].rank));
        let rows = self.rows_of(&shown.into_iter().map(|at| Step::File(at, Detail::All)).collect_vec());
        let cut = (rows.len() < files.len()).then(|| MapNote::WithoutDefinitions { files: files.len() - rows.len() });
        (!rows.is_empty()).then_some(Map { rows, cut })
    }

    /// The folders in the order of their paths, then the files, best first.
    pub fn map(&mut self, steps: &[Step]) -> Map {
        let mut folders = Vec::new();
        let mut files = Vec::new();
        let mut details = FxHashMap::default();
        for step in steps {
            match *step {
                Step::Folder(id) => folders.push(id),
                Step::File(at, detail) => {
                    files.push(at);
                    details.insert(at, detail);
                }
            }
        }
        folders.sort_by_key(|&id| (self.tree.folders[id].files.start, id));
        let shown: FxHashSet<_> = folders.iter().copied().collect();
        let of_files = files.into_iter().unique().map(|at| Step::File(at, details[&at]));
        let mut rows = self.rows_of(&folders.iter().map(|&id| Step::Folder(id)).chain(of_files).collect_vec());
        for (row, &id) in rows.iter_mut().zip(&folders) {
            row.folders = self.subfolders_without_row(id, &shown);
        }
        let cut = MapNote::Partial { folders: folders.len(), files: details.len(), total: self.graph.files.len() };
        Map { rows, cut: Some(cut) }
    }

    fn rows_of(&mut self, steps: &[Step]) -> Vec<MapRow> {
        let row = |step: Step| match step {
            Step::Folder(id) => self.folder_row(id),
            Step::File(at, detail) => self.file_row(at, detail),
        };
        let missing = steps.iter().copied().filter(|step| !self.rows.contains_key(step)).collect_vec();
        let made: Vec<_> = missing.into_par_iter().map(|step| (step, row(step))).collect();
        self.rows.extend(made);
        steps.iter().map(|step| self.rows[step].clone()).collect()
    }

    fn file_row(&self, at: usize, detail: Detail) -> MapRow {
        let file = &self.graph.files[at];
        MapRow {
            path: file.path.clone(),
            kind: RowKind::File,
            files: 1,
            lines: file.lines.into(),
            used_by: file.users.len(),
            about: if file.is_core { summary::of_file(self.index, file.id) } else { String::new() },
            defines: signatures::of(self.index, self.graph, self.selection, file.id, detail),
            uses: self.dependencies.of_file(at, detail),
            folders: String::new(),
        }
    }

    fn folder_row(&self, id: usize) -> MapRow {
        let folder = &self.tree.folders[id];
        let all = &self.graph.files[folder.files.clone()];
        let counted = || all.iter().filter(|file| file.is_core || !folder.has_core);
        let mut row = MapRow {
            path: if folder.path.is_empty() { ".".to_owned() } else { folder.path.clone() },
            kind: RowKind::Folder,
            files: counted().count(),
            lines: counted().map(|file| u64::from(file.lines)).sum(),
            ..MapRow::default()
        };
        if !folder.has_core {
            let main_area = Area::ALL.iter().max_by_key(|&&area| all.iter().filter(|file| file.area == area).count());
            return MapRow { about: main_area.map(|area| format!("({area})")).unwrap_or_default(), ..row };
        }
        row.about = summary::of_folder(self.index, self.graph, folder);
        let is_minor = counted().all(|file| file.is_auxiliary) && self.tree.folders[ROOT].weight > 10.0 * folder.weight;
        if !is_minor && (!folder.is_container || folder.children.is_empty()) {
            row.used_by = self.dependencies.user_counts[id];
            row.defines = key_names::of(self.index, self.graph, folder);
            row.uses = self.dependencies.of_folder(id);
        }
        row
    }

    fn subfolders_without_row(&self, id: usize, shown: &FxHashSet<usize>) -> String {
        let folder = &self.tree.folders[id];
        let hidden = folder.children.iter().filter(|id| !shown.contains(id)).map(|&id| &self.tree.folders[id]);
        let name = |child: &Folder| {
            let base = ancestors(&folder.code_path).find(|base| is_within(&child.path, base))?;
            Some(format!("{}/", child.path[base.len()..].split('/').find(|name| !name.is_empty())?))
        };
        let names = hidden.filter(|child| child.has_core).filter_map(name).collect_vec();
        listed(&names, if folder.is_container { 3 * MAX_FOLDERS } else { MAX_FOLDERS }, " ")
    }
}
