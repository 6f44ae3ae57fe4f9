//! Finds the module that an import names: a file below some source folder.

use cx_record::path::{ancestors, folder_of, join, name_of};
use cx_store::{INSTALLED_ROOT, PackageCache};

use crate::paths::{files_above, files_ending, in_folder, nearest};
use crate::prelude::*;

const PACKAGE_FILE: &str = "__init__.py";
/// The usual names of a project's virtual environment.
const ENVIRONMENTS: [&str; 4] = [".venv", "venv", "env", ".env"];
const STANDARD_MODULES: &str = include_str!("modules.txt");
const MANIFESTS: [&str; 7] = [
    "pyproject.toml",
    "requirements.txt",
    "requirements-dev.txt",
    "setup.py",
    "setup.cfg",
    "Pipfile",
    "environment.yml",
];

fn module_file(index: &Index, root: usize, path: &str) -> Option<FileId> {
    let (root, path) = index.follow(root, path)?;
    let candidates =
        [join(&path, PACKAGE_FILE), format!("{path}.py"), join(&path, "__init__.pyi"), format!("{path}.pyi")];
    candidates.iter().find_map(|candidate| index.find_file(root, candidate))
}

/// A folder without `__init__.py` that holds Python files.
fn namespace(index: &Index, root: usize, path: &str) -> Option<Module> {
    let has_sources = if root == INSTALLED_ROOT {
        path.contains("site-packages/") && !index.installed_names(path).is_empty()
    } else {
        index.files_below(root, path).any(|file| index.path(FileId(file)).ends_with(".py"))
    };
    has_sources.then(|| Module::Folder(root, path.into()))
}

fn module_at(index: &Index, root: usize, path: &str) -> Option<Module> {
    module_file(index, root, path).map(Module::File).or_else(|| namespace(index, root, path))
}

pub fn submodule(index: &Index, module: &Module, name: &str) -> Option<Module> {
    match module {
        Module::Folder(root, folder) => module_at(index, *root, &join(folder, name)),
        Module::File(file) if name_of(index.path(*file)).starts_with(PACKAGE_FILE) => {
            module_at(index, index.root_of(*file), &join(folder_of(index.path(*file)), name))
        }
        _ => None,
    }
}

/// A top-level package or module: that in a source folder around `file`, or else those anywhere, the nearest first.
fn top_level(r: &Resolver<'_>, file: FileId, name: &str) -> Vec<Module> {
    let index = r.index;
    let root = index.root_of(file);
    let is_package = |root: usize, folder: &str| index.find_file(root, &join(folder, PACKAGE_FILE)).is_some();
    let bases = || {
        let folders = ancestors(folder_of(index.path(file))).filter(|folder| !is_package(root, folder));
        folders.flat_map(|folder| ["", "src", "lib"].map(|below| join(&join(folder, below), name)))
    };
    if let Some(found) = bases().find_map(|path| module_file(index, root, &path)) {
        return vec![Module::File(found)];
    }
    if is_listed(STANDARD_MODULES, name) {
        return Vec::new();
    }
    let roots = index.workspace().roots.iter().enumerate().filter(|(_, root)| root.folder.ends_with(name));
    let mut packages: Vec<_> = roots.filter_map(|(root, _)| index.find_file(root, PACKAGE_FILE)).collect();
    packages.extend(in_folder(index, name).filter(|&other| {
        let path = index.path(other);
        name_of(path) == PACKAGE_FILE && !is_package(index.root_of(other), folder_of(folder_of(path)))
    }));
    // A test's fixture may be named like a library.
    packages.retain(|&other| index.info(other).area != Area::Test);
    if !packages.is_empty() && !index.is_installed(file) {
        return nearest(index, file, packages).into_iter().map(Module::File).collect();
    }
    // A namespace package has a part in each source folder.
    let mut found = Vec::from_iter(bases().find_map(|path| namespace(index, root, &path)));
    for project in r.files_with(keys::SOURCE_FOLDERS.to_owned()).iter().filter(|&&it| index.info(it).area != Area::Test)
    {
        for folder in r.build(*project).into_iter().flat_map(|build| &build.source_folders) {
            let path = join(&join(folder_of(index.path(*project)), folder), name);
            found.extend(module_at(index, index.root_of(*project), &path).filter(|module| !found.contains(module)));
        }
    }
    found
}

/// The package in the project's virtual environment, or else in the active one.
fn installed(index: &Index, file: FileId, name: &str) -> Option<Module> {
    let importer = index.path_among_installed(file);
    let own =
        ancestors(folder_of(&importer)).flat_map(|folder| ENVIRONMENTS.map(|name| join(&join(folder, name), "lib")));
    own.chain(index.package_cache(PackageCache::PythonEnvironment)).find_map(|libraries| {
        let versions = index.installed_names(&libraries).into_iter().filter(|version| version.starts_with("py"));
        versions.rev().find_map(|version| {
            module_at(index, INSTALLED_ROOT, &format!("{libraries}/{version}/site-packages/{name}"))
        })
    })
}

/// Whether the standard library has this top-level module, or a manifest asks for a package of such a name.
fn is_library(index: &Index, file: FileId, name: &str) -> bool {
    if is_listed(STANDARD_MODULES, name) {
        return true;
    }
    let name = name.to_lowercase();
    let is_it = |word: &str| {
        let word = word.to_lowercase().replace('-', "_");
        [Some(&word[..]), word.strip_prefix("python_"), word.strip_prefix("py")].contains(&Some(&name[..]))
    };
    let has_name = |line: &&str| line.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '-').any(is_it);
    let manifests = MANIFESTS.iter().flat_map(|manifest| files_above(index, file, manifest));
    let lines: Vec<_> = manifests.flat_map(|manifest| index.source(manifest).text().lines()).filter(has_name).collect();
    let describes_project = |line: &&str| ["name", "package", "module", "path"].iter().any(|key| line.contains(key));
    !lines.is_empty() && !lines.iter().any(describes_project)
}

/// The modules whose path ends like `parts`.
fn guess<'a>(index: &Index, file: FileId, parts: &[&str]) -> Option<Meaning<'a>> {
    let files = files_ending(index, file, parts, 1, "__init__");
    Meaning::any_module(files.into_iter().map(Module::File)).or_else(|| {
        let sources = in_folder(index, parts.last()?).filter(|&other| index.path(other).ends_with(".py"));
        let folder = |other: FileId| Module::Folder(index.root_of(other), folder_of(index.path(other)).into());
        Meaning::any_module(nearest(index, file, sources.collect()).into_iter().map(folder))
    })
}

pub fn find<'a>(r: &Resolver<'a>, file: FileId, spelling: &'a str) -> Meaning<'a> {
    let index = r.index;
    let dotted = spelling.trim_start_matches('.');
    let parts: Vec<_> = dotted.split('.').filter(|part| !part.is_empty()).collect();
    let dots = spelling.len() - dotted.len();
    let (starts, rest) = match parts.split_first() {
        Some((first, rest)) if dots == 0 => (top_level(r, file, first), rest),
        _ => {
            let folder = join(folder_of(index.path(file)), &"../".repeat(dots.saturating_sub(1)));
            (Vec::from_iter(module_at(index, index.root_of(file), &folder)), &parts[..])
        }
    };
    let descend = |start: &Module| rest.iter().try_fold(start.clone(), |module, part| submodule(index, &module, part));
    let found: Vec<_> = starts.iter().filter_map(descend).collect();
    if found.iter().filter(|module| matches!(module, Module::File(_))).count() > 1 {
        r.doubt(Doubt::SEVERAL);
    }
    let name = parts.last().copied().unwrap_or_default();
    let in_environment =
        || descend(&installed(index, file, parts.first().filter(|_| r.reads_installed && dots == 0)?)?);
    if let Some(found) = Meaning::any_module(found).or_else(|| in_environment().map(Meaning::module)) {
        return found;
    }
    if dots == 0 && parts.first().is_some_and(|first| is_library(index, file, first)) {
        return Meaning::outside(name);
    }
    // What is imported by a relative path is in the workspace, wherever that is.
    let guessed = || guess(index, file, &parts).or((dots > 0).then_some(Meaning::Unknown));
    r.guesses_modules.then(guessed).flatten().unwrap_or_else(|| r.unfound(name))
}
