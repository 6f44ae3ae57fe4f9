//! What speaks for or against a file whatever the query, unless it asks for such files.

use cx_facts::Flags;
use cx_record::Area;
use cx_record::path::{folder_of, stem_of};
use cx_store::{FileId, Index};
use cx_text::{classify::is_changelog, twins};
use rustc_hash::FxHashMap;

use super::names::words_of;
use super::query::Query;
use super::weights::{Evidence, Signal};
use crate::standing::{is_aside, is_double};

const INNER_FOLDERS: [&str; 3] = ["internal", "detail", "impl"];

/// The signals that take no more than the table of files.
pub fn by_area(index: &Index, query: &Query, file: FileId, evidence: &mut Evidence) {
    let area = index.info(file).area;
    let is_asked_for = query.asks_for.contains(&area);
    match area {
        Area::Source => {}
        Area::Test if query.seeks_tests => evidence[Signal::Test] = -1.5,
        // "Test" is a word of many a question about source, so tests still do not lead.
        Area::Test => evidence[Signal::Test] = if is_asked_for { 0.3 } else { 1.0 },
        _ if is_asked_for => evidence[Signal::Area] = -0.3,
        // It has the words of every task, and changes with every file.
        Area::Doc if is_changelog(index.path(file)) => evidence[Signal::Area] = 2.0,
        Area::Generated | Area::Vendored => evidence[Signal::Area] = 1.3,
        Area::Doc | Area::Config => evidence[Signal::Area] = 1.0,
    }
}

pub fn by_shape(index: &Index, query: &Query, file: FileId, evidence: &mut Evidence) {
    let (path, outline) = (index.path(file), index.outline(file));
    let is_asked_for = |folder: &str| query.words().any(|(_, word)| word.len() > 2 && folder.starts_with(word));
    let lies_in = |is_kind: fn(&str) -> bool| folder_of(path).split('/').any(|it| is_kind(it) && !is_asked_for(it));
    let reasons = [
        (lies_in(is_aside), 1.0),
        (lies_in(|folder| INNER_FOLDERS.contains(&folder)), 0.8),
        (is_double(stem_of(path)) && !query.words().any(|(_, word)| is_double(word)), 1.0),
        // A program's entry file wires everything up, and so mentions everything.
        (stem_of(path) == "main" && !is_asked_for("main"), 0.5),
    ];
    evidence[Signal::Aside] = reasons.into_iter().filter(|(holds, _)| *holds).map(|(_, by)| by).fold(0.0, f32::max);
    evidence[Signal::Depth] = (path.matches('/').count() as f32).ln_1p();
    evidence[Signal::LongName] = ((words_of(twins::topic(path)).count().max(1) as f32 + 1.0) / 2.0).ln();
    let functions = outline
        .defs
        .iter()
        .filter(|def| def.kind.is_callable() && !def.flags.has(Flags::DECLARATION | Flags::LOCAL | Flags::IMPLIED));
    let has_code = outline.defs.iter().any(|def| def.is_symbol() && !def.flags.has(Flags::IMPLIED));
    let units = if has_code { functions.count() } else { index.info(file).chunk_count as usize };
    evidence[Signal::Substance] = (units as f32).ln_1p() / 5.0;
}

/// For each of `files`, those that share its name and place: its header, its source, its tests, and itself.
pub fn twins_of(index: &Index, files: &[FileId]) -> Vec<Vec<FileId>> {
    let key = |file: FileId| (index.root_of(file), twins::key(index.path(file)));
    let mut groups: FxHashMap<_, Vec<FileId>> = files.iter().map(|&file| (key(file), Vec::new())).collect();
    let names = rustc_hash::FxHashSet::from_iter(files.iter().map(|&file| twins::subject(index.path(file))));
    for file in index.files().filter(|&file| names.contains(twins::subject(index.path(file)))) {
        if let Some(group) = groups.get_mut(&key(file)) {
            group.push(file);
        }
    }
    files.iter().map(|&file| groups[&key(file)].clone()).collect()
}
