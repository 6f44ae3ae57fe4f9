//! Lists what a change does in each file: to symbols, to other names, to the text between them and to the file itself.

use std::ops::Range;

use cx_record::{ChangeKind, Kind};
use rayon::prelude::*;

use super::file_diff::FileDiff;
use super::matching::{Matching, SymbolAt};
use super::unbound::{self, Unbound};
use super::version::{Extent, Symbol, Version};
use crate::lines::Edit;

pub enum Change<'a> {
    File(ChangeKind),
    Symbol(SymbolChange<'a>),
    Deleted(&'a Symbol),
    Unbound(Unbound),
    Passage(Passage<'a>),
}

/// What has happened to a symbol that the new version has.
pub struct SymbolChange<'a> {
    pub kind: ChangeKind,
    pub new: &'a Symbol,
    pub old: Option<&'a Symbol>,
    /// The file that it was in, if it has left that file or its package.
    pub old_path: Option<&'a str>,
    pub has_new_signature: bool,
}

/// An edit outside the changed symbols.
pub struct Passage<'a> {
    /// In the new version.
    pub lines: Extent,
    /// Its first line.
    pub text: &'a str,
    pub is_removal: bool,
}

impl Change<'_> {
    /// Whether code elsewhere may have to follow.
    pub fn may_break_users(&self) -> bool {
        match self {
            Self::File(kind) => *kind != ChangeKind::Modified,
            Self::Symbol(symbol) => symbol.kind != ChangeKind::Modified || symbol.old_path.is_some(),
            Self::Deleted(_) | Self::Unbound(_) => true,
            Self::Passage(_) => false,
        }
    }
}

/// The changes in each of `files`. Each file has at least one.
pub fn of(files: &[FileDiff]) -> Vec<Vec<Change<'_>>> {
    let matching = Matching::of(files);
    (0..files.len()).into_par_iter().map(|nth| in_file(files, &matching, nth)).collect()
}

fn in_file<'a>(files: &'a [FileDiff], matching: &Matching<'a>, nth: usize) -> Vec<Change<'a>> {
    let file = &files[nth];
    let mut changes = Vec::new();
    // The edits on these lines are accounted for.
    let (mut old_covered, mut new_covered) = (Vec::new(), Vec::new());
    for (at, new) in SymbolAt::all(nth, &file.new) {
        let Some(change) = symbol_change(files, matching, at) else { continue };
        new_covered.push(new.extent);
        old_covered.extend(matching.origin(at).filter(|old| old.file == nth).map(|old| matching.old(old).extent));
        changes.push(Change::Symbol(change));
    }
    let is_deleted = |symbol| matching.destination(SymbolAt { file: nth, symbol }).is_none();
    for (at, old) in SymbolAt::all(nth, &file.old) {
        if matching.destination(at).is_none_or(|new| new.file != nth) {
            old_covered.push(old.extent);
        }
        if is_deleted(at.symbol) && !(old.is_detail() && old.parent.is_some_and(is_deleted)) {
            changes.push(Change::Deleted(old));
        }
    }
    if !matches!(file.kind, ChangeKind::Added | ChangeKind::Deleted) {
        changes.extend(unbound::in_file(file).into_iter().map(Change::Unbound));
        let edits = file.edits.iter().filter(|_| file.indexed.is_some());
        changes.extend(edits.filter_map(|edit| passage(file, edit, &old_covered, &new_covered)).map(Change::Passage));
    }
    if file.kind != ChangeKind::Modified || changes.is_empty() {
        changes.insert(0, Change::File(file.kind));
    }
    changes
}

/// `None` for a symbol that is as it was, or whose change goes without saying.
fn symbol_change<'a>(files: &'a [FileDiff], matching: &Matching<'a>, at: SymbolAt) -> Option<SymbolChange<'a>> {
    let file = &files[at.file];
    let new = &file.new.symbols[at.symbol];
    let Some(origin) = matching.origin(at) else {
        let is_in_added = new.parent.is_some_and(|symbol| matching.origin(SymbolAt { symbol, ..at }).is_none());
        let added = SymbolChange { kind: ChangeKind::Added, new, old: None, old_path: None, has_new_signature: false };
        return (!is_in_added || !new.is_detail()).then_some(added);
    };
    let (old, old_file) = (matching.old(origin), &files[origin.file]);
    let has_new_signature = matching.has_new_signature(old, new, file.new.lang);
    let has_new_package =
        new.parent.is_none() && old_file.old.package() != file.new.package() && !file.new.lang.package_is_folder();
    let is_reordered = || {
        let is_written = |line| file.written.binary_search(&line).is_ok();
        let has_same_line = old_file.old.source.line(old.line) == file.new.source.line(new.line);
        has_same_line && !new.is_implied && (new.extent.0..=new.extent.1).all(is_written)
    };
    let moves_with_parent = new.parent.is_some() && new.is_detail();
    let kind = if old.name() != new.name() && new.kind != Kind::Constructor {
        ChangeKind::Renamed
    } else if has_new_signature {
        ChangeKind::Signature
    } else if old.own_text != new.own_text {
        ChangeKind::Modified
    } else if !moves_with_parent && (origin.file != at.file || has_new_package || is_reordered()) {
        ChangeKind::Moved
    } else {
        return None;
    };
    let old_path = (old_file.old_path != file.path || has_new_package).then_some(old_file.old_path.as_str());
    Some(SymbolChange { kind, new, old: Some(old), old_path, has_new_signature })
}

fn passage<'a>(file: &'a FileDiff, edit: &Edit, old_covered: &[Extent], new_covered: &[Extent]) -> Option<Passage<'a>> {
    if let Some(lines) = uncovered(&file.new, &edit.new, new_covered) {
        return Some(Passage { lines, text: file.new.source.line(lines.0), is_removal: false });
    }
    let (removed, _) = uncovered(&file.old, &edit.old, old_covered)?;
    Some(Passage { lines: (edit.new.start, edit.new.start), text: file.old.source.line(removed), is_removal: true })
}

/// The first and last of `lines` that are in none of the `covered` extents.
fn uncovered(version: &Version, lines: &Range<u32>, covered: &[Extent]) -> Option<Extent> {
    let near = Vec::from_iter(covered.iter().filter(|(first, last)| *first < lines.end && lines.start <= *last));
    let mut open = lines.clone().filter(|line| {
        // Brackets and blank lines line up with those of any neighbour.
        let has_words = version.source.line(*line).contains(char::is_alphanumeric);
        has_words && !near.iter().any(|(first, last)| (first..=last).contains(&line))
    });
    let first = open.next()?;
    Some((first, open.next_back().unwrap_or(first)))
}
