//! The folders of a map. A folder that only leads to one other is a single node with it.

use std::ops::Range;

use cx_record::path::{ancestors, folder_of, is_within, name_of};

use super::survey::Survey;

const BULK_SHARE: f64 = 0.8;
const MANIFESTS: [&str; 12] = [
    "go.mod",
    "Cargo.toml",
    "package.json",
    "pom.xml",
    "build.gradle",
    "build.gradle.kts",
    "build.sbt",
    "pyproject.toml",
    "setup.py",
    "composer.json",
    "Package.swift",
    "CMakeLists.txt",
];

pub struct Node {
    pub path: String,
    /// Where nearly all of its code is: `path`, or a folder below such as `src/main/java/shop`.
    pub inner: String,
    pub parent: Option<usize>,
    /// The heaviest first.
    pub children: Vec<usize>,
    /// Everything below `path`.
    pub entries: Range<usize>,
    pub weight: f64,
    pub has_core: bool,
    /// Whether a build file describes it.
    pub is_package: bool,
    /// Whether it only holds the real parts, as `crates` or `pkg` do.
    pub is_shelf: bool,
}

pub struct Tree {
    /// The root is the first, and a parent comes before its children.
    pub nodes: Vec<Node>,
    /// For each entry, the deepest node that holds it.
    pub homes: Vec<usize>,
}

/// The deepest folder that holds both.
fn common_folder<'a>(one: &'a str, other: &str) -> &'a str {
    ancestors(folder_of(one)).find(|folder| is_within(other, folder)).unwrap_or_default()
}

impl Tree {
    /// The survey must have an entry.
    pub fn of(survey: &Survey) -> Self {
        let entries = &survey.entries;
        let mut tree = Self { nodes: Vec::new(), homes: vec![0; entries.len()] };
        let root = common_folder(&entries[0].path, &entries[entries.len() - 1].path);
        let mut pending = vec![(root, 0..entries.len(), None)];
        while let Some((path, range, parent)) = pending.pop() {
            let id = tree.add(survey, path, range, parent);
            let node = &tree.nodes[id];
            // What stands beside the code, such as tests and docs, has rows only at the top.
            let is_listed =
                |(_, range): &(&str, Range<usize>)| id == 0 || entries[range.clone()].iter().any(|entry| entry.is_core);
            for folder in ancestors(&node.inner).filter(|folder| node.has_core && is_within(folder, &node.path)) {
                let below = subfolders(survey, folder, node.entries.clone()).into_iter();
                let below = below.filter(|(path, _)| !is_within(&node.inner, path)).filter(is_listed);
                pending.extend(below.map(|(path, range)| (path, range, Some(id))));
            }
        }
        for id in 0..tree.nodes.len() {
            let mut children = std::mem::take(&mut tree.nodes[id].children);
            let key = |child: usize| (tree.nodes[child].weight, tree.nodes[child].entries.len());
            children.sort_by(|&one, &other| key(other).0.total_cmp(&key(one).0).then(key(other).1.cmp(&key(one).1)));
            let held: f64 = children.iter().map(|&child| tree.nodes[child].weight).sum();
            let holds_packages = children.iter().take(2).filter(|&&child| tree.nodes[child].is_package).count() == 2;
            let node = &mut tree.nodes[id];
            node.is_shelf =
                id == 0 || node.parent == Some(0) && (!node.is_package || holds_packages) && held > 0.95 * node.weight;
            node.children = children;
        }
        tree
    }

    fn add(&mut self, survey: &Survey, path: &str, range: Range<usize>, parent: Option<usize>) -> usize {
        let (id, entries) = (self.nodes.len(), &survey.entries[range.clone()]);
        let mut core = entries.iter().filter(|entry| entry.is_core).map(|entry| entry.path.as_str());
        let first = core.next();
        let inner = first.map_or(path, |first| common_folder(first, core.next_back().unwrap_or(first)));
        let packages = entries.iter().filter(|entry| MANIFESTS.contains(&name_of(&entry.path)));
        let package = packages
            .map(|entry| folder_of(&entry.path))
            .filter(|folder| is_within(inner, folder))
            .min_by_key(|folder| folder.len());
        let shown = if parent.is_none() { path } else { package.unwrap_or(inner) };
        let start = range.start + entries.iter().take_while(|entry| !is_within(&entry.path, shown)).count();
        let count = survey.entries[start..range.end].iter().take_while(|entry| is_within(&entry.path, shown)).count();
        self.homes[start..start + count].fill(id);
        self.nodes.push(Node {
            path: shown.to_owned(),
            inner: if parent.is_some() { bulk(survey, inner, range) } else { inner }.to_owned(),
            parent,
            children: Vec::new(),
            entries: start..start + count,
            weight: entries.iter().map(|entry| entry.weight).sum(),
            has_core: first.is_some(),
            is_package: package.is_some(),
            is_shelf: false,
        });
        if let Some(parent) = parent {
            self.nodes[parent].children.push(id);
        }
        id
    }

    /// The node, its parent, and so on up to the root.
    pub fn lineage(&self, id: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(id), |&id| self.nodes[id].parent)
    }

    /// The largest real part that holds the entry `used` but not the node `user`.
    pub fn part_with(&self, used: usize, user: usize) -> Option<usize> {
        let is_apart = |&id: &usize| !self.lineage(user).any(|above| above == id);
        let apart = || self.lineage(self.homes[used]).take_while(is_apart);
        apart().filter(|&id| !self.nodes[id].is_shelf).last().or_else(|| apart().next())
    }
}

/// The deepest folder with nearly all the code of `folder`, which a row of its own would only repeat.
fn bulk<'a>(survey: &'a Survey, mut folder: &'a str, range: Range<usize>) -> &'a str {
    let size = |range: Range<usize>| {
        survey.entries[range].iter().filter(|entry| entry.is_core).map(|entry| f64::from(entry.lines)).sum::<f64>()
    };
    let least = BULK_SHARE * size(range.clone());
    let is_bulk = |(_, range): &(&str, Range<usize>)| size(range.clone()) > least;
    while let Some((inner, _)) = subfolders(survey, folder, range.clone()).into_iter().find(is_bulk) {
        folder = inner;
    }
    folder
}

fn subfolders<'a>(survey: &'a Survey, folder: &str, range: Range<usize>) -> Vec<(&'a str, Range<usize>)> {
    let skip = if folder.is_empty() { 0 } else { folder.len() + 1 };
    let mut found = Vec::<(&str, Range<usize>)>::new();
    for (at, path) in range.map(|at| (at, survey.entries[at].path.as_str())).filter(|(_, path)| is_within(path, folder))
    {
        let Some(length) = path.get(skip..).and_then(|rest| rest.find('/')) else { continue };
        match found.last_mut() {
            Some((last, range)) if *last == &path[..skip + length] => range.end = at + 1,
            _ => found.push((&path[..skip + length], at..at + 1)),
        }
    }
    found
}
