//! The answer of `cx-refs --untouched` and `cx-diff --check`: what a change has yet to reach.
//!
//! Only the work tree is indexed, so all that is known of the old code is what the change's records say. Two searches
//! make the answer. `occurrences` goes through every place that spells a name which the change has `removed`, and
//! `obligations` follows each changed declaration and moved file to the code that depends on it.

mod callers;
mod edits;
mod in_code;
mod in_text;
mod leftover;
mod names;
mod obligations;
mod occurrences;
mod overrides;
mod paths;
mod removed;
mod required_fields;
mod summary;
mod unparsed;

use cx_navigate::{Target, place_of, word_record};
use cx_note::{CheckNote, Notes};
use cx_record::Kind;
use cx_resolver::Navigator;
use cx_store::{Found, Index};
use cx_workspace::Workspace;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use edits::{Changed, Edits};
use obligations::Obligations;
use removed::Removed;

/// The declarations and uses that still need the change, surest first. `all` adds prose with a removed name.
///
/// `checkout` is the user's workspace, of which `index` may hold a copy.
pub fn untouched(index: &Index, checkout: &Workspace, targets: &[Target], all: bool, notes: &mut Notes) -> Vec<Found> {
    if targets.is_empty() {
        notes.remark(CheckNote::NoChange);
        return Vec::new();
    }
    let changes = Changed::all_of(index, targets);
    let edits = Edits::of(index, &changes);
    let removed_by_change: Vec<_> = changes.par_iter().map(|changed| Removed::all_of(&edits, changed)).collect();
    let removed: Vec<_> = removed_by_change.iter().flatten().collect();
    let (left, prose): (Vec<_>, Vec<_>) = removed.par_iter().map(|removed| occurrences::judge(&edits, removed)).unzip();
    let obliged = changes.par_iter().zip(&removed_by_change).flat_map_iter(|(changed, removed)| {
        Obligations { index, navigator: Navigator::new(index), edits: &edits }.of(changed, removed.last())
    });
    let leftovers = left.into_par_iter().flatten_iter().chain(obliged);
    let mut results: Vec<_> = leftovers.map(|leftover| leftover.into_record(index)).collect();
    sort_without_repeats(&mut results);
    summary::write(index, checkout, &changes, &removed, &results, notes);

    let mut lines: FxHashSet<_> = results.iter().map(|found| (found.file, found.record.line)).collect();
    let mut words = Vec::new();
    for (removed, places) in removed.iter().zip(prose) {
        for (file, at) in places {
            if lines.insert((file, index.source(file).line_of(at))) {
                words.push((file, at, &removed.name));
            }
        }
    }
    if all {
        results.extend(words.into_iter().map(|(file, at, name)| word_record(index, file, at, name)));
    } else if !words.is_empty() {
        notes.remark(CheckNote::WordsLeftOut { lines: words.len() });
    }
    results
}

/// The uses of the names that piped records say were deleted or renamed.
pub fn uses_of_removed(index: &Index, targets: &[Target]) -> Vec<Found> {
    let changes = Changed::all_of(index, targets);
    let edits = Edits::of(index, &changes);
    let removed = changes.par_iter().flat_map_iter(|changed| Removed::all_of(&edits, changed));
    let leftovers = removed.flat_map_iter(|removed| occurrences::judge(&edits, &removed).0);
    let mut results: Vec<_> = leftovers.map(|leftover| leftover.into_record(index)).collect();
    let mut places = FxHashSet::default();
    results.retain(|found| places.insert(place_of(found)));
    results
}

fn sort_without_repeats(results: &mut Vec<Found>) {
    let is_path = |found: &Found| found.record.kind == Some(Kind::File);
    results.sort_by_key(|found| (is_path(found), found.record.confidence));
    let mut places = FxHashSet::default();
    let mut lines = FxHashSet::default();
    results.retain(|found| {
        let is_new_place = places.insert(place_of(found));
        let is_new_line = lines.insert((found.file, found.record.line));
        // An import of a name that is listed needs no second record for its module.
        is_new_place && (is_new_line || !is_path(found))
    });
}
