//! Makes records of changes. Their places are those of the work tree, which the next tool reads.

use anyhow::Result;
use cx_facts::Flags;
use cx_navigate::{definition_record, place_record};
use cx_record::path::name_of;
use cx_record::{Area, Change as ChangeKeys, ChangeKind, Confidence, Kind, Record, Role, clip};
use cx_resolver::DefRef;
use cx_store::{FileId, Index};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::files::content::ChangedFile;
use crate::lines::{self, Edit};
use crate::symbols::changes::{self, Change, Passage, SymbolChange};
use crate::symbols::file_diff::{FileDiff, compare_all};
use crate::symbols::unbound::Unbound;
use crate::symbols::version::{Extent, Symbol, Version};

#[derive(Clone)]
pub struct Changed {
    /// `None` for a file that is gone, or that the index leaves out.
    pub file: Option<FileId>,
    pub record: Record,
}

impl Changed {
    /// Whether `index` gives its file the same number as the index that it was made with.
    pub(crate) fn is_of(&self, index: &Index) -> bool {
        self.file.is_none_or(|file| file.index() < index.file_count() && index.shown_path(file) == self.record.path)
    }
}

pub fn of_files(index: &Index, files: &[ChangedFile]) -> Result<Vec<Changed>> {
    let diffs = compare_all(index, files)?;
    Ok(of(index, &diffs, changes::of(&diffs)))
}

/// The records of the `changes` in each of `files`, in the order of the output.
pub fn of(index: &Index, files: &[FileDiff], changes: Vec<Vec<Change<'_>>>) -> Vec<Changed> {
    let in_files = files.par_iter().zip(changes).flat_map_iter(|(file, changes)| {
        let work_tree = WorkTree::new(index, file);
        changes.into_iter().map(move |change| Changed { file: file.indexed, record: work_tree.record(change) })
    });
    let mut changed: Vec<_> = in_files.collect();
    changed.sort_by_key(|Changed { record, .. }| {
        (record.area, record.role == Some(Role::Text), record.change_kind(), record.kind != Some(Kind::File))
    });
    changed
}

/// A changed file as the work tree has it, which may be neither of the compared versions.
struct WorkTree<'a> {
    index: &'a Index,
    file: &'a FileDiff,
    /// These edits lead from the new version to the work tree's.
    drift: Vec<Edit>,
    /// The work tree's symbols by their names, if it has drifted.
    later_symbols: FxHashMap<&'a [String], Vec<&'a Symbol>>,
}

impl<'a> WorkTree<'a> {
    fn new(index: &'a Index, file: &'a FileDiff) -> Self {
        let drift = file.later.as_ref().map(|later| lines::edits(file.new.source.text(), later.source.text()));
        let mut later_symbols = FxHashMap::<_, Vec<_>>::default();
        for symbol in file.later.iter().flat_map(|later| &later.symbols) {
            later_symbols.entry(&symbol.names[..]).or_default().push(symbol);
        }
        Self { index, file, drift: drift.unwrap_or_default(), later_symbols }
    }

    fn record(&self, change: Change<'_>) -> Record {
        match change {
            Change::File(kind) => self.file_record(kind),
            Change::Symbol(change) => self.symbol_record(change),
            Change::Deleted(old) => self.deleted_record(old),
            Change::Unbound(unbound) => self.unbound_record(unbound),
            Change::Passage(passage) => self.passage_record(passage),
        }
    }

    fn symbol_record(&self, change: SymbolChange<'_>) -> Record {
        let SymbolChange { kind, new, old, .. } = change;
        let now = if self.file.later.is_none() { Some(new) } else { self.later(new).or_else(|| self.later(old?)) };
        let old_name = old.filter(|_| kind == ChangeKind::Renamed).map(Symbol::name);
        let why = match (old_name, change.old_path) {
            (Some(old_name), _) => format!("{old_name} renamed to {}", new.name()),
            (None, Some(old_path)) => format!("was in {old_path}"),
            (None, None) if now.is_none() => "not in the work tree".to_owned(),
            (None, None) => String::new(),
        };
        let keys = ChangeKeys {
            lines: self.written_in(new.extent),
            old_name: old_name.unwrap_or_default().to_owned(),
            old_path: change.old_path.unwrap_or_default().to_owned(),
            old_signature: old.filter(|_| change.has_new_signature).map(|it| it.signature.clone()).unwrap_or_default(),
            ..keys_of(kind)
        };
        let place =
            self.indexed_definition(now).unwrap_or_else(|| self.absent_definition(&self.file.new, new, new.line));
        Record { why, confidence: Some(Confidence::Exact), ..with_keys(place, keys) }
    }

    fn deleted_record(&self, old: &Symbol) -> Record {
        let (version, line) = (&self.file.old, lines::follow(&self.file.edits, old.line).start);
        let still_there = self.later(old).filter(|now| now.signature == old.signature);
        let keys = ChangeKeys {
            lines: Vec::from_iter(still_there.map(|now| now.extent)),
            old_signature: if old.is_code() { old.signature.clone() } else { String::new() },
            overrode: version.overrides(old),
            ..keys_of(ChangeKind::Deleted)
        };
        let place = self.indexed_definition(still_there).unwrap_or_else(|| self.absent_definition(version, old, line));
        Record { symbol: self.target(&old.names), confidence: Some(Confidence::Exact), ..with_keys(place, keys) }
    }

    fn unbound_record(&self, Unbound { mut names, role, kind, line }: Unbound) -> Record {
        let record = Record {
            role: Some(role),
            kind,
            symbol: self.target(&names),
            name: names.pop().unwrap_or_default(),
            within: names.pop().unwrap_or_default(),
            confidence: Some(Confidence::Exact),
            text: clip(self.file.old.source.line(line), 0),
            ..self.line_record(&self.file.old, lines::follow(&self.file.edits, line).start)
        };
        with_keys(record, keys_of(ChangeKind::Deleted))
    }

    fn passage_record(&self, Passage { lines, text, is_removal }: Passage<'_>) -> Record {
        let mut record = self.line_record(&self.file.new, lines.0);
        if let Some(file) = self.file.indexed {
            let around = place_record(self.index, file, self.index.source(file).first_word(record.line), Role::Text);
            record.within = around.within;
            record.area = around.area;
        }
        let mut keys = keys_of(ChangeKind::Modified);
        if is_removal {
            record.why = "lines were removed here".to_owned();
        } else {
            keys.lines = self.written_in(lines);
        }
        Record { end_line: self.line_now(lines.1), text: clip(text, 0), ..with_keys(record, keys) }
    }

    fn file_record(&self, kind: ChangeKind) -> Record {
        let (file, mut keys) = (self.file, keys_of(kind));
        match kind {
            ChangeKind::Added | ChangeKind::Modified => keys.lines = self.written_in((1, u32::MAX)),
            ChangeKind::Renamed => keys.old_name = name_of(&file.old_path).to_owned(),
            _ => {}
        }
        if file.old_path != file.path {
            keys.old_path.clone_from(&file.old_path);
        }
        let record = Record {
            kind: Some(Kind::File),
            name: name_of(&file.path).to_owned(),
            why: if file.is_binary { "binary".to_owned() } else { String::new() },
            ..self.text_record(if kind == ChangeKind::Deleted { &file.old } else { &file.new })
        };
        with_keys(record, keys)
    }

    /// The record of one of the work tree's symbols, if the index has it.
    fn indexed_definition(&self, now: Option<&Symbol>) -> Option<Record> {
        let (file, now) = (self.file.indexed?, now?);
        let def = self.index.outline(file).defs.get(now.id.index())?;
        (def.kind == now.kind).then(|| definition_record(self.index, DefRef { file, id: now.id }))
    }

    /// The record of a symbol that the index does not have. It stands for `line` of the new version.
    fn absent_definition(&self, version: &Version, symbol: &Symbol, line: u32) -> Record {
        let is_test = version.area == Area::Source && version.outline.inherits(symbol.id, Flags::TEST);
        Record {
            role: Some(Role::Definition),
            kind: Some(symbol.kind),
            name: symbol.name().to_owned(),
            symbol: self.target(&symbol.names),
            within: version.outline.owner_name(symbol.id).to_owned(),
            area: Some(if is_test { Area::Test } else { version.area }),
            deprecated: version.outline.inherits(symbol.id, Flags::DEPRECATED),
            text: clip(version.source.line(symbol.line), 0),
            ..self.line_record(version, line)
        }
    }

    /// The record of where `line` of the new version is now.
    fn line_record(&self, version: &Version, line: u32) -> Record {
        let line = self.line_now(line);
        Record { line, start_line: line, end_line: line, ..self.text_record(version) }
    }

    fn text_record(&self, version: &Version) -> Record {
        let roots = &self.index.workspace().roots;
        Record {
            path: self.file.path.clone(),
            root: (roots.len() > 1).then(|| roots[self.file.root].name.clone()),
            role: Some(Role::Text),
            lang: Some(version.lang),
            area: Some(version.area),
            ..Record::default()
        }
    }

    /// A target that no namesake in another file answers to.
    fn target(&self, names: &[String]) -> String {
        format!("{}#{}", self.file.path, names.join("."))
    }

    /// What has become of a symbol in a work tree that has drifted.
    fn later(&self, symbol: &Symbol) -> Option<&'a Symbol> {
        let namesakes = self.later_symbols.get(&symbol.names[..])?.iter().copied();
        namesakes.min_by_key(|other| (other.signature != symbol.signature, other.line.abs_diff(symbol.line)))
    }

    /// Where a line of the new version is in the work tree, or 0 if the file is not there.
    fn line_now(&self, line: u32) -> u32 {
        self.file.indexed.map_or(0, |file| lines::follow(&self.drift, line).start.min(self.index.info(file).lines))
    }

    /// The runs of the work tree's lines that stand for what the change wrote within an extent of the new version.
    fn written_in(&self, (first, last): Extent) -> Vec<Extent> {
        let written = self.file.written[self.file.written.partition_point(|&line| line < first)..].iter();
        let followed = written.take_while(|&&line| line <= last).map(|&line| lines::follow(&self.drift, line));
        let mut runs = Vec::<Extent>::new();
        for lines in followed.filter(|lines| !lines.is_empty() && self.file.indexed.is_some()) {
            match runs.last_mut() {
                Some(run) if lines.start <= run.1 + 1 => run.1 = lines.end - 1,
                _ => runs.push((lines.start, lines.end - 1)),
            }
        }
        runs
    }
}

fn keys_of(kind: ChangeKind) -> ChangeKeys {
    ChangeKeys { kind: Some(kind), ..ChangeKeys::default() }
}

fn with_keys(record: Record, keys: ChangeKeys) -> Record {
    Record { score: 1.0, change: Some(keys.into()), ..record }
}
