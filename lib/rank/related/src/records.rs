//! Turns related files into the records of `cx-related`.

use std::collections::BTreeSet;

use cx_navigate::place_record;
use cx_note::{Culprit, Flag, Notes, Removed};
use cx_record::path::name_of;
use cx_record::{Choice, Kind, Record, Role, clip};
use cx_resolver::area_at;
use cx_store::{Index, Selection};

use super::{Related, Relation};

/// The first `limit` of `related` that the filters keep. A file is shown by the strongest relation that was asked for.
pub fn records(
    index: &Index,
    related: Vec<Related>,
    relations: &Choice<Relation>,
    selection: &Selection,
    limit: usize,
    notes: &mut Notes,
) -> Vec<Record> {
    let (total, mut culprits) = (related.len(), BTreeSet::new());
    let has_several_seeds = related.iter().any(|one| one.seed != related[0].seed);
    let filters_rows =
        !(selection.filter.area.is_empty() && selection.filter.role.is_empty() && selection.filter.kind.is_empty());
    let keep = |mut one: Related| {
        if !relations.keeps(|relation| one.evidence.iter().any(|evidence| evidence.relation == *relation)) {
            return Err(Culprit::Flag(Flag::Relation));
        }
        if !relations.keeps_word(Some(one.relation)) {
            one.evidence.sort_by_key(|evidence| !relations.keeps_word(Some(evidence.relation)));
            one = Related::new(one.file, one.seed, one.score, one.evidence).ok_or(Culprit::Flag(Flag::Relation))?;
        }
        let row_rejection = || {
            let (role, kind) = role_and_kind(index, &one);
            let within = one.offset.and_then(|offset| index.outline(one.file).enclosing(offset));
            selection.row_rejection(Some(area_at(index, one.file, within)), Some(role), kind)
        };
        let rejection = selection.file_rejection(index, one.file).or_else(|| filters_rows.then(row_rejection)?);
        rejection.map_or(Ok(one), Err)
    };
    let mut kept: Vec<_> =
        related.into_iter().map(keep).filter_map(|kept| kept.map_err(|name| culprits.insert(name)).ok()).collect();
    if kept.is_empty() && total > 0 {
        notes.blame(culprits, Removed::RelatedFiles(total));
    }
    notes.limit(&mut kept, limit);
    kept.into_iter().map(|one| record(index, one, has_several_seeds)).collect()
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
    let (file, source) = (related.file, index.source(related.file));
    let (role, kind) = role_and_kind(index, &related);
    let place = match related.offset {
        Some(offset) => Record { name: source.word_at(offset).to_owned(), ..place_record(index, file, offset, role) },
        None => {
            let line = source.line_of(index.outline(file).preamble_end);
            let line = (line..=source.line_count()).find(|&line| !source.line(line).trim().is_empty()).unwrap_or(1);
            let (end_line, text) = (source.line_count().max(1), clip(source.line(line), 0));
            Record { line, start_line: 1, end_line, role: Some(role), text, ..index.record(file) }
        }
    };
    let seed = name_of(index.path(related.seed));
    Record {
        kind,
        score: related.score,
        scored: true,
        relation: Some(related.relation.into()),
        count: Some(related.evidence[0].count),
        why: if names_seed { format!("{seed}: {}", related.why) } else { related.why },
        ..place
    }
}
