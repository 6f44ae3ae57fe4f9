//! Finds the indexed file that another program means by a path, which may start in another folder or on another machine.

use cx_facts::keys;
use cx_language::conventions::files::INSTALLED_FOLDERS;
use cx_record::Record;
use cx_record::path::{folder_of, join, locate_loosely, name_of, to_text};
use cx_store::{Field, FileId, FileSet, Index};
use cx_text::classify::lang_of;

/// Finds a path that git printed from the top of the repository, or cut short to `.../name`.
pub fn find_listed(index: &Index, path: &str) -> Option<FileSet> {
    if let Some(end) = path.strip_prefix("...").filter(|end| end.starts_with('/')) {
        let namesakes = index.files_called(name_of(path)).into_iter();
        return only(namesakes.filter(|&file| index.path(file).ends_with(end))).map(FileSet::File);
    }
    let top = cx_git::repository_around(&index.workspace().current).filter(|_| !index.is_published())?;
    let location = Some(locate_loosely(top, path)).filter(|location| location.exists())?;
    index.select(&to_text(&location)).ok()
}

/// Finds a place in a log. A file that is not indexed is never meant, nor one of several that fit alike.
pub fn find_logged(index: &Index, record: &Record) -> Option<FileId> {
    let path = record.path.replace('\\', "/");
    let called = index.files_called(name_of(&path));
    let namesakes = || called.iter().copied();
    let has_line = |file: &FileId| record.line <= index.info(*file).lines;
    if !record.within.is_empty() {
        return only(namesakes().filter(has_line).filter(|&file| is_in_package(index, file, &record.within)));
    }
    if index.exists(&record.path) {
        return indexed_file(index, &record.path);
    }
    let tidy = format!("/{}", join("", &path).trim_start_matches("../"));
    // Where packages are folders, a log may have a module's path for its folder. A dependency's has its version.
    let has_module = folder_of(&tidy).contains('.') && !path.contains('@') && lang_of(&path, "").package_is_folder();
    let is_absolute = path.starts_with('/') || path.contains(":/") || has_module;
    let fitting = Vec::from_iter(namesakes().filter(|&file| may_end_in(&tidy, index.path(file))));
    match fitting.iter().map(|&file| index.path(file).len()).max() {
        // A relative path with more folders than a file's own is another file's.
        Some(length) if is_absolute || length + 1 == tidy.len() || path.contains("/./") => {
            only(fitting.into_iter().filter(|&file| index.path(file).len() == length).filter(has_line))
        }
        _ if is_absolute => None,
        _ => only(namesakes().filter(has_line).filter(|&file| index.path(file).ends_with(&tidy))),
    }
}

pub fn indexed_file(index: &Index, path: &str) -> Option<FileId> {
    if let Ok(FileSet::File(file)) = index.select(path) { Some(file) } else { None }
}

/// Whether a logged path ends in the path of an indexed file, and does not lie in an installed library.
fn may_end_in(logged: &str, indexed: &str) -> bool {
    let start = logged.strip_suffix(indexed).filter(|start| start.ends_with('/'));
    start.is_some_and(|start| !INSTALLED_FOLDERS.iter().any(|folder| start.contains(folder)))
}

fn only(mut files: impl Iterator<Item = FileId>) -> Option<FileId> {
    files.next().filter(|_| files.next().is_none())
}

fn is_in_package(index: &Index, file: FileId, package: &str) -> bool {
    let by_folder = format!("/{}", folder_of(index.path(file))).ends_with(&format!("/{}", package.replace('.', "/")));
    by_folder || index.files_with(Field::Key, keys::package(package)).contains(&file)
}

/// Puts a place from a log in cx's terms: a test's name becomes its place, and a column counts bytes.
pub fn placed(index: &Index, file: FileId, mention: &Record) -> Record {
    let mut record = Record { path: index.shown_path(file), line: mention.line, ..Record::default() };
    if !mention.symbol.is_empty() {
        let (outline, names) = (index.outline(file), Vec::from_iter(mention.symbol.split('.')));
        let namesakes = index.defs_named(file, names[names.len() - 1]);
        // A test may be inherited by the class that it ran in.
        let test = namesakes.iter().find(|&&id| outline.qualified(id).ends_with(&names)).or(namesakes.first());
        if let Some(&test) = test {
            (record.line, record.col) = index.source(file).position(outline.def(test).at);
        }
    } else if mention.col != 0 {
        let before = index.source(file).line(mention.line).chars().take(mention.col as usize - 1);
        record.col = 1 + before.map(char::len_utf8).sum::<usize>() as u32;
    }
    record
}
