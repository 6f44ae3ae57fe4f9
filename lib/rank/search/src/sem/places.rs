//! The places in one file that a query is most about.

use cx_facts::{DefId, Flags};
use cx_navigate::{definition_record, place_record};
use cx_note::{Culprit, Flag};
use cx_rank::search::SEARCH;
use cx_record::{Kind, Record, Role};
use cx_resolver::{DefRef, area_at};
use cx_store::{Chunk, FileId, Index, Selection};

use super::matcher::{Matcher, head};
use super::prior::{exactness, prominence};
use super::ranker::Ranker;

/// Chunks hold several small definitions. This many more than are wanted are told apart by their own text.
const REREAD: usize = 6;
const MAX_REREAD_BYTES: u32 = 12_000;
const USUAL_DEFINITION_BYTES: f32 = 800.0;
/// A further place in a file must fit at least this well, relative to the best.
const MIN_FURTHER_FIT: f32 = 0.4;
const MAX_SHARED_WORDS: usize = 6;

/// A definition, or a chunk of a file that has none.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Place {
    pub file: FileId,
    pub def: Option<DefId>,
    pub start: u32,
    pub end: u32,
    /// How well it fits the query, where the best place of its file has 1.
    pub fit: f32,
}

impl Place {
    pub fn of_def(index: &Index, def: DefRef) -> Self {
        let found = def.get(index);
        Self { file: def.file, def: Some(def.id), start: found.start, end: found.end, fit: 1.0 }
    }

    pub fn of_chunk(file: FileId, chunk: Chunk) -> Self {
        Self { file, def: None, start: chunk.start, end: chunk.end, fit: 1.0 }
    }

    pub fn text(self, index: &Index) -> &str {
        index.source(self.file).slice(self.start, self.end)
    }

    pub fn def_ref(self) -> Option<DefRef> {
        Some(DefRef { file: self.file, id: self.def? })
    }

    /// The filter that removes its record, if any does.
    pub fn rejection(self, index: &Index, selection: &Selection) -> Option<Culprit> {
        let (role, kind) =
            self.def_ref().map_or((Role::Text, Kind::File), |def| (Role::Definition, def.get(index).kind));
        selection.row_rejection(Some(area_at(index, self.file, self.def)), Some(role), Some(kind))
    }
}

/// Whether a search would point at this definition.
pub fn is_destination(index: &Index, def: DefRef) -> bool {
    let found = def.get(index);
    let is_inner = index.outline(def.file).inherits(def.id, Flags::LOCAL | Flags::TEST) && !found.kind.is_callable();
    let is_statement = found.kind == Kind::Module && found.flags.has(Flags::DECLARATION);
    found.kind == Kind::Section || found.is_symbol() && !found.flags.has(Flags::IMPLIED) && !is_inner && !is_statement
}

impl Ranker<'_> {
    /// Up to `count` places that `selection` keeps, best first, or else the filter that removed them.
    pub fn places(
        &self,
        file: FileId,
        cited: Option<u32>,
        count: usize,
        selection: &Selection,
        matcher: &mut Matcher<'_>,
    ) -> Result<Vec<Place>, Culprit> {
        let mut places = self.definition_places(file, cited, matcher);
        if places.is_empty() {
            places = self.chunk_places(file, cited);
        }
        let mut last_culprit = Culprit::Flag(Flag::Kind);
        places.retain(|place| {
            let culprit = place.rejection(self.index, selection);
            last_culprit = culprit.unwrap_or(last_culprit);
            culprit.is_none()
        });
        let by_fit = |a: &Place, b: &Place| b.fit.total_cmp(&a.fit).then(a.start.cmp(&b.start));
        places.sort_by(by_fit);
        places.truncate(count.saturating_add(REREAD));
        for place in &mut places {
            let Some(def) = place.def_ref() else { continue };
            place.fit += SEARCH.place.own_text * prominence(self.index, def) * self.own_fit(def, matcher);
        }
        places.sort_by(by_fit);
        let best = places.first().ok_or(last_culprit)?.fit.max(f32::MIN_POSITIVE);
        places.iter_mut().for_each(|place| place.fit /= best);
        let further = places.iter().skip(1).take_while(|place| place.fit >= MIN_FURTHER_FIT).count();
        places.truncate(count.min(1 + further));
        Ok(places)
    }

    /// Every definition, with a fit that takes no reading.
    fn definition_places(&self, file: FileId, cited: Option<u32>, matcher: &mut Matcher<'_>) -> Vec<Place> {
        let index = self.index;
        let outline = index.outline(file);
        let cited = cited.and_then(|at| outline.enclosing(at));
        let best_chunk = self.best_chunk_in(file);
        let may_match = self.matching_offsets(file);
        let mut places = Vec::new();
        for def in outline.defs().map(|(id, _)| DefRef { file, id }).filter(|def| is_destination(index, *def)) {
            let found = def.get(index);
            let by_text = best_chunk(found.start, own_end(index, def));
            // A constructor's name says nothing that its class's does not.
            let has_own_name = found.kind != Kind::Constructor && may_match(found.at);
            let by_name = if has_own_name { matcher.cosine(def.name(index)) } else { 0.0 };
            let by_shape = SEARCH.place.size * ((found.end - found.start).clamp(1, 4000) as f32).ln()
                + SEARCH.place.public * f32::from(found.flags.has(Flags::PUBLIC));
            let fit = prominence(index, def) * (by_text + by_name + by_shape)
                + if self.query.has_name(def.name(index)) { exactness(index, def) } else { 0.0 }
                + SEARCH.place.cited * f32::from(cited == Some(def.id));
            places.push(Place { fit, ..Place::of_def(index, def) });
        }
        places
    }

    fn chunk_places(&self, file: FileId, cited: Option<u32>) -> Vec<Place> {
        let place = |(chunk, number): (Chunk, usize)| {
            let is_cited = cited.is_some_and(|at| (chunk.start..chunk.end).contains(&at));
            let fit = self.chunk_score(number) + SEARCH.place.cited * f32::from(is_cited);
            Place { fit, ..Place::of_chunk(file, chunk) }
        };
        let places: Vec<_> = self.index.chunks(file).into_iter().zip(self.chunks.of_file(file)).map(place).collect();
        if places.is_empty() { vec![Place { file, def: None, start: 0, end: 0, fit: 1.0 }] } else { places }
    }

    /// BM25 of the definition's own text, as a share of the most that the query can give.
    pub fn own_fit(&self, def: DefRef, matcher: &mut Matcher<'_>) -> f32 {
        let source = self.index.source(def.file);
        let start = def.get(self.index).start;
        let end = own_end(self.index, def).min(start + MAX_REREAD_BYTES);
        let text = source.slice(start, source.text().floor_char_boundary(end as usize) as u32);
        let mut counts = vec![0.0; self.query.terms.len()];
        matcher.scan(text, |_, term, share| counts[term] += share);
        let mut sum = 0.0;
        let mut most = f32::MIN_POSITIVE;
        for (nth, _) in self.query.words() {
            let fit = SEARCH.chunk_bm25.saturate(counts[nth], text.len() as f32 / USUAL_DEFINITION_BYTES);
            sum += self.lexical.importance[nth] * fit;
            most += self.lexical.importance[nth];
        }
        sum / most
    }

    pub fn record(&self, place: Place, matcher: &mut Matcher<'_>) -> Record {
        let record = match place.def_ref() {
            Some(def) => definition_record(self.index, def),
            None => self.chunk_record(place, matcher),
        };
        let shared = self.shared_words(place, matcher);
        let why = if shared.is_empty() { "related words".to_owned() } else { format!("has {}", shared.join(", ")) };
        Record { why, scored: true, ..record }
    }

    /// The record of a chunk points at the first line that has most of the query.
    fn chunk_record(&self, place: Place, matcher: &mut Matcher<'_>) -> Record {
        let source = self.index.source(place.file);
        let (start_line, end_line) = source.lines_of(place.start, place.end);
        let lines = (start_line..=end_line).map(|line| (matcher.share_of_query(head(source.line(line), 1000)), line));
        let line = lines.rev().max_by(|a, b| a.0.total_cmp(&b.0)).map_or(1, |(_, line)| line);
        let at_line = place_record(self.index, place.file, source.first_word(line), Role::Text);
        Record { kind: Some(Kind::File), start_line, end_line, ..at_line }
    }

    /// For each term of the query that the place or its path has, the word that matches it best.
    fn shared_words(&self, place: Place, matcher: &mut Matcher<'_>) -> Vec<String> {
        let text = head(place.text(self.index), MAX_REREAD_BYTES as usize);
        let text = format!("{} {text}", self.index.workspace_path(place.file));
        let mut shared = Vec::new();
        matcher.scan(&text, |word, term, share| shared.push((term, share, word.to_owned())));
        shared.sort_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
        shared.dedup_by_key(|(term, ..)| *term);
        shared.into_iter().take(MAX_SHARED_WORDS).map(|(.., word)| word).collect()
    }
}

/// A class is about what its head says, and a section about its own paragraphs: their parts speak for themselves.
fn own_end(index: &Index, def: DefRef) -> u32 {
    let found = def.get(index);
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
