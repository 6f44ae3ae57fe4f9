//! A record from another tool, and how the index fills in what that tool or the text format left out.

use cx_facts::DefId;
use cx_record::{ChangeKind, Confidence, Kind, Record, Relation, Role};
use cx_resolver::DefRef;
use cx_store::{FileId, Found, Index};

use super::place::Place;
use crate::output::records::{definition_record, place_record, score_of};
use crate::output::roles::role_at;

/// A record from another tool, in a file that exists.
#[derive(Clone, Debug)]
pub struct Piped {
    pub file: FileId,
    pub record: Record,
    /// Whether its sender resolved the name in it.
    pub resolved: bool,
}

impl Piped {
    pub fn place(&self) -> Place {
        let Record { line, start_line, col, .. } = self.record;
        Place { file: self.file, line: if line == 0 { start_line } else { line }, col, name: String::new() }
    }

    /// The record that passes it on: what its sender said of it, and the rest from the index.
    pub(crate) fn passed_on(&self, index: &Index) -> Found {
        let (file, given) = (self.file, self.record.clone());
        let Place { line, col, .. } = self.place();
        if line == 0 {
            let Record { role, score, why, change, .. } = given;
            let record = Record { kind: Some(Kind::File), role, score, why, change, ..index.record(file) };
            return Found { file, record };
        }
        let offset = offset_of(index, file, line, col);
        let role = given.role.unwrap_or_else(|| role_at(index.facts(file), offset..offset + 1).0);
        let here = place_record(index, file, offset, role);
        let keeps_text = role == Role::Context || given.change_kind() == Some(ChangeKind::Deleted);
        let record = Record {
            col,
            start_line: if given.start_line == 0 { here.start_line } else { given.start_line },
            end_line: if given.start_line == 0 { here.end_line } else { given.end_line },
            within: if given.symbol.is_empty() { here.within } else { given.within },
            text: if keeps_text { given.text } else { here.text },
            scored: given.scored || !self.resolved && given.score > 0.0,
            kind: given.kind,
            name: given.name,
            symbol: given.symbol,
            score: given.score,
            confidence: given.confidence,
            why: given.why,
            relation: given.relation,
            depth: given.depth,
            copies: given.copies,
            passages: given.passages,
            change: given.change,
            ..here
        };
        Found { file, record }
    }
}

/// Gives a record that came as text the keys that it would have had as JSON, except for what a use refers to.
/// Returns the further records that were folded into its line.
pub fn complete_text_row(index: &Index, file: FileId, record: &mut Record) -> Vec<Record> {
    if record.change_kind() == Some(ChangeKind::Deleted) || record.role == Some(Role::Context) {
        return Vec::new();
    }
    let is_all_code = index.source(file).line(record.line).contains(record.text.trim_matches('…'));
    let has_remarks = record.change_kind().is_none() && !is_all_code;
    let folded = has_remarks.then(|| record.take_folded()).flatten();
    let remarked_word = has_remarks.then(|| record.read_remarks()).flatten();
    let mut others = folded.map(|folded| record.unfold(&folded)).unwrap_or_default();
    complete_from_index(index, file, record, remarked_word.as_deref());
    for other in &mut others {
        other.within = complete_from_index(index, file, other, None).unwrap_or_default();
    }
    others
}

/// Returns the name of what the record is within.
fn complete_from_index(
    index: &Index,
    file: FileId,
    record: &mut Record,
    remarked_word: Option<&str>,
) -> Option<String> {
    let source = index.source(file);
    let is_change = record.change_kind().is_some();
    record.score = record.confidence.map_or(record.score, score_of);
    let role = record.role.filter(|role| !is_change || role.defines())?;
    let offset = offset_of(index, file, record.line, record.col);
    let here = match defined_from(index, file, offset).filter(|_| role.defines()) {
        Some(id) => definition_record(index, DefRef { file, id }),
        None => name_record(index, file, offset, role),
    };
    if record.start_line == 0 {
        record.start_line = here.start_line;
        record.end_line = here.end_line;
    }
    if record.symbol.is_empty() {
        record.symbol = here.symbol;
    }
    record.name = here.name;
    record.area = here.area;
    record.kind = record.kind.or(here.kind);
    // A variant's remark is its spelling.
    if record.confidence == Some(Confidence::Name) && remarked_word == Some(source.word_at(offset)) {
        record.name = source.word_at(offset).to_owned();
        record.relation = Some(Relation::Variant);
    }
    Some(here.within)
}

fn offset_of(index: &Index, file: FileId, line: u32, col: u32) -> u32 {
    if col == 0 { index.source(file).first_word(line) } else { index.source(file).offset(line, col) }
}

/// The definition that is named at `offset`, or else next on that line, as a match may start before the name.
fn defined_from(index: &Index, file: FileId, offset: u32) -> Option<DefId> {
    let (facts, source) = (index.facts(file), index.source(file));
    let named_here = facts.def_at(offset);
    if named_here.is_some() || facts.local_at(offset).is_some() {
        return named_here;
    }
    let rest_of_line = offset..source.line_start(source.line_of(offset) + 1);
    let later = facts.outline.defs().filter(|(_, def)| def.is_symbol() && rest_of_line.contains(&def.at));
    later.min_by_key(|(_, def)| def.at).map(|(id, _)| id)
}

fn name_record(index: &Index, file: FileId, offset: u32, role: Role) -> Record {
    let (facts, place) = (index.facts(file), place_record(index, file, offset, role));
    match role_at(facts, offset..offset + 1).1 {
        Some(touched) => Record { name: facts.name(touched.name).to_owned(), kind: touched.kind, ..place },
        None => place,
    }
}
