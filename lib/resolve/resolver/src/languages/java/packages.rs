//! The packages that Java, Kotlin and Scala share.

use std::cmp::Reverse;

use crate::paths::distance;
use crate::prelude::*;

pub fn package_of<'a>(r: &Resolver<'a>, file: FileId) -> &'a str {
    r.outline(file).name(r.outline(file).package)
}

/// The top-level definitions called `name` in a package. Of several copies of a type, that nearest to `from`.
pub fn in_package(r: &Resolver<'_>, package: &str, name: &str, from: Option<FileId>) -> Vec<DefRef> {
    let is_in_package =
        |&file: &FileId| r.index.info(file).code.mixes_with(Lang::Java) && package_of(r, file) == package;
    let files = r.files_defining(name);
    let mut defs: Vec<_> =
        files.iter().copied().filter(is_in_package).flat_map(|file| r.defs_in(file, None, name)).collect();
    let is_standard = package.starts_with("java.") || package.starts_with("kotlin.") || package.is_empty();
    if defs.is_empty() && r.reads_installed && name.starts_with(char::is_uppercase) && !is_standard {
        return super::source_jars::find(r, package, name).map(|file| r.defs_in(file, None, name)).unwrap_or_default();
    }
    if let Some(from) = from {
        // What Kotlin calls private belongs to its file.
        defs.retain(|def| {
            r.index.info(def.file).code != Lang::Kotlin || r.def(*def).flags.has(Flags::PUBLIC) || def.file == from
        });
        let types = defs.iter().filter(|def| r.def(**def).kind.is_type());
        // Between equally near Kotlin classes, that of the same platform (`jvmMain` for `jvmTest`), else the `expect` one.
        let remoteness = |def: &&DefRef| {
            let (is_elsewhere, shared, depth) = distance(r.index, from, def.file);
            let paths = r.index.path(from).bytes().zip(r.index.path(def.file).bytes());
            let alike = (r.index.info(def.file).code == Lang::Kotlin)
                .then(|| paths.take_while(|(ours, theirs)| ours == theirs).count());
            (is_elsewhere, shared, Reverse(alike), !r.def(**def).flags.has(Flags::DECLARATION), depth)
        };
        let nearest = types.min_by_key(remoteness).map(|def| def.file);
        defs.retain(|def| !r.def(*def).kind.is_type() || Some(def.file) == nearest);
    }
    defs
}

/// As [`in_package`], but only types.
pub fn class_in<'a>(r: &Resolver<'a>, package: &str, name: &str, from: Option<FileId>) -> Option<Meaning<'a>> {
    Meaning::of(in_package(r, package, name, from).into_iter().filter(|def| r.def(*def).kind.is_type()))
}
