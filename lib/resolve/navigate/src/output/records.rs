//! Makes records of hits, and of other places in the index.

use cx_facts::{DefId, Flags};
use cx_record::path::name_of;
use cx_record::{Confidence, Kind, Record, Role, clip};
use cx_resolver::pins::{self, Mismatch};
use cx_resolver::{DefRef, area_at, symbol};
use cx_routes::{Endpoint, Table};
use cx_store::{FileId, Found, Index, Part};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::hit::{Binding, Hit, Reason, Site};
use super::roles::definition_role;

/// A line of context keeps at most so many bytes of its indentation.
const MAX_INDENT: usize = 80;

/// The record of each hit, in order.
pub fn of(index: &Index, hits: Vec<Hit<'_>>) -> Vec<Found> {
    index.will_read(hits.iter().map(|hit| hit.file), &[Part::Text]);
    // Finding a unique symbol takes a search, so it is done once for all the uses of a definition.
    let bindings: FxHashSet<_> = hits.iter().filter_map(Hit::binding).collect();
    let symbols = bindings.into_par_iter().map(|binding| (binding, binding.symbol(index))).collect();
    hits.into_par_iter().map(|hit| Found { file: hit.file, record: hit_record(index, hit, &symbols) }).collect()
}

/// The record of a place that only has the spelling of `word`.
pub fn word_record(index: &Index, file: FileId, at: u32, word: &str) -> Found {
    Found { file, record: hit_record(index, Hit::word(index, file, at, word), &FxHashMap::default()) }
}

fn hit_record(index: &Index, hit: Hit<'_>, symbols: &FxHashMap<Binding, String>) -> Record {
    let file_name = || name_of(index.path(hit.file)).to_owned();
    let place = match hit.site {
        Site::Definition(def) => definition_place(index, def, hit.role),
        Site::Name(name, _) => Record { name: name.to_owned(), ..place_record(index, hit.file, hit.at, hit.role) },
        Site::Module => Record {
            name: file_name(),
            kind: Some(Kind::File),
            end_line: index.info(hit.file).lines.max(1),
            ..record_within(index, hit.file, 0, hit.role, None)
        },
        Site::Route(id) => route_record(index, Table::of(index).get(id)),
        Site::Client(name, id) => Record {
            name: name.to_owned(),
            kind: Some(Kind::Route),
            symbol: Table::of(index).get(id).request.to_string(),
            ..place_record(index, hit.file, hit.at, hit.role)
        },
        Site::FileName => {
            Record { name: file_name(), kind: Some(Kind::File), text: file_name(), ..index.record(hit.file) }
        }
    };
    Record {
        role: Some(hit.role),
        kind: hit.binding().map(|binding| binding.kind(index)).or(place.kind),
        symbol: hit.binding().map(|binding| symbols[&binding].clone()).unwrap_or(place.symbol),
        confidence: Some(hit.confidence),
        score: hit.score.unwrap_or(score_of(hit.confidence)),
        why: Vec::from_iter(hit.reasons.iter().map(|&reason| wording(index, reason))).join("; "),
        relation: hit.relation,
        depth: hit.depth,
        branch: hit.branch,
        ..place
    }
}

fn wording(index: &Index, reason: Reason) -> String {
    match reason {
        Reason::Through(binding) => format!("through {}", binding.qualified_name(index)),
        Reason::BestCandidate => "the best candidate; types do not settle it".into(),
        Reason::OtherVersion(user, home) => match &*pins::mismatch(index, user, home) {
            Some(Mismatch { wanted, published }) => format!("asks for {wanted}, and {published} is published"),
            None => String::new(),
        },
        Reason::SameSpelling => "same spelling".into(),
        Reason::SameUrl => "its URL".into(),
        Reason::SameUrlAndVerb => "its URL and verb".into(),
        Reason::NameOfRoute => "its name".into(),
        Reason::MayBeUse => "unresolved; may be a use".into(),
        Reason::PassedHere => "passed as a value here".into(),
        Reason::StoredHere => "kept as a value here".into(),
        Reason::SentHere => "sent on this channel".into(),
        Reason::ReturnedHere => "returned as a value here".into(),
        Reason::UsedAsValueHere => "used as a value here".into(),
        Reason::PassedAsValue => "passed as a value".into(),
        Reason::NotResolved => "not resolved".into(),
        Reason::PassedByCaller => "whatever the caller passes".into(),
        Reason::HeldBy(binding) => format!("whatever {} holds", binding.qualified_name(index)),
        Reason::AccessorOf(field) => format!("a generated accessor of {}", field.qualified_name(index)),
        Reason::ManyImplementations(count) => format!("has {count} implementations; see cx-refs --implementations"),
        Reason::NoCallers => "nothing calls this in turn".into(),
        Reason::NoResolvedCallers => "no call of this could be resolved".into(),
        Reason::ContinuedElsewhere => "continued elsewhere in this tree".into(),
    }
}

pub fn score_of(confidence: Confidence) -> f32 {
    match confidence {
        Confidence::Exact => 1.0,
        Confidence::Likely => 0.7,
        Confidence::Name => 0.3,
    }
}

/// The record of any offset, with the definition around it.
pub fn place_record(index: &Index, file: FileId, offset: u32, role: Role) -> Record {
    record_within(index, file, offset, role, index.outline(file).enclosing(offset))
}

pub fn definition_record(index: &Index, def: DefRef) -> Record {
    Record { symbol: symbol::of(index, def), ..definition_place(index, def, definition_role(index, def)) }
}

/// Its text is the whole path with the handler, since no line of the source has those.
pub fn route_record(index: &Index, route: &Endpoint) -> Record {
    let (start_line, end_line) = index.source(route.file).lines_of(route.start, route.end);
    let name = route.request.to_string();
    let handler =
        route.handlers.first().map(|(handler, _)| format!(" -> {}", Binding::Def(*handler).qualified_name(index)));
    Record {
        kind: Some(Kind::Route),
        text: format!("{name}{}", handler.unwrap_or_default()),
        symbol: name.clone(),
        name,
        start_line,
        end_line,
        within: String::new(),
        ..place_record(index, route.file, route.at, Role::Definition)
    }
}

fn definition_place(index: &Index, def: DefRef, role: Role) -> Record {
    Record {
        kind: Some(def.get(index).kind),
        name: def.name(index).to_owned(),
        within: index.outline(def.file).owner_name(def.id).to_owned(),
        ..record_within(index, def.file, def.get(index).at, role, Some(def.id))
    }
}

fn record_within(index: &Index, file: FileId, offset: u32, role: Role, within: Option<DefId>) -> Record {
    let (source, outline) = (index.source(file), index.outline(file));
    let (line, col) = source.position(offset);
    let (start_line, end_line) =
        within.map_or((line, line), |id| source.lines_of(outline.def(id).start, outline.def(id).end));
    let names = within.map(|id| outline.qualified(id)).unwrap_or_default();
    Record {
        line,
        col,
        start_line,
        end_line,
        role: Some(role),
        // At most `Type.method` is shown.
        within: names[names.len().saturating_sub(2)..].join("."),
        area: Some(area_at(index, file, within)),
        deprecated: within.is_some_and(|id| outline.inherits(id, Flags::DEPRECATED)),
        text: clip(source.line(line), col as usize - 1),
        ..index.record(file)
    }
}

/// The file, line and column that tell one result from another.
pub fn place_of(found: &Found) -> (FileId, u32, u32) {
    (found.file, found.record.line, found.record.col)
}

/// Puts the lines around each record beside it, as records of role `context`. No line is shown twice.
pub fn with_context(index: &Index, results: Vec<Found>, before: u32, after: u32) -> Vec<Record> {
    if before == 0 && after == 0 {
        return Record::with_same_keys(results.into_iter().map(|found| found.record).collect());
    }
    let mut shown: FxHashSet<_> = results.iter().map(|found| (found.file, found.record.line)).collect();
    let mut records = Vec::new();
    for Found { file, record } in results {
        let first = record.line.saturating_sub(before).max(1);
        let last = record.line.saturating_add(after).min(index.source(file).line_count());
        let lines = (first..=last).filter(|&line| record.line != 0 && shown.insert((file, line)));
        let (above, below): (Vec<_>, Vec<_>) = lines.partition(|&line| line < record.line);
        records.extend(above.into_iter().map(|line| context_record(index, file, line)));
        records.push(record);
        records.extend(below.into_iter().map(|line| context_record(index, file, line)));
    }
    Record::with_same_keys(records)
}

fn context_record(index: &Index, file: FileId, line: u32) -> Record {
    let source = index.source(file);
    let text = source.line(line);
    let indent = &text[..text.floor_char_boundary((text.len() - text.trim_start().len()).min(MAX_INDENT))];
    let place = place_record(index, file, source.line_start(line), Role::Context);
    Record { text: format!("{indent}{}", clip(text, 0)), ..place }
}
