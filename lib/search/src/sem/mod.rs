//! The code that a plain-language query is about.
//!
//! Every file is scored by the [`Signals`]. The best are then opened, to score their names and to find the
//! definition to point at.

mod names;
mod query;
mod signals;
mod weights;

use std::collections::BTreeSet;

use cx_embed::{DEFAULT_MODEL, Table};
use cx_facts::{DefId, Flags, words};
use cx_navigate::{DefRef, definition_record, place_record};
use cx_record::path::{folder_of, name_of, stem_of};
use cx_record::{Kind, Notes, Record, Role, count_of};
use cx_store::{Field, FileId, Found, Index, Selection};
use rayon::prelude::*;

use names::NameMatcher;
use query::Query;
use signals::Signals;

/// How many files are opened. It does not depend on the limit, so a longer list starts with the shorter one.
const SHORTLIST: usize = 200;
/// A file that shares no word with the query needs a vector this close, relative to the closest.
const MIN_VECTOR: f32 = 0.75;

struct Candidate {
    file: FileId,
    score: f32,
    def: Option<DefId>,
}

struct Ranker<'a> {
    index: &'a Index,
    query: Query,
    signals: Signals,
    selection: &'a Selection,
}

/// One record for each of the best `limit` files (0 for all).
pub fn search(index: &Index, text: &str, selection: &Selection, limit: usize, notes: &mut Notes) -> Vec<Found> {
    let (query, table) = rayon::join(|| Query::read(index, text), || table_of(index));
    if table.is_none() {
        notes.remark("no model, so ranking by words and structure only; `cx-index` downloads it");
    }
    let signals = Signals::gather(index, &query, table.as_ref());
    let ranker = Ranker { index, query, signals, selection };

    let mut candidates: Vec<_> = index.files().filter_map(|file| ranker.first_look(file)).collect();
    let (matched, mut culprits) = (candidates.len(), BTreeSet::new());
    candidates.retain(|candidate| ranker.rejection(candidate.file).map(|name| culprits.insert(name)).is_none());
    let by_score = |a: &Candidate, b: &Candidate| b.score.total_cmp(&a.score).then(a.file.cmp(&b.file));
    candidates.sort_unstable_by(by_score);
    let shortlist = SHORTLIST.min(candidates.len());
    ranker.look_closer(&mut candidates[..shortlist], true);
    candidates[..shortlist].sort_unstable_by(by_score);

    let needs_definitions = !selection.filter.kind.is_empty() || !selection.filter.role.is_empty();
    let wanted = if limit == 0 || needs_definitions {
        candidates.len()
    } else {
        limit.clamp(shortlist, candidates.len().max(shortlist))
    };
    ranker.look_closer(&mut candidates[shortlist..wanted], false);
    if needs_definitions {
        let row = |candidate: &Candidate| ranker.role_and_kind(candidate);
        let area = |candidate: &Candidate| Some(index.info(candidate.file).area);
        candidates.retain(|it| {
            selection
                .row_rejection(area(it), Some(row(it).0), Some(row(it).1))
                .map(|name| culprits.insert(name))
                .is_none()
        });
    }
    if candidates.is_empty() {
        notes.remark(match matched {
            0 => "no file has any word of the query; try other words, or cx-grep for a pattern".to_owned(),
            _ => Selection::blame(&culprits, &count_of(matched, "matching file")),
        });
    }
    notes.limit(&mut candidates, limit);
    let best = candidates.first().map_or(1.0, |best| best.score).max(2.0);
    candidates.par_iter().map(|candidate| ranker.record(candidate, best)).collect()
}

/// The table that the index's vectors were made with.
fn table_of(index: &Index) -> Option<Table> {
    let id = index.manifest().model.as_ref()?.id;
    DEFAULT_MODEL.table().filter(|table| table.id() == id)
}

fn best_of(scores: &[f32]) -> f32 {
    scores.iter().copied().fold(0.0, f32::max)
}

impl Ranker<'_> {
    fn rejection(&self, file: FileId) -> Option<&'static str> {
        let is_other_area = !self.selection.filter.area.keeps_word(Some(self.index.info(file).area));
        self.selection.file_rejection(self.index, file).or(is_other_area.then_some("--area"))
    }

    /// What a file's score is multiplied by, for what it is and for how much of the query it lacks.
    fn prior(&self, file: FileId) -> f32 {
        let area = self.index.info(file).area;
        let by_area =
            if self.query.asks_for.contains(&area) { weights::area(area).sqrt() } else { weights::area(area) };
        let is_asked_for = |folder: &str| self.query.words.iter().any(|(word, _)| folder.starts_with(word.as_str()));
        let path = self.index.path(file);
        // A program's entry file wires everything up, and so mentions everything.
        let is_wiring = stem_of(path) == "main" && !is_asked_for("main");
        let is_sidelined =
            is_wiring || folder_of(path).split('/').any(|folder| is_sideline(folder) && !is_asked_for(folder));
        let files = self.index.file_count() as f32;
        let lacking = (1.0 - self.signals.coverage_by_file[file.index()]) * files / (files + weights::CROWD);
        by_area * (1.0 - weights::LACKING * lacking) * if is_sidelined { weights::SIDELINE } else { 1.0 }
    }

    fn first_look(&self, file: FileId) -> Option<Candidate> {
        let (signals, chunks) = (&self.signals, self.signals.chunks_of(file));
        let (words, path) = (signals.words_by_file[file.index()], signals.path_by_file[file.index()]);
        let vector = best_of(signals.vector_by_chunk.get(chunks.clone()).unwrap_or_default());
        let score = weights::BEST_CHUNK * best_of(&signals.words_by_chunk[chunks])
            + weights::WHOLE_FILE * words
            + weights::PATH * path
            + weights::VECTOR * vector;
        (words > 0.0 || path > 0.0 || vector >= MIN_VECTOR).then(|| Candidate {
            file,
            score: score * self.prior(file),
            def: None,
        })
    }

    /// Chooses each file's definition and, if `rescore`, adds what its names say.
    fn look_closer(&self, candidates: &mut [Candidate], rescore: bool) {
        let definers =
            self.query.symbol.as_ref().map(|name| self.index.files_with(Field::Defined, name)).unwrap_or_default();
        let matcher = || NameMatcher::new(&self.query, &self.signals.importance);
        candidates.par_iter_mut().for_each_init(matcher, |matcher, candidate| {
            let file = candidate.file;
            let (def, symbol_name) = self.best_definition(file, matcher);
            let exact = def.filter(|_| definers.contains(&file)).map_or(0.0, |id| self.exactness(DefRef { file, id }));
            let file_name = matcher.cosine(telling_name(self.index.path(file)));
            let names =
                weights::FILE_NAME * file_name + weights::SYMBOL_NAME * symbol_name + weights::EXACT_NAME * exact;
            candidate.def = def;
            candidate.score += if rescore { names * self.prior(file) } else { 0.0 };
        });
    }

    /// How surely a query that is a name means this definition.
    fn exactness(&self, def: DefRef) -> f32 {
        let found = def.get(self.index);
        let by_kind = if found.kind.is_type() {
            1.0
        } else if found.kind.is_callable() {
            0.8
        } else {
            0.4
        };
        let is_named = Some(def.name(self.index)) == self.query.symbol.as_deref();
        f32::from(u8::from(is_named)) * by_kind * if found.flags.has(Flags::PUBLIC) { 1.0 } else { 0.7 }
    }

    fn chunk_score(&self, chunk: usize) -> f32 {
        self.signals.words_by_chunk[chunk] + weights::VECTOR * self.signals.vector_by_chunk.get(chunk).unwrap_or(&0.0)
    }

    /// The definition to point at, and the best match of any name in the file.
    fn best_definition(&self, file: FileId, matcher: &mut NameMatcher<'_>) -> (Option<DefId>, f32) {
        let (index, outline) = (self.index, self.index.outline(file));
        if outline.defs.is_empty() {
            return (None, 0.0);
        }
        let (chunks, first_chunk) = (index.chunks(file), self.signals.chunks_of(file).start);
        let chunk_at = |offset: u32| chunks.partition_point(|chunk| chunk.end <= offset);
        let (mut best, mut best_name) = (None, 0.0f32);
        for (id, def) in outline
            .defs()
            .filter(|(_, def)| def.is_symbol() && !def.flags.has(Flags::IMPLIED) && def.kind != Kind::Constructor)
        {
            if outline.inherits(id, Flags::LOCAL | Flags::TEST) && !def.kind.is_callable()
                || def.kind == Kind::Module && def.flags.has(Flags::DECLARATION)
            {
                continue;
            }
            let (mut rank, is_test) = (
                if def.kind.is_callable() || def.kind.is_type() { 1.0 } else { 0.6 },
                outline.inherits(id, Flags::TEST),
            );
            rank *= if is_test || def.flags.has(Flags::DEPRECATED) { 0.6 } else { 1.0 };
            rank *= if def.flags.has(Flags::ALIAS) { 0.7 } else { 1.0 };
            let name = matcher.cosine(outline.name(def.name));
            // A class is about what its head says; its methods speak for themselves.
            let end = if def.kind.is_container() { def.body.max(def.at + 1) } else { def.end };
            let own_chunks = chunk_at(def.start)..chunks.len().min(chunk_at(end.saturating_sub(1)) + 1);
            let text = own_chunks.map(|nth| self.chunk_score(first_chunk + nth)).fold(0.0, f32::max);
            let substance = 0.03 * ((def.end - def.start).min(4000) as f32).ln()
                + 0.05 * f32::from(u8::from(def.flags.has(Flags::PUBLIC)));
            let fit = rank * (text + name + substance) + self.exactness(DefRef { file, id });
            if best.is_none_or(|(best, _)| fit > best) && self.selection.filter.kind.keeps_word(Some(def.kind)) {
                best = Some((fit, id));
            }
            best_name = best_name.max(rank * name);
        }
        (best.map(|(_, id)| id), best_name)
    }

    fn role_and_kind(&self, candidate: &Candidate) -> (Role, Kind) {
        candidate
            .def
            .map_or((Role::Text, Kind::File), |id| (Role::Definition, self.index.outline(candidate.file).def(id).kind))
    }

    fn record(&self, candidate: &Candidate, best_score: f32) -> Found {
        let file = candidate.file;
        let record = match candidate.def {
            Some(id) => definition_record(self.index, DefRef { file, id }),
            None => self.passage(file),
        };
        let found = words::stems(&format!(
            "{} {}",
            record.path,
            self.index.source(file).lines(record.start_line, record.end_line.min(record.start_line + 400))
        ));
        let shared = self.query.words.iter().filter(|(_, term)| found.contains(&self.query.terms[*term].text));
        let shared: Vec<_> = shared.take(6).map(|(word, _)| word.as_str()).collect();
        let why = if shared.is_empty() { "related words".to_owned() } else { format!("has {}", shared.join(", ")) };
        Found { file, record: Record { score: candidate.score / best_score, scored: true, why, ..record } }
    }

    /// For a file without definitions: its best chunk, at the line with most of the query.
    fn passage(&self, file: FileId) -> Record {
        let (source, chunks) =
            (self.index.source(file), self.index.chunks(file).into_iter().zip(self.signals.chunks_of(file)));
        let best = chunks.rev().max_by(|a, b| self.chunk_score(a.1).total_cmp(&self.chunk_score(b.1)));
        let (start_line, end_line) = best.map_or((1, 1), |(chunk, _)| source.lines_of(chunk.start, chunk.end));
        let weight = |line: &u32| -> f32 {
            let text = source.line(*line);
            let stems = words::stems(&text[..text.floor_char_boundary(1000)]);
            self.query
                .terms
                .iter()
                .zip(&self.signals.importance)
                .filter(|(term, _)| stems.contains(&term.text))
                .map(|(_, weight)| weight)
                .sum()
        };
        let line = (start_line..=end_line)
            .rev()
            .map(|line| (weight(&line), line))
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .map_or(1, |(_, line)| line);
        Record {
            kind: Some(Kind::File),
            start_line,
            end_line,
            ..place_record(self.index, file, source.first_word(line), Role::Text)
        }
    }
}

/// A folder for code that stands beside the main line: examples, and versions before or after the current one.
fn is_sideline(folder: &str) -> bool {
    let is_prerelease = || {
        folder.starts_with('v')
            && ["alpha", "beta"].iter().any(|stage| folder[1..].trim_start_matches(char::is_numeric).starts_with(stage))
    };
    matches!(folder, "example" | "examples" | "samples" | "demo" | "legacy" | "deprecated" | "experimental")
        || is_prerelease()
}

/// The part of a path that names what is in the file.
fn telling_name(path: &str) -> &str {
    match stem_of(path) {
        "index" | "mod" | "__init__" | "lib" | "main" if path.contains('/') => name_of(folder_of(path)),
        stem => stem,
    }
}
