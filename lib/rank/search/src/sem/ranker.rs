//! Scores files: all of them by the cheap signals, then the best by every one.

use std::collections::BTreeSet;

use cx_embed::Table;
use cx_facts::Flags;
use cx_note::{Culprit, Flag};
use cx_record::path::{folder_of, name_of};
use cx_record::{Area, Kind};
use cx_resolver::DefRef;
use cx_store::{Field, FileId, Index, Selection};
use cx_text::twins;
use rayon::prelude::*;

use super::lexical::{Chunks, Lexical, best_of};
use super::meaning::{self, Meaning, accumulated};
use super::mentions::{self, Mention};
use super::names::{Matcher, vector_of, words_of};
use super::query::{Form, Query};
use super::quotes::Quotes;
use super::weights::{CROWD, Evidence, Signal};
use super::{Mode, standing};
use crate::models::DeepScores;

/// How many files are opened. It does not depend on the limit, so a longer list starts with the shorter one.
pub const SHORTLIST: usize = 200;
/// How many of those are read, to look for quotes.
const READ_FOR_QUOTES: usize = 40;
const CHUNKS_FOR_NAMES: usize = 40;
/// A file that shares no word with the query needs a vector this close, relative to the closest.
const MIN_VECTOR: f32 = 0.75;

#[derive(Clone, Debug)]
pub struct Candidate {
    pub file: FileId,
    pub score: f32,
    pub evidence: Evidence,
    /// The offset that the query cites, by line or by quoting it.
    pub cited: Option<u32>,
}

pub struct Ranker<'a> {
    pub index: &'a Index,
    pub query: Query,
    pub chunks: Chunks,
    pub lexical: Lexical,
    pub meaning: Meaning,
    /// By term.
    pub word_weights: Vec<f32>,
    pub mentions: Vec<Mention>,
    /// By file; empty but for a task.
    pub precedents: Vec<f32>,
    pub mode: Mode,
    pub table: Option<Table>,
    word_vectors: Vec<Vec<u8>>,
    /// For each name of the query, the files that define it.
    definers: Vec<Vec<FileId>>,
    weights: Evidence,
}

impl<'a> Ranker<'a> {
    pub fn new(index: &'a Index, query: Query, mode: Mode, table: Option<Table>, deep: Option<DeepScores>) -> Self {
        let chunks = Chunks::of(index);
        let lexical = Lexical::score(index, &chunks, &query);
        let word_weights = meaning::word_weights(&chunks, &query, &lexical);
        let mut meaning = table
            .as_ref()
            .map(|table| Meaning::score(index, &chunks, table, &query, &word_weights, &lexical))
            .unwrap_or_default();
        deep.into_iter().for_each(|deep| meaning.add_deep(index, &chunks, deep));
        let vector = |word: Option<&str>| table.as_ref().zip(word).map(|(table, word)| vector_of(table, word));
        let word_vectors = query.terms.iter().map(|term| vector(term.word.as_deref()).unwrap_or_default()).collect();
        let definers = query.names.iter().map(|name| index.files_with(Field::Defined, name)).collect();
        let mentions = mentions::paths(index, &query.text);

        let (files, mut weights) = (index.file_count() as f32, Evidence::default());
        for signal in Signal::ALL.into_iter().filter(|signal| mode.uses(*signal)) {
            weights[signal] = signal.weight(query.form, files / (files + CROWD));
        }
        Self {
            index,
            query,
            chunks,
            lexical,
            meaning,
            word_weights,
            mentions,
            precedents: Vec::new(),
            mode,
            table,
            word_vectors,
            definers,
            weights,
        }
    }

    pub fn matcher(&self) -> Matcher<'_> {
        Matcher::new(&self.query, &self.word_weights, self.table.as_ref(), &self.word_vectors)
    }

    /// Each part of a score.
    pub fn parts(&self, evidence: &Evidence) -> impl Iterator<Item = (Signal, f32)> {
        Signal::ALL.into_iter().map(|signal| (signal, self.weights[signal] * evidence[signal]))
    }

    pub fn chunk_score(&self, chunk: usize) -> f32 {
        let words = if self.mode == Mode::Semantic { 0.0 } else { self.lexical.by_chunk[chunk] };
        words + 0.5 * self.meaning.of_chunk(chunk)
    }

    /// Gives the score of the best chunk that a range of the file's offsets touches.
    pub fn best_chunk_in(&self, file: FileId) -> impl Fn(u32, u32) -> f32 {
        let (chunks, first) = (self.index.chunks(file), self.chunks.of_file(file).start);
        move |start, end| {
            let chunk_at = |offset: u32| chunks.partition_point(|chunk| chunk.end <= offset);
            let touched = chunk_at(start)..chunks.len().min(chunk_at(end.saturating_sub(1)) + 1);
            touched.map(|nth| self.chunk_score(first + nth)).fold(0.0, f32::max)
        }
    }

    /// The files that match and that `selection` keeps, best first, and the filters that removed others.
    pub fn rank(&self, selection: &Selection) -> (Vec<Candidate>, usize, BTreeSet<Culprit>) {
        let index = self.index;
        let files = Vec::from_iter(index.files());
        let mut ranked: Vec<_> =
            files.into_par_iter().filter_map(|file| Some((self.first_look(file)?, file))).collect();
        let (matched, mut culprits) = (ranked.len(), BTreeSet::new());
        ranked.retain(|&(_, file)| {
            // A source file may hold tests.
            let area = index.info(file).area;
            let keeps = |area| selection.filter.area.keeps_word(Some(area));
            let is_kept = keeps(area) || area == Area::Source && keeps(Area::Test) && has_tests(index, file);
            let rejection = selection.file_rejection(index, file).or((!is_kept).then_some(Culprit::Flag(Flag::Area)));
            rejection.map(|name| culprits.insert(name)).is_none()
        });
        ranked.par_sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));

        let candidate =
            |&(score, file): &(f32, FileId)| Candidate { file, score, evidence: Evidence::default(), cited: None };
        let mut candidates: Vec<_> = ranked.iter().map(candidate).collect();
        let (shortlist, rest) = candidates.split_at_mut(SHORTLIST.min(ranked.len()));
        self.look_closer(shortlist);
        // The rest keep their order, below the shortlist.
        let (floor, first) = (shortlist.last().map_or(0.0, |it| it.score), rest.first().map_or(0.0, |it| it.score));
        rest.iter_mut().for_each(|candidate| candidate.score += floor - first);
        (candidates, matched, culprits)
    }

    fn vector_scores(&self, file: FileId) -> [&[f32]; 2] {
        let meaning = &self.meaning;
        [&meaning.by_chunk, &meaning.deep_by_chunk].map(|all| all.get(self.chunks.of_file(file)).unwrap_or_default())
    }

    /// How much the file's text is about the query, from 0 to about 3.
    fn relevance(&self, file: FileId) -> f32 {
        let [shallow, deep] = self.vector_scores(file);
        let words = self.lexical.by_file[file.index()] + best_of(&self.lexical.by_chunk[self.chunks.of_file(file)]);
        let vector = best_of(if deep.is_empty() { shallow } else { deep });
        if self.mode == Mode::Semantic { 3.0 * vector } else { words + vector }
    }

    /// A rough score, which only has to bring the right files onto the shortlist.
    fn first_look(&self, file: FileId) -> Option<f32> {
        let (words, path) = (self.lexical.by_file[file.index()], self.lexical.by_path[file.index()]);
        let mut evidence = Evidence::default();
        standing::by_area(self.index, &self.query, file, &mut evidence);
        evidence[Signal::Mention] = self.mention_of(file).map_or(0.0, |mention| mention.strength);
        evidence[Signal::Precedent] = self.precedents.get(file.index()).copied().unwrap_or_default();
        evidence[Signal::Card] = self.meaning.deep_by_file.get(file.index()).copied().unwrap_or_default();
        evidence[Signal::Words] = words;
        evidence[Signal::Path] = path;
        evidence[Signal::Named] = self
            .definers
            .iter()
            .filter(|files| files.binary_search(&file).is_ok())
            .map(|files| 1.0 / (files.len() as f32).sqrt())
            .fold(0.0, f32::max);
        let is_close = self.vector_scores(file).into_iter().any(|scores| best_of(scores) >= MIN_VECTOR);
        let size = 0.3 * (self.index.info(file).terms as f32 + 20.0).ln();
        let has_words =
            words > 0.0 || path > 0.0 || evidence[Signal::Mention] > 0.0 || evidence[Signal::Precedent] > 0.5;
        let score = || 2.5 * self.relevance(file) + size + self.parts(&evidence).map(|(_, part)| part).sum::<f32>();
        (has_words || is_close).then(score)
    }

    fn mention_of(&self, file: FileId) -> Option<&Mention> {
        self.mentions.iter().find(|mention| mention.file == file)
    }

    fn look_closer(&self, candidates: &mut [Candidate]) {
        let files: Vec<_> = candidates.iter().map(|candidate| candidate.file).collect();
        let twins = standing::twins_of(self.index, &files);
        let weigh = |matcher: &mut Matcher<'_>, (candidate, twins): (&mut Candidate, &Vec<FileId>)| {
            candidate.evidence = self.evidence(candidate.file, twins, matcher);
        };
        candidates.par_iter_mut().zip(&twins).with_min_len(50).for_each_init(|| self.matcher(), weigh);
        for signal in [Signal::Extent, Signal::Meaning, Signal::Gist, Signal::Twin] {
            let best = candidates.iter().map(|it| it.evidence[signal]).fold(f32::MIN_POSITIVE, f32::max);
            candidates.iter_mut().for_each(|candidate| candidate.evidence[signal] /= best);
        }
        let sort = |candidates: &mut [Candidate]| {
            candidates.iter_mut().for_each(|it| it.score = self.parts(&it.evidence).map(|(_, part)| part).sum());
            candidates.sort_by(|a, b| b.score.total_cmp(&a.score).then(a.file.cmp(&b.file)));
        };
        // A message is a small part of its file, so the best passages are read, not the best files.
        let passage = |it: &Candidate| best_of(&self.lexical.by_chunk[self.chunks.of_file(it.file)]);
        candidates.sort_by(|a, b| passage(b).total_cmp(&passage(a)));
        let quotes = Quotes::of(&self.query.text);
        candidates.par_iter_mut().enumerate().for_each(|(nth, candidate)| {
            let file = candidate.file;
            let quote = quotes.as_ref().filter(|_| nth < READ_FOR_QUOTES).and_then(|it| it.in_file(self.index, file));
            let line = self.mention_of(file).map(|mention| mention.line).filter(|line| *line > 0);
            candidate.evidence[Signal::Quote] = quote.map_or(0.0, |(strength, _)| strength);
            candidate.cited = line.map(|line| self.index.source(file).first_word(line)).or(quote.map(|(_, at)| at));
        });
        sort(candidates);
    }

    fn evidence(&self, file: FileId, twins: &[FileId], matcher: &mut Matcher<'_>) -> Evidence {
        let (index, mut evidence) = (self.index, Evidence::default());
        standing::by_area(index, &self.query, file, &mut evidence);
        standing::by_shape(index, &self.query, file, &mut evidence);
        let is_test = |file: FileId| index.info(file).area == Area::Test;
        evidence[Signal::Tested] = f32::from(u8::from(!is_test(file) && twins.iter().any(|&twin| is_test(twin))));
        evidence[Signal::Twin] = twins.iter().map(|&twin| self.relevance(twin)).fold(0.0, f32::max);

        let (words, [shallow, deep]) = (&self.lexical.by_chunk[self.chunks.of_file(file)], self.vector_scores(file));
        evidence[Signal::Words] = self.lexical.by_file[file.index()];
        evidence[Signal::Opening] = words.first().copied().unwrap_or_default();
        evidence[Signal::Extent] = if self.query.is_topic() { accumulated(words) } else { 0.0 };
        evidence[Signal::Meaning] = accumulated(shallow);
        evidence[Signal::Gist] = self.meaning.gist(index, file);
        evidence[Signal::Deep] = best_of(deep);
        evidence[Signal::Precedent] = self.precedents.get(file.index()).copied().unwrap_or_default();
        evidence[Signal::Card] = self.meaning.deep_by_file.get(file.index()).copied().unwrap_or_default();

        let (path, name) = (index.workspace_path(file), twins::topic(index.path(file)));
        let name = if is_test(file) && twins.len() > 1 { twins::subject(index.path(file)) } else { name };
        evidence[Signal::Name] = matcher.share_in_query(name).powi(2);
        evidence[Signal::Path] = matcher.closeness(&format!("{}/{name}", folder_of(&path)));
        evidence[Signal::Folder] = matcher.share_of_query(folder_of(&path));
        evidence[Signal::Symbol] = self.best_symbol(file, matcher);
        evidence[Signal::Named] = self.naming(file, name);
        evidence[Signal::Mention] = self.mention_of(file).map_or(0.0, |mention| mention.strength);
        evidence
    }

    /// Tells whether a name at an offset is worth comparing. A header can define tens of thousands, so in a file of
    /// many chunks only those in the best ones are.
    pub fn matching_offsets(&self, file: FileId) -> impl Fn(u32) -> bool {
        let (chunks, words) = (self.index.chunks(file), &self.lexical.by_chunk[self.chunks.of_file(file)]);
        let mut best: Vec<_> = (0..chunks.len()).filter(|&nth| words[nth] > 0.0).collect();
        best.sort_by(|&a, &b| words[b].total_cmp(&words[a]));
        let mut is_kept = vec![false; chunks.len() + 1];
        best.into_iter().take(CHUNKS_FOR_NAMES).for_each(|nth| is_kept[nth] = true);
        move |offset| is_kept[chunks.partition_point(|chunk| chunk.end <= offset)]
    }

    /// How well the best name in the file matches. A larger definition is more likely what is sought.
    fn best_symbol(&self, file: FileId, matcher: &mut Matcher<'_>) -> f32 {
        let outline = self.index.outline(file);
        let may_match = self.matching_offsets(file);
        let defs = outline.defs().filter(|(_, def)| {
            def.is_symbol()
                && may_match(def.at)
                && !def.flags.has(Flags::LOCAL | Flags::IMPLIED)
                && !matches!(def.kind, Kind::Constructor | Kind::Module)
        });
        let fit = |(id, def): (_, &cx_facts::Def)| {
            let size = ((def.end - def.start) as f32 / 100.0).ln_1p() / 4.0;
            matcher.cosine(outline.name(def.name)) * size * prominence(self.index, DefRef { file, id })
        };
        defs.map(fit).fold(0.0, f32::max)
    }

    /// How surely a name that the query writes as code means this file.
    fn naming(&self, file: FileId, topic: &str) -> f32 {
        let is_called = |name: &str| words_of(name).collect::<String>() == words_of(topic).collect::<String>();
        let of_name = |(nth, (name, definers)): (usize, (&String, &Vec<FileId>))| {
            let defs = definers.binary_search(&file).into_iter().flat_map(|_| DefRef::named(self.index, file, name));
            let defined = defs.map(|def| exactness(self.index, def)).fold(0.0, f32::max);
            let called = f32::from(u8::from(is_called(name) || name_of(self.index.path(file)) == name));
            let by_name = match self.query.form {
                // With nothing else to go by, any definition is ahead of every use.
                Form::Name => 2.0 * defined + called,
                _ => called.max(defined / (1.0 + 0.4 * (definers.len().max(1) as f32).ln())),
            };
            by_name / (1.0 + 0.3 * nth as f32)
        };
        self.query.names.iter().zip(&self.definers).enumerate().map(of_name).fold(0.0, f32::max)
    }
}

fn has_tests(index: &Index, file: FileId) -> bool {
    index.outline(file).defs.iter().any(|def| def.flags.has(Flags::TEST))
}

/// Less for data, aliases, tests and what is deprecated.
pub fn prominence(index: &Index, def: DefRef) -> f32 {
    let found = def.get(index);
    let is_minor = index.outline(def.file).inherits(def.id, Flags::TEST | Flags::DEPRECATED);
    let lowered = |is_lowered: bool, to: f32| if is_lowered { to } else { 1.0 };
    lowered(!found.kind.is_callable() && !found.kind.is_type(), 0.6)
        * lowered(is_minor, 0.6)
        * lowered(found.kind == Kind::Method && found.flags.has(Flags::DECLARATION), 0.8)
        * lowered(found.flags.has(Flags::ALIAS), 0.7)
}

/// How surely a query that has this definition's name means it.
pub fn exactness(index: &Index, def: DefRef) -> f32 {
    let found = def.get(index);
    let by_kind = match found.kind {
        kind if kind.is_type() => 1.0,
        Kind::Function | Kind::Method | Kind::Macro => 0.8,
        _ => 0.4,
    };
    let is_hidden = !found.flags.has(Flags::PUBLIC) || found.flags.has(Flags::LOCAL | Flags::IMPLIED);
    by_kind
        * if is_hidden { 0.7 } else { 1.0 }
        * if found.flags.has(Flags::DECLARATION | Flags::ALIAS) { 0.7 } else { 1.0 }
}
