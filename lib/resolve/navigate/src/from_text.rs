//! Gives a record that came as text the keys that it would have had as JSON. The index knows what the text leaves out.

use cx_facts::DefId;
use cx_note::Notes;
use cx_record::{ChangeKind, Confidence, Record, Relation, Role};
use cx_store::{FileId, Index};
use rustc_hash::FxHashMap;

use crate::records::score_of;
use crate::subject::Prefer;
use crate::{Piped, Target, definition_record, place_record, role_at};
use cx_resolver::resolution::Navigator;
use cx_resolver::{DefRef, symbol};

/// All but what a use refers to, which [`name_referents`] adds.
pub fn complete(index: &Index, file: FileId, record: &mut Record) {
    if record.change_kind() == Some(ChangeKind::Deleted) || record.role == Some(Role::Context) {
        return;
    }
    let source = index.source(file);
    let is_all_code = source.line(record.line).contains(record.text.trim_matches('…'));
    let remarked_word = if record.change_kind().is_none() && !is_all_code { record.read_remarks() } else { None };
    record.score = record.confidence.map_or(record.score, score_of);
    let Some(role) = record.role else { return };
    if record.change_kind().is_some() && !role.defines() {
        return;
    }
    let offset = if record.col == 0 { source.first_word(record.line) } else { source.offset(record.line, record.col) };
    let here = match defined_from(index, file, offset).filter(|_| role.defines()) {
        Some(id) => definition_record(index, DefRef { file, id }),
        None => use_record(index, file, offset, role),
    };
    if record.start_line == 0 {
        (record.start_line, record.end_line) = (here.start_line, here.end_line);
    }
    if record.symbol.is_empty() {
        record.symbol = here.symbol;
    }
    (record.name, record.area, record.kind) = (here.name, here.area, record.kind.or(here.kind));
    // A variant's remark is its spelling.
    if record.confidence == Some(Confidence::Name) && remarked_word.as_deref() == Some(source.word_at(offset)) {
        record.name = source.word_at(offset).to_owned();
        record.relation = Some(Relation::Variant);
    }
}

/// The definition that is named at `offset`, or else next on that line, as a match may start before the name.
fn defined_from(index: &Index, file: FileId, offset: u32) -> Option<DefId> {
    let (facts, source) = (index.facts(file), index.source(file));
    let rest_of_line = offset..source.line_start(source.line_of(offset) + 1);
    let next = || {
        let later = facts.outline.defs().filter(|(_, def)| def.is_symbol() && rest_of_line.contains(&def.at));
        later.min_by_key(|(_, def)| def.at).map(|(id, _)| id).filter(|_| facts.local_at(offset).is_none())
    };
    facts.def_at(offset).or_else(next)
}

fn use_record(index: &Index, file: FileId, offset: u32, role: Role) -> Record {
    let (facts, place) = (index.facts(file), place_record(index, file, offset, role));
    match role_at(facts, offset..offset + 1).1 {
        Some(touched) => Record { name: facts.name(touched.name).to_owned(), kind: touched.kind, ..place },
        None => place,
    }
}

/// Gives each resolved use that came as text the `symbol` and `kind` of what it refers to. That takes the resolver,
/// so it is only for a tool that prints or filters by them.
pub fn name_referents(index: &Index, records: &mut [Piped]) {
    let (navigator, mut heads) = (Navigator::new(index), FxHashMap::default());
    for piped in records {
        let is_use = !piped.record.role.is_none_or(Role::defines);
        if !is_use || piped.record.kind.is_some() || piped.record.confidence.is_none_or(|it| it == Confidence::Name) {
            continue;
        }
        let defs = match piped.record.symbol.as_str() {
            "" => crate::subject::definitions_of(
                &navigator,
                &[Target::Place(piped.place())],
                Prefer::Use,
                &mut Notes::default(),
            ),
            symbol => symbol::find(index, symbol),
        };
        if let Some(&def) = defs.first() {
            let head = heads.entry(def).or_insert_with(|| definition_record(index, def));
            piped.record.kind = head.kind;
            if piped.record.symbol.is_empty() {
                piped.record.symbol.clone_from(&head.symbol);
            }
        }
    }
}
