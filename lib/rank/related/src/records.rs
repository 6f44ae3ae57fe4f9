//! Filters related files, and turns them into the records of `cx-related`.

use std::collections::BTreeSet;

use cx_navigate::place_record;
use cx_note::{Culprit, Flag, Notes, Removed};
use cx_record::path::name_of;
use cx_record::{Choice, Kind, Record, Relation, Role, Word, clip};
use cx_resolver::area_at;
use cx_store::{Index, Selection};

use crate::evidence::Related;

/// A value of `--relation`: one of the relations that this crate finds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AskedRelation(Relation);

impl Word for AskedRelation {
    const ALL: &'static [Self] = &{
        use Relation::*;
        [
            Self(Header),
            Self(Source),
            Self(Generated),
            Self(Origin),
            Self(Test),
            Self(Tested),
            Self(Wrapper),
            Self(Interface),
            Self(Implementation),
            Self(Guide),
            Self(Importer),
            Self(Import),
            Self(Mention),
            Self(Cochange),
            Self(Similar),
            Self(Namesake),
            Self(Neighbor),
        ]
    };

    fn as_str(self) -> &'static str {
        self.0.as_str()
    }
}

/// The first `limit` of `related` that the filters keep.
pub fn records(
    index: &Index,
    related: Vec<Related>,
    relations: &Choice<AskedRelation>,
    selection: &Selection,
    limit: usize,
    notes: &mut Notes,
) -> Vec<Record> {
    let total = related.len();
    let has_several_seeds = related.iter().any(|one| one.seed != related[0].seed);
    let mut culprits = BTreeSet::new();
    let mut kept = Vec::new();
    for one in related {
        let Some(one) = by_asked_relation(one, relations) else {
            culprits.insert(Culprit::Flag(Flag::Relation));
            continue;
        };
        match rejection(index, selection, &one) {
            None => kept.push(one),
            culprit => culprits.extend(culprit),
        }
    }
    if kept.is_empty() && total > 0 {
        notes.blame(culprits, Removed::RelatedFiles(total));
    }
    notes.limit(&mut kept, limit);
    kept.into_iter().map(|one| record(index, one, has_several_seeds)).collect()
}

/// Shows a file by the strongest of its relations that was asked for. `None` if the file is not wanted.
fn by_asked_relation(mut one: Related, relations: &Choice<AskedRelation>) -> Option<Related> {
    let is_asked_for = |relation| relations.keeps_word(Some(AskedRelation(relation)));
    if !relations.keeps(|asked| one.has(asked.0)) {
        return None;
    }
    if is_asked_for(one.relation) {
        return Some(one);
    }
    one.evidence.sort_by_key(|evidence| !is_asked_for(evidence.relation));
    Related::new(one.file, one.seed, one.score, one.evidence)
}

fn rejection(index: &Index, selection: &Selection, related: &Related) -> Option<Culprit> {
    let culprit = selection.file_rejection(index, related.file);
    let filter = &selection.filter;
    // The other filters take the file's facts, which are read only if one of them is set.
    if culprit.is_some() || filter.area.is_empty() && filter.role.is_empty() && filter.kind.is_empty() {
        return culprit;
    }
    let (role, kind) = role_and_kind(index, related);
    let within = related.offset.and_then(|offset| index.outline(related.file).enclosing(offset));
    selection.row_rejection(Some(area_at(index, related.file, within)), Some(role), kind)
}

fn role_and_kind(index: &Index, related: &Related) -> (Role, Option<Kind>) {
    let Some(offset) = related.offset else { return (Role::Text, Some(Kind::File)) };
    let facts = index.facts(related.file);
    let role = match (facts.def_at(offset), facts.refs_at(offset).first()) {
        (Some(id), _) => return (Role::Definition, Some(facts.outline.def(id).kind)),
        (None, Some(used)) => used.role,
        _ if facts.outline.imports.iter().any(|import| import.start == offset) => Role::Import,
        _ => facts.span_at(offset).map_or(Role::Text, |span| span.role),
    };
    (role, None)
}

fn record(index: &Index, related: Related, names_seed: bool) -> Record {
    let file = related.file;
    let source = index.source(file);
    let (role, kind) = role_and_kind(index, &related);
    let place = match related.offset {
        Some(offset) => Record { name: source.word_at(offset).to_owned(), ..place_record(index, file, offset, role) },
        None => {
            let line = source.line_of(index.outline(file).preamble_end);
            let line = (line..=source.line_count()).find(|&line| !source.line(line).trim().is_empty()).unwrap_or(1);
            let end_line = source.line_count().max(1);
            let text = clip(source.line(line), 0);
            Record { line, start_line: 1, end_line, role: Some(role), text, ..index.record(file) }
        }
    };
    let seed = name_of(index.path(related.seed));
    Record {
        kind,
        score: related.score,
        scored: true,
        relation: Some(related.relation),
        count: Some(related.evidence[0].count),
        why: if names_seed { format!("{seed}: {}", related.why) } else { related.why },
        ..place
    }
}
