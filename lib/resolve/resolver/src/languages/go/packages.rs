//! Finds the folder that an import path names, through `go.mod`, `go.work` and `vendor/`.

use cx_facts::Origin;
use cx_record::path::{ancestors, folder_of, is_within, join, name_of};
use cx_store::{INSTALLED_ROOT, PackageCache};

use crate::paths::files_above;
use crate::prelude::*;

pub fn find<'a>(r: &Resolver<'a>, file: FileId, path: &'a str) -> Meaning<'a> {
    let index = r.index;
    let (root, folder) = (index.root_of(file), folder_of(index.path(file)));
    let above = || files_above(index, file, "go.mod").take(1).chain(files_above(index, file, "go.work"));
    let manifests = r.caches.manifests.get((root, folder), |_| above().collect());
    let found = r.caches.imports.get((root, folder, path), |_| {
        manifests
            .first()
            .and_then(|&own| in_module(index, own, package_name(r, own), "", path))
            .or_else(|| manifests.iter().find_map(|&manifest| replaced(r, manifest, path)))
            .or_else(|| vendored(index, file, path))
            .or_else(|| in_other_module(r, file, path, true))
            .or_else(|| in_other_module(r, file, path, false))
            .or_else(|| in_module_cache(r, &manifests, path))
    });
    if let Some(found) = found {
        return found;
    }
    if !path.contains('.') || manifests.iter().any(|&manifest| is_required(r, manifest, path)) {
        return Meaning::outside(name_of(path));
    }
    // Without a `go.mod` the checkout is some folder of GOPATH, so the end of the path decides.
    let endings = std::iter::once(path).chain(path.match_indices('/').map(|(at, _)| &path[at + 1..]));
    let mut endings = endings.filter(|_| manifests.is_empty() || r.guesses_modules);
    endings.find_map(|end| package_at(index, index.root_of(file), end)).unwrap_or_else(|| r.unfound(name_of(path)))
}

/// The package `path`, if it is within `module`, which lies in `folder` as seen from `manifest`.
fn in_module<'a>(index: &Index, manifest: FileId, module: &str, folder: &str, path: &str) -> Option<Meaning<'a>> {
    if module.is_empty() || !is_within(path, module) {
        return None;
    }
    let base = join(folder_of(index.path(manifest)), folder);
    package_at(index, index.root_of(manifest), &join(&base, &path[module.len()..]))
}

fn replaced<'a>(r: &Resolver<'a>, manifest: FileId, path: &str) -> Option<Meaning<'a>> {
    r.build(manifest)?.dependencies.iter().find_map(|module| match &module.origin {
        Origin::Folder(folder) => in_module(r.index, manifest, &module.name, folder, path),
        _ => None,
    })
}

fn vendored<'a>(index: &Index, file: FileId, path: &str) -> Option<Meaning<'a>> {
    let vendored = format!("vendor/{path}");
    ancestors(folder_of(index.path(file)))
        .find_map(|above| package_at(index, index.root_of(file), &join(above, &vendored)))
}

/// The package in any module of the workspace: in the root of `file`, or else in the other roots.
fn in_other_module<'a>(r: &Resolver<'a>, file: FileId, path: &str, in_own_root: bool) -> Option<Meaning<'a>> {
    ancestors(path).find_map(|module| {
        let manifest = r.package_file(file, "go.mod", module)?;
        let is_in_own_root = r.index.root_of(manifest) == r.index.root_of(file);
        if is_in_own_root == in_own_root { in_module(r.index, manifest, module, "", path) } else { None }
    })
}

/// The package in the module cache, in the version that the project's `go.mod` asks for.
fn in_module_cache<'a>(r: &Resolver<'a>, manifests: &[FileId], path: &str) -> Option<Meaning<'a>> {
    let index = r.index;
    let cache = index.package_cache(PackageCache::GoModules).filter(|_| r.reads_installed)?;
    // The versions of the main module hold for its dependencies too.
    let of_workspace = r.files_with(keys::DEPENDENCIES.to_owned());
    let of_workspace = of_workspace.iter().filter(|&&manifest| name_of(index.path(manifest)) == "go.mod");
    let builds = manifests.iter().filter(|&&it| !index.is_installed(it)).chain(of_workspace).chain(manifests);
    builds.filter_map(|&manifest| r.build(manifest)).find_map(|build| {
        let modules =
            build.dependencies.iter().filter(|module| !module.version.is_empty() && is_within(path, &module.name));
        let module = modules.max_by_key(|module| (module.name.len(), module.origin != Origin::Registry))?;
        let source = if let Origin::Renamed(other) = &module.origin { other } else { &module.name };
        // The cache writes a capital as `!` and the small letter.
        let escape =
            |c: char| if c.is_ascii_uppercase() { format!("!{}", c.to_ascii_lowercase()) } else { c.to_string() };
        let folder = String::from_iter(format!("{source}@{}", module.version).chars().map(escape));
        package_at(index, INSTALLED_ROOT, &join(&join(&cache, &folder), &path[module.name.len()..]))
    })
}

fn is_required(r: &Resolver<'_>, manifest: FileId, path: &str) -> bool {
    let Some(build) = r.build(manifest) else { return false };
    ancestors(path).any(|module| module != package_name(r, manifest) && build.origins_of(module).next().is_some())
}

pub fn package_name<'a>(r: &Resolver<'a>, file: FileId) -> &'a str {
    r.outline(file).name(r.outline(file).package)
}

pub fn sources<'a>(index: &'a Index, root: usize, folder: &'a str) -> impl Iterator<Item = FileId> {
    index.files_in(root, folder).filter(move |&file| index.path(file).ends_with(".go"))
}

fn package_at<'a>(index: &Index, root: usize, folder: &str) -> Option<Meaning<'a>> {
    // A `replace` may lead into another root.
    let (root, folder) = index.follow(root, folder)?;
    sources(index, root, &folder).next()?;
    Some(Meaning::module(Module::Folder(root, folder.into())))
}
