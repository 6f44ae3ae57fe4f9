//! The answer of `cx-refs --untouched` and `cx-diff --check`: what a change has yet to reach.
//!
//! Only the work tree is indexed, so all that is known of the old code is what the change's records say.

mod brackets;
mod call;
mod callers;
mod edits;
mod family;
mod in_code;
mod in_text;
mod leftovers;
mod paths;
mod removed;
mod signature;
mod unseen;

use cx_facts::Flags;
use cx_record::path::name_of;
use cx_record::{ChangeKind, Confidence, Kind, Lang, Notes, Record, Role, count_of};
use cx_store::{Found, Index, Workspace};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::records::score_of;
use crate::references::{find_uses, place_of, totals, word_record};
use crate::resolution::Navigator;
use crate::uses::{self, Use};
use crate::{DefRef, Target, definition_record, symbol};
use callers::{Callers, Redeclared};
use edits::Edits;
use paths::OldPath;
use removed::Removed;
use signature::Signature;

pub use signature::signature_text;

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
    let check = |target| Check { index, navigator: Navigator::new(index), edits: &edits, added: &added }.of(target);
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
        results.extend(prose.iter().map(|&(file, at, name)| word_record(index, file, at, name, "")));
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
pub fn uses_of_removed(navigator: &Navigator<'_>, targets: &[Target]) -> Vec<Found> {
    let index = navigator.resolver.index;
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

/// Checks all of a record but the occurrences of the name that it removes.
struct Check<'c, 'a> {
    index: &'a Index,
    navigator: Navigator<'a>,
    edits: &'c Edits<'a>,
    /// Every definition that the change adds.
    added: &'c [DefRef],
}

impl Check<'_, '_> {
    fn of(&self, target: &Target) -> Vec<Found> {
        let Some(record) = target.changed() else { return Vec::new() };
        let Some(change) = record.change.as_deref() else { return Vec::new() };
        if record.role == Some(Role::Text) {
            return self.of_file(target, record);
        }
        let def = changed_def(self.index, target);
        let mut results = match (change.kind, def) {
            (Some(ChangeKind::Deleted), _) => return self.of_deleted(target, def),
            (Some(ChangeKind::Renamed), Some(def)) => self.of_renamed(def, &change.old_name, &change.old_signature),
            (Some(ChangeKind::Added), Some(def)) => self.of_added(def),
            _ => Vec::new(),
        };
        if let Some(def) = def.filter(|_| !change.old_signature.is_empty() && change.old_name.is_empty()) {
            results.extend(self.of_redeclared(def, &change.old_signature));
        }
        results
    }

    fn of_file(&self, target: &Target, record: &Record) -> Vec<Found> {
        let (path, why) = match record.change.as_deref() {
            Some(change) if !change.old_path.is_empty() => {
                (&change.old_path, format!("{} has moved to {}", change.old_path, record.path))
            }
            _ if is_of_kind(target, ChangeKind::Deleted) => (&record.path, format!("{} was deleted", record.path)),
            _ => return Vec::new(),
        };
        let Some(old) = OldPath::of(self.index, path) else { return Vec::new() };
        let mut spelled = old.spellings(&self.navigator);
        if matches!(target, Target::Gone(_)) && name_of(path) == name_of(&record.path) && *path != record.path {
            // The index does not know that a picture has kept its name, so only a whole path is sure to be old.
            spelled.retain(|(.., confidence)| *confidence == Confidence::Exact);
        }
        if let Target::Piped(piped) = target {
            spelled.extend(old.lost_by(&self.navigator, piped.file));
        }
        let head = Record { kind: Some(Kind::File), why, ..Record::default() };
        let word = |file, at| self.index.source(file).word_at(at);
        spelled
            .into_iter()
            .map(|(file, at, sure)| leftovers::record(self.index, file, at, word(file, at), sure, &head))
            .collect()
    }

    /// `def` is there if the change is a patch that is not applied yet.
    fn of_deleted(&self, target: &Target, def: Option<DefRef>) -> Vec<Found> {
        let (r, index) = (&self.navigator.resolver, self.index);
        let Some(removed) = Removed::all_of(index, self.edits, target).pop() else { return Vec::new() };
        if let Some(def) = def.filter(|def| def.name(index) == removed.name && self.edits.touches_signature(*def)) {
            return self.with_all_uses(&[def], &format!("{} is deleted", removed.name));
        }
        let mut results = Vec::new();
        for required in removed.namesakes.iter().filter(|def| family::is_required(index, **def)) {
            let is_wanted = !removed.owners.is_empty()
                && removed.kind == Some(Kind::Method)
                && !r.is_implicit_interface(r.parent(*required).unwrap_or(*required));
            let lacking = if is_wanted { family::lacking(r, *required, &[]) } else { Vec::new() };
            let why = format!("it lacks {}, which was deleted", removed.name);
            let own = lacking.into_iter().filter(|(holder, _)| removed.owners.contains(holder));
            results.extend(own.map(|(holder, sure)| self.declaration(holder, sure, &why)));
        }
        results
    }

    fn of_renamed(&self, def: DefRef, old_name: &str, old_signature: &str) -> Vec<Found> {
        let old = self.signature_of(def, old_name, old_signature).or_else(|| Signature::of(self.index, def));
        let mut defs = family::left_behind(&self.navigator.resolver, def, old_name, old.as_ref());
        // A patch that is not applied yet leaves the old name in place.
        defs.extend((def.name(self.index) == old_name).then_some(def));
        self.with_all_uses(&defs, &format!("{old_name} was renamed"))
    }

    fn of_added(&self, def: DefRef) -> Vec<Found> {
        let (r, index) = (&self.navigator.resolver, self.index);
        let Some(parent) = r.parent(def) else { return Vec::new() };
        let why = format!("it lacks the new {}", index.outline(def.file).qualified(def.id).join("."));
        if family::is_required(index, def) && !self.added.contains(&parent) {
            let lacking = family::lacking(r, def, self.added).into_iter();
            return lacking.map(|(holder, sure)| self.declaration(holder, sure, &why)).collect();
        }
        let found = def.get(index);
        let is_conditional = index.source(def.file).slice(found.start, found.at).contains("cfg(");
        if index.info(def.file).lang != Lang::Rust || found.kind != Kind::Field || is_conditional {
            return Vec::new();
        }
        let head = Record { why, ..definition_record(index, def) };
        let lacks_it = |found: &&Use| {
            let name_end = found.at + index.facts(found.file).name(found.name).len() as u32;
            family::literal_lacks(index, found.file, name_end, def.name(index))
        };
        let uses = find_uses(index, [parent].into_iter()).remove(&parent).unwrap_or_default();
        uses.iter().filter(lacks_it).map(|found| self.use_record(found, found.confidence, &head)).collect()
    }

    fn of_redeclared(&self, def: DefRef, old_signature: &str) -> Vec<Found> {
        let (r, index) = (&self.navigator.resolver, self.index);
        let why = format!("the signature of {} changed", index.outline(def.file).qualified(def.id).join("."));
        if signature::text_of(index, def) == old_signature {
            // A patch that is not applied yet does not tell its new signature.
            return self.with_all_uses(&[def], &why);
        }
        let (Some(old), Some(new)) =
            (self.signature_of(def, def.name(index), old_signature), Signature::of(index, def))
        else {
            return Vec::new();
        };
        let mut followers = family::left_behind(r, def, def.name(index), Some(&old));
        followers.extend(symbol::group(index, def).into_iter().filter(|other| self.is_prototype_of(*other, def)));
        followers
            .retain(|other| !self.edits.touches_signature(*other) && family::must_follow(r, *other, def, &old, &new));
        let mut results =
            Vec::from_iter(followers.iter().map(|other| self.declaration(*other, Confidence::Exact, &why)));
        let change = Redeclared { def, old, new };
        for owner in std::iter::once(def).chain(followers) {
            let change = Redeclared { def: owner, old: change.old.clone(), new: change.new.clone() };
            let callers = Callers { navigator: &self.navigator, edits: self.edits, change: &change };
            let head = definition_record(index, owner);
            let uses =
                uses::find(index, &[symbol::group(index, owner)[0]], None).into_iter().flat_map(|found| found.uses);
            for found in uses.filter(|found| found.through.is_none()).chain(callers.lost_calls()) {
                if let Some((confidence, reason)) = callers.judge(&found) {
                    let head = Record { why: format!("{why}: {reason}"), ..head.clone() };
                    results.push(self.use_record(&found, confidence, &head));
                }
            }
        }
        results
    }

    fn is_prototype_of(&self, other: DefRef, def: DefRef) -> bool {
        let is_declaration = |def: DefRef| def.get(self.index).flags.has(Flags::DECLARATION);
        matches!(self.index.info(def.file).lang, Lang::C | Lang::Cpp) && is_declaration(other) != is_declaration(def)
    }

    fn signature_of(&self, def: DefRef, name: &str, text: &str) -> Option<Signature> {
        Signature::parse(self.index.info(def.file).lang, def.get(self.index).kind, name, text)
    }

    /// The declarations of `defs` and all their uses, but for those on a changed line.
    fn with_all_uses(&self, defs: &[DefRef], why: &str) -> Vec<Found> {
        let mut results = Vec::new();
        let uses = find_uses(self.index, defs.iter().map(|def| symbol::group(self.index, *def)[0]));
        for def in defs {
            let group = symbol::group(self.index, *def);
            let unedited = group.iter().filter(|def| !self.edits.touches_signature(**def));
            results.extend(unedited.map(|def| self.declaration(*def, Confidence::Exact, why)));
            let head = Record { why: why.to_owned(), ..definition_record(self.index, *def) };
            let is_left =
                |found: &&Use| found.through.is_none() && !self.edits.touches(found.file, found.at, found.at + 1);
            results.extend(uses[&group[0]].iter().filter(is_left).map(|it| self.use_record(it, it.confidence, &head)));
        }
        results
    }

    fn declaration(&self, def: DefRef, confidence: Confidence, why: &str) -> Found {
        let (score, why) = (score_of(confidence), why.to_owned());
        Found {
            file: def.file,
            record: Record { confidence: Some(confidence), score, why, ..definition_record(self.index, def) },
        }
    }

    fn use_record(&self, found: &Use, confidence: Confidence, head: &Record) -> Found {
        let name = self.index.facts(found.file).name(found.name);
        leftovers::record(self.index, found.file, found.at, name, confidence, head)
    }
}
