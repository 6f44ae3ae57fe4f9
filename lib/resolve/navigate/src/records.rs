//! Turns places in the index into records.

use cx_facts::{DefId, Flags};
use cx_record::{Confidence, Kind, Record, Relation, Role, clip};
use cx_resolver::{DefRef, area_at, symbol};
use cx_store::{FileId, Found, Index};

use crate::subject::Subject;

/// `Type.method`, at most.
fn short_name(index: &Index, file: FileId, id: DefId) -> String {
    let names = index.outline(file).qualified(id);
    names[names.len().saturating_sub(2)..].join(".")
}

fn record_within(index: &Index, file: FileId, offset: u32, role: Role, within: Option<DefId>) -> Record {
    let (source, outline) = (index.source(file), index.outline(file));
    let (line, col) = source.position(offset);
    let (start_line, end_line) =
        within.map_or((line, line), |id| source.lines_of(outline.def(id).start, outline.def(id).end));
    Record {
        line,
        col,
        start_line,
        end_line,
        role: Some(role),
        within: within.map(|id| short_name(index, file, id)).unwrap_or_default(),
        area: Some(area_at(index, file, within)),
        deprecated: within.is_some_and(|id| outline.inherits(id, Flags::DEPRECATED)),
        text: clip(source.line(line), col as usize - 1),
        ..index.record(file)
    }
}

/// A record for any offset, with the definition around it.
pub fn place_record(index: &Index, file: FileId, offset: u32, role: Role) -> Record {
    record_within(index, file, offset, role, index.outline(file).enclosing(offset))
}

pub fn definition_record(index: &Index, def: DefRef) -> Record {
    let (outline, found) = (index.outline(def.file), def.get(index));
    let is_declaration = found.flags.has(Flags::DECLARATION) && symbol::main(index, def) != def;
    let role = if is_declaration { Role::Declaration } else { Role::Definition };
    Record {
        kind: Some(found.kind),
        name: def.name(index).to_owned(),
        symbol: symbol::of(index, def),
        within: outline.owner_name(def.id).to_owned(),
        ..record_within(index, def.file, found.at, role, Some(def.id))
    }
}

pub fn score_of(confidence: Confidence) -> f32 {
    match confidence {
        Confidence::Exact => 1.0,
        Confidence::Likely => 0.7,
        Confidence::Name => 0.3,
    }
}

/// A definition that stands in `relation` to a target, `depth` steps away.
pub fn related(index: &Index, def: DefRef, relation: Relation, depth: u32) -> Found {
    let (relation, depth, confidence) = (Some(relation), Some(depth), Some(Confidence::Exact));
    Found {
        file: def.file,
        record: Record { relation, depth, confidence, score: 1.0, ..definition_record(index, def) },
    }
}

/// Where a subject is defined: once, or once for each of its declarations.
pub fn subject_records(index: &Index, subject: &Subject, confidence: Confidence) -> Vec<Found> {
    let records = match *subject {
        Subject::Def(def) => {
            symbol::group(index, def).into_iter().map(|def| (def.file, definition_record(index, def))).collect()
        }
        Subject::Local(file, id) => {
            let facts = index.facts(file);
            let local = facts.body.locals[id.index()];
            let (place, name) =
                (place_record(index, file, local.at, Role::Definition), facts.name(local.name).to_owned());
            let symbol = format!("{}:{}:{}", place.path, place.line, place.col);
            vec![(file, Record { kind: Some(local.kind), symbol, name, ..place })]
        }
        Subject::File(file) => {
            let top = record_within(index, file, 0, Role::Definition, None);
            let name = cx_record::path::name_of(index.path(file)).to_owned();
            vec![(file, Record { kind: Some(Kind::File), end_line: index.info(file).lines.max(1), name, ..top })]
        }
        Subject::Word(_) => Vec::new(),
    };
    let resolved = |(file, record)| Found {
        file,
        record: Record { confidence: Some(confidence), score: score_of(confidence), ..record },
    };
    records.into_iter().map(resolved).collect()
}

/// Puts the lines around each record beside it, as records of role `context`. No line is shown twice.
pub fn with_context(index: &Index, results: Vec<Found>, before: u32, after: u32) -> Vec<Record> {
    if before == 0 && after == 0 {
        return Record::with_same_keys(results.into_iter().map(|found| found.record).collect());
    }
    let mut shown: rustc_hash::FxHashSet<_> = results.iter().map(|found| (found.file, found.record.line)).collect();
    let mut records = Vec::new();
    for Found { file, record } in results {
        let source = index.source(file);
        let mut context = |lines: std::ops::RangeInclusive<u32>| -> Vec<Record> {
            let line_record = |line: u32| {
                let text = source.line(line);
                let indent = &text[..text.floor_char_boundary((text.len() - text.trim_start().len()).min(80))];
                Record {
                    text: format!("{indent}{}", clip(text, 0)),
                    ..place_record(index, file, source.line_start(line), Role::Context)
                }
            };
            lines.filter(|&line| record.line != 0 && shown.insert((file, line))).map(line_record).collect()
        };
        records.extend(context(record.line.saturating_sub(before).max(1)..=record.line.saturating_sub(1)));
        let following =
            context(record.line.saturating_add(1)..=record.line.saturating_add(after).min(source.line_count()));
        records.push(record);
        records.extend(following);
    }
    Record::with_same_keys(records)
}
