//! Names what a file or folder uses, and counts the users of each folder.

use std::collections::BTreeMap;

use cx_record::path::name_of;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::graph::FileGraph;
use crate::row::listed;
use crate::signatures::Detail;
use crate::tree::Tree;

const MAX_USES: usize = 4;

pub struct Dependencies<'a> {
    graph: &'a FileGraph,
    tree: &'a Tree,
    /// For each folder, how many files outside it use it.
    pub user_counts: Vec<usize>,
    folders_by_name: FxHashMap<&'a str, Vec<usize>>,
}

impl<'a> Dependencies<'a> {
    pub fn new(graph: &'a FileGraph, tree: &'a Tree) -> Self {
        let mut user_counts = vec![0; tree.folders.len()];
        let mut last_users = vec![None; tree.folders.len()];
        for (user, file) in graph.files.iter().enumerate() {
            for id in file.uses.iter().flat_map(|&used| tree.lineage(tree.folder_of_file[used])) {
                if last_users[id] != Some(user) && !tree.folders[id].files.contains(&user) {
                    last_users[id] = Some(user);
                    user_counts[id] += 1;
                }
            }
        }
        let mut folders_by_name = FxHashMap::<_, Vec<_>>::default();
        for (id, folder) in tree.folders.iter().enumerate() {
            folders_by_name.entry(name_of(&folder.path)).or_default().push(id);
        }
        Self { graph, tree, user_counts, folders_by_name }
    }

    /// Files of its own folder go by their names, and the others by those of their folders.
    pub fn of_file(&self, at: usize, detail: Detail) -> String {
        if detail == Detail::Glance {
            return String::new();
        }
        let files = &self.graph.files;
        let used = files[at].uses.iter().sorted_by(|&&one, &&other| files[other].rank.total_cmp(&files[one].rank));
        let name = |&used: &usize| match self.tree.component_of(used, self.tree.folder_of_file[at]) {
            Some(folder) => self.short_name(folder),
            None => name_of(&files[used].path),
        };
        listed(&used.map(name).unique().collect_vec(), if detail == Detail::All { usize::MAX } else { MAX_USES }, ", ")
    }

    /// The folders that most of its files use. One that everything uses says less, and so comes later.
    pub fn of_folder(&self, id: usize) -> String {
        let inside = &self.tree.folders[id].files;
        let files = &self.graph.files[inside.clone()];
        // A stray script says little about what the folder builds on.
        let has_product_code = files.iter().any(|file| file.is_core && !file.is_auxiliary);
        let mut counts = BTreeMap::<usize, u32>::new();
        for file in files.iter().filter(|file| !has_product_code || !file.is_auxiliary) {
            let outside = file.uses.iter().filter(|used| !inside.contains(used));
            for used in outside.filter_map(|&used| self.tree.component_of(used, id)).unique() {
                *counts.entry(used).or_default() += 1;
            }
        }
        let score = |used: &usize| f64::from(counts[used]) / (self.user_counts[*used] as f64 + 50.0).powf(0.4);
        let used = counts.keys().copied().filter(|&used| self.tree.folders[used].has_core);
        let ranked = used.sorted_by(|one, other| score(other).total_cmp(&score(one)));
        listed(&ranked.map(|used| self.short_name(used)).collect_vec(), MAX_USES, ", ")
    }

    /// The shortest end of a folder's path that tells it from others of its name and of some weight.
    fn short_name(&self, id: usize) -> &'a str {
        let folders = &self.tree.folders;
        let path = folders[id].path.as_str();
        let is_rival = |&&other: &&usize| other != id && folders[other].weight >= folders[id].weight / 3.0;
        let rivals = self.folders_by_name[name_of(path)].iter().filter(is_rival).collect_vec();
        let mut ends = path.rmatch_indices('/').map(|(at, _)| &path[at..]);
        ends.find(|end| !rivals.iter().any(|&&other| folders[other].path.ends_with(end))).map_or(path, |end| &end[1..])
    }
}
