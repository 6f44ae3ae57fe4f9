//! The answer of `cx-refs`.

use std::collections::BTreeMap;

use cx_facts::Expr;
use cx_record::{Area, Confidence, Notes, Record, Role, Word, count_of};
use cx_store::{FileId, Found, Index, Selection};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::definitions::list_namesakes;
use crate::records::{score_of, subject_records};
use crate::resolution::Navigator;
use crate::subject::{Prefer, Subject};
use crate::uses::{self, Use};
use crate::{DefRef, Piped, Target, place_record, telling, word_matches};

#[derive(Clone, Copy, Debug, Default)]
pub struct ReferenceOptions {
    /// Add every line that has the name as a whole word.
    pub all: bool,
    /// Follow search hits completely, like resolved names.
    pub uncapped: bool,
}

/// For each subject its definition and then its uses. Piped records are passed on in their order, and the uses of
/// a search hit rank some way below it.
pub fn references(
    index: &Index,
    targets: &[Target],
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
        if piped.is_some_and(|piped| piped.record.role == Some(Role::Context)) {
            continue;
        }
        let mut subjects = navigator.subjects(target, Prefer::Definition, notes);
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
            Some(piped) if !piped.resolved && !options.uncapped => {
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
    results.extend(follow(index, &complete).into_iter().filter(is_new));
    let mut spelled = spelled_elsewhere(index, &complete, &results);
    spelled.retain(|&(file, ..)| selection.file_rejection(index, file).is_none());
    let unshown = if options.all { 0 } else { spelled.len() };
    if options.all {
        results.extend(word_records(index, &spelled));
    }
    selection.apply(index, &mut results, notes);
    if !complete.is_empty() {
        notes.remark(totals(index, &results, unshown));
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
            ..index.record(file)
        }
    } else {
        let source = index.source(file);
        let offset = if place.col == 0 { source.first_word(place.line) } else { source.offset(place.line, place.col) };
        let role = given.role.unwrap_or_else(|| crate::role_at(index.facts(file), offset..offset + 1).0);
        let here = place_record(index, file, offset, role);
        let (start_line, end_line) =
            if given.start_line == 0 { (here.start_line, here.end_line) } else { (given.start_line, given.end_line) };
        let within = if given.symbol.is_empty() { here.within } else { given.within };
        let text = if role == Role::Context { given.text } else { here.text };
        let Record { kind, name, symbol, score, scored, confidence, why, .. } = given;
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
            text,
            ..here
        }
    };
    Found { file, record }
}

pub fn place_of(found: &Found) -> (FileId, u32, u32) {
    (found.file, found.record.line, found.record.col)
}

fn follow(index: &Index, subjects: &[(Subject, Confidence)]) -> Vec<Found> {
    let mut by_name: BTreeMap<&str, Vec<DefRef>> = BTreeMap::new();
    for (subject, _) in subjects {
        if let Subject::Def(def) = subject {
            by_name.entry(def.name(index)).or_default().push(*def);
        }
    }
    let searches =
        by_name.into_par_iter().flat_map_iter(|(_, defs)| uses::find(index, &defs, None).into_iter().zip(defs));
    let uses: FxHashMap<_, _> = searches.map(|(uses, def)| (def, uses.uses)).collect();
    let group = |(subject, confidence): &(Subject, Confidence)| {
        let mut group = subject_records(index, subject, *confidence);
        let found = match subject {
            Subject::Def(def) => uses[def].clone(),
            Subject::Local(file, id) => local_uses(index, *file, *id),
            Subject::File(_) | Subject::Word(_) => Vec::new(),
        };
        let Some(head) = group.first().map(|head| head.record.clone()) else { return group };
        // `self.x = 1` both defines and writes.
        let is_definition = |found: &Use| matches!(subject, Subject::Def(def) if (def.file, def.get(index).at) == (found.file, found.at));
        let resolved = found.par_iter().filter(|found| found.confidence != Confidence::Name && !is_definition(found));
        let mut records: Vec<_> = resolved.map(|found| use_record(index, found, &head)).collect();
        records.sort_by_key(|Found { record, .. }| (record.role, record.area, record.confidence));
        group.extend(records);
        group
    };
    subjects.par_iter().flat_map_iter(group).collect()
}

fn local_uses(index: &Index, file: FileId, local: cx_facts::LocalId) -> Vec<Use> {
    let navigator = Navigator::new(index);
    let refs = index
        .body(file)
        .refs
        .iter()
        .filter(|used| matches!(navigator.named(file, used), Expr::Local(id, _) if *id == local));
    refs.map(|used| Use {
        file,
        at: used.at,
        name: used.name,
        role: used.role,
        confidence: Confidence::Exact,
        through: None,
    })
    .collect()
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
        name: index.facts(found.file).name(found.name).to_owned(),
        symbol: definition.symbol.clone(),
        confidence: Some(found.confidence),
        score: score_of(found.confidence),
        why,
        ..place_record(index, found.file, found.at, found.role)
    };
    Found { file: found.file, record }
}

/// The whole-word matches of the subjects' names on lines that `results` lack, as (file, offset, name).
fn spelled_elsewhere<'a>(
    index: &'a Index,
    subjects: &'a [(Subject, Confidence)],
    results: &[Found],
) -> Vec<(FileId, u32, &'a str)> {
    let mut shown: FxHashSet<_> = results.iter().map(|found| (found.file, found.record.line)).collect();
    let names = subjects.iter().filter_map(|(subject, _)| match subject {
        Subject::Def(def) => Some(def.name(index)),
        Subject::Word(word) => Some(word.as_str()),
        Subject::Local(..) | Subject::File(_) => None,
    });
    let names = std::collections::BTreeSet::from_iter(names).into_iter();
    let matches = names.flat_map(|name| word_matches::find(index, name).into_iter().map(move |found| (found, name)));
    matches
        .filter(|((file, line, _), _)| shown.insert((*file, *line)))
        .map(|((file, _, at), name)| (file, at, name))
        .collect()
}

fn word_records(index: &Index, matches: &[(FileId, u32, &str)]) -> Vec<Found> {
    let record = |&(file, at, name): &(FileId, u32, &str)| {
        let role = crate::role_at(index.facts(file), at..at + name.len() as u32).0;
        let (confidence, why) = (Confidence::Name, "same spelling".to_owned());
        let record = Record {
            name: name.to_owned(),
            confidence: Some(confidence),
            score: score_of(confidence),
            why,
            ..place_record(index, file, at, role)
        };
        Found { file, record }
    };
    let mut records: Vec<_> = matches.par_iter().map(record).collect();
    records.sort_by_key(|found| (found.record.area, found.record.role));
    records
}

fn totals(index: &Index, results: &[Found], unshown: usize) -> String {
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
    if unshown > 0 {
        line.push_str(&format!("; --all would add {} with the same word", count_of(unshown, "line")));
    }
    line
}
