//! Which files an `#include` means, without knowing the compiler's search path.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use cx_record::path::{ancestors, folder_of, join, name_of, stem_of};
use rustc_hash::FxHashSet;

use super::include_graph::IncludeGraph;
use crate::memo;
use crate::paths::{distance, nearest, with_stem};
use crate::prelude::*;

/// A project's file of such a name is not what `<name.h>` means.
const SYSTEM_HEADERS: &str = "assert ctype endian errno fcntl float inttypes limits locale malloc math memory poll \
    pthread regex sched setjmp signal stdarg stdatomic stdbool stddef stdint stdio stdlib string strings syslog time \
    unistd wchar windows";
/// How many files are followed up from a fragment to the file that gives it its context.
const MAX_INCLUDERS: usize = 3;

type Files = Rc<FxHashSet<FileId>>;

/// What a file's includes mean. Most files lead to the same headers, so all resolvers of a query share these.
struct Direct(Vec<FileId>);

/// What one resolver has worked out about includes.
#[derive(Default)]
struct Includes {
    graph: RefCell<IncludeGraph>,
    transitive: Cache<FileId, Files>,
}

pub fn is_header(index: &Index, file: FileId) -> bool {
    !matches!(cx_text::classify::extension_of(index.path(file)).as_str(), "c" | "cc" | "cpp" | "cxx" | "m" | "mm")
}

/// The includes of a file, with their quotes or angle brackets.
fn spellings(index: &Index, file: FileId) -> impl Iterator<Item = &str> {
    let outline = index.outline(file);
    outline.imports.iter().filter_map(|import| match outline.exprs.get(import.value.index()) {
        Some(Expr::Module(spelling)) => Some(outline.name(*spelling)),
        _ => None,
    })
}

fn path_in(spelling: &str) -> &str {
    spelling.trim_matches(['"', '<', '>'])
}

/// Whether `file` seems to include `other` directly.
pub fn names(index: &Index, file: FileId, other: FileId) -> bool {
    let is_it = |path: &str| {
        name_of(path) == name_of(index.path(other)) && index.find_beside(file, path).is_none_or(|found| found == other)
    };
    spellings(index, file).map(path_in).any(is_it)
}

/// The files that include one that is called like `file`.
pub fn includers(index: &Index, file: FileId) -> Vec<FileId> {
    index.files_with(Field::Used, name_of(index.path(file)))
}

/// The file beside the includer. Else the search path decides between those below a folder above it and the others
/// whose path ends so, which come in that order.
pub fn find(r: &Resolver<'_>, from: FileId, spelling: &str) -> Vec<FileId> {
    let (index, path) = (r.index, path_in(spelling));
    let is_system = |stem: &str| SYSTEM_HEADERS.split(' ').any(|known| known == stem) || stem.starts_with("sys/");
    if spelling.starts_with('<') && path.strip_suffix(".h").map_or(!path.contains('.'), is_system) {
        return Vec::new();
    }
    if let Some(beside) = index.find_beside(from, path) {
        return vec![beside];
    }
    let below = |folder| index.find_file(index.root_of(from), &join(folder, path));
    let mut files: Vec<_> = ancestors(folder_of(index.path(from))).filter_map(below).collect();
    // `<Framework/Header.h>` names a product of the build, and no folder.
    let is_of_framework =
        spelling.starts_with('<') && index.info(from).code == Lang::ObjectiveC && path.starts_with(char::is_uppercase);
    let ending = if is_of_framework { name_of(path) } else { path.trim_start_matches(['.', '/']) };
    let is_candidate = |file: &FileId| {
        matches!(index.info(*file).code, Lang::C | Lang::Cpp | Lang::ObjectiveC)
            && index.path(*file).strip_suffix(ending).is_some_and(|start| start.is_empty() || start.ends_with('/'))
            && *file != from
            && !files.contains(file)
    };
    let others = with_stem(index, stem_of(path)).filter(is_candidate).collect();
    files.extend(nearest(index, from, others));
    // A copy in a dependency or among a test's fixtures is no rival of the project's own header.
    if let Some(area) = files.first().map(|&first| index.info(first).area.max(index.info(from).area)) {
        files.retain(|&file| index.info(file).area <= area);
    }
    files
}

/// Whether the project seems to have a header that is not in the workspace, such as a generated one.
pub fn has_missing(r: &Resolver<'_>, file: FileId) -> bool {
    spellings(r.index, file).any(|spelling| spelling.starts_with('"') && find(r, file, spelling).is_empty())
}

fn direct(r: &Resolver<'_>, file: FileId) -> Arc<Direct> {
    let work = || Direct(spellings(r.index, file).flat_map(|spelling| find(r, file, spelling)).collect());
    memo::keep(r.index, file.0.to_string(), work, |_| true)
}

/// The file, and all that it includes directly or not.
pub fn visible(r: &Resolver<'_>, file: FileId) -> Files {
    let includes = r.caches.of_language::<Includes>();
    let work = |_: &_| Rc::new(includes.graph.borrow_mut().reach(file, |next| direct(r, next).0.clone()));
    includes.transitive.get(file, work)
}

/// The file, its nearest includer, and so on up: a header may rely on what was included before it.
pub fn contexts<'r>(r: &'r Resolver<'_>, file: FileId) -> impl Iterator<Item = FileId> + 'r {
    let mut last = None;
    let next = move || {
        last = Some(match last {
            None => file,
            Some(inner) => {
                let mut outer = includers(r.index, inner);
                outer.sort_by_cached_key(|&outer| distance(r.index, inner, outer));
                outer.into_iter().find(|&outer| outer != file && direct(r, outer).0.contains(&inner))?
            }
        });
        last
    };
    std::iter::from_fn(next).take(1 + MAX_INCLUDERS)
}
