//! The rules of docs/architecture.md that the compiler does not check.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;

/// Every `use` line.
static IMPORTED: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?m)^(?:pub\S* )?use ([^;]+);").unwrap());
/// What a module needs itself: its `use` lines but for those that only export, and the paths in its code.
static USED: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?m)^pub\S* use [^;]+;|^\s*use ([^;]+);|\b([a-z_]+(?:::\w+)+)").unwrap());

/// A path of modules from the root of a crate.
type Module = Vec<String>;

fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

fn crates() -> Vec<PathBuf> {
    entries(Path::new("lib")).iter().flat_map(|stage| entries(stage)).collect()
}

fn name_of(path: &Path) -> String {
    path.file_stem().unwrap().to_str().unwrap().to_owned()
}

fn child_of(module: &[String], name: &str) -> Module {
    [module, &[name.to_owned()]].concat()
}

/// The code of each module, without its comments and unit tests.
struct Crate(BTreeMap<Module, String>);

impl Crate {
    fn read(&mut self, folder: &Path, module: &[String]) {
        for path in entries(folder) {
            let name = name_of(&path);
            if path.is_dir() {
                self.read(&path, &child_of(module, &name));
            } else if path.extension().is_some_and(|extension| extension == "rs") {
                let text = std::fs::read_to_string(&path).unwrap();
                let lines = text.lines().take_while(|line| *line != "#[cfg(test)]");
                let code: Vec<_> = lines.filter(|line| !line.trim_start().starts_with("//")).collect();
                let own = if name == "lib" || name == "mod" { module.to_vec() } else { child_of(module, &name) };
                self.0.insert(own, code.join("\n"));
            }
        }
    }

    fn paths_in(&self, module: &Module, pattern: &Regex) -> Vec<String> {
        let trees = pattern.captures_iter(&self.0[module]).filter_map(|found| found.get(1).or(found.get(2)));
        trees.flat_map(|tree| without_braces(tree.as_str())).collect()
    }

    /// The module that defines what `path` means in `start`, if that is in this crate.
    fn definer(&self, start: &Module, path: &str) -> Option<Module> {
        let mut module = start.clone();
        for (position, step) in path.split("::").enumerate() {
            match step {
                "crate" => module.clear(),
                "super" => module.truncate(module.len() - 1),
                "self" => {}
                _ if self.0.contains_key(&child_of(&module, step)) => module.push(step.to_owned()),
                _ if position == 0 => return None,
                _ => {
                    let imports = self.paths_in(&module, &IMPORTED);
                    let passed_on =
                        imports.iter().find(|import| module != *start && import.ends_with(&format!("::{step}")));
                    let origin = passed_on.and_then(|import| self.definer(&module, import));
                    return origin.or(Some(module));
                }
            }
        }
        Some(module)
    }

    /// For each module, the one that stands for it. The files that hold the `impl` blocks of one type count as one
    /// module, and so do those of one language, since a grammar is recursive.
    fn units(&self) -> BTreeMap<&Module, Module> {
        let implemented = Regex::new(r"(?m)^impl(?:<[^>]*>)? (\w+)(?:<[^>]*>)? \{").unwrap();
        let mut units = BTreeMap::new();
        for (module, code) in &self.0 {
            let mut imports = self.paths_in(module, &USED).into_iter();
            let types: Vec<_> = implemented.captures_iter(code).map(|found| format!("::{}", &found[1])).collect();
            let extended = imports.find(|path| types.iter().any(|name| path.ends_with(name)));
            let unit = match module.as_slice() {
                [folder, _, _, ..] if folder == "languages" => module[..2].to_vec(),
                _ => extended.and_then(|path| self.definer(module, &path)).unwrap_or(module.clone()),
            };
            units.insert(module, unit);
        }
        units
    }

    /// Each import that is part of a circle. Two modules are compared in the folder that holds both.
    fn circular_imports(&self) -> Vec<String> {
        let units = self.units();
        let mut edges = BTreeMap::new();
        for module in self.0.keys() {
            for path in self.paths_in(module, &USED) {
                let Some(target) = self.definer(module, &path).filter(|target| units.contains_key(target)) else {
                    continue;
                };
                let (from, to) = (&units[module], &units[&target]);
                let depth = from.iter().zip(to).take_while(|(one, other)| one == other).count() + 1;
                let edge = (&from[..depth.min(from.len())], &to[..depth.min(to.len())]);
                if from != to {
                    edges.entry(edge).or_insert(format!("{} uses {path}", module.join("/")));
                }
            }
        }
        let mut circular = Vec::new();
        for ((from, to), import) in &edges {
            let (mut reached, mut open) = (BTreeSet::new(), vec![*to]);
            while let Some(next) = open.pop() {
                let onward = edges.keys().filter(|edge| edge.0 == next).map(|edge| edge.1);
                open.extend(onward.filter(|module| reached.insert(*module)));
            }
            if reached.contains(from) {
                circular.push(import.clone());
            }
        }
        circular
    }
}

/// `a::{b, c::{d, e}}` as `a::b`, `a::c::d` and `a::c::e`.
fn without_braces(tree: &str) -> Vec<String> {
    let (mut paths, mut prefixes) = (Vec::new(), vec![String::new()]);
    for piece in tree.split_inclusive(['{', ',', '}']) {
        let step = piece.trim_end_matches(['{', ',', '}']).split_whitespace().next().unwrap_or_default();
        let path = format!("{}{step}", prefixes.last().unwrap());
        if piece.ends_with('{') {
            prefixes.push(path);
        } else if !step.is_empty() {
            paths.push(path);
        }
        if piece.ends_with('}') {
            prefixes.pop();
        }
    }
    paths
}

#[test]
fn no_modules_import_each_other_in_a_circle() {
    let mut circular = Vec::new();
    for folder in crates() {
        let mut modules = Crate(BTreeMap::new());
        modules.read(&folder.join("src"), &[]);
        circular.extend(modules.circular_imports().iter().map(|import| format!("{}: {import}", name_of(&folder))));
    }
    assert!(circular.is_empty(), "these imports are part of a circle:\n{}", circular.join("\n"));
}

#[test]
fn a_circle_through_a_folder_and_an_export_is_found() {
    let modules = [
        ("", "pub use a::A;"),
        ("a", "use crate::b::{self, inner::B};"),
        ("b", "pub mod inner;"),
        ("b/inner", "use crate::{A, c::C};"),
        ("c", "use std::fmt;"),
    ];
    let module = |path: &str| path.split_terminator('/').map(str::to_owned).collect();
    let modules = Crate(modules.iter().map(|(path, code)| (module(path), (*code).to_owned())).collect());
    assert_eq!(modules.circular_imports(), ["a uses crate::b::self", "b/inner uses crate::A"]);
}
