//! Finds the file that an import names: by relative path, by an alias, or as a package.

use cx_record::path::{ancestors, folder_of, join};
use cx_store::INSTALLED_ROOT;

use super::configs;
use crate::paths::files_above;
use crate::prelude::*;

/// An implementation comes before its declarations.
const ENDINGS: [&str; 11] = [".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs", ".d.ts", ".d.mts", ".d.cts"];
const DECLARATION_ENDINGS: [&str; 3] = [".d.ts", ".d.mts", ".d.cts"];
const BUILD_FOLDERS: [&str; 4] = ["dist/", "lib/", "build/", "out/"];
/// React Native tries these before a file's extension.
const PLATFORMS: [&str; 4] = [".ios", ".android", ".native", ".web"];

/// The files that `spelling` may mean. There are several where each platform has its own.
pub fn resolve(r: &Resolver<'_>, file: FileId, spelling: &str) -> Vec<FileId> {
    // A bundler takes options after a question mark.
    let spelling = spelling.split('?').next().unwrap_or(spelling);
    let found = if spelling.starts_with('.') {
        variants_at(r, file, file, spelling)
    } else {
        let aliased =
            configs::aliased(r, file, spelling).into_iter().map(|(base, path)| variants_at(r, file, base, &path));
        let mut aliased = aliased.filter(|found| !found.is_empty());
        aliased.next().unwrap_or_else(|| Vec::from_iter(in_package(r, file, spelling)))
    };
    // TypeScript takes its types from the declarations beside a JavaScript file.
    let reads_types = r.index.info(file).code != Lang::JavaScript;
    found.into_iter().map(|found| declarations_of(r, found).filter(|_| reads_types).unwrap_or(found)).collect()
}

pub fn without_ending(path: &str) -> &str {
    ENDINGS.iter().rev().find_map(|ending| path.strip_suffix(ending)).unwrap_or(path)
}

pub fn is_declaration_file(path: &str) -> bool {
    DECLARATION_ENDINGS.iter().any(|ending| path.ends_with(ending))
}

fn beside(r: &Resolver<'_>, file: FileId, endings: &[&str]) -> Option<FileId> {
    let stem = without_ending(r.index.path(file));
    endings.iter().find_map(|ending| r.index.find_file(r.index.root_of(file), &format!("{stem}{ending}")))
}

/// The `.d.ts` file beside a JavaScript file.
pub fn declarations_of(r: &Resolver<'_>, file: FileId) -> Option<FileId> {
    (r.index.info(file).code == Lang::JavaScript).then(|| beside(r, file, &DECLARATION_ENDINGS))?
}

/// The JavaScript file beside a `.d.ts` file.
pub fn implementation_of(r: &Resolver<'_>, file: FileId) -> Option<FileId> {
    is_declaration_file(r.index.path(file)).then(|| beside(r, file, &[".js", ".jsx", ".mjs", ".cjs"]))?
}

/// The name of a package, and the path inside it.
pub fn split_package(spelling: &str) -> (&str, &str) {
    let mut slashes = spelling.match_indices('/');
    spelling.split_at(slashes.nth(usize::from(spelling.starts_with('@'))).map_or(spelling.len(), |(at, _)| at))
}

/// The file for `path` from the folder of `base`, with those for each platform.
fn variants_at(r: &Resolver<'_>, importer: FileId, base: FileId, path: &str) -> Vec<FileId> {
    let with_suffix = |suffix: &str| {
        let stems = [format!("{path}{suffix}"), format!("{path}/index{suffix}")];
        stems.iter().find_map(|stem| with_ending(r, base, stem))
    };
    let plain = source_at(r, base, path);
    let suffixes = configs::suffixes(r, importer);
    if plain.is_some() && suffixes.is_empty() && !configs::depends_on(r, importer, "react-native") {
        return Vec::from_iter(plain);
    }
    let mut found = Vec::new();
    for variant in suffixes.iter().map(String::as_str).chain(PLATFORMS).filter_map(with_suffix).chain(plain) {
        found.extend((!found.contains(&variant)).then_some(variant));
    }
    found
}

fn with_ending(r: &Resolver<'_>, from: FileId, stem: &str) -> Option<FileId> {
    // A package's declarations are what it offers. Its JavaScript is mostly bundled.
    let first = if r.index.is_installed(from) { &DECLARATION_ENDINGS[..] } else { &[] };
    first.iter().chain(&ENDINGS).find_map(|ending| r.index.find_beside(from, &format!("{stem}{ending}")))
}

/// The source file for `path`, seen from the folder of `from`. TypeScript imports name the compiled file.
fn source_at(r: &Resolver<'_>, from: FileId, path: &str) -> Option<FileId> {
    let is_folder = path.ends_with(['/', '.']);
    let as_package = || {
        let manifest = r.index.find_beside(from, &join(path, "package.json")).filter(|manifest| *manifest != from)?;
        r.nested(|| exported(r, manifest, "."))
    };
    (!is_folder)
        .then(|| with_ending(r, from, without_ending(path)))
        .flatten()
        .or_else(|| with_ending(r, from, &format!("{path}/index")))
        .or_else(|| r.index.find_beside(from, path))
        .or_else(as_package)
        .or_else(|| r.index.find_beside(from, &format!("{path}.vue")))
        .or_else(|| r.index.find_beside(from, &format!("{path}/index.vue")))
}

fn in_package(r: &Resolver<'_>, file: FileId, spelling: &str) -> Option<FileId> {
    if spelling.starts_with('#') {
        return exported(r, files_above(r.index, file, "package.json").next()?, spelling);
    }
    let (name, subpath) = split_package(spelling);
    let Some(manifest) = r.package_file(file, "package.json", name).filter(|_| !r.index.is_installed(file)) else {
        return installed(r, file, name, subpath);
    };
    let in_sources = || source_at(r, manifest, &format!("src{subpath}"));
    // An entry point is mostly a stub over built files, which are not in the tree.
    let entry = || exported(r, manifest, &format!(".{subpath}"));
    let is_source = |&file: &FileId| r.index.path(file).contains("src/");
    entry()
        .filter(is_source)
        .or_else(in_sources)
        .or_else(entry)
        .or_else(|| source_at(r, manifest, &format!(".{subpath}")))
}

/// A module in the nearest `node_modules` that has its package, or else in the package of its types.
fn installed(r: &Resolver<'_>, file: FileId, name: &str, subpath: &str) -> Option<FileId> {
    let importer = r.reads_installed.then(|| r.index.path_among_installed(file))?;
    let module_of = |package: &str, subpath: &str| {
        let manifest_in =
            |folder| r.index.find_file(INSTALLED_ROOT, &join(folder, &format!("node_modules/{package}/package.json")));
        let manifest = ancestors(folder_of(&importer)).find_map(manifest_in)?;
        exported(r, manifest, &format!(".{subpath}")).or_else(|| source_at(r, manifest, &format!(".{subpath}")))
    };
    let own = module_of(name, subpath);
    let has_types = |own: &FileId| r.index.info(*own).code == Lang::TypeScript;
    let types = || module_of(&format!("@types/{}", name.trim_start_matches('@').replace('/', "__")), subpath);
    own.filter(has_types).or_else(types).or(own)
}

/// What a manifest's `exports`, `imports` or `main` map `subpath` to, in the sources where possible.
fn exported(r: &Resolver<'_>, manifest: FileId, subpath: &str) -> Option<FileId> {
    let mut targets = configs::mapped(&r.build(manifest)?.exports, subpath);
    if r.index.is_installed(manifest) {
        targets.sort_by_key(|target| !is_declaration_file(target));
        return targets.iter().find_map(|target| source_at(r, manifest, target));
    }
    targets.iter().map(|target| target.trim_start_matches("./")).find_map(|target| {
        let built = BUILD_FOLDERS.iter().find_map(|folder| target.strip_prefix(folder));
        // Each format may have a folder of its own, as in `dist/esm/web.js`.
        let conventional = built.into_iter().chain(built.and_then(|rest| Some(rest.split_once('/')?.1)));
        let mut sources =
            configs::sources_of(r, manifest, target).into_iter().chain(conventional.map(|rest| format!("src/{rest}")));
        sources.find_map(|source| source_at(r, manifest, &source)).or_else(|| source_at(r, manifest, target))
    })
}
