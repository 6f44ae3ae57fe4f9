//! The records of one changed file. Their places are those of the work tree, which the next tool reads.

use cx_facts::Flags;
use cx_language::Lang;
use cx_navigate::{definition_record, place_record};
use cx_record::path::{name_of, to_text};
use cx_record::{Area, Change, ChangeKind, Confidence, Kind, Record, Role, clip};
use cx_resolver::DefRef;
use cx_store::Index;
use rustc_hash::FxHashMap;

use super::bindings::{self, Unbound};
use super::lines::{self, Edit};
use super::matching::Matching;
use super::version::{Symbol, Version};
use super::{Changed, Compared};

pub struct Report<'a> {
    index: &'a Index,
    files: &'a [Compared],
    matching: &'a Matching<'a>,
    nth: usize,
    file: &'a Compared,
    /// From the new version to the work tree's.
    drift: Vec<Edit>,
    /// The work tree's symbols, by their names.
    present: FxHashMap<&'a [String], Vec<&'a Symbol>>,
    /// The lines of the new version that the change wrote, in order.
    written: Vec<u32>,
}

impl<'a> Report<'a> {
    pub fn new(index: &'a Index, files: &'a [Compared], matching: &'a Matching<'a>, nth: usize) -> Self {
        let file = &files[nth];
        let drift = file.later.as_ref().map(|later| lines::edits(file.new.source.text(), later.source.text()));
        let mut present = FxHashMap::<_, Vec<_>>::default();
        for symbol in &file.later.as_ref().unwrap_or(&file.new).symbols {
            present.entry(&symbol.names[..]).or_default().push(symbol);
        }
        let lines_of = |edit: &Edit| {
            // Taking an argument's line out of a call changes that call.
            let before = edit.new.start - 1;
            let is_in_list =
                edit.new.is_empty() && before > 0 && file.new.source.line(before).trim_end().ends_with(['(', ',']);
            if is_in_list { before..before + 1 } else { edit.new.clone() }
        };
        let written = file.edits.iter().flat_map(lines_of).collect();
        Self { index, files, matching, nth, file, drift: drift.unwrap_or_default(), present, written }
    }

    pub fn records(&self) -> Vec<Changed> {
        let file = self.file;
        let (mut records, mut old_covered, mut new_covered) = (Vec::new(), Vec::new(), Vec::new());
        for (nth, new) in file.new.symbols.iter().enumerate() {
            let origin = self.matching.origins.get(&(self.nth, nth)).copied();
            let Some(change) = self.change_of(new, origin) else { continue };
            let old = origin.map(|origin| self.matching.old(origin));
            new_covered.push(new.extent);
            old_covered.extend(old.filter(|_| origin.is_some_and(|origin| origin.0 == self.nth)).map(|old| old.extent));
            records.push(self.symbol_record(
                &file.new,
                new,
                old,
                new.line,
                Change { lines: self.written_in(new.extent), ..change },
            ));
        }
        let mut moved_in = vec![false; file.old.symbols.len()];
        self.matching
            .origins
            .iter()
            .filter(|(new, old)| new.0 == self.nth && old.0 == self.nth)
            .for_each(|(_, old)| moved_in[old.1] = true);
        for (nth, old) in file.old.symbols.iter().enumerate().filter(|(nth, _)| !moved_in[*nth]) {
            old_covered.push(old.extent);
            let is_deleted = |nth| !self.matching.kept.contains(&(self.nth, nth));
            if is_deleted(nth) && !(old.parent.is_some_and(is_deleted) && is_detail(old)) {
                let mut change = Change {
                    old_signature: if old.is_code() { old.signature.clone() } else { String::new() },
                    overrode: file.old.overrides(old),
                    ..of_kind(ChangeKind::Deleted)
                };
                let still_there = self.find(old).filter(|now| now.signature == old.signature && file.later.is_some());
                change.lines.extend(still_there.map(|now| now.extent));
                records.push(self.symbol_record(
                    &file.old,
                    old,
                    None,
                    lines::follow(&file.edits, old.line).start,
                    change,
                ));
            }
        }
        if file.kind != ChangeKind::Added && file.kind != ChangeKind::Deleted {
            records.extend(bindings::unbound(file).into_iter().map(|unbound| self.unbound_record(unbound)));
            records.extend(self.passages(&old_covered, &new_covered));
        }
        if file.kind != ChangeKind::Modified || records.is_empty() {
            records.insert(0, self.file_record());
        }
        records.into_iter().map(|record| Changed { file: file.indexed, record }).collect()
    }

    /// `None` for a symbol that is as it was, or goes without saying.
    fn change_of(&self, new: &'a Symbol, origin: Option<(usize, usize)>) -> Option<Change> {
        let origin_of = |nth| self.matching.origins.get(&(self.nth, nth));
        let Some(origin) = origin else {
            let is_in_added = new.parent.is_some_and(|parent| origin_of(parent).is_none());
            return (!is_in_added || !is_detail(new)).then(|| of_kind(ChangeKind::Added));
        };
        let (old, home) = (self.matching.old(origin), &self.files[origin.0]);
        let has_new_signature = self.matching.has_new_signature(old, new, self.file.new.lang);
        let is_renamed = old.name() != new.name() && new.kind != Kind::Constructor;
        let is_reordered = || {
            let has_same_line = home.old.source.line(old.line) == self.file.new.source.line(new.line);
            has_same_line
                && !new.is_implied
                && (new.extent.0..=new.extent.1).all(|line| self.written.binary_search(&line).is_ok())
        };
        let package = |version: &'a Version| version.outline.name(version.outline.package);
        let has_new_package =
            new.parent.is_none() && package(&home.old) != package(&self.file.new) && self.file.new.lang != Lang::Go;
        let kind = match () {
            () if is_renamed => ChangeKind::Renamed,
            () if has_new_signature => ChangeKind::Signature,
            () if old.own_text != new.own_text => ChangeKind::Modified,
            () if (origin.0 != self.nth || has_new_package || is_reordered())
                && !(new.parent.is_some() && is_detail(new)) =>
            {
                ChangeKind::Moved
            }
            () => return None,
        };
        let text_if = |condition: bool, text: &str| if condition { text.to_owned() } else { String::new() };
        Some(Change {
            old_name: text_if(is_renamed, old.name()),
            old_path: text_if(home.old_path != self.file.path || has_new_package, &home.old_path),
            old_signature: text_if(has_new_signature, &old.signature),
            ..of_kind(kind)
        })
    }

    /// The runs of the work tree's lines that stand for what the change wrote within `extent`.
    fn written_in(&self, (first, last): (u32, u32)) -> Vec<(u32, u32)> {
        let written = self.written[self.written.partition_point(|&line| line < first)..].iter();
        let followed = written.take_while(|&&line| line <= last).map(|&line| lines::follow(&self.drift, line));
        let mut runs = Vec::<(u32, u32)>::new();
        for lines in followed.filter(|lines| !lines.is_empty() && self.file.indexed.is_some()) {
            match runs.last_mut() {
                Some(run) if lines.start <= run.1 + 1 => run.1 = lines.end - 1,
                _ => runs.push((lines.start, lines.end - 1)),
            }
        }
        runs
    }

    /// The work tree's version of a symbol.
    fn find(&self, symbol: &Symbol) -> Option<&'a Symbol> {
        let namesakes = self.present.get(&symbol.names[..])?.iter().copied();
        namesakes.min_by_key(|other| (other.signature != symbol.signature, other.line.abs_diff(symbol.line)))
    }

    /// Where a line of the new version is in the work tree; 0 if the file is not.
    fn line_now(&self, line: u32) -> u32 {
        self.file.indexed.map_or(0, |file| lines::follow(&self.drift, line).start.min(self.index.info(file).lines))
    }

    fn base(&self, version: &Version, change: Change) -> Record {
        let roots = &self.index.workspace().roots;
        Record {
            path: self.file.path.clone(),
            root: (roots.len() > 1).then(|| roots[self.file.root].name.clone()),
            lang: Some(version.lang),
            area: Some(version.area),
            score: 1.0,
            change: Some(change.into()),
            ..Record::default()
        }
    }

    fn symbol_record(
        &self,
        version: &Version,
        symbol: &Symbol,
        old: Option<&Symbol>,
        line: u32,
        change: Change,
    ) -> Record {
        let is_deleted = change.kind == Some(ChangeKind::Deleted);
        let now = match self.file.later {
            None => (!is_deleted).then_some(symbol),
            Some(_) if is_deleted => self.find(symbol).filter(|now| now.signature == symbol.signature),
            Some(_) => self.find(symbol).or_else(|| self.find(old?)),
        };
        let why = match change.kind {
            Some(ChangeKind::Renamed) => format!("{} renamed to {}", change.old_name, symbol.name()),
            _ if !change.old_path.is_empty() => format!("was in {}", change.old_path),
            _ if now.is_none() && !is_deleted => "not in the work tree".to_owned(),
            _ => String::new(),
        };
        let base = Record { why, confidence: Some(Confidence::Exact), ..self.base(version, change) };
        if let (Some(file), Some(now)) = (self.file.indexed, now)
            && self.index.outline(file).defs.get(now.id.index()).is_some_and(|def| def.kind == now.kind)
        {
            let Record { why, confidence, score, change, .. } = base;
            let mut record =
                Record { why, confidence, score, change, ..definition_record(self.index, DefRef { file, id: now.id }) };
            if is_deleted {
                record.symbol = self.qualified(symbol);
            }
            return record;
        }
        let line = self.line_now(line);
        let is_test = version.area == Area::Source && version.outline.inherits(symbol.id, Flags::TEST);
        Record {
            line,
            start_line: line,
            end_line: line,
            role: Some(Role::Definition),
            kind: Some(symbol.kind),
            name: symbol.name().to_owned(),
            symbol: self.qualified(symbol),
            within: version.outline.owner_name(symbol.id).to_owned(),
            area: Some(if is_test { Area::Test } else { version.area }),
            deprecated: version.outline.inherits(symbol.id, Flags::DEPRECATED),
            text: clip(version.source.line(symbol.line), 0),
            ..base
        }
    }

    fn unbound_record(&self, Unbound { mut names, role, kind, line }: Unbound) -> Record {
        let symbol = format!("{}#{}", self.file.path, names.join("."));
        let now = self.line_now(lines::follow(&self.file.edits, line).start);
        Record {
            line: now,
            start_line: now,
            end_line: now,
            role: Some(role),
            kind,
            name: names.pop().unwrap_or_default(),
            within: names.pop().unwrap_or_default(),
            symbol,
            confidence: Some(Confidence::Exact),
            text: clip(self.file.old.source.line(line), 0),
            ..self.base(&self.file.old, of_kind(ChangeKind::Deleted))
        }
    }

    /// A target that no namesake in another file answers to.
    fn qualified(&self, symbol: &Symbol) -> String {
        format!("{}#{}", self.file.path, symbol.names.join("."))
    }

    /// The edits that no symbol's record accounts for.
    fn passages(&self, old_covered: &[(u32, u32)], new_covered: &[(u32, u32)]) -> Vec<Record> {
        let (old, new) = (&self.file.old, &self.file.new);
        let open = |version: &Version, lines: &std::ops::Range<u32>, covered: &[(u32, u32)]| -> Vec<u32> {
            let near: Vec<_> =
                covered.iter().filter(|extent| extent.0 < lines.end && lines.start <= extent.1).collect();
            // Brackets and blank lines line up with those of any neighbour.
            let has_words = |line: u32| version.source.line(line).contains(char::is_alphanumeric);
            lines
                .clone()
                .filter(|&line| has_words(line) && !near.iter().any(|extent| (extent.0..=extent.1).contains(&line)))
                .collect()
        };
        let passage = |edit: &Edit| {
            let (written, removed) = (open(new, &edit.new, new_covered), open(old, &edit.old, old_covered));
            let (first, last, text) = match (written.first().zip(written.last()), removed.first()) {
                (Some((&first, &last)), _) => (first, last, new.source.line(first)),
                (None, Some(&line)) => (edit.new.start, edit.new.start, old.source.line(line)),
                (None, None) => return None,
            };
            let lines = if written.is_empty() { Vec::new() } else { self.written_in((first, last)) };
            let (file, line) = (self.file.indexed?, self.line_now(first));
            let around = place_record(self.index, file, self.index.source(file).first_word(line), Role::Text);
            Some(Record {
                line,
                start_line: line,
                end_line: self.line_now(last),
                role: Some(Role::Text),
                within: around.within,
                area: around.area,
                text: clip(text, 0),
                why: if written.is_empty() { "lines were removed here".to_owned() } else { String::new() },
                ..self.base(new, Change { lines, ..of_kind(ChangeKind::Modified) })
            })
        };
        self.file.edits.iter().filter_map(passage).collect()
    }

    fn file_record(&self) -> Record {
        let file = self.file;
        let mut change = of_kind(file.kind);
        match file.kind {
            ChangeKind::Added | ChangeKind::Modified => change.lines = self.written_in((1, u32::MAX)),
            ChangeKind::Renamed => change.old_name = name_of(&file.old_path).to_owned(),
            _ => {}
        }
        if file.old_path != file.path {
            change.old_path.clone_from(&file.old_path);
        }
        Record {
            role: Some(Role::Text),
            kind: Some(Kind::File),
            name: name_of(&to_text(&file.location)).to_owned(),
            why: if file.is_binary { "binary".to_owned() } else { String::new() },
            ..self.base(if file.kind == ChangeKind::Deleted { &file.old } else { &file.new }, change)
        }
    }
}

fn of_kind(kind: ChangeKind) -> Change {
    Change { kind: Some(kind), ..Change::default() }
}

/// A member that needs no record when all of its container comes or goes.
fn is_detail(symbol: &Symbol) -> bool {
    matches!(symbol.kind, Kind::Field | Kind::Variant | Kind::Key | Kind::Section)
}
