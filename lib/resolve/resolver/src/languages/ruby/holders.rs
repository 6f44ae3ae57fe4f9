//! Ruby classes and modules by their full names, since any file may reopen one.

use std::collections::BTreeSet;

use cx_record::path::{ancestors, folder_of, name_of, stem_of};

use crate::memo;
use crate::prelude::*;

/// What is nested deeper than this is not looked for in other places.
const MAX_NESTING: usize = 24;

/// The project whose tests a file belongs to; `None` for any other file. The tests of two projects are not loaded
/// together, so classes of one name in them have nothing to do with each other.
pub fn suite(index: &Index, file: FileId) -> Option<(usize, &str)> {
    let is_test_folder = |folder: &&str| matches!(name_of(folder), "test" | "tests" | "spec");
    let project = || ancestors(folder_of(index.path(file))).filter(is_test_folder).last().map_or("", folder_of);
    (index.info(file).area == Area::Test).then(|| (index.root_of(file), project()))
}

/// Whether a full name leads to the definition.
pub fn is_reachable(index: &Index, def: DefRef) -> bool {
    let outline = index.outline(def.file);
    outline
        .lineage(def.id)
        .map(|id| outline.def(id))
        .enumerate()
        .all(|(depth, outer)| depth < MAX_NESTING && outer.is_symbol() && !outer.flags.has(Flags::LOCAL))
}

/// The constants written before a definition's name: `A` and `B` for `class A::B::C`.
fn written_prefix(outline: &Outline, id: DefId) -> Vec<&str> {
    let def = outline.def(id);
    if def.owner == NameId::NONE {
        return Vec::new();
    }
    if !def.kind.is_container() {
        return vec![outline.name(def.owner)];
    }
    let exprs = std::iter::successors(outline.exprs.get(def.owner_expr.index()), |expr| match expr {
        Expr::Member { of, .. } => outline.exprs.get(of.index()),
        _ => None,
    });
    let names = exprs.filter_map(|expr| match expr {
        Expr::Member { name, .. } | Expr::Name { name, .. } => Some(outline.name(*name)),
        _ => None,
    });
    let mut names: Vec<_> = names.collect();
    names.reverse();
    names
}

/// The parts of a definition's full name, its own last.
fn parts(index: &Index, def: DefRef) -> Vec<&str> {
    let outline = index.outline(def.file);
    let lineage: Vec<_> = outline.lineage(def.id).collect();
    let mut path = Vec::new();
    for id in lineage.into_iter().rev() {
        let prefix = written_prefix(outline, id);
        if let Some(first) = prefix.first() {
            // The prefix starts in the innermost module around it that has such a constant.
            while path
                .last()
                .is_some_and(|last: &&str| index.files_with(Field::Key, keys::member(last, first)).is_empty())
            {
                path.pop();
            }
        }
        path.extend(prefix);
        path.push(outline.name(outline.def(id).name));
    }
    path
}

pub fn full_name(index: &Index, def: DefRef) -> String {
    parts(index, def).join("::")
}

/// The key of the files that may define `name` in the class or module `holder`.
pub fn key(holder: &str, name: &str) -> String {
    keys::member(holder.rsplit("::").next().unwrap_or(holder), name)
}

/// The definitions of `name` directly in `holder`, which is empty for the top level. The main one comes first.
pub fn definitions(index: &Index, files: &[FileId], holder: &str, name: &str) -> Vec<DefRef> {
    let wanted: Vec<_> = holder.split("::").filter(|part| !part.is_empty()).chain([name]).collect();
    let files = files.iter().copied().filter(|&file| index.info(file).code == Lang::Ruby);
    let mut defs: Vec<_> = files
        .flat_map(|file| DefRef::named(index, file, name))
        .filter(|def| is_reachable(index, *def) && parts(index, *def) == wanted)
        .collect();
    defs.sort_by_cached_key(|def| {
        let path = index.path(def.file);
        let is_namesake = stem_of(path).replace('_', "").eq_ignore_ascii_case(name);
        (index.info(def.file).area != Area::Source, !is_namesake, path.matches('/').count(), *def)
    });
    defs
}

/// As [`definitions`], but with a class or module only once for each suite. A namespace may be opened in every file.
pub fn without_reopenings(index: &Index, files: &[FileId], holder: &str, name: &str) -> Vec<DefRef> {
    struct FirstOpenings(Vec<DefRef>);
    let work = || {
        let (mut defs, mut suites) = (definitions(index, files, holder, name), BTreeSet::new());
        defs.retain(|def| !def.get(index).kind.is_container() || suites.insert(suite(index, def.file)));
        FirstOpenings(defs)
    };
    memo::keep(index, format!("{holder}::{name}"), work, |_| true).0.clone()
}

/// Every place that opens the class or module `def`.
pub fn openings(index: &Index, def: DefRef) -> Vec<DefRef> {
    let full = full_name(index, def);
    let (holder, name) = full.rsplit_once("::").unwrap_or(("", &full));
    struct Openings(Vec<DefRef>);
    let work = || {
        let mut defs = definitions(index, &index.files_with(Field::Key, key(holder, name)), holder, name);
        defs.retain(|other| other.get(index).kind.is_container());
        Openings(defs)
    };
    let mut defs = memo::keep(index, full.clone(), work, |found| found.0.len() > memo::MANY).0.clone();
    if defs.iter().all(|other| suite(index, other.file).is_some()) {
        defs.retain(|other| suite(index, other.file) == suite(index, def.file));
    }
    if defs.contains(&def) { defs } else { vec![def] }
}
