//! The answer of `cx-refs`.

use std::collections::BTreeSet;

use cx_note::Notes;
use cx_record::{Area, ChangeKind, Confidence, Record, Relation, Role, Word, count_of};
use cx_store::{Field, FileId, Found, Index, Selection};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::definitions::list_namesakes;
use crate::records::{score_of, subject_records};
use crate::subject::{Prefer, Subject};
use crate::unresolved::{self, Known, Occurrence, Tally};
use crate::{Piped, Target, members, place_record, telling, variants};
use cx_resolver::DefRef;
use cx_resolver::resolution::Navigator;
use cx_resolver::uses::{self, Use};

const MAX_FILES_FOR_FAMILY_HINT: usize = 60;

#[derive(Clone, Copy, Debug, Default)]
pub struct ReferenceOptions {
    /// Add every line that has the name as a whole word.
    pub all: bool,
    /// Also add identifiers and file names that contain the name.
    pub variants: bool,
    /// Add the methods that must have the same signature.
    pub family: bool,
    /// Add a type's constants, variants and fields.
    pub members: bool,
    /// Follow search hits completely, like resolved names.
    pub uncapped: bool,
}

/// For each subject its definition and then its uses. Piped records are passed on in their order, and the uses of
/// a search hit rank some way below it.
pub fn references(
    index: &Index,
    targets: &[Target],
    uses_of_removed: Vec<Found>,
    options: ReferenceOptions,
    selection: &Selection,
    notes: &mut Notes,
) -> Vec<Found> {
    let navigator = Navigator::new(index);
    let (mut passed_on, mut complete, mut hits) = (Vec::new(), Vec::new(), Vec::new());
    let mut seen = FxHashSet::default();
    for target in targets {
        let piped = if let Target::Piped(piped) = target { Some(&**piped) } else { None };
        passed_on.extend(piped.map(|piped| pass_on(index, piped)));
        if target.is_context() {
            continue;
        }
        let mut subjects = crate::subject::subjects(&navigator, target, Prefer::Definition, notes);
        if piped.is_some() {
            subjects.retain(|(_, confidence)| *confidence != Confidence::Name);
        }
        subjects.retain(|(subject, _)| seen.insert(subject.clone()));
        if let (Target::Symbol(name), true) = (target, subjects.len() > 1) {
            let heads: Vec<_> =
                subjects.par_iter().flat_map_iter(|(subject, sure)| subject_records(index, subject, *sure)).collect();
            list_namesakes(name, heads.iter(), notes);
        }
        match piped {
            Some(piped) if !(piped.resolved || options.uncapped || options.family || options.members) => {
                hits.extend(subjects.into_iter().filter_map(|(subject, _)| match subject {
                    Subject::Def(def) => {
                        Some(telling::Hit { def, rank: passed_on.len() - 1, score: piped.record.score })
                    }
                    _ => None,
                }))
            }
            _ => complete.extend(subjects),
        }
    }

    let passed_files: Vec<_> = passed_on.iter().map(|found| found.file).collect();
    let piped: FxHashSet<_> = passed_on.iter().map(place_of).collect();
    let is_new = |found: &Found| !piped.contains(&place_of(found));
    let mut ranked: Vec<_> =
        passed_on.into_iter().enumerate().map(|(rank, found)| (telling::priority(rank), found)).collect();
    ranked.extend(
        telling::uses_of_hits(index, &hits, &passed_files, selection, notes)
            .into_iter()
            .filter(|(_, found)| is_new(found)),
    );
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut results: Vec<_> = ranked.into_iter().map(|(_, found)| found).collect();
    let asked_for = complete.clone();
    let family = |def: DefRef| Vec::from_iter(navigator.resolver.family(def).into_iter().map(|(other, _)| other));
    if options.family {
        complete = widen(complete, family);
    }
    if options.members {
        complete = widen(complete, |def| members::of(index, def));
    }
    // What `--family` would add is worked out only where that is quick.
    let is_rare = |def: &DefRef| index.files_with(Field::Defined, def.name(index)).len() <= MAX_FILES_FOR_FAMILY_HINT;
    let kin = defs_of(&complete)
        .next()
        .filter(|def| complete.len() == 1 && !options.family && is_rare(def))
        .map(family)
        .unwrap_or_default();
    // In a family, a call through an interface is listed under that alone.
    let (own, related) = if options.family { (&[][..], &complete[..]) } else { (&complete[..], &[][..]) };
    let (uses, open) = search_uses(index, defs_of(own), defs_of(related).chain(kin.iter().copied()));
    let groups: Vec<_> = complete.par_iter().flat_map_iter(|subject| group(index, subject, &uses, options)).collect();
    results.extend(groups.into_iter().filter(is_new));
    results.extend(uses_of_removed.into_iter().filter(is_new));
    let mut hints = Vec::new();
    if !kin.is_empty() {
        let own: FxHashSet<_> =
            defs_of(&complete).flat_map(|def| &uses[&def]).map(|found| (found.file, found.at)).collect();
        let others = FxHashSet::from_iter(kin.iter().flat_map(|def| &uses[def]).map(|found| (found.file, found.at)));
        hints.push(format!(
            "--family would add {} and {}",
            count_of(kin.len(), "declaration"),
            count_of(others.difference(&own).count(), "use")
        ));
    }

    let mut names = unresolved::by_name(index, defs_of(&complete));
    let asked_names = names_of(index, &asked_for);
    asked_names.iter().for_each(|name| _ = names.entry(name).or_default());
    let known = Known { open, listed: results.iter().map(|found| (found.file, found.record.line)).collect() };
    let (mut spelled, _) = unresolved::occurrences(index, &names, &known, None);
    spelled.retain(|found| {
        (found.is_unresolved || asked_names.contains(found.name))
            && selection.file_rejection(index, found.file).is_none()
    });
    let mut tally = Tally::default();
    tally.estimate(index, &Vec::from_iter(hits.iter().map(|hit| hit.def)));
    if options.all || options.variants {
        results.extend(spelling_records(index, &spelled));
    } else if !spelled.is_empty() {
        hints.insert(0, format!("--all would add {} with the same word", count_of(spelled.len(), "line")));
        tally.add(&spelled);
    }
    tally.retain(|line| !known.listed.contains(&line) && selection.file_rejection(index, line.0).is_none());
    if options.variants {
        results.extend(asked_names.iter().flat_map(|name| variants::of(index, name)));
    }
    selection.apply(index, &mut results, notes);
    tally.report(hits.is_empty().then_some("--all"), notes);
    if !complete.is_empty() {
        notes.remark([vec![totals(index, &results)], hints].concat().join("; "));
    }
    results
}

/// A piped record, with whatever its sender left out filled in.
fn pass_on(index: &Index, piped: &Piped) -> Found {
    let (file, given, place) = (piped.file, piped.record.clone(), piped.place());
    let record = if place.line == 0 {
        Record {
            kind: Some(cx_record::Kind::File),
            role: given.role,
            score: given.score,
            why: given.why,
            change: given.change,
            ..index.record(file)
        }
    } else {
        let source = index.source(file);
        let offset = if place.col == 0 { source.first_word(place.line) } else { source.offset(place.line, place.col) };
        let role = given.role.unwrap_or_else(|| crate::role_at(index.facts(file), offset..offset + 1).0);
        let here = place_record(index, file, offset, role);
        let (start_line, end_line) =
            if given.start_line == 0 { (here.start_line, here.end_line) } else { (given.start_line, given.end_line) };
        let is_deleted = given.change_kind() == Some(ChangeKind::Deleted);
        let within = if given.symbol.is_empty() { here.within } else { given.within };
        let text = if role == Role::Context || is_deleted { given.text } else { here.text };
        let Record {
            kind,
            name,
            symbol,
            score,
            scored,
            confidence,
            why,
            relation,
            depth,
            copies,
            change,
            passages,
            ..
        } = given;
        let scored = scored || !piped.resolved && score > 0.0;
        Record {
            start_line,
            end_line,
            col: place.col,
            kind,
            name,
            symbol,
            within,
            score,
            scored,
            confidence,
            why,
            relation,
            depth,
            copies,
            passages,
            change,
            text,
            ..here
        }
    };
    Found { file, record }
}

pub fn place_of(found: &Found) -> (FileId, u32, u32) {
    (found.file, found.record.line, found.record.col)
}

type UsesByDef = FxHashMap<DefRef, Vec<Use>>;

fn defs_of(subjects: &[(Subject, Confidence)]) -> impl Iterator<Item = DefRef> {
    subjects.iter().filter_map(|(subject, _)| if let Subject::Def(def) = subject { Some(*def) } else { None })
}

/// Puts the definitions that `more` gives for each subject right after it.
fn widen(subjects: Vec<(Subject, Confidence)>, more: impl Fn(DefRef) -> Vec<DefRef>) -> Vec<(Subject, Confidence)> {
    let (mut widened, mut seen) = (Vec::new(), FxHashSet::default());
    for (subject, confidence) in subjects {
        let added =
            if let (Subject::Def(def), false) = (&subject, seen.contains(&subject)) { more(*def) } else { Vec::new() };
        let all = std::iter::once(subject).chain(added.into_iter().map(Subject::Def));
        widened.extend(all.filter(|subject| seen.insert(subject.clone())).map(|subject| (subject, confidence)));
    }
    widened
}

pub fn find_uses(index: &Index, defs: impl Iterator<Item = DefRef>) -> UsesByDef {
    search_uses(index, defs, std::iter::empty()).0
}

/// The uses of `defs`, the direct ones of `related`, and the places that could not be resolved.
fn search_uses(
    index: &Index,
    defs: impl Iterator<Item = DefRef>,
    related: impl Iterator<Item = DefRef>,
) -> (UsesByDef, FxHashSet<(FileId, u32)>) {
    let mut by_name = unresolved::by_name(index, defs);
    let own_counts: FxHashMap<_, _> = by_name.iter().map(|(name, defs)| (*name, defs.len())).collect();
    related.for_each(|def| by_name.entry(def.name(index)).or_default().push(def));
    let search = |(name, defs): (&str, Vec<DefRef>)| {
        (uses::search(index, &defs, own_counts.get(name).copied().unwrap_or(0), None), defs)
    };
    let (mut uses, mut open) = (UsesByDef::default(), FxHashSet::default());
    for ((found, unresolved), defs) in by_name.into_par_iter().map(search).collect::<Vec<_>>() {
        uses.extend(defs.into_iter().zip(found.into_iter().map(|found| found.uses)));
        open.extend(unresolved);
    }
    (uses, open)
}

/// A subject's definition, then its uses by role.
fn group(
    index: &Index,
    (subject, confidence): &(Subject, Confidence),
    uses: &UsesByDef,
    options: ReferenceOptions,
) -> Vec<Found> {
    let mut group = subject_records(index, subject, *confidence);
    let Some(head) = group.first().map(|head| head.record.clone()) else { return group };
    let mut found = match subject {
        Subject::Def(def) => uses[def].clone(),
        Subject::Local(file, id) => uses::of_local(index, *file, *id),
        Subject::File(_) | Subject::Word(_) => Vec::new(),
    };
    // `self.x = 1` both defines and writes.
    let is_definition =
        |found: &Use| matches!(subject, Subject::Def(def) if (def.file, def.get(index).at) == (found.file, found.at));
    found.retain(|found| !is_definition(found));
    let record = |found: &Use| {
        let mut result = use_record(index, found, &head);
        let relation = |kind| members::relation(index.source(found.file), found.at, found.role, kind);
        result.record.relation = head.kind.filter(|_| options.members).map(relation);
        result
    };
    let mut records: Vec<_> = found.par_iter().map(record).collect();
    records.sort_by_key(|Found { record, .. }| (record.role, record.area, record.confidence));
    group.extend(records);
    group
}

/// A use of the symbol that `definition` is the record of.
pub fn use_record(index: &Index, found: &Use, definition: &Record) -> Found {
    let why = match (found.through, found.confidence) {
        (Some(general), _) => format!("through {}", index.outline(general.file).qualified(general.id).join(".")),
        (None, Confidence::Exact) => String::new(),
        (None, _) => "the best candidate; types do not settle it".to_owned(),
    };
    let record = Record {
        kind: definition.kind,
        name: found.spelling(index).to_owned(),
        symbol: definition.symbol.clone(),
        confidence: Some(found.confidence),
        score: score_of(found.confidence),
        why,
        ..place_record(index, found.file, found.at, found.role)
    };
    Found { file: found.file, record }
}

fn names_of<'a>(index: &'a Index, subjects: &'a [(Subject, Confidence)]) -> BTreeSet<&'a str> {
    let name = |(subject, _): &'a (Subject, Confidence)| match subject {
        Subject::Def(def) => Some(def.name(index)),
        Subject::Word(word) => Some(word.as_str()),
        Subject::Local(..) | Subject::File(_) => None,
    };
    subjects.iter().filter_map(name).collect()
}

/// What `--all` adds, with what may be a use first.
fn spelling_records(index: &Index, occurrences: &[Occurrence<'_>]) -> Vec<Found> {
    let record = |found: &Occurrence<'_>| {
        let mut result = word_record(index, found.file, found.at, found.name, None);
        if found.is_unresolved {
            result.record.why = "unresolved; may be a use".to_owned();
        }
        (!found.is_unresolved, result)
    };
    let mut records: Vec<_> = occurrences.par_iter().map(record).collect();
    records.sort_by_key(|(is_other, Found { record, .. })| (*is_other, record.area, record.role));
    records.into_iter().map(|(_, found)| found).collect()
}

/// A match of mere spelling, at `at`.
pub fn word_record(index: &Index, file: FileId, at: u32, name: &str, relation: Option<Relation>) -> Found {
    let role = crate::role_at(index.facts(file), at..at + name.len() as u32).0;
    let (confidence, why) = (Confidence::Name, "same spelling".to_owned());
    let record = Record {
        name: name.to_owned(),
        confidence: Some(confidence),
        score: score_of(confidence),
        why,
        relation,
        ..place_record(index, file, at, role)
    };
    Found { file, record }
}

pub fn totals(index: &Index, results: &[Found]) -> String {
    let is_use = |found: &&Found| found.record.confidence.is_some() && !found.record.role.is_some_and(Role::defines);
    let uses: Vec<_> = results.iter().filter(is_use).collect();
    let count = |wanted: &dyn Fn(&Found) -> bool| uses.iter().filter(|found| wanted(found)).count();
    let areas: Vec<_> =
        Area::ALL.iter().map(|&area| format!("{area} {}", count(&|found| found.record.area == Some(area)))).collect();
    let mut line = format!("{}: {}", count_of(uses.len(), "use"), areas.join(", "));
    let roots = &index.workspace().roots;
    if roots.len() > 1 {
        let counts = roots
            .iter()
            .enumerate()
            .map(|(nth, root)| format!("{} {}", root.name, count(&|found| index.root_of(found.file) == nth)));
        line.push_str(&format!("; by root: {}", counts.collect::<Vec<_>>().join(", ")));
    }
    line
}
