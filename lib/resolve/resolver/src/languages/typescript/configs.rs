//! What the configuration of the compiler, a bundler or a framework says about the imports of a file.

use std::cmp::Reverse;

use cx_facts::{Build, Mapping};
use cx_record::path::{folder_of, is_within, join, name_of};

use super::paths::split_package;
use crate::paths::files_above;
use crate::prelude::*;

const MAX_CONFIGS: usize = 16;
/// In an inherited configuration, this stands for the folder of the one that inherits it.
const OWN_FOLDER: &str = "${configDir}/";
/// The folders in which a bundler's configuration lies beside the project that it builds.
const CONFIG_FOLDERS: [&str; 4] = ["config", "build", "webpack", "scripts"];
/// Frameworks declare these aliases in generated files, which are not in the tree. Each has the package, the alias
/// and the folders that it may stand for.
const FRAMEWORK_ALIASES: [(&str, &str, &[&str]); 5] = [
    ("", "$lib", &["src/lib"]),
    ("nuxt", "~", &["app", "", "src"]),
    ("nuxt", "@", &["app", "", "src"]),
    ("nuxt", "~~", &[""]),
    ("@vue/cli-service", "@", &["src"]),
];

/// What `path` is mapped to by the patterns that fit it best, in their order.
pub fn mapped(mappings: &[Mapping], path: &str) -> Vec<String> {
    let mut fitting = Vec::from_iter(mappings.iter().filter_map(|one| Some((one, one.apply(path)?))));
    fitting.sort_by_key(|(one, _)| Reverse(one.pattern.find('*').unwrap_or(usize::MAX)));
    fitting.into_iter().map(|(_, target)| target).collect()
}

/// The paths that an alias may make of `spelling`, each from the folder of a file, the best first.
pub fn aliased(r: &Resolver<'_>, file: FileId, spelling: &str) -> Vec<(FileId, String)> {
    let index = r.index;
    if index.is_installed(file) {
        return Vec::new();
    }
    let mut found = Vec::new();
    for own in compiler_configs(r, file) {
        let chain = inherited(r, own);
        let base = chain.iter().find_map(|(config, build)| Some((*config, build.base_folder.as_deref()?)));
        for (config, build) in &chain {
            let (from, folder) =
                build.base_folder.as_deref().map(|folder| (*config, folder)).or(base).unwrap_or((*config, ""));
            for path in mapped(&build.aliases, spelling) {
                let in_own_folder = path.strip_prefix(OWN_FOLDER).map(|path| (own, path.to_owned()));
                found.push(in_own_folder.unwrap_or((from, join(folder, &path))));
            }
        }
        found.extend(base.map(|(config, folder)| (config, join(folder, spelling))));
    }
    let mut bundlers = r.files_with(keys::ALIASES.to_owned()).to_vec();
    bundlers.retain(|&config| index.info(config).code.has_references() && configures(index, config, file));
    bundlers.sort_by_key(|&config| Reverse(folder_of(index.path(config)).len()));
    for config in bundlers {
        for path in r.build(config).map(|build| mapped(&build.aliases, spelling)).unwrap_or_default() {
            // A helper may resolve the path from the project's folder, above that of the configuration.
            found.extend([(config, path.clone()), (config, join("..", &path))]);
        }
    }
    for (package, alias, folders) in FRAMEWORK_ALIASES.iter().filter(|(_, alias, _)| is_within(spelling, alias)) {
        let manifest = files_above(index, file, "package.json").next();
        let manifest = manifest.filter(|_| package.is_empty() || depends_on(r, file, package));
        found.extend(
            manifest
                .into_iter()
                .flat_map(|it| folders.iter().map(move |folder| (it, join(folder, &spelling[alias.len()..])))),
        );
    }
    found
}

fn configures(index: &Index, config: FileId, file: FileId) -> bool {
    let folder = folder_of(index.path(config));
    let project = if CONFIG_FOLDERS.contains(&name_of(folder)) { folder_of(folder) } else { folder };
    index.root_of(config) == index.root_of(file) && (project.is_empty() || is_within(index.path(file), project))
}

fn compiler_configs<'a>(r: &Resolver<'a>, file: FileId) -> impl Iterator<Item = FileId> {
    files_above(r.index, file, "tsconfig.json").chain(files_above(r.index, file, "jsconfig.json")).take(MAX_CONFIGS)
}

/// A compiler's configuration, and then those that it extends or refers to.
fn inherited<'a>(r: &Resolver<'a>, own: FileId) -> Vec<(FileId, &'a Build)> {
    let mut chain = Vec::new();
    let mut ahead = vec![own];
    while let Some(config) = ahead.pop().filter(|_| chain.len() < MAX_CONFIGS) {
        let Some(build) = r.build(config).filter(|_| chain.iter().all(|(seen, _)| *seen != config)) else { continue };
        chain.push((config, build));
        ahead.extend(build.extends.iter().filter_map(|path| extended(r, config, path)));
    }
    chain
}

/// The configuration that `path` names: beside `config`, or in a package of the workspace.
fn extended(r: &Resolver<'_>, config: FileId, path: &str) -> Option<FileId> {
    let beside = |from: FileId, path: &str| {
        let spellings = [path.to_owned(), format!("{path}.json"), join(path, "tsconfig.json")];
        spellings.iter().find_map(|path| r.index.find_beside(from, path))
    };
    beside(config, path).or_else(|| {
        let (package, subpath) = split_package(path);
        let manifest = r.package_file(config, "package.json", package)?;
        let exported =
            r.build(manifest).map(|build| mapped(&build.exports, &format!(".{subpath}"))).unwrap_or_default();
        exported.iter().find_map(|path| beside(manifest, path)).or_else(|| beside(manifest, &format!(".{subpath}")))
    })
}

/// What the compiler tries between an imported path and its extension.
pub fn suffixes<'a>(r: &Resolver<'a>, file: FileId) -> &'a [String] {
    let own = compiler_configs(r, file).next().filter(|_| !r.index.is_installed(file));
    let mut lists = own.into_iter().flat_map(|own| inherited(r, own)).map(|(_, build)| &build.suffixes[..]);
    lists.find(|suffixes| !suffixes.is_empty()).unwrap_or_default()
}

/// The sources of which the build of a package makes the file at `path`.
pub fn sources_of(r: &Resolver<'_>, manifest: FileId, path: &str) -> Vec<String> {
    let configs =
        ["tsconfig.json", "tsconfig.build.json", "tsconfig.lib.json"].map(|name| r.index.find_beside(manifest, name));
    configs
        .into_iter()
        .flatten()
        .filter_map(|config| r.build(config))
        .flat_map(|build| mapped(&build.outputs, path))
        .collect()
}

/// Whether a manifest above `file` asks for `package`.
pub fn depends_on(r: &Resolver<'_>, file: FileId, package: &str) -> bool {
    let asks_for_it = |manifest| r.build(manifest).is_some_and(|build| build.origins_of(package).next().is_some());
    files_above(r.index, file, "package.json").any(asks_for_it)
}
