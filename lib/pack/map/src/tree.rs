//! The folders of a map. A folder that only leads to one other shares its row.

use std::ops::Range;

use cx_language::conventions::files::MANIFESTS;
use cx_record::path::{ancestors, folder_of, is_within, name_of};

use crate::graph::FileGraph;

pub const ROOT: usize = 0;
/// A subfolder with more than this share of a folder's code shares its row.
const BULK_SHARE: f64 = 0.8;
/// A top folder whose subfolders have more than this share of its weight is only a container.
const CONTAINED_SHARE: f64 = 0.95;

pub struct Folder {
    pub path: String,
    /// Where nearly all of its code is: `path`, or a folder below such as `src/main/java/shop`.
    pub code_path: String,
    pub parent: Option<usize>,
    /// The heaviest comes first.
    pub children: Vec<usize>,
    /// The positions of all files below `path`.
    pub files: Range<usize>,
    pub weight: f64,
    pub has_core: bool,
    /// Whether a build file describes it.
    pub is_package: bool,
    /// Whether it only holds the components, as `crates` or `pkg` do.
    pub is_container: bool,
}

pub struct Tree {
    /// The root is the first, and a parent comes before its children.
    pub folders: Vec<Folder>,
    /// For each file, the deepest folder that holds it.
    pub folder_of_file: Vec<usize>,
}

/// The deepest folder that holds both.
fn common_folder<'a>(one: &'a str, other: &str) -> &'a str {
    ancestors(folder_of(one)).find(|folder| is_within(other, folder)).unwrap_or_default()
}

impl Tree {
    /// The graph must have a file.
    pub fn of(graph: &FileGraph) -> Self {
        let files = &graph.files;
        let mut tree = Self { folders: Vec::new(), folder_of_file: vec![0; files.len()] };
        let root = common_folder(&files[0].path, &files[files.len() - 1].path);
        let mut pending = vec![(root, 0..files.len(), None)];
        while let Some((path, range, parent)) = pending.pop() {
            let id = tree.add(graph, path, range, parent);
            let Folder { path, code_path, files: range, has_core, .. } = &tree.folders[id];
            for level in ancestors(code_path).filter(|level| *has_core && is_within(level, path)) {
                for (child, inside) in subfolders(graph, level, range.clone()) {
                    // What stands beside the code, such as tests and docs, has rows only at the top.
                    if !is_within(code_path, child) && (id == ROOT || files[inside.clone()].iter().any(|it| it.is_core))
                    {
                        pending.push((child, inside, Some(id)));
                    }
                }
            }
        }
        for id in 0..tree.folders.len() {
            tree.sort_children(id);
            tree.folders[id].is_container = id == ROOT || tree.only_holds_components(id);
        }
        tree
    }

    fn sort_children(&mut self, id: usize) {
        let mut children = std::mem::take(&mut self.folders[id].children);
        children.sort_by(|&one, &other| {
            let [one, other] = [&self.folders[one], &self.folders[other]];
            other.weight.total_cmp(&one.weight).then(other.files.len().cmp(&one.files.len()))
        });
        self.folders[id].children = children;
    }

    fn only_holds_components(&self, id: usize) -> bool {
        let Folder { parent, children, weight, is_package, .. } = &self.folders[id];
        let held: f64 = children.iter().map(|&child| self.folders[child].weight).sum();
        let holds_packages = children.iter().take(2).filter(|&&child| self.folders[child].is_package).count() == 2;
        *parent == Some(ROOT) && (!is_package || holds_packages) && held > CONTAINED_SHARE * weight
    }

    fn add(&mut self, graph: &FileGraph, path: &str, range: Range<usize>, parent: Option<usize>) -> usize {
        let id = self.folders.len();
        let files = &graph.files[range.clone()];
        let mut core = files.iter().filter(|file| file.is_core).map(|file| file.path.as_str());
        let first = core.next();
        let common = first.map_or(path, |first| common_folder(first, core.next_back().unwrap_or(first)));
        let packages = files.iter().filter(|file| MANIFESTS.contains(name_of(&file.path)));
        let package = packages
            .map(|file| folder_of(&file.path))
            .filter(|folder| is_within(common, folder))
            .min_by_key(|folder| folder.len());
        let shown = if parent.is_none() { path } else { package.unwrap_or(common) };
        let start = range.start + files.iter().take_while(|file| !is_within(&file.path, shown)).count();
        let count = graph.files[start..range.end].iter().take_while(|file| is_within(&file.path, shown)).count();
        self.folder_of_file[start..start + count].fill(id);
        self.folders.push(Folder {
            path: shown.to_owned(),
            code_path: if parent.is_some() { bulk(graph, common, range) } else { common }.to_owned(),
            parent,
            children: Vec::new(),
            files: start..start + count,
            weight: files.iter().map(|file| file.weight).sum(),
            has_core: first.is_some(),
            is_package: package.is_some(),
            is_container: false,
        });
        if let Some(parent) = parent {
            self.folders[parent].children.push(id);
        }
        id
    }

    /// The folder, its parent, and so on up to the root.
    pub fn lineage(&self, id: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(id), |&id| self.folders[id].parent)
    }

    /// The largest folder that holds the file `used` but not the folder `user`. It is a container only if all are.
    pub fn component_of(&self, used: usize, user: usize) -> Option<usize> {
        let is_apart = |&id: &usize| !self.lineage(user).any(|above| above == id);
        let apart = || self.lineage(self.folder_of_file[used]).take_while(is_apart);
        apart().filter(|&id| !self.folders[id].is_container).last().or_else(|| apart().next())
    }
}

/// The deepest folder with nearly all the code of `folder`, which a row of its own would only repeat.
fn bulk<'a>(graph: &'a FileGraph, mut folder: &'a str, range: Range<usize>) -> &'a str {
    let size = |range: Range<usize>| {
        graph.files[range].iter().filter(|file| file.is_core).map(|file| f64::from(file.lines)).sum::<f64>()
    };
    let least = BULK_SHARE * size(range.clone());
    let is_bulk = |(_, range): &(&str, Range<usize>)| size(range.clone()) > least;
    while let Some((inner, _)) = subfolders(graph, folder, range.clone()).into_iter().find(is_bulk) {
        folder = inner;
    }
    folder
}

fn subfolders<'a>(graph: &'a FileGraph, folder: &str, range: Range<usize>) -> Vec<(&'a str, Range<usize>)> {
    let skip = if folder.is_empty() { 0 } else { folder.len() + 1 };
    let mut found = Vec::<(&str, Range<usize>)>::new();
    for (at, path) in range.map(|at| (at, graph.files[at].path.as_str())).filter(|(_, path)| is_within(path, folder)) {
        let Some(length) = path.get(skip..).and_then(|rest| rest.find('/')) else { continue };
        match found.last_mut() {
            Some((last, range)) if *last == &path[..skip + length] => range.end = at + 1,
            _ => found.push((&path[..skip + length], at..at + 1)),
        }
    }
    found
}
