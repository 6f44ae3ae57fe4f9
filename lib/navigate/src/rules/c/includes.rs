//! Which files an `#include` means, without knowing the compiler's search path.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use cx_facts::Expr;
use cx_record::Lang;
use cx_record::path::{ancestors, folder_of, join, name_of};
use cx_store::{Field, FileId, Index};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::resolver::Resolver;
use crate::rules::distance;

/// A project's file of such a name is not what `<name.h>` means.
const SYSTEM_HEADERS: &str = "assert ctype endian errno fcntl float inttypes limits locale malloc math memory poll \
    pthread regex sched setjmp signal stdarg stdatomic stdbool stddef stdint stdio stdlib string strings syslog time \
    unistd wchar windows";
/// How many files are followed up from a fragment to the file that gives it its context.
const MAX_INCLUDERS: usize = 3;

type Files = Rc<FxHashSet<FileId>>;

/// What one resolver has worked out about includes.
#[derive(Default)]
pub struct Includes<'a> {
    by_file_name: OnceCell<FxHashMap<&'a str, Vec<FileId>>>,
    direct: RefCell<FxHashMap<FileId, Rc<[FileId]>>>,
    transitive: RefCell<FxHashMap<FileId, Files>>,
}

pub fn is_header(index: &Index, file: FileId) -> bool {
    !matches!(cx_facts::classify::extension_of(index.path(file)).as_str(), "c" | "cc" | "cpp" | "cxx")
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

/// Beside the includer, below a folder above it, or else the nearest file whose path ends so.
pub fn find(r: &Resolver<'_>, from: FileId, spelling: &str) -> Option<FileId> {
    let (index, path) = (r.index, path_in(spelling));
    let is_system = |stem: &str| SYSTEM_HEADERS.split(' ').any(|known| known == stem) || stem.starts_with("sys/");
    if spelling.starts_with('<') && path.strip_suffix(".h").map_or(!path.contains('.'), is_system) {
        return None;
    }
    let below = |folder| index.find_file(index.root_of(from), &join(folder, path));
    let anywhere = || {
        let ending = format!("/{}", path.trim_start_matches(['.', '/']));
        let files = r.includes.by_file_name.get_or_init(|| files_by_name(index)).get(name_of(path))?;
        let files = files.iter().copied().filter(|&file| format!("/{}", index.path(file)).ends_with(&ending));
        files.filter(|&file| file != from).min_by_key(|&file| distance(index, from, file))
    };
    index.find_beside(from, path).or_else(|| ancestors(folder_of(index.path(from))).find_map(below)).or_else(anywhere)
}

fn files_by_name(index: &Index) -> FxHashMap<&str, Vec<FileId>> {
    let mut files = FxHashMap::<_, Vec<_>>::default();
    for file in index.files().filter(|&file| matches!(index.info(file).lang, Lang::C | Lang::Cpp)) {
        files.entry(name_of(index.path(file))).or_default().push(file);
    }
    files
}

/// Whether the project seems to have a header that is not in the workspace, such as a generated one.
pub fn has_missing(r: &Resolver<'_>, file: FileId) -> bool {
    spellings(r.index, file).any(|spelling| spelling.starts_with('"') && find(r, file, spelling).is_none())
}

fn direct(r: &Resolver<'_>, file: FileId) -> Rc<[FileId]> {
    let work = || spellings(r.index, file).filter_map(|spelling| find(r, file, spelling)).collect();
    r.includes.direct.borrow_mut().entry(file).or_insert_with(work).clone()
}

/// The file, and all that it includes directly or not.
pub fn visible(r: &Resolver<'_>, file: FileId) -> Files {
    let work = || {
        let (mut seen, mut queue) = (FxHashSet::from_iter([file]), vec![file]);
        while let Some(next) = queue.pop() {
            queue.extend(direct(r, next).iter().filter(|&&included| seen.insert(included)));
        }
        Rc::new(seen)
    };
    r.includes.transitive.borrow_mut().entry(file).or_insert_with(work).clone()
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
                outer.into_iter().find(|&outer| outer != file && direct(r, outer).contains(&inner))?
            }
        });
        last
    };
    std::iter::from_fn(next).take(1 + MAX_INCLUDERS)
}
