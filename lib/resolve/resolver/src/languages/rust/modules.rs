//! Rust's tree of modules and crates, worked out from `mod` declarations and Cargo manifests.

use cx_facts::Origin;
use cx_record::path::{ancestors, folder_of, join, name_of, stem_of};
use cx_store::{INSTALLED_ROOT, PackageCache};

use crate::paths::{files_above, nearest, with_stem};
use crate::prelude::*;

/// The module that `mod name;` or `mod name { ... }` declares.
pub fn declared(r: &Resolver<'_>, def: DefRef) -> Option<Module> {
    if !r.def(def).flags.has(Flags::DECLARATION) {
        return Some(Module::Inline(def));
    }
    let outline = r.outline(def.file);
    if let Expr::Module(path) = r.expr(def.file, r.def(def).value) {
        return r.index.find_beside(def.file, outline.name(*path)).map(Module::File);
    }
    let nested = outline.qualified(def.id).join("/").replace("r#", "");
    // Only `mod.rs` and the root of a crate keep their modules beside them.
    let mut folders = [join(stem_of(r.index.path(def.file)), &nested), nested];
    if is_target(r, def.file) {
        folders.reverse();
    }
    let mut candidates = folders.iter().flat_map(|path| [format!("{path}.rs"), format!("{path}/mod.rs")]);
    candidates.find_map(|path| r.index.find_beside(def.file, &path).filter(|&file| file != def.file)).map(Module::File)
}

fn around(r: &Resolver<'_>, def: DefRef) -> Module {
    let outer = r.outline(def.file).lineage(def.id).skip(1).map(|id| DefRef { id, ..def });
    outer.into_iter().find(|outer| r.def(*outer).kind == Kind::Module).map_or(Module::File(def.file), Module::Inline)
}

/// The modules that declare a module. Several crates may share a file.
pub fn parents<'a>(r: &Resolver<'a>, module: &Module) -> Meaning<'a> {
    match module {
        Module::Inline(def) => Meaning::module(around(r, *def)),
        Module::File(file) => {
            r.remember_about(*file, "parents", || Meaning::any_module(declaring(r, *file)).unwrap_or_default())
        }
        _ => Meaning::Unknown,
    }
}

/// Whether the manifest of its package, or Cargo's layout, makes a file the root of a crate.
fn is_target(r: &Resolver<'_>, file: FileId) -> bool {
    let (index, path) = (r.index, r.index.path(file));
    let Some(manifest) = files_above(index, file, "Cargo.toml").next() else { return false };
    let inside = path[folder_of(index.path(manifest)).len()..].trim_start_matches('/');
    let is_found_by_layout = matches!(
        inside.split('/').collect::<Vec<_>>()[..],
        ["build.rs"]
            | ["src", "main.rs"]
            | ["src", "bin", _]
            | ["src", "bin", _, "main.rs"]
            | ["examples" | "tests" | "benches", _]
            | ["examples" | "tests" | "benches", _, "main.rs"]
    );
    let Some(build) = r.build(manifest) else { return is_found_by_layout };
    let mut listed = build.library.iter().map(|library| &library.root_file).chain(&build.programs);
    is_found_by_layout || listed.any(|target| join("", target) == inside)
}

/// The modules that declare a file. One that a macro declares is taken to be where convention puts it.
fn declaring(r: &Resolver<'_>, file: FileId) -> Vec<Module> {
    let (index, path) = (r.index, r.index.path(file));
    let (folder, name) = match stem_of(path) {
        "mod" => (folder_of(folder_of(path)), name_of(folder_of(path))),
        stem => (folder_of(path), stem),
    };
    let root = index.root_of(file);
    let conventional = |folder: &str| {
        let paths = [join(folder, "mod.rs"), format!("{folder}.rs"), join(folder, "lib.rs"), join(folder, "main.rs")];
        paths
            .into_iter()
            .filter_map(|path| index.find_file(root, &path))
            .filter(|&other| other != file)
            .collect::<Vec<_>>()
    };
    let is_root = is_target(r, file) || matches!(name, "lib" | "main" | "build") && !declares_itself(r, file);
    if is_root && matches!(name, "lib" | "main") {
        return Vec::new();
    }
    let is_near = |other: &FileId| index.root_of(*other) == root && folder_of(index.path(*other)) == folder;
    let near = index.files_with(cx_store::Field::Defined, name).into_iter().filter(is_near);
    let mut modules = Vec::new();
    for other in ancestors(folder).take(3).flat_map(conventional).chain(near) {
        let declarations = r.outline(other).defs().filter(|(_, def)| def.kind == Kind::Module);
        let mut declarations = declarations.map(|(id, _)| DefRef { file: other, id });
        let is_it = |def: &DefRef| {
            let may_be_it = r.name_of(*def).trim_start_matches("r#") == name || r.def(*def).value != ExprId::UNKNOWN;
            may_be_it && declared(r, *def) == Some(Module::File(file))
        };
        modules.extend(declarations.find(is_it).map(|def| around(r, def)));
    }
    if modules.is_empty() && !is_root {
        modules.extend(conventional(folder).into_iter().map(Module::File));
    }
    modules
}

/// Whether a file named like the root of a crate is an ordinary module after all.
fn declares_itself(r: &Resolver<'_>, file: FileId) -> bool {
    r.index.find_beside(file, "mod.rs").is_some()
}

/// The roots of the crates that a file is part of. Never empty.
pub fn crate_roots(r: &Resolver<'_>, file: FileId) -> Vec<FileId> {
    let mut modules = vec![Module::File(file)];
    let mut next = 0;
    let mut roots = Vec::new();
    while let Some(module) = modules.get(next).cloned() {
        let above = parents(r, &module);
        if let (Module::File(root), false) = (module, above.is_inside()) {
            roots.push(root);
        }
        for parent in above.modules() {
            modules.extend((!modules.contains(parent)).then(|| parent.clone()));
        }
        next += 1;
    }
    if roots.is_empty() { vec![file] } else { roots }
}

/// A crate that was not found. Without a manifest that asks for it, it may be in a folder of its name.
pub fn missing_crate<'a>(r: &Resolver<'a>, file: FileId, name: &'a str) -> Meaning<'a> {
    let index = r.index;
    let is_published = |origin: &Origin| !matches!(origin, Origin::Folder(_));
    let asks_for_it = |manifest| r.build(manifest).is_some_and(|build| build.origins_of(name).any(is_published));
    let is_standard =
        "std core alloc proc_macro test bool char str f32 f64 isize usize i8 i16 i32 i64 i128 u8 u16 u32 u64 u128";
    if !name.starts_with(char::is_lowercase)
        || is_listed(is_standard, name)
        || files_above(index, file, "Cargo.toml").any(asks_for_it)
    {
        return Meaning::outside(name);
    }
    let guess = || {
        let is_named_so =
            |root: &FileId| name_of(folder_of(index.path(*root)).trim_end_matches("/src")).replace('-', "_") == name;
        let roots = with_stem(index, "lib").filter(is_named_so).collect();
        Meaning::any_module(nearest(index, file, roots).into_iter().map(Module::File))
    };
    r.guesses_modules.then(guess).flatten().unwrap_or_else(|| r.unfound(name))
}

/// The root of the library crate that `file` knows as `name`.
pub fn external_crate(r: &Resolver<'_>, file: FileId, name: &str) -> Option<FileId> {
    if !name.starts_with(char::is_lowercase) || matches!(name, "std" | "core" | "alloc") {
        return None;
    }
    let library = |manifest: FileId| r.index.find_beside(manifest, &r.build(manifest)?.library.as_ref()?.root_file);
    let mut package = name;
    for manifest in files_above(r.index, file, "Cargo.toml") {
        let Some(build) = r.build(manifest) else { continue };
        // Where a package is listed under several other names, the first counts.
        for origin in build.origins_of(name).rev() {
            if let Origin::Renamed(published) = origin {
                package = published;
            }
        }
        if let Some(Origin::Folder(folder)) = build.origins_of(name).find(|it| matches!(it, Origin::Folder(_))) {
            return library(r.index.find_beside(manifest, &join(folder, "Cargo.toml"))?);
        }
        if build.library.as_ref().is_some_and(|own| own.name.as_deref() == Some(name)) {
            return library(manifest);
        }
    }
    let is_library_name =
        |manifest: &FileId| r.build(*manifest).and_then(|it| it.library.as_ref()?.name.as_deref()) == Some(name);
    // The library of a package may have another name, by which its dependents then know it.
    let renamed = || r.files_with(keys::library(name)).iter().copied().find(is_library_name);
    let in_workspace =
        (!r.index.is_installed(file)).then(|| r.package_file(file, "Cargo.toml", package).or_else(renamed));
    library(in_workspace.flatten().or_else(|| installed_manifest(r, file, name, package))?)
}

/// The manifest of `package` in Cargo's registry, in the version that the lock file has. `file` knows it as `name`.
fn installed_manifest(r: &Resolver<'_>, file: FileId, name: &str, package: &str) -> Option<FileId> {
    let index = r.index;
    let registries = index.package_cache(PackageCache::CargoRegistry).filter(|_| r.reads_installed)?;
    let listed =
        files_above(index, file, "Cargo.toml").filter_map(|manifest| r.build(manifest)).flat_map(|it| &it.dependencies);
    let asked = Vec::from_iter(
        listed.filter(|one| one.name == name).map(|one| one.version.trim_start_matches(['=', '^', '~', '>', ' '])),
    );
    let any_lock = r.files_with(keys::DEPENDENCIES.to_owned());
    let any_lock = any_lock.iter().copied().filter(|&lock| name_of(index.path(lock)) == "Cargo.lock");
    let locks = files_above(index, file, "Cargo.lock").chain(any_lock).filter_map(|lock| r.build(lock)).take(1);
    let locked = locks
        .flat_map(|lock| &lock.dependencies)
        .filter(|one| !asked.is_empty() && one.name.replace('-', "_") == package);
    let is_asked_for = |version: &str| asked.iter().any(|asked| compatible_part(asked) == compatible_part(version));
    let chosen = locked.max_by_key(|one| is_asked_for(&one.version))?;
    let in_registry = |registry: &String| {
        index.find_file(
            INSTALLED_ROOT,
            &format!("{registries}/{registry}/{}-{}/Cargo.toml", chosen.name, chosen.version),
        )
    };
    index.installed_names(&registries).iter().find_map(in_registry)
}

/// A version up to its first part that is not zero. Cargo takes versions that share this as compatible.
fn compatible_part(version: &str) -> &str {
    let zeros = version.len() - version.trim_start_matches("0.").len();
    &version[..version[zeros..].find('.').map_or(version.len(), |dot| zeros + dot)]
}

/// The files of the installed crate of `file` that may have an `impl` block for the type `name`.
pub fn installed_files_with_impl(r: &Resolver<'_>, file: FileId, name: &str) -> Vec<FileId> {
    let index = r.index;
    let Some(manifest) = files_above(index, file, "Cargo.toml").next() else { return Vec::new() };
    let has_impl = |other: &FileId| {
        let lines = index.source(*other).text().lines();
        lines
            .map(str::trim_start)
            .any(|line| (line.starts_with("impl") || line.starts_with("for ")) && line.contains(name))
    };
    // The library need not be in `src`, and the folders beside it hold tests and examples.
    let home = folder_of(index.path(manifest));
    let inside = folder_of(index.path(file)).strip_prefix(home).unwrap_or_default();
    let folder = inside.split('/').find(|part| !part.is_empty()).map_or(home.to_owned(), |first| join(home, first));
    let sources = index.installed_below(&folder, ".rs", true);
    sources.into_iter().filter(|other| *other == file || has_impl(other)).collect()
}
