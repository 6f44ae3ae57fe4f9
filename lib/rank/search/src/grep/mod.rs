//! The lines that match a regex, ranked by what the match is.

mod hits;
mod order;
mod pattern;
mod plan;

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use cx_navigate::{Piped, place_record};
use cx_note::{Culprit, Flag, Notes, Removed, SearchNote};
use cx_record::Role;
use cx_store::{FileId, Index, Part, Selection};
use ignore::types::Types;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

pub use hits::{Hit, records};
pub use pattern::{Case, Pattern, PatternOptions, file_types};

const MAX_FETCHED_FOR_HINT: usize = 100;

/// Every matching line, best first.
pub fn search(
    index: &Index,
    pattern: &Pattern,
    types: Option<&Types>,
    selection: &Selection,
    notes: &mut Notes,
) -> Vec<Hit> {
    let rejection = |file: FileId| {
        let is_other_type = types.is_some_and(|types| types.matched(index.path(file), false).is_ignore());
        selection.file_rejection(index, file).or(is_other_type.then_some(Culprit::Flag(Flag::Type)))
    };
    index.look_only_in(selection.limits());
    let candidates = index.files_for(&pattern.plan).into_iter().chain(index.unindexed_files());
    let (files, rejected): (Vec<_>, Vec<_>) = candidates.partition(|&file| rejection(file).is_none());
    index.will_read(files.iter().copied(), &[Part::Text, Part::Outline, Part::Body]);
    let by_file =
        files.par_iter().map_init(pattern::searcher, |searcher, &file| hits::in_file(index, searcher, pattern, file));
    let mut hits: Vec<_> = by_file.flatten_iter().collect();

    let matched = hits.len();
    let mut culprits = BTreeSet::new();
    hits.retain(|hit| {
        let culprit = selection.row_rejection(Some(hit.area), Some(hit.role), hit.kind());
        culprits.extend(culprit);
        culprit.is_none()
    });
    if matched == 0 {
        let has_match = |file: &&FileId| !pattern.lines(&mut pattern::searcher(), &index.read_text(**file)).is_empty();
        // Each file of a published repository must be fetched, so only a few are tried for this hint.
        let tried =
            if index.is_published() { &rejected[..rejected.len().min(MAX_FETCHED_FOR_HINT)] } else { &rejected };
        let elsewhere = tried.par_iter().find_first(has_match).and_then(|&file| Some((file, rejection(file)?)));
        notes.remark(match elsewhere {
            Some((file, culprit)) => SearchNote::MatchElsewhere { culprit, path: index.shown_path(file) },
            None => SearchNote::NoLineMatches { files: index.files_in_view() },
        });
        // This is said whatever the pattern, or it would tell whether a guess at a secret was right.
        let files = index.masked_files().iter().filter(|&&file| rejection(file).is_none()).count();
        if files > 0 && !index.workspace().access.shows_secrets {
            notes.remark(SearchNote::SecretsNotSearched { files });
        }
    } else if hits.is_empty() {
        notes.blame(culprits, Removed::Matches(matched));
    }
    notes.warnings.extend(index.unpublished_note());
    hits.par_sort_unstable_by_key(|hit| (hit.order, hit.file, hit.line));
    hits
}

/// Keeps the hits inside the definitions that `piped` records are in. Files that no record is in stay whole.
pub fn keep_within(index: &Index, hits: &mut Vec<Hit>, piped: &[Piped], notes: &mut Notes) {
    let mut extents: FxHashMap<FileId, Vec<RangeInclusive<u32>>> = FxHashMap::default();
    for Piped { file, record, .. } in piped.iter().filter(|piped| piped.record.role != Some(Role::Context)) {
        let lines = match (record.start_line, record.line) {
            (0, 0) => 1..=u32::MAX,
            (0, line) => {
                let place = place_record(index, *file, index.source(*file).first_word(line), Role::Text);
                place.start_line..=place.end_line
            }
            (first, _) => first..=record.end_line.max(first),
        };
        extents.entry(*file).or_default().push(lines);
    }
    let matches = hits.len();
    hits.retain(|hit| {
        extents.get(&hit.file).is_none_or(|extents| extents.iter().any(|lines| lines.contains(&hit.line)))
    });
    if hits.is_empty() && matches > 0 {
        notes.remark(SearchNote::MatchesOutsidePiped { matches });
    }
}
