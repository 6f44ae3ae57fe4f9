//! The answer of `cx-refs --untouched`: what a change has yet to reach.

mod kin;
mod removed;

use cx_record::{ChangeKind, Confidence, Kind, Notes, Record, Role, count_of};
use cx_store::{FileId, Found, Index};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::references::{find_uses, place_of, totals, use_record, word_record};
use crate::resolution::Navigator;
use crate::uses::Use;
use crate::{DefRef, Target, definition_record, symbol, word_matches};
use removed::Removed;

/// The runs of lines that the change wrote.
struct Reached<'a> {
    index: &'a Index,
    lines: FxHashMap<FileId, Vec<(u32, u32)>>,
}

impl<'a> Reached<'a> {
    fn of(index: &'a Index, targets: &[Target]) -> Self {
        let mut lines = FxHashMap::<_, Vec<_>>::default();
        for target in targets {
            if let Target::Piped(piped) = target {
                lines
                    .entry(piped.file)
                    .or_default()
                    .extend(piped.record.change.iter().flat_map(|change| &change.lines));
            }
        }
        Self { index, lines }
    }

    fn has(&self, file: FileId, start: u32, end: u32) -> bool {
        self.lines.get(&file).is_some_and(|runs| {
            let (first, last) = self.index.source(file).lines_of(start, end);
            runs.iter().any(|run| run.0 <= last && first <= run.1)
        })
    }

    fn has_signature(&self, def: DefRef) -> bool {
        self.has(def.file, def.get(self.index).at, def.get(self.index).body)
    }

    /// A call is reached on any line of its arguments.
    fn has_use(&self, found: &Use) -> bool {
        let facts = self.index.facts(found.file);
        let name_end = found.at + facts.name(found.name).len() as u32;
        let rest = self.index.source(found.file).text().get(name_end as usize..).unwrap_or_default();
        let line = rest.lines().next().unwrap_or_default();
        let mut end = name_end;
        if let Some(open) = line.find('(').filter(|_| found.role == Role::Call) {
            let mut depth = 0;
            let code = (name_end..).zip(rest.bytes()).skip(open);
            for (at, byte) in code.filter(|&(at, byte)| b"()".contains(&byte) && facts.span_at(at).is_none()) {
                depth += if byte == b'(' { 1 } else { -1 };
                if depth == 0 {
                    end = at + 1;
                    break;
                }
            }
        }
        self.has(found.file, found.at, end)
    }
}

/// Definitions that must follow a change, with the reason.
struct Followers {
    defs: Vec<DefRef>,
    why: String,
    /// Whether the name changes, which imports must follow too.
    is_by_name: bool,
}

/// For each change in turn, the declarations and uses that still need it. `all` adds mere spellings of removed names.
pub fn untouched(index: &Index, targets: &[Target], all: bool, notes: &mut Notes) -> Vec<Found> {
    let (navigator, reached) = (Navigator::new(index), Reached::of(index, targets));
    let removed = removed_names(&navigator, targets);
    let mut results = uses_of(index, &removed);
    let followers: Vec<_> = targets.iter().flat_map(|target| followers(&navigator, target)).collect();
    let defs = std::collections::BTreeSet::from_iter(followers.iter().flat_map(|group| group.defs.iter().copied()));
    let uses = find_uses(index, defs.into_iter());
    for Followers { defs, why, is_by_name } in &followers {
        let declarations = defs.iter().flat_map(|def| symbol::group(index, *def));
        for def in declarations.filter(|def| !reached.has_signature(*def)) {
            let (confidence, why) = (Some(Confidence::Exact), why.clone());
            let record = Record { confidence, score: 1.0, why, ..definition_record(index, def) };
            results.push(Found { file: def.file, record });
        }
        for def in defs {
            let head = definition_record(index, *def);
            let is_left = |found: &&Use| (*is_by_name || found.role != Role::Import) && !reached.has_use(found);
            for found in uses[def].iter().filter(is_left).filter(|found| found.through.is_none()) {
                let mut found = use_record(index, found, &head);
                found.record.why.clone_from(why);
                results.push(found);
            }
        }
    }
    let mut seen = FxHashSet::default();
    results.retain(|found| seen.insert(place_of(found)));

    let mut shown: FxHashSet<_> = results.iter().map(|found| (found.file, found.record.line)).collect();
    let mut spelled = Vec::new();
    for name in std::collections::BTreeSet::from_iter(removed.iter().map(|removed| removed.name.as_str())) {
        let is_open = |&(file, line, at): &(FileId, u32, u32)| {
            !removed::means_something_else(&navigator, file, at) && shown.insert((file, line))
        };
        spelled.extend(word_matches::find(index, name).into_iter().filter(is_open).map(|found| (found, name)));
    }
    if all {
        results.extend(spelled.iter().map(|&((file, _, at), name)| word_record(index, file, at, name, "")));
    }
    let signatures = followers.iter().filter(|group| !group.is_by_name).count();
    let checked =
        format!("{} and {}", count_of(signatures, "changed signature"), count_of(removed.len(), "removed name"));
    let declarations = results.iter().filter(|found| found.record.role.is_some_and(Role::defines)).count();
    notes.remark(if results.is_empty() {
        format!("nothing is left of {checked}")
    } else {
        format!("left of {checked}: {} and {}", count_of(declarations, "declaration"), totals(index, &results))
    });
    if !all && !spelled.is_empty() {
        notes.remark(format!("--all would add {} with a removed name as a word", count_of(spelled.len(), "line")));
    }
    results
}

/// The uses of the names that piped records say were deleted or renamed.
pub fn uses_of_removed(navigator: &Navigator<'_>, targets: &[Target]) -> Vec<Found> {
    uses_of(navigator.resolver.index, &removed_names(navigator, targets))
}

fn removed_names(navigator: &Navigator<'_>, targets: &[Target]) -> Vec<Removed> {
    targets.iter().filter_map(|target| Removed::of(navigator, target)).collect()
}

fn uses_of(index: &Index, removed: &[Removed]) -> Vec<Found> {
    let mut found: Vec<_> = removed.par_iter().flat_map_iter(|name| name.uses(&Navigator::new(index))).collect();
    let mut seen = FxHashSet::default();
    found.retain(|found| seen.insert(place_of(found)));
    found
}

fn followers(navigator: &Navigator<'_>, target: &Target) -> Vec<Followers> {
    let (r, index) = (&navigator.resolver, navigator.resolver.index);
    let Target::Piped(piped) = target else { return Vec::new() };
    let Some(change) = piped.record.change.as_deref() else { return Vec::new() };
    let offset = index.source(piped.file).offset(piped.record.line, piped.record.col);
    let id = index.facts(piped.file).def_at(offset).filter(|_| piped.record.col != 0);
    let Some(def) = id.map(|id| DefRef { file: piped.file, id }) else { return Vec::new() };
    if piped.record.role == Some(Role::Text) || matches!(def.get(index).kind, Kind::Key | Kind::Section) {
        return Vec::new();
    }
    let (name, head) = (def.name(index), symbol::group(index, def)[0]);
    let mut followers = Vec::new();
    match change.kind {
        Some(ChangeKind::Renamed) => {
            let mut defs = kin::left_behind(r, def, &change.old_name, &change.old_signature);
            // A patch that is not applied yet leaves the old name in place.
            defs.extend((name == change.old_name).then_some(head));
            followers.push(Followers { defs, why: format!("{} was renamed", change.old_name), is_by_name: true });
        }
        Some(ChangeKind::Deleted) if removed::last_name(&piped.record.symbol) == name => {
            followers.push(Followers { defs: vec![head], why: format!("{name} is deleted"), is_by_name: true });
        }
        _ => {}
    }
    let is_changed = change.kind == Some(ChangeKind::Signature) || !change.old_signature.is_empty();
    if is_changed && kin::concerns_users(index, def, &change.old_signature) {
        let mut defs = vec![head];
        defs.extend(r.family(head).into_iter().map(|(other, _)| other));
        defs.extend(kin::left_behind(r, def, name, &change.old_signature));
        let why = format!("the signature of {} changed", index.outline(def.file).qualified(def.id).join("."));
        followers.push(Followers { defs, why, is_by_name: false });
    }
    followers
}
