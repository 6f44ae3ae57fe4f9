//! Turns the paths and records that the user gave into candidates, most important first.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Result, bail, ensure};
use cx_navigate::Piped;
use cx_note::{Culprit, Flag, Notes, PackNote, Removed};
use cx_record::path::name_of;
use cx_record::{Area, PathFilter, Purpose, Record, Relation, Role};
use cx_store::{FileId, FileSet, Index, LeftOut, Reach, Selection};
use rustc_hash::FxHashMap;

use crate::candidate::{Candidate, Hit};

/// The input of this rank has half the value of the first.
const HALF_VALUE_RANK: f32 = 5.0;
/// The most that a caller or the like is worth, against the best match.
const USE_LIKELIHOOD: f32 = 0.15;
const MAX_PASSAGES: usize = 64;

/// What the user says to pack.
pub struct Input<'a> {
    pub pins: &'a [String],
    pub operands: &'a [String],
    pub records: Vec<Piped>,
    pub excludes: &'a [String],
    pub selection: Selection,
    /// The file that the pack will be written to.
    pub destination: Option<&'a Path>,
    /// The most files, or 0 for all.
    pub limit: usize,
}

pub fn candidates(index: &mut Index, input: &Input<'_>, notes: &mut Notes) -> Result<Vec<Candidate>> {
    let mut list = CandidateList::default();
    let mut unusable = Vec::new();
    for (nth, operand) in input.pins.iter().chain(input.operands).enumerate() {
        if let Err(error) = list.add_operand(index, operand, nth < input.pins.len()) {
            unusable.push(error.downcast::<LeftOut>()?);
        }
    }
    let has_others = list.candidates.iter().any(|candidate| !candidate.is_pinned) || !input.records.is_empty();
    LeftOut::report(unusable, has_others, notes)?;

    let mut filters = BTreeSet::new();
    for piped in &input.records {
        let area = piped.record.area.unwrap_or(index.info(piped.file).area);
        if let Some(filter) = input.selection.row_rejection(Some(area), piped.record.role, piped.record.kind) {
            filters.insert(filter);
        } else {
            list.add_record(index, piped);
        }
    }
    for (path, line) in input.records.iter().flat_map(|piped| piped.record.copy_places()) {
        if let Ok(FileSet::File(file)) = index.select(path) {
            list.add_record(index, &Piped { file, record: Record { line, ..Record::default() }, resolved: false });
        }
    }

    let mut kept = apply_filters(index, input, list.candidates, &mut filters)?;
    if kept.is_empty() && !filters.is_empty() {
        notes.blame(filters, Removed::FilesToPack);
    } else if kept.is_empty() && !input.operands.is_empty() {
        notes.remark(PackNote::NothingIndexed);
    }
    notes.limit(&mut kept, input.limit);
    Ok(kept)
}

/// The candidates that are pinned or pass every filter. Each filter that removes one is added to `filters`.
fn apply_filters(
    index: &mut Index,
    input: &Input<'_>,
    mut candidates: Vec<Candidate>,
    filters: &mut BTreeSet<Culprit>,
) -> Result<Vec<Candidate>> {
    let current = index.workspace().current.clone();
    let (paths, globs): (Vec<_>, Vec<_>) = input.excludes.iter().cloned().partition(|item| index.exists(item));
    let paths: Vec<_> = paths.iter().filter_map(|path| index.select_unwanted(path).ok()).collect();
    let globs = PathFilter::new(&globs)?;
    // An earlier pack must not end up in the next.
    let destination = input.destination.and_then(|path| current.join(path).canonicalize().ok());
    candidates.retain(|&Candidate { file, is_pinned, ref hits, .. }| {
        let rejection = if is_pinned {
            None
        } else if paths.iter().any(|set| set.contains(file))
            || !globs.is_empty() && globs.keeps(index.shown_path(file).trim_start_matches("../"))
            || destination.as_ref().is_some_and(|destination| *destination == index.location(file))
        {
            Some(Culprit::Flag(Flag::Exclude))
        } else if hits.is_empty() && !input.selection.filter.area.keeps_word(Some(index.info(file).area)) {
            Some(Culprit::Flag(Flag::Area))
        } else {
            input.selection.file_rejection(index, file)
        };
        filters.extend(rejection);
        rejection.is_none()
    });
    Ok(candidates)
}

/// Candidates for whole files, or for the same `lines` of each.
pub fn whole_files(index: &Index, mut files: Vec<FileId>, lines: Option<(u32, u32)>) -> Vec<Candidate> {
    let mut list = CandidateList::default();
    files.sort_by_key(|&file| reading_order(index, file));
    for file in files {
        match lines {
            Some(lines) => list.entry(file).ranges.push(lines),
            None => list.entry(file).whole_value = list.next_value(),
        }
    }
    list.candidates
}

/// The files that the workspace's settings pin. Only indexed ones count, so that a repository cannot pin a user's keys.
pub fn configured_pins(index: &Index, notes: &mut Notes) -> Vec<String> {
    let workspace = index.workspace();
    let mut paths = Vec::new();
    for pin in workspace.config.pin.iter().filter(|pin| !index.denied().covers(&workspace.folder.join(pin))) {
        match index.files().find(|&file| index.workspace_path(file) == *pin) {
            Some(file) => paths.push(index.shown_path(file)),
            None => notes.remark(PackNote::PinNotIndexed { pin: pin.clone() }),
        }
    }
    paths
}

/// One candidate for each file, in the order in which the files first came up.
#[derive(Default)]
struct CandidateList {
    candidates: Vec<Candidate>,
    positions: FxHashMap<FileId, usize>,
    inputs: usize,
    inputs_with_passages: usize,
    /// The scores of the first and the latest file that cx-gather has scored.
    scores: Option<(f32, f32)>,
}

impl CandidateList {
    fn entry(&mut self, file: FileId) -> &mut Candidate {
        let position = *self.positions.entry(file).or_insert(self.candidates.len());
        if position == self.candidates.len() {
            self.candidates.push(Candidate::new(file));
        }
        &mut self.candidates[position]
    }

    fn next_value(&mut self) -> f32 {
        let value = HALF_VALUE_RANK / (HALF_VALUE_RANK + self.inputs as f32);
        self.inputs += 1;
        value
    }

    /// The score of a record of cx-gather, relative to the first. A resolved use has none, and takes the latest file's.
    fn likelihood_of(&mut self, file: FileId, record: &Record) -> Option<f32> {
        record.purpose?;
        if record.confidence.is_some() || record.line == 0 || record.score <= 0.0 {
            return self.scores.map(|(first, latest)| (latest / first).min(USE_LIKELIHOOD));
        }
        let (first, latest) = self.scores.get_or_insert((record.score, record.score));
        if !self.positions.contains_key(&file) {
            *latest = record.score;
        }
        Some((record.score / *first).min(1.0))
    }

    /// Adds `PATH`, `PATH:LINE` or `PATH:FROM-TO`.
    fn add_operand(&mut self, index: &mut Index, operand: &str, is_pinned: bool) -> Result<()> {
        let is_path = index.exists(operand);
        let (path, place) = split_place(operand).filter(|_| !is_path).unwrap_or((operand, Place::Whole));
        let named = index.select_named(path, Reach::Text)?;
        let is_folder = matches!(named, FileSet::Folder(_));
        ensure!(!is_folder || place == Place::Whole, "{path} is a folder, and has no lines; name a file");
        let mut files = named.files();
        files.sort_by_key(|&file| reading_order(index, file));
        for file in files {
            let value = self.next_value();
            let lines = index.info(file).lines;
            let candidate = self.entry(file);
            candidate.is_pinned |= is_pinned;
            match place {
                Place::Line(line, _) | Place::Range(line, _) if !(1..=lines).contains(&line) => {
                    bail!("{path} has no line {line}; give one from 1 to {lines}")
                }
                Place::Range(first, last) if last < first => {
                    bail!("{operand} ends before it starts; write {path}:{last}-{first}")
                }
                Place::Range(first, last) => candidate.ranges.push((first, last.min(lines))),
                Place::Line(line, col) => {
                    let given_extent = Some((line, line));
                    candidate.hits.push(Hit {
                        line,
                        col,
                        given_extent,
                        is_definition: true,
                        is_essential: false,
                        value,
                    });
                }
                Place::Whole => candidate.whole_value = candidate.whole_value.max(value),
            }
        }
        Ok(())
    }

    fn add_record(&mut self, index: &Index, Piped { file, record, resolved }: &Piped) {
        if record.role == Some(Role::Context) {
            return;
        }
        let likelihood = self.likelihood_of(*file, record);
        let by_rank = self.next_value();
        let value = likelihood.unwrap_or(by_rank);
        let lines = index.info(*file).lines;
        let exists = |line: u32| (1..=lines).contains(&line);
        let passages = record.passages.iter().flatten().filter(|(first, last)| exists(*first) && first <= last);
        let passages: Vec<_> = passages.take(MAX_PASSAGES).map(|&(first, last)| (first, last.min(lines))).collect();
        let search_rank = self.inputs_with_passages;
        self.inputs_with_passages += usize::from(!passages.is_empty());

        let candidate = self.entry(*file);
        candidate.likelihood = candidate.likelihood.or(likelihood);
        if candidate.passages.is_empty() {
            candidate.passages = passages;
            candidate.search_rank = search_rank;
        }
        if record.purpose.is_some() {
            // Text has them sorted, and must give the same pack.
            candidate.passages.sort_unstable();
            candidate.likelihood.get_or_insert(by_rank);
        }
        candidate.purpose.get_or_insert_with(|| purpose_of(index, *file, record));
        let Record { line, col, start_line, end_line, role, .. } = *record;
        if line == 0 && exists(start_line) {
            candidate.ranges.push((start_line, end_line.clamp(start_line, lines)));
        } else if exists(line) {
            let changed = record.change.iter().flat_map(|change| &change.lines);
            candidate.ranges.extend(changed.filter(|(first, last)| exists(*first) && exists(*last) && first <= last));
            let given_extent = (start_line > 0).then(|| (start_line.min(line), end_line.clamp(line, lines)));
            let is_definition = role.is_none_or(|it| it.defines() || matches!(it, Role::Implementation | Role::Text));
            let is_essential = record.change_kind().is_some() || *resolved && record.purpose == Some(Purpose::Edit);
            candidate.hits.push(Hit { line, col, given_extent, is_definition, is_essential, value });
        } else {
            candidate.whole_value = candidate.whole_value.max(value);
        }
    }
}

/// What the record says it is for, or else what its relation, area and role suggest.
fn purpose_of(index: &Index, file: FileId, record: &Record) -> Purpose {
    let is_use = matches!(record.role, Some(Role::Call | Role::Write | Role::Type | Role::Reference));
    match record.purpose {
        Some(purpose) => purpose,
        None if matches!(record.relation, Some(Relation::Example | Relation::Sibling)) => Purpose::Pattern,
        None if record.area.unwrap_or(index.info(file).area) == Area::Test => Purpose::Test,
        None if is_use && record.confidence.is_some() => Purpose::Caller,
        None => Purpose::Read,
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Place {
    Whole,
    /// A line and a column, which is 0 if none was given.
    Line(u32, u32),
    Range(u32, u32),
}

fn split_place(operand: &str) -> Option<(&str, Place)> {
    let (start, end) = operand.rsplit_once(':')?;
    if let Some((first, last)) = end.split_once('-') {
        let last = if last.is_empty() { u32::MAX } else { last.parse().ok()? };
        return Some((start, Place::Range(first.parse().ok()?, last)));
    }
    let last_number = end.parse().ok()?;
    Some(match start.rsplit_once(':').and_then(|(path, line)| Some((path, line.parse().ok()?))) {
        Some((path, line)) => (path, Place::Line(line, last_number)),
        None => (start, Place::Line(last_number, 0)),
    })
}

/// Within a folder: its README, then the source from the top down, then the rest.
fn reading_order(index: &Index, file: FileId) -> (u8, usize, FileId) {
    let path = index.path(file);
    let depth = path.matches('/').count();
    let group = match index.info(file).area {
        Area::Doc if depth == 0 && name_of(path).to_ascii_lowercase().starts_with("readme") => 0,
        Area::Source => 1,
        Area::Config | Area::Doc => 2,
        Area::Test => 3,
        Area::Generated | Area::Vendored => 4,
    };
    (group, depth, file)
}
