//! The answer of `cx-refs --untouched` and `cx-diff --check`: what a change has yet to reach.
//!
//! Only the work tree is indexed, so all that is known of the old code is what the change's records say.

mod callers;
mod edits;
mod family;
mod importers;
mod in_code;
mod in_text;
mod leftovers;
mod literals;
mod obligations;
mod paths;
mod removed;
mod unseen;

use cx_note::Notes;
use cx_record::{ChangeKind, Kind, Record, Role, count_of};
use cx_store::{Found, Index, Workspace};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use cx_navigate::Target;
use cx_navigate::references::{place_of, totals, word_record};
use cx_resolver::DefRef;
use cx_resolver::resolution::Navigator;
use edits::Edits;
use obligations::Obligations;
use removed::Removed;

/// For each change in turn, the declarations and uses that still need it. `all` adds prose with a removed name.
///
/// `checkout` is the user's workspace, of which `index` may hold a copy.
pub fn untouched(index: &Index, checkout: &Workspace, targets: &[Target], all: bool, notes: &mut Notes) -> Vec<Found> {
    if targets.is_empty() {
        notes.remark("no change came in, so nothing was checked");
        return Vec::new();
    }
    let edits = Edits::of(index, targets);
    let removed: Vec<_> = targets.par_iter().flat_map_iter(|target| Removed::all_of(index, &edits, target)).collect();
    let leftovers: Vec<_> = removed.par_iter().map(|removed| leftovers::of(index, &edits, removed)).collect();
    let added = Vec::from_iter(
        targets.iter().filter(|it| is_of_kind(it, ChangeKind::Added)).filter_map(|it| changed_def(index, it)),
    );
    let check =
        |target| Obligations { index, navigator: Navigator::new(index), edits: &edits, added: &added }.of(target);
    let mut results: Vec<_> = leftovers.iter().flat_map(|found| found.left.iter().cloned()).collect();
    results.par_extend(targets.par_iter().flat_map_iter(check));
    results.sort_by_key(|found| (found.record.kind == Some(Kind::File), found.record.confidence));
    let (mut places, mut lines) = (FxHashSet::default(), FxHashSet::default());
    // An import of a name that is listed needs no second record for its module.
    results.retain(|found| {
        let is_new_line = lines.insert((found.file, found.record.line));
        places.insert(place_of(found)) && (is_new_line || found.record.kind != Some(Kind::File))
    });

    let mut prose = Vec::new();
    for (removed, leftovers) in removed.iter().zip(&leftovers) {
        let unlisted =
            leftovers.prose.iter().filter(|&&(file, at)| lines.insert((file, index.source(file).line_of(at))));
        prose.extend(unlisted.map(|&(file, at)| (file, at, removed.name.as_str())));
    }
    summarise(index, checkout, targets, &removed, &results, notes);
    if all {
        results.extend(prose.iter().map(|&(file, at, name)| word_record(index, file, at, name, None)));
    } else if !prose.is_empty() {
        notes.remark(format!("--all would add {} with a removed name as a word", count_of(prose.len(), "line")));
    }
    results
}

fn summarise(
    index: &Index,
    checkout: &Workspace,
    targets: &[Target],
    removed: &[Removed],
    results: &[Found],
    notes: &mut Notes,
) {
    let signatures = targets.iter().filter(|target| is_of_kind(target, ChangeKind::Signature)).count();
    let moved = removed.iter().filter(|removed| removed.fate.still_exists()).count();
    let mut checked = format!(
        "{} and {}",
        count_of(signatures, "changed signature"),
        count_of(removed.len() - moved, "removed name")
    );
    if moved > 0 {
        checked = format!("{}, {checked}", count_of(moved, "moved name"));
    }
    let mut gaps = unseen::warnings(checkout);
    if index.left_out() > 0 {
        gaps.push(format!("not seen: {} that this query may not or cannot read", count_of(index.left_out(), "file")));
    }
    let declarations = results.iter().filter(|found| found.record.role.is_some_and(Role::defines)).count();
    notes.remark(match results {
        [] if gaps.is_empty() => format!("nothing is left of {checked}"),
        [] => format!("the files that were seen have no leftover of {checked}"),
        _ => format!("left of {checked}: {} and {}", count_of(declarations, "declaration"), totals(index, results)),
    });
    gaps.into_iter().for_each(|gap| notes.warn(gap));
}

/// The uses of the names that piped records say were deleted or renamed.
pub fn uses_of_removed(index: &Index, targets: &[Target]) -> Vec<Found> {
    let edits = Edits::of(index, targets);
    let removed = targets.par_iter().flat_map_iter(|target| Removed::all_of(index, &edits, target));
    let mut found: Vec<_> = removed.flat_map_iter(|removed| leftovers::of(index, &edits, &removed).left).collect();
    let mut seen = FxHashSet::default();
    found.retain(|found| seen.insert(place_of(found)));
    found
}

fn is_of_kind(target: &Target, kind: ChangeKind) -> bool {
    target.changed().is_some_and(|record| record.change_kind() == Some(kind))
}

/// The definition of code that a record stands at.
fn changed_def(index: &Index, target: &Target) -> Option<DefRef> {
    let Target::Piped(piped) = target else { return None };
    let Record { line, col, role, .. } = piped.record;
    let offset = (col != 0 && role != Some(Role::Text)).then(|| index.source(piped.file).offset(line, col))?;
    let def = DefRef { file: piped.file, id: index.facts(piped.file).def_at(offset)? };
    (!matches!(def.get(index).kind, Kind::Key | Kind::Section)).then_some(def)
}
