//! What the user wants packed, most important first.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Result, bail};
use cx_navigate::{Piped, place_record};
use cx_note::{Culprit, Flag, Notes, Removed};
use cx_record::path::{locate, name_of};
use cx_record::{Area, PathFilter, Purpose, Record, Relation, Role};
use cx_store::{FileId, FileSet, Index, LeftOut, Reach, Selection};
use rustc_hash::FxHashMap;

/// The record of this rank is worth half as much as the first.
const HALF_WORTH_RANK: f32 = 5.0;

const MAX_PASSAGES: usize = 64;

/// A place that a record points at.
#[derive(Clone, Copy, Debug)]
pub struct Anchor {
    pub line: u32,
    pub col: u32,
    /// The lines that the record says belong to it. One that came as text says nothing.
    pub given_extent: Option<(u32, u32)>,
    pub is_definition: bool,
    /// Whether it has to change, so that some of it must be shown before more of anything else is.
    pub is_essential: bool,
    pub worth: f32,
}

/// All that is wanted of one file.
#[derive(Clone, Debug)]
pub struct Want {
    pub file: FileId,
    pub anchors: Vec<Anchor>,
    /// Lines that were asked for exactly.
    pub ranges: Vec<(u32, u32)>,
    /// The worth of asking for the file as such; 0 if only parts were asked for.
    pub whole: f32,
    pub is_pinned: bool,
    /// The lines that a search found to matter most, best first.
    pub passages: Vec<(u32, u32)>,
    /// How many files with passages came before it.
    pub search_rank: usize,
    /// `None` for an operand.
    pub purpose: Option<Purpose>,
}

/// What the command line says to pack.
pub struct Order<'a> {
    pub pins: &'a [String],
    pub operands: &'a [String],
    pub records: Vec<Piped>,
    pub excludes: &'a [String],
    pub selection: Selection,
    /// The file that the pack will be written to.
    pub destination: Option<&'a Path>,
    /// The most files; 0 for all.
    pub limit: usize,
}

#[derive(Default)]
pub struct Request {
    pub wants: Vec<Want>,
    positions: FxHashMap<FileId, usize>,
    rank: usize,
    searched: usize,
}

impl Anchor {
    /// It may read the file, so it is for those that a pack opens.
    pub fn extent(&self, index: &Index, file: FileId) -> (u32, u32) {
        self.given_extent.unwrap_or_else(|| {
            let here = place_record(index, file, index.source(file).first_word(self.line), Role::Text);
            (here.start_line, here.end_line)
        })
    }
}

impl Want {
    /// Whether more of the file may be shown than was named.
    pub fn is_open(&self) -> bool {
        self.whole > 0.0 || !self.anchors.is_empty()
    }

    /// Further hits in a file add less than the first.
    pub fn worth(&self) -> f32 {
        self.anchors.iter().map(|anchor| anchor.worth).chain([self.whole]).fold(0.0, f32::hypot)
    }
}

impl Request {
    pub fn of(index: &mut Index, order: Order<'_>, notes: &mut Notes) -> Result<Self> {
        let (mut request, selection) = (Self::default(), &order.selection);
        let mut left_out = Vec::new();
        for (operand, is_pinned) in
            order.pins.iter().map(|pin| (pin, true)).chain(order.operands.iter().map(|path| (path, false)))
        {
            if let Err(error) = request.add_operand(index, operand, is_pinned) {
                left_out.push(error.downcast::<LeftOut>()?);
            }
        }
        LeftOut::report(
            left_out,
            request.wants.iter().any(|want| !want.is_pinned) || !order.records.is_empty(),
            notes,
        )?;
        let mut culprits = BTreeSet::new();
        for piped in &order.records {
            let area = piped.record.area.unwrap_or(index.info(piped.file).area);
            match selection.row_rejection(Some(area), piped.record.role, piped.record.kind) {
                Some(name) => _ = culprits.insert(name),
                None => request.add_record(index, piped),
            }
        }

        for (path, line) in order.records.iter().flat_map(|piped| piped.record.copy_places()) {
            if let Ok(FileSet::File(file)) = index.select(path) {
                request
                    .add_record(index, &Piped { file, record: Record { line, ..Record::default() }, resolved: false });
            }
        }

        let current = index.workspace().current.clone();
        let (paths, globs): (Vec<_>, Vec<_>) =
            order.excludes.iter().cloned().partition(|item| locate(&current, item).exists());
        let (paths, globs) = (
            paths.iter().filter_map(|path| index.select_unwanted(path).ok()).collect::<Vec<_>>(),
            PathFilter::new(&globs)?,
        );
        // An earlier pack must not end up in the next.
        let destination = order.destination.and_then(|path| path.canonicalize().ok());
        let rejection = |want: &Want| {
            let is_excluded = paths.iter().any(|set| set.contains(want.file))
                || !globs.is_empty() && globs.keeps(index.shown_path(want.file).trim_start_matches("../"))
                || destination.as_ref().is_some_and(|destination| *destination == index.location(want.file));
            let is_other_area =
                want.anchors.is_empty() && !selection.filter.area.keeps_word(Some(index.info(want.file).area));
            is_excluded
                .then_some(Culprit::Flag(Flag::Exclude))
                .or(is_other_area.then_some(Culprit::Flag(Flag::Area)))
                .or_else(|| selection.file_rejection(index, want.file))
        };
        request.wants.retain(|want| want.is_pinned || rejection(want).map(|name| culprits.insert(name)).is_none());
        if request.wants.is_empty() && !culprits.is_empty() {
            notes.blame(culprits, Removed::FilesToPack);
        } else if request.wants.is_empty() && !order.operands.is_empty() {
            notes.remark("no indexed file is there; `cx-index --skipped` tells what is left out");
        }
        notes.limit(&mut request.wants, order.limit);
        Ok(request)
    }

    /// Whole files, or the same `lines` of each.
    pub fn of_files(index: &Index, files: &[FileId], lines: Option<(u32, u32)>) -> Self {
        let (mut request, mut files) = (Self::default(), files.to_vec());
        files.sort_by_key(|&file| reading_order(index, file));
        for file in files {
            let worth = request.next_worth();
            match lines {
                Some(lines) => request.want(file).ranges.push(lines),
                None => request.want(file).whole = worth,
            }
        }
        request
    }

    fn want(&mut self, file: FileId) -> &mut Want {
        let position = *self.positions.entry(file).or_insert(self.wants.len());
        if position == self.wants.len() {
            let (anchors, ranges, passages) = Default::default();
            self.wants.push(Want {
                file,
                anchors,
                ranges,
                passages,
                whole: 0.0,
                is_pinned: false,
                search_rank: 0,
                purpose: None,
            });
        }
        &mut self.wants[position]
    }

    fn next_worth(&mut self) -> f32 {
        self.rank += 1;
        HALF_WORTH_RANK / (HALF_WORTH_RANK + (self.rank - 1) as f32)
    }

    /// Adds `PATH`, `PATH:LINE` or `PATH:FROM-TO`.
    fn add_operand(&mut self, index: &mut Index, operand: &str, is_pinned: bool) -> Result<()> {
        let is_path = locate(&index.workspace().current, operand).exists();
        let (path, place) = split_place(operand).filter(|_| !is_path).unwrap_or((operand, Place::Whole));
        let mut files = match (index.select_named(path, Reach::Text)?, place) {
            (FileSet::Folder(_), Place::Line(..) | Place::Range(..)) => {
                bail!("{path} is a folder, and has no lines; name a file")
            }
            (set, _) => set.files(),
        };
        files.sort_by_key(|&file| reading_order(index, file));
        for file in files {
            let (worth, lines) = (self.next_worth(), index.info(file).lines);
            let want = self.want(file);
            want.is_pinned |= is_pinned;
            match place {
                Place::Line(line, _) | Place::Range(line, _) if !(1..=lines).contains(&line) => {
                    bail!("{path} has no line {line}; give one from 1 to {lines}")
                }
                Place::Range(first, last) if last < first => {
                    bail!("{operand} ends before it starts; write {path}:{last}-{first}")
                }
                Place::Range(first, last) => want.ranges.push((first, last.min(lines))),
                Place::Line(line, col) => want.anchors.push(Anchor {
                    line,
                    col,
                    given_extent: Some((line, line)),
                    is_definition: true,
                    is_essential: false,
                    worth,
                }),
                Place::Whole => want.whole = want.whole.max(worth),
            }
        }
        Ok(())
    }

    fn add_record(&mut self, index: &Index, Piped { file, record, resolved }: &Piped) {
        if record.role == Some(Role::Context) {
            return;
        }
        let (worth, lines) = (self.next_worth(), index.info(*file).lines);
        let passages =
            record.passages.iter().flatten().filter(|(first, last)| (1..=lines).contains(first) && first <= last);
        let passages: Vec<_> = passages.take(MAX_PASSAGES).map(|&(first, last)| (first, last.min(lines))).collect();
        let search_rank = self.searched;
        self.searched += usize::from(!passages.is_empty());
        let want = self.want(*file);
        if want.passages.is_empty() {
            (want.passages, want.search_rank) = (passages, search_rank);
        }
        want.purpose.get_or_insert_with(|| purpose_of(index, *file, record));
        match (record.line, record.start_line) {
            (0, first) if (1..=lines).contains(&first) => {
                want.ranges.push((first, record.end_line.clamp(first, lines)))
            }
            (line, first) if (1..=lines).contains(&line) => {
                let given_extent = (first > 0).then(|| (first.min(line), record.end_line.clamp(line, lines)));
                let is_definition =
                    record.role.is_none_or(|role| role.defines() || matches!(role, Role::Implementation | Role::Text));
                let is_essential = record.change_kind().is_some() || *resolved && record.purpose == Some(Purpose::Edit);
                let changed = record
                    .change
                    .iter()
                    .flat_map(|change| &change.lines)
                    .filter(|(first, last)| 1 <= *first && first <= last && *last <= lines);
                want.ranges.extend(changed);
                want.anchors.push(Anchor { line, col: record.col, given_extent, is_definition, is_essential, worth });
            }
            _ => want.whole = want.whole.max(worth),
        }
    }
}

/// What the record says it is for, or else what its area, role and relation suggest.
fn purpose_of(index: &Index, file: FileId, record: &Record) -> Purpose {
    record.purpose.unwrap_or(match (record.area.unwrap_or(index.info(file).area), record.role) {
        _ if matches!(record.relation, Some(Relation::Example | Relation::Sibling)) => Purpose::Pattern,
        (Area::Test, _) => Purpose::Test,
        (_, Some(Role::Call | Role::Write | Role::Type | Role::Reference)) if record.confidence.is_some() => {
            Purpose::Caller
        }
        _ => Purpose::Read,
    })
}

#[derive(Clone, Copy)]
enum Place {
    Whole,
    Line(u32, u32),
    Range(u32, u32),
}

fn split_place(operand: &str) -> Option<(&str, Place)> {
    let (start, end) = operand.rsplit_once(':')?;
    if let Some((first, last)) = end.split_once('-') {
        return Some((
            start,
            Place::Range(first.parse().ok()?, if last.is_empty() { u32::MAX } else { last.parse().ok()? }),
        ));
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
