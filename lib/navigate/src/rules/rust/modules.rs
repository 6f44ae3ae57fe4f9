//! Rust's tree of modules and crates, worked out from `mod` declarations and Cargo manifests.

use cx_facts::{Expr, Flags};
use cx_record::Kind;
use cx_record::path::{ancestors, folder_of, join, name_of, stem_of};
use cx_store::FileId;

use crate::DefRef;
use crate::resolver::{Meaning, Module, Resolver, Value};
use crate::rules::{files_above, package_file};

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
    let folders = [join(stem_of(r.index.path(def.file)), &nested), nested];
    let mut candidates = folders.iter().flat_map(|path| [format!("{path}.rs"), format!("{path}/mod.rs")]);
    candidates.find_map(|path| r.index.find_beside(def.file, &path).filter(|&file| file != def.file)).map(Module::File)
}

fn around(r: &Resolver<'_>, def: DefRef) -> Module {
    let outer = r.outline(def.file).lineage(def.id).skip(1).map(|id| DefRef { id, ..def });
    outer.into_iter().find(|outer| r.def(*outer).kind == Kind::Module).map_or(Module::File(def.file), Module::Inline)
}

pub fn parent(r: &Resolver<'_>, module: &Module) -> Option<Module> {
    match module {
        Module::Inline(def) => Some(around(r, *def)),
        Module::File(file) => {
            match r.remember_about(*file, "parent", || declaring(r, *file).map(Meaning::module).unwrap_or_default()) {
                Meaning::Value(Value::Module(parent)) => Some(parent),
                _ => None,
            }
        }
        _ => None,
    }
}

/// The module that declares a file. One that a macro declares is taken to be where convention puts it.
fn declaring(r: &Resolver<'_>, file: FileId) -> Option<Module> {
    let (index, path) = (r.index, r.index.path(file));
    let (folder, name) = match stem_of(path) {
        "lib" | "main" | "build" if !declares_itself(r, file) => return None,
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
    let near = index
        .files_with(cx_store::Field::Defined, name)
        .into_iter()
        .filter(|&other| index.root_of(other) == root && folder_of(index.path(other)) == folder);
    let mut candidates = ancestors(folder).take(3).flat_map(conventional).chain(near);
    let declaration = candidates.find_map(|other| {
        let modules = r.outline(other).defs().filter(|(_, def)| def.kind == Kind::Module);
        modules.map(|(id, _)| DefRef { file: other, id }).find(|def| declared(r, *def) == Some(Module::File(file)))
    });
    declaration.map(|def| around(r, def)).or_else(|| conventional(folder).first().copied().map(Module::File))
}

/// Whether a file named like the root of a crate is an ordinary module after all.
fn declares_itself(r: &Resolver<'_>, file: FileId) -> bool {
    r.index.find_beside(file, "mod.rs").is_some()
}

pub fn crate_root(r: &Resolver<'_>, file: FileId) -> FileId {
    let chain = std::iter::successors(Some(Module::File(file)), |module| parent(r, module));
    chain
        .take(64)
        .filter_map(|module| if let Module::File(file) = module { Some(file) } else { None })
        .last()
        .unwrap_or(file)
}

/// The root of the library crate that `file` knows as `name`.
pub fn external_crate(r: &Resolver<'_>, file: FileId, name: &str) -> Option<FileId> {
    if !name.starts_with(char::is_lowercase) || matches!(name, "std" | "core" | "alloc") {
        return None;
    }
    let library = |manifest: FileId| r.index.find_beside(manifest, r.outline(manifest).setting("lib").next()?.1);
    let mut package = name;
    for manifest in files_above(r.index, file, "Cargo.toml") {
        let outline = r.outline(manifest);
        if let Some((_, path)) = outline.setting("path").find(|(dependency, _)| *dependency == name) {
            return library(r.index.find_beside(manifest, &join(path, "Cargo.toml"))?);
        }
        if outline.setting("lib").any(|(own, _)| own == name) {
            return library(manifest);
        }
        package =
            outline.setting("renamed").find(|(dependency, _)| *dependency == name).map_or(package, |(_, real)| real);
    }
    library(package_file(r, file, "Cargo.toml", package)?)
}
