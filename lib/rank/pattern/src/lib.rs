//! The house pattern: the siblings of a file or folder, the parts that they have, and the best one to copy.
//!
//! [`members`] lists who could be a sibling, [`family`] keeps those with parallel parts, and [`example`] ranks them.

mod example;
mod family;
mod label;
mod members;
mod names;
mod registration;
mod relation;
mod report;

use anyhow::{Context, Result, bail};
use cx_note::{Notes, PatternNote};
use cx_record::Record;
use cx_record::path::{locate, to_text};
use cx_store::{FileId, Index, Selection};

use family::Family;
use members::Target;
pub use relation::{PatternRelation, narrow};
use report::Report;

/// The records for the file or folder at `operand`, which need not exist if its folder does.
pub fn of(index: &Index, operand: &str, selection: &Selection, notes: &mut Notes) -> Result<Vec<Record>> {
    let target = locate_target(index, operand)?;
    let Some(family) = ranked_family(index, &target) else {
        notes.remark(PatternNote::NoSiblings { path: operand.to_owned() });
        return Ok(Vec::new());
    };
    let report = Report::new(index, target.root, &family, registration::find(index, &family));
    report.summarise(notes);
    let mut results = report.records();
    selection.apply(index, &mut results, notes);
    Ok(results.into_iter().map(|found| found.record).collect())
}

/// The files of the best example for `file`, starting with its counterpart. Empty if it has no siblings.
pub fn example_for(index: &Index, file: FileId) -> Vec<FileId> {
    let target = Target { root: index.root_of(file), path: index.path(file).to_owned(), is_folder: false };
    let Some(family) = ranked_family(index, &target) else { return Vec::new() };
    let mut files: Vec<_> = family.files_of(&family.siblings[0]).collect();
    let counterpart = family.siblings[0].files.get(&names::flat(&target.path));
    files.sort_by_key(|file| Some(file) != counterpart);
    files
}

fn ranked_family(index: &Index, target: &Target) -> Option<Family> {
    let mut family = Family::of(index, target)?;
    example::rank(index, &mut family);
    Some(family)
}

fn locate_target(index: &Index, operand: &str) -> Result<Target> {
    if operand.is_empty() {
        bail!("the path is empty; name a file or folder");
    }
    let workspace = index.workspace();
    let named = locate(&workspace.current, operand);
    index.denied().refuse(&named, operand)?;
    let as_new =
        || Some(named.parent()?.canonicalize().ok().filter(|folder| folder.is_dir())?.join(named.file_name()?));
    let location = (named.canonicalize().ok().or_else(as_new))
        .with_context(|| format!("{operand}: neither it nor its folder exists; name a path in an existing folder"))?;
    let is_folder =
        location.is_dir() || !location.exists() && (operand.ends_with('/') || location.extension().is_none());
    let inside = |root: usize| Some((root, to_text(location.strip_prefix(&workspace.roots[root].folder).ok()?)));
    match (0..workspace.roots.len()).filter_map(inside).min_by_key(|(_, path)| path.len()) {
        None => bail!("{operand} is outside the workspace; run cx there, or add it with `cx-index --add`"),
        Some((_, path)) if path.is_empty() => {
            bail!("{operand} is a whole root, which has no siblings; name a file or folder in it")
        }
        Some((root, path)) => Ok(Target { root, path, is_folder }),
    }
}
