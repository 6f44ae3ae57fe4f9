//! Finds the file that an import names: by relative path, by `tsconfig.json`, or as a package of the workspace.

use cx_record::path::join;

use crate::paths::{files_above, package_file};
use crate::prelude::*;

const ENDINGS: [&str; 9] = [".ts", ".tsx", ".d.ts", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs"];
const BUILD_FOLDERS: [&str; 4] = ["dist/", "lib/", "build/", "out/"];
const MAX_CONFIGS: usize = 16;

pub fn resolve(r: &Resolver<'_>, file: FileId, spelling: &str) -> Option<FileId> {
    if spelling.starts_with('.') {
        return source_at(r, file, spelling);
    }
    if spelling.starts_with('#') {
        return exported(r, files_above(r.index, file, "package.json").next()?, spelling);
    }
    // SvelteKit declares this alias in a generated file, which is not in the tree.
    let in_library = || {
        source_at(
            r,
            files_above(r.index, file, "package.json").next()?,
            &format!("src/lib{}", spelling.strip_prefix("$lib")?),
        )
    };
    configured(r, file, spelling).or_else(in_library).or_else(|| in_package(r, file, spelling))
}

pub fn without_ending(path: &str) -> &str {
    ENDINGS.iter().rev().find_map(|ending| path.strip_suffix(ending)).map_or(path, |stem| stem.trim_end_matches(".d"))
}

/// The name of a package, and the path inside it.
pub fn split_package(spelling: &str) -> (&str, &str) {
    let mut slashes = spelling.match_indices('/');
    spelling.split_at(slashes.nth(usize::from(spelling.starts_with('@'))).map_or(spelling.len(), |(at, _)| at))
}

/// The source file for `path`, seen from the folder of `from`. TypeScript imports name the compiled file.
fn source_at(r: &Resolver<'_>, from: FileId, path: &str) -> Option<FileId> {
    let stem = without_ending(path);
    let stems = [stem.to_owned(), format!("{path}/index")];
    let mut candidates = stems.iter().flat_map(|stem| ENDINGS.map(|ending| format!("{stem}{ending}")));
    candidates.find_map(|candidate| r.index.find_beside(from, &candidate)).or_else(|| r.index.find_beside(from, path))
}

fn configured(r: &Resolver<'_>, file: FileId, spelling: &str) -> Option<FileId> {
    let mut configs: Vec<_> =
        files_above(r.index, file, "tsconfig.json").chain(files_above(r.index, file, "jsconfig.json")).collect();
    let mut next = 0;
    while let Some(&config) = configs.get(next).filter(|_| next < MAX_CONFIGS) {
        next += 1;
        let Some(build) = r.build(config) else { continue };
        let base = build.base_folder.as_deref();
        let mut aliases: Vec<_> = build.aliases.iter().collect();
        aliases.sort_by_key(|alias| std::cmp::Reverse(alias.pattern.find('*').unwrap_or(usize::MAX)));
        let paths = aliases.iter().filter_map(|alias| alias.apply(spelling));
        let mut paths = paths.chain(base.map(|_| spelling.to_owned()));
        if let Some(found) = paths.find_map(|path| source_at(r, config, &join(base.unwrap_or(""), &path))) {
            return Some(found);
        }
        for path in &build.extends {
            let spellings = [path.to_owned(), format!("{path}.json"), format!("{path}/tsconfig.json")];
            if let Some(parent) = spellings
                .iter()
                .find_map(|path| r.index.find_beside(config, path))
                .filter(|parent| !configs.contains(parent))
            {
                configs.insert(next, parent);
            }
        }
    }
    None
}

fn in_package(r: &Resolver<'_>, file: FileId, spelling: &str) -> Option<FileId> {
    let (name, subpath) = split_package(spelling);
    let manifest = package_file(r, file, "package.json", name)?;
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

/// What a manifest's `exports`, `imports` or `main` map `subpath` to, in the sources where possible.
fn exported(r: &Resolver<'_>, manifest: FileId, subpath: &str) -> Option<FileId> {
    let mut targets = r.build(manifest)?.exports.iter().filter_map(|export| export.apply(subpath));
    targets.find_map(|target| {
        let target = target.trim_start_matches("./");
        let built = BUILD_FOLDERS.iter().find_map(|folder| target.strip_prefix(folder));
        built.and_then(|rest| source_at(r, manifest, &format!("src/{rest}"))).or_else(|| source_at(r, manifest, target))
    })
}
