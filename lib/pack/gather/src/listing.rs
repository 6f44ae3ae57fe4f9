//! Puts the picks in the order in which they are printed: file by file, and the likeliest first.

use cx_note::{GatherNote, Notes};
use cx_record::{Area, Purpose};
use cx_store::{FileId, Found, Index, Selection};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::pick::{Pick, whole_file};

/// What a pack takes for a file, on the safe side.
const BYTES_PER_TOKEN: f32 = 3.6;
const TOKENS_PER_LINE: f32 = 1.5;
const TOKENS_PER_FILE: f32 = 30.0;

/// Of several picks of one place only the first stays. A file's first record has its passages.
pub fn by_file(mut picks: Vec<Pick>) -> Vec<Found> {
    picks.sort_by(|a, b| b.priority.total_cmp(&a.priority));
    let mut positions = FxHashMap::default();
    let mut places = FxHashSet::default();
    let mut files: Vec<Vec<Found>> = Vec::new();
    for Pick { mut found, .. } in picks {
        let position = *positions.entry(found.file).or_insert(files.len());
        files.resize_with(files.len().max(position + 1), Vec::new);
        let passages = found.record.passages.take();
        if places.insert((found.file, found.record.line, found.record.col)) {
            files[position].push(found);
        }
        let first = &mut files[position][0].record;
        first.passages = first.passages.take().filter(|own| !own.is_empty()).or(passages);
    }
    files.concat()
}

/// Every other hand-written file, if all of them fit the budget.
pub fn rest_if_it_fits(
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
    if index.narrowed().is_some() {
        return Vec::new();
    }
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
