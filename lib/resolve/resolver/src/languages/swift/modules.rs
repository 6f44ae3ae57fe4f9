//! Which module a Swift file is in, and what it sees at the top level.

use cx_record::path::folder_of;

use crate::paths::{distance, files_above};
use crate::prelude::*;

fn manifest(index: &Index, file: FileId) -> Option<FileId> {
    files_above(index, file, "Package.swift").next()
}

fn declares(index: &Index, manifest: FileId, target: &str) -> bool {
    DefRef::named(index, manifest, target).any(|def| def.get(index).kind == Kind::Module)
}

/// The target whose folder holds the file, as in `Sources/Target`. The files without one count as one module.
fn target_of(index: &Index, file: FileId) -> Option<&str> {
    let manifest = manifest(index, file)?;
    let below = folder_of(index.path(file)).strip_prefix(folder_of(index.path(manifest)))?;
    below.split('/').find(|folder| !folder.is_empty() && declares(index, manifest, folder))
}

pub fn is_in_module(index: &Index, file: FileId, module: &str) -> bool {
    match target_of(index, file) {
        Some(target) => target == module,
        None => manifest(index, file).is_some_and(|manifest| declares(index, manifest, module)),
    }
}

pub fn imported<'a>(r: &Resolver<'a>, file: FileId) -> impl Iterator<Item = &'a str> {
    let outline = r.outline(file);
    r.imports(file, None, "").filter_map(move |import| match outline.exprs.get(import.value.index())? {
        Expr::Module(name) => Some(outline.name(*name)),
        _ => None,
    })
}

/// Whether `file` may use `def`, which is not so if that or something around it is private to another file.
pub fn is_accessible(index: &Index, file: FileId, def: DefRef) -> bool {
    file == def.file
        || !def.get(index).flags.has(Flags::LOCAL) && !index.outline(def.file).inherits(def.id, Flags::FILE_PRIVATE)
}

/// The top-level definitions called `name`, in any module.
pub fn top_level(r: &Resolver<'_>, name: &str, space: Space) -> Vec<DefRef> {
    let files = r.files_defining(name);
    let files = files.iter().filter(|&&file| r.index.info(file).code == Lang::Swift);
    let defs = files.flat_map(|&file| r.defs_in(file, None, name));
    defs.filter(|def| space != Space::Type || r.def(*def).kind.is_type()).collect()
}

/// A name of the file's own module, or else of those that it imports.
pub fn global<'a>(r: &Resolver<'a>, file: FileId, name: &'a str, space: Space) -> Meaning<'a> {
    let index = r.index;
    let mut defs = top_level(r, name, space);
    defs.retain(|def| is_accessible(index, file, *def));
    if defs.is_empty() {
        return Meaning::outside(name);
    }
    defs.sort_by_key(|def| (def.file != file, distance(index, file, def.file)));
    let module = |file| (index.root_of(file), manifest(index, file), target_of(index, file));
    let those = |is_wanted: &dyn Fn(&DefRef) -> bool| Meaning::of(defs.iter().copied().filter(is_wanted));
    // Functions of one name are overloads, wherever in the module they are.
    those(&|def| def.file == file && !r.def(*def).kind.is_callable())
        .or_else(|| those(&|def| module(def.file) == module(file)))
        .or_else(|| those(&|def| imported(r, file).any(|module| is_in_module(index, def.file, module))))
        .unwrap_or_else(|| {
            // A public name may come by a module that exports another, or one that no manifest describes.
            let is_public = defs.iter().any(|def| r.def(*def).flags.has(Flags::PUBLIC));
            if is_public { Meaning::Unknown } else { Meaning::outside(name) }
        })
}
