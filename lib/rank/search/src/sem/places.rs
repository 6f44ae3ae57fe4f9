//! The places in one file that a query is most about.

use cx_facts::{Def, DefId, Flags};
use cx_navigate::{definition_record, place_record};
use cx_note::{Culprit, Flag};
use cx_record::{Kind, Record, Role};
use cx_resolver::{DefRef, area_at};
use cx_store::{FileId, Index, Selection};

use super::lexical::saturate;
use super::names::Matcher;
use super::ranker::{Candidate, Ranker, exactness, prominence};
use super::weights::{CHUNK_B, CHUNK_K};

/// Chunks hold several small definitions. This many more than are wanted are told apart by their own text.
const REREAD: usize = 6;
const MAX_REREAD_BYTES: u32 = 12_000;
const USUAL_DEFINITION_BYTES: f32 = 800.0;
/// A further place in a file must fit at least this well, relative to the best.
const MIN_FURTHER_FIT: f32 = 0.4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Place {
    pub file: FileId,
    pub def: Option<DefId>,
    pub start: u32,
    pub end: u32,
    /// 1 for the best of its file.
    pub fit: f32,
}

impl Place {
    pub fn of(index: &Index, def: DefRef) -> Self {
        let found = def.get(index);
        Self { file: def.file, def: Some(def.id), start: found.start, end: found.end, fit: 1.0 }
    }

    pub fn text(self, index: &Index) -> &str {
        index.source(self.file).slice(self.start, self.end)
    }

    pub fn def_ref(self) -> Option<DefRef> {
        Some(DefRef { file: self.file, id: self.def? })
    }
}

/// Whether a search would point at it.
pub fn is_destination(index: &Index, def: DefRef) -> bool {
    let (outline, found) = (index.outline(def.file), def.get(index));
    let is_inner = outline.inherits(def.id, Flags::LOCAL | Flags::TEST) && !found.kind.is_callable();
    let is_statement = found.kind == Kind::Module && found.flags.has(Flags::DECLARATION);
    found.kind == Kind::Section || found.is_symbol() && !found.flags.has(Flags::IMPLIED) && !is_inner && !is_statement
}

/// The filter that removes a record for the definition, or for plain text, if any does.
pub fn rejection(index: &Index, selection: &Selection, file: FileId, def: Option<DefId>) -> Option<Culprit> {
    let (role, kind) = def.map_or((Role::Text, Kind::File), |id| (Role::Definition, index.outline(file).def(id).kind));
    selection.row_rejection(Some(area_at(index, file, def)), Some(role), Some(kind))
}

impl Ranker<'_> {
    /// Up to `count` places that `selection` keeps, best first, or else the filter that removed them.
    pub fn places(
        &self,
        candidate: &Candidate,
        count: usize,
        selection: &Selection,
        matcher: &mut Matcher<'_>,
    ) -> Result<Vec<Place>, Culprit> {
        let (index, file) = (self.index, candidate.file);
        let mut places = self.definitions(candidate, matcher);
        if places.is_empty() {
            places = self.stretches(candidate);
        }
        let mut culprit = Culprit::Flag(Flag::Kind);
        places.retain(|place| rejection(index, selection, file, place.def).map(|name| culprit = name).is_none());
        let by_fit = |a: &Place, b: &Place| b.fit.total_cmp(&a.fit).then(a.start.cmp(&b.start));
        places.sort_by(by_fit);
        places.truncate(count.saturating_add(REREAD));
        for place in &mut places {
            let Some(def) = place.def_ref() else { continue };
            place.fit += 1.5 * prominence(index, def) * self.own_fit(def, matcher);
        }
        places.sort_by(by_fit);
        let best = places.first().ok_or(culprit)?.fit.max(f32::MIN_POSITIVE);
        places.iter_mut().for_each(|place| place.fit /= best);
        let kept = places.iter().skip(1).take_while(|place| place.fit >= MIN_FURTHER_FIT).count();
        places.truncate(count.min(1 + kept));
        Ok(places)
    }

    /// Every definition, with a fit that takes no reading.
    fn definitions(&self, candidate: &Candidate, matcher: &mut Matcher<'_>) -> Vec<Place> {
        let (index, file) = (self.index, candidate.file);
        let (outline, best_chunk) = (index.outline(file), self.best_chunk_in(file));
        let cited = candidate.cited.and_then(|at| outline.enclosing(at));
        let may_match = self.matching_offsets(file);
        let place = |def: DefRef| {
            let (found, name) = (def.get(index), def.name(index));
            let text = best_chunk(found.start, own_end(index, def));
            let substance = 0.03 * ((found.end - found.start).clamp(1, 4000) as f32).ln()
                + 0.05 * f32::from(u8::from(found.flags.has(Flags::PUBLIC)));
            let is_named = self.query.names.iter().any(|named| named == name);
            // A constructor's name says nothing that its class's does not.
            let by_name =
                if found.kind == Kind::Constructor || !may_match(found.at) { 0.0 } else { matcher.cosine(name) };
            let fit = prominence(index, def) * (text + by_name + substance)
                + if is_named { exactness(index, def) } else { 0.0 }
                + if cited == Some(def.id) { 3.0 } else { 0.0 };
            Place { fit, ..Place::of(index, def) }
        };
        outline.defs().map(|(id, _)| DefRef { file, id }).filter(|def| is_destination(index, *def)).map(place).collect()
    }

    /// BM25 of the definition's own text, as a share of the most that the query can give.
    pub fn own_fit(&self, def: DefRef, matcher: &mut Matcher<'_>) -> f32 {
        let start = def.get(self.index).start;
        let (source, end) = (self.index.source(def.file), own_end(self.index, def));
        let text =
            source.slice(start, source.text().floor_char_boundary(end.min(start + MAX_REREAD_BYTES) as usize) as u32);
        let mut counts = vec![0.0; self.query.terms.len()];
        matcher.scan(text, |_, term, share| counts[term] += share);
        let fit = |count: f32| saturate(count, text.len() as f32 / USUAL_DEFINITION_BYTES, CHUNK_K, CHUNK_B);
        let (sum, most) = self.query.words().fold((0.0, f32::MIN_POSITIVE), |(sum, most), (nth, _)| {
            (sum + self.lexical.importance[nth] * fit(counts[nth]), most + self.lexical.importance[nth])
        });
        sum / most
    }

    /// For a file without definitions: its chunks.
    fn stretches(&self, candidate: &Candidate) -> Vec<Place> {
        let file = candidate.file;
        let place = |(chunk, number): (cx_store::Chunk, usize)| {
            let is_cited = candidate.cited.is_some_and(|at| (chunk.start..chunk.end).contains(&at));
            let fit = self.chunk_score(number) + if is_cited { 3.0 } else { 0.0 };
            Place { file, def: None, start: chunk.start, end: chunk.end, fit }
        };
        let places: Vec<_> = self.index.chunks(file).into_iter().zip(self.chunks.of_file(file)).map(place).collect();
        if places.is_empty() { vec![Place { file, def: None, start: 0, end: 0, fit: 1.0 }] } else { places }
    }

    /// The record of a definition, or of the line of a passage that has most of the query.
    pub fn record(&self, place: Place, matcher: &mut Matcher<'_>) -> Record {
        let (index, source) = (self.index, self.index.source(place.file));
        let record = place.def_ref().map(|def| definition_record(index, def)).unwrap_or_else(|| {
            let (start_line, end_line) = source.lines_of(place.start, place.end);
            let weight = |line: u32| {
                let text = source.line(line);
                (matcher.share_of_query(&text[..text.floor_char_boundary(1000)]), line)
            };
            let line =
                (start_line..=end_line).rev().map(weight).max_by(|a, b| a.0.total_cmp(&b.0)).map_or(1, |it| it.1);
            let at_line = place_record(index, place.file, source.first_word(line), Role::Text);
            Record { kind: Some(Kind::File), start_line, end_line, ..at_line }
        });
        let text = place.text(index);
        let text = format!(
            "{} {}",
            index.workspace_path(place.file),
            &text[..text.floor_char_boundary(MAX_REREAD_BYTES as usize)]
        );
        let mut shared = Vec::new();
        matcher.scan(&text, |word, term, share| shared.push(((term, share), word.to_owned())));
        shared.sort_by(|a, b| a.0.0.cmp(&b.0.0).then(b.0.1.total_cmp(&a.0.1)));
        shared.dedup_by_key(|((term, _), _)| *term);
        let shared: Vec<_> = shared.into_iter().take(6).map(|(_, word)| word).collect();
        let why = if shared.is_empty() { "related words".to_owned() } else { format!("has {}", shared.join(", ")) };
        Record { why, scored: true, ..record }
    }
}

/// A class is about what its head says, and a section about its own paragraphs: their parts speak for themselves.
fn own_end(index: &Index, def: DefRef) -> u32 {
    let found: &Def = def.get(index);
    match found.kind {
        Kind::Section => {
            let next = index.outline(def.file).defs.get(def.id.index() + 1);
            next.map_or(found.end, |next| next.start.clamp(found.start, found.end))
        }
        Kind::Struct | Kind::Enum | Kind::Table if found.end - found.start <= MAX_REREAD_BYTES / 4 => found.end,
        kind if kind.is_container() => found.body.max(found.at + 1),
        _ => found.end,
    }
}
