//! The answer of `cx-diff`: the symbols that a change touches.

mod bindings;
mod check;
mod files;
pub mod git;
pub mod lines;
mod matching;
mod offered;
pub mod patch;
mod records;
mod repositories;
mod snapshot;
mod version;

use std::path::PathBuf;

use anyhow::{Result, bail};
use cx_facts::{Body, Outline};
use cx_language::Lang;
use cx_note::Notes;
use cx_record::path::{name_of, relative, to_text};
use cx_record::{ChangeKind, Kind, Record, Role};
use cx_store::{FileId, Index};
use cx_text::Decoded;
use rayon::prelude::*;

pub use check::check;
use files::{ChangedFile, Content};
use matching::Matching;
use version::Version;

/// `cx_syntax::extract`, which only the tools that link grammars have.
pub type Extract = fn(&str, Lang, &str) -> Option<(Outline, Body)>;

#[derive(Clone, Copy)]
pub struct Parser {
    pub extract: Extract,
    /// What `extract` needs: `cx_syntax::STACK_BYTES`.
    pub stack_bytes: usize,
}

/// Without a revision, the old side is HEAD, or nothing before the first commit.
#[derive(Clone, Debug, PartialEq)]
pub enum Comparison {
    WorkTree(Option<String>),
    Staged(Option<String>),
    /// What is staged, with the work tree.
    Unstaged,
    Between(String, String),
    /// `A...B`: what B has done since it left A.
    SinceFork(String, String),
    Patch(Vec<u8>),
}

impl Comparison {
    /// Reads operands as `git diff` does.
    pub fn of_revisions(revisions: &[String], is_staged: bool) -> Result<Self> {
        Ok(match revisions {
            [] | [_] if is_staged && !revisions.concat().contains("..") => Self::Staged(revisions.first().cloned()),
            _ if is_staged => bail!("--staged compares with one revision; give one or none"),
            [one] if let Some((other, new)) = one.split_once("...") => Self::SinceFork(other.into(), new.into()),
            [one] if let Some((old, new)) = one.split_once("..") => Self::Between(old.into(), new.into()),
            [] | [_] => Self::WorkTree(revisions.first().cloned()),
            [old, new] => Self::Between(old.clone(), new.clone()),
            _ => bail!("there are more than two revisions; give A, A B, A..B or A...B"),
        })
    }

    /// The comparison of its new side with the work tree, if those can differ.
    fn drift(&self) -> Option<Self> {
        match self {
            Self::Staged(_) => Some(Self::Unstaged),
            Self::Between(_, new) | Self::SinceFork(_, new) => Some(Self::WorkTree(Some(new.clone()))),
            Self::WorkTree(_) | Self::Unstaged | Self::Patch(_) => None,
        }
    }
}

pub struct Changed {
    /// `None` for a file that is gone, or that the index leaves out.
    pub file: Option<FileId>,
    pub record: Record,
}

/// A changed file. A version that does not exist, or has no text, is empty.
struct Compared {
    root: usize,
    location: PathBuf,
    /// Both from the current folder.
    path: String,
    old_path: String,
    kind: ChangeKind,
    is_binary: bool,
    indexed: Option<FileId>,
    old: Version,
    new: Version,
    /// The work tree's version, if that is not the new one.
    later: Option<Version>,
    edits: Vec<lines::Edit>,
}

/// The records of the work tree's change since HEAD, untracked files included.
pub fn of_work_tree(index: &Index, parser: Parser, notes: &mut Notes) -> Result<Vec<Changed>> {
    changes(index, &Comparison::WorkTree(None), parser, notes)
}

/// Source comes before tests and the rest, symbols before passages, and what can break a user first.
pub fn changes(index: &Index, comparison: &Comparison, parser: Parser, notes: &mut Notes) -> Result<Vec<Changed>> {
    changes_in(index, files::changed(index.workspace(), comparison, notes)?, parser)
}

fn changes_in(index: &Index, files: Vec<ChangedFile>, parser: Parser) -> Result<Vec<Changed>> {
    let pool = rayon::ThreadPoolBuilder::new().stack_size(parser.stack_bytes).build()?;
    let files: Vec<_> =
        pool.install(|| files.into_par_iter().filter_map(|file| compare(index, file, parser.extract)).collect());
    let matching = Matching::of(&files);
    let of_file = |nth| records::Report::new(index, &files, &matching, nth).records();
    let mut changed: Vec<_> = (0..files.len()).into_par_iter().flat_map_iter(of_file).collect();
    changed.sort_by_key(|Changed { record, .. }| {
        (record.area, record.role == Some(Role::Text), record.change_kind(), record.kind != Some(Kind::File))
    });
    Ok(changed)
}

fn compare(index: &Index, file: ChangedFile, extract: Extract) -> Option<Compared> {
    let ChangedFile { root, old, new } = file;
    let workspace = index.workspace();
    let (old_path, new_path) =
        (old.as_ref().or(new.as_ref())?.path.clone(), new.as_ref().or(old.as_ref())?.path.clone());
    let kind = match (&old, &new) {
        (None, _) => ChangeKind::Added,
        (_, None) => ChangeKind::Deleted,
        _ if old_path == new_path => ChangeKind::Modified,
        _ if name_of(&to_text(&old_path)) == name_of(&to_text(&new_path)) => ChangeKind::Moved,
        _ => ChangeKind::Renamed,
    };
    let location_of = |path: &PathBuf| workspace.roots[root].folder.join(path);
    // A patch that renames a file may not be applied yet.
    let here = [&new_path, &old_path].into_iter().find(|path| location_of(path).is_file()).unwrap_or(&new_path);
    let (location, indexed) = (location_of(here), index.find_file(root, &to_text(here)));
    // What the index leaves out, such as a file of secrets, is not quoted.
    let is_left_out = indexed.is_none() && location.exists() && kind != ChangeKind::Deleted;
    let shown = |location: &PathBuf| to_text(&relative(&workspace.current, location));
    let mut is_binary = false;
    let mut version = |content: Option<Content>, path: &PathBuf| {
        let path = to_text(path);
        let bytes = content.map(|content| content.bytes).unwrap_or_default();
        let decoded = cx_text::decode(&path, &bytes, workspace.config.encoding);
        is_binary |= decoded.is_none();
        let Decoded { text, misread_as } = decoded.filter(|_| !is_left_out).unwrap_or_default();
        if let Some(encoding) = misread_as {
            cx_store::misread::note(shown(&location), encoding);
        }
        match indexed.filter(|&file| index.path(file) == path && index.read_unmasked(file) == text) {
            Some(file) => (stored(index, file), true, text),
            None => (Version::parse(&path, text.clone(), extract), false, text),
        }
    };
    let ((old, _, old_text), (new, is_current, new_text)) = (version(old, &old_path), version(new, &new_path));
    Some(Compared {
        root,
        path: shown(&location),
        old_path: shown(&location_of(&old_path)),
        location,
        kind,
        is_binary,
        indexed,
        later: indexed.filter(|_| !is_current).map(|file| stored(index, file)),
        // From the real texts, so that a changed secret shows as a change.
        edits: lines::edits(&old_text, &new_text),
        old,
        new,
    })
}

fn stored(index: &Index, file: FileId) -> Version {
    let info = index.info(file);
    Version::new(info.lang, info.area, index.read_text(file), index.outline(file).clone(), index.body(file).clone())
}

/// How much two sorted lists share, in percent.
fn likeness(one: &[u64], other: &[u64]) -> u32 {
    let (mut shared, mut rest) = (0, other.iter().peekable());
    for item in one {
        while rest.next_if(|next| *next < item).is_some() {}
        shared += usize::from(rest.next_if_eq(&item).is_some());
    }
    (200 * shared).checked_div(one.len() + other.len()).unwrap_or(100) as u32
}
