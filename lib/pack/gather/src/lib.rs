//! Everything that a task needs, in the order in which a pack should take it.
//!
//! [`matches`] picks the functions that answer a question, or the files that [`likelihood`] expects a change to
//! concern. [`context`] adds what the [`kind`] of task calls for, such as the callers or an example. [`ask`] lets a
//! model go on from there.
//!
//! Internal to cx: the API may change in any release.

pub mod ask;
pub mod change;
mod context;
mod kind;
mod likelihood;
mod matches;
mod pick;
mod refactoring;

use std::collections::hash_map::Entry;
use std::sync::OnceLock;

use anyhow::Result;
use cx_note::{GatherNote, Notes};
use cx_record::{Area, Purpose, Record};
use cx_search::sem::{Form, Mode, Query, Search};
use cx_store::{FileId, Found, History, Index, Selection};
use rustc_hash::FxHashMap;

pub use kind::TaskKind;
pub use matches::DEFAULT_TOKENS;
pub use pick::Task;
use pick::{Gathering, Pick, whole_file};

/// What a pack takes for a file, on the safe side.
const BYTES_PER_TOKEN: f32 = 3.6;
const TOKENS_PER_LINE: f32 = 1.5;
const TOKENS_PER_FILE: f32 = 30.0;

/// The records for a task, whose `kind` is guessed if it is not given, and for a pack of `tokens`.
pub fn for_task(
    index: &mut Index,
    text: &str,
    kind: Option<TaskKind>,
    tokens: usize,
    selection: &Selection,
    notes: &mut Notes,
) -> Result<Vec<Record>> {
    let is_guessed = kind.is_none();
    let kind = kind.unwrap_or_else(|| TaskKind::guess(text));
    notes.remark(GatherNote::Kind { name: kind.to_string(), is_guessed });
    let change = if kind == TaskKind::Review { change::of_work_tree(index, notes)? } else { Vec::new() };
    let results = collect(index, &Task { text, kind, tokens, change }, selection, notes)?;
    Ok(Record::with_same_keys(results.into_iter().map(|found| found.record).collect()))
}

fn collect(index: &Index, task: &Task<'_>, selection: &Selection, notes: &mut Notes) -> Result<Vec<Found>> {
    let form = if task.kind == TaskKind::Understand { None } else { Some(Form::Task) };
    let query = Query::read(task.kind.subject(task.text), form);
    let history = OnceLock::new();
    let search = Search::run(index, query, Mode::Hybrid, &history, selection, notes)?;
    let gathering = Gathering { index, task, search, history: history.get_or_init(History::default) };

    let mut picks = Vec::new();
    if task.change.is_empty() {
        gathering.search.warn_if_weak(notes);
        picks = if task.kind == TaskKind::Understand { gathering.answers() } else { gathering.likely_files() };
    }
    picks.extend(gathering.context(&picks, notes));
    let mut results = by_priority(picks);
    results.extend(rest_if_it_fits(index, &results, task.tokens, selection, notes));
    selection.apply(index, &mut results, notes);
    if results.is_empty() {
        notes.remark(GatherNote::NoWordMatches);
    }
    Ok(results)
}

/// Of several picks of one place only the first stays. If it has no passages, it takes those of a later one.
fn by_priority(mut picks: Vec<Pick>) -> Vec<Found> {
    picks.sort_by(|a, b| b.priority.total_cmp(&a.priority));
    let mut positions = FxHashMap::default();
    let mut results: Vec<Found> = Vec::new();
    for Pick { found, .. } in picks {
        match positions.entry((found.file, found.record.line, found.record.col)) {
            Entry::Vacant(entry) => {
                entry.insert(results.len());
                results.push(found);
            }
            Entry::Occupied(entry) => {
                let first = &mut results[*entry.get()].record;
                first.passages = first.passages.take().or(found.record.passages);
            }
        }
    }
    results
}

/// Every other hand-written file, if all of them fit the budget.
fn rest_if_it_fits(
    index: &Index,
    chosen: &[Found],
    tokens: usize,
    selection: &Selection,
    notes: &mut Notes,
) -> Vec<Found> {
    let is_wanted = |file: &FileId| {
        let area = index.info(*file).area;
        !matches!(area, Area::Generated | Area::Vendored)
            && selection.filter.area.keeps_word(Some(area))
            && selection.file_rejection(index, *file).is_none()
    };
    let mut files = Vec::new();
    let mut total = 0.0;
    for file in index.files().filter(is_wanted) {
        let info = index.info(file);
        total += info.bytes as f32 / BYTES_PER_TOKEN + info.lines as f32 * TOKENS_PER_LINE + TOKENS_PER_FILE;
        if total > tokens as f32 {
            return Vec::new();
        }
        files.push(file);
    }
    notes.remark(GatherNote::AllFits { tokens, files: files.len() });
    files.retain(|file| chosen.iter().all(|found| found.file != *file));
    files.sort_by_key(|&file| index.info(file).area);
    let background = |file| Pick::new(0.0, Purpose::Background, whole_file(index, file, "it all fits")).found;
    files.into_iter().map(background).collect()
}
