//! Ranks files: all of them by a rough score, and then the shortlist by every feature.

use std::collections::BTreeSet;

use cx_facts::{Def, Flags};
use cx_note::{Culprit, Flag};
use cx_rank::Features;
use cx_rank::search::{FileFeature as Feature, SEARCH};
use cx_record::path::{folder_of, name_of};
use cx_record::{Area, Kind};
use cx_resolver::DefRef;
use cx_store::{FileId, Index, Part, Selection};
use cx_text::companions;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::lexical::best_of;
use super::matcher::{Matcher, words_of};
use super::mentions::Mention;
use super::options::Mode;
use super::prior::{self, exactness, prominence};
use super::query::Form;
use super::quotes::Quotes;
use super::ranker::Ranker;

/// How many files get every feature. It does not depend on the limit, so a longer list starts with the shorter one.
pub const SHORTLIST: usize = 200;
/// How many of those are read, to look for quotes.
const READ_FOR_QUOTES: usize = 40;
/// A file that shares no word with the query needs a vector this close, relative to the closest.
const MIN_VECTOR: f32 = 0.75;
/// These have no natural scale, so each is divided by its best value on the shortlist.
const RELATIVE_FEATURES: [Feature; 4] = [Feature::Extent, Feature::Meaning, Feature::Gist, Feature::Twin];

/// A file that matches.
pub struct Candidate {
    pub file: FileId,
    /// The natural logarithm of its odds, but for a constant.
    pub score: f32,
    /// All are 0 for a file that is not on the shortlist.
    pub features: Features<Feature>,
    /// The offset that the query cites, by line or by quoting it.
    pub cited: Option<u32>,
}

pub struct Ranking {
    /// The files that the filters keep, best first.
    pub candidates: Vec<Candidate>,
    /// How many files matched before the filters, and which of those removed any.
    pub matched: usize,
    pub culprits: BTreeSet<Culprit>,
}

impl Ranker<'_> {
    pub fn rank_files(&self, selection: &Selection) -> Ranking {
        let files = self.index.ranked_files();
        let mut rough: Vec<_> = files.par_iter().filter_map(|&file| Some((self.rough_score(file)?, file))).collect();
        let matched = rough.len();
        let mut culprits = BTreeSet::new();
        rough.retain(|&(_, file)| {
            let culprit = rejection(self.index, selection, file);
            culprits.extend(culprit);
            culprit.is_none()
        });
        rough.par_sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));

        let candidate = |&(score, file)| Candidate { file, score, features: Features::default(), cited: None };
        let mut candidates: Vec<_> = rough.iter().map(candidate).collect();
        let (shortlist, rest) = candidates.split_at_mut(SHORTLIST.min(rough.len()));
        self.rerank(shortlist);
        // The rest keep their order, below the shortlist.
        let shift = shortlist.last().zip(rest.first()).map_or(0.0, |(last, next)| last.score - next.score);
        for candidate in rest {
            candidate.score += shift;
        }
        Ranking { candidates, matched, culprits }
    }

    /// A score that only has to bring the right files onto the shortlist. `None` if the file does not match.
    fn rough_score(&self, file: FileId) -> Option<f32> {
        let mut features = self.cheap_features(file);
        features[Feature::Path] = self.lexical.by_path[file.index()];
        let defined_names = self.definers.iter().filter(|files| files.binary_search(&file).is_ok());
        features[Feature::Named] = defined_names.map(|files| 1.0 / (files.len() as f32).sqrt()).fold(0.0, f32::max);
        let is_match = [Feature::Words, Feature::Path, Feature::Mention].iter().any(|&it| features[it] > 0.0)
            || features[Feature::Precedent] > 0.5
            || self.vector_scores(file).into_iter().any(|scores| best_of(scores) >= MIN_VECTOR);
        is_match.then(|| {
            let size = (self.index.info(file).terms as f32 + 20.0).ln();
            let text = self.text_score(file);
            SEARCH.mix.shortlist_text * text + SEARCH.mix.shortlist_size * size + self.model.score(&features)
        })
    }

    fn rerank(&self, shortlist: &mut [Candidate]) {
        self.index.will_read(shortlist.iter().map(|it| it.file), &[Part::Outline]);
        let companions = companions_of(self.index, &Vec::from_iter(shortlist.iter().map(|it| it.file)));
        shortlist.par_iter_mut().zip(&companions).with_min_len(50).for_each_init(
            || self.matcher(),
            |matcher, (candidate, companions)| candidate.features = self.features(candidate.file, companions, matcher),
        );
        for feature in RELATIVE_FEATURES {
            let best = shortlist.iter().map(|it| it.features[feature]).fold(f32::MIN_POSITIVE, f32::max);
            shortlist.iter_mut().for_each(|candidate| candidate.features[feature] /= best);
        }
        self.add_citations(shortlist);
        for candidate in shortlist.iter_mut() {
            candidate.score = self.model.score(&candidate.features);
        }
        shortlist.sort_by(|a, b| b.score.total_cmp(&a.score).then(a.file.cmp(&b.file)));
    }

    /// The features that are measured for every file, since they take no reading.
    fn cheap_features(&self, file: FileId) -> Features<Feature> {
        let mut features = prior::area_features(self.index, &self.query, file);
        features[Feature::Words] = self.lexical.by_file[file.index()];
        features[Feature::Card] = self.semantic.deep_by_file.get(file.index()).copied().unwrap_or_default();
        features[Feature::Mention] = self.mention_of(file).map_or(0.0, |mention| mention.strength);
        features[Feature::Precedent] = self.history_scores.get(file.index()).copied().unwrap_or_default();
        features
    }

    /// The features of a file on the shortlist. A new feature is computed here.
    fn features(&self, file: FileId, companions: &[FileId], matcher: &mut Matcher<'_>) -> Features<Feature> {
        let index = self.index;
        let mut features = self.cheap_features(file);
        prior::add_shape_features(index, &self.query, file, &mut features);
        let is_test = |file: FileId| index.info(file).area == Area::Test;
        features[Feature::Tested] = f32::from(!is_test(file) && companions.iter().any(|&other| is_test(other)));
        features[Feature::Twin] = companions.iter().map(|&other| self.text_score(other)).fold(0.0, f32::max);

        let words = self.chunk_words(file);
        let [static_scores, deep_scores] = self.vector_scores(file);
        features[Feature::Opening] = words.first().copied().unwrap_or_default();
        features[Feature::Extent] = if self.query.is_topic() { accumulated(words) } else { 0.0 };
        features[Feature::Meaning] = accumulated(static_scores);
        features[Feature::Gist] = self.semantic.gist(index, file);
        features[Feature::Deep] = best_of(deep_scores);

        let path = index.workspace_path(file);
        let has_subject = is_test(file) && companions.len() > 1;
        let name =
            if has_subject { companions::subject(index.path(file)) } else { companions::topic(index.path(file)) };
        features[Feature::Name] = matcher.share_in_query(name).powi(2);
        features[Feature::Path] = matcher.closeness(&format!("{}/{name}", folder_of(&path)));
        features[Feature::Folder] = matcher.share_of_query(folder_of(&path));
        features[Feature::Symbol] = self.best_symbol(file, matcher);
        features[Feature::Named] = self.best_named(file, name);
        features
    }

    /// Finds the place in each file that the query cites, and measures the feature `Quote`.
    fn add_citations(&self, shortlist: &mut [Candidate]) {
        // A message is a small part of its file, so the files with the best chunks are read, not the best files.
        shortlist.sort_by(|a, b| best_of(self.chunk_words(b.file)).total_cmp(&best_of(self.chunk_words(a.file))));
        let quotes = Quotes::of(&self.query.text);
        self.index.will_read(shortlist.iter().take(READ_FOR_QUOTES).map(|it| it.file), &[Part::Text]);
        shortlist.par_iter_mut().enumerate().for_each(|(nth, candidate)| {
            let file = candidate.file;
            let quote = quotes.as_ref().filter(|_| nth < READ_FOR_QUOTES).and_then(|it| it.in_file(self.index, file));
            let line = self.mention_of(file).map(|mention| mention.line).filter(|line| *line > 0);
            candidate.features[Feature::Quote] = quote.map_or(0.0, |(strength, _)| strength);
            candidate.cited = line.map(|line| self.index.source(file).first_word(line)).or(quote.map(|(_, at)| at));
        });
    }

    /// The scores of the file's chunks from the static table, and from the transformer.
    fn vector_scores(&self, file: FileId) -> [&[f32]; 2] {
        let chunks = self.chunks.of_file(file);
        [&self.semantic.by_chunk, &self.semantic.deep_by_chunk].map(|all| all.get(chunks.clone()).unwrap_or_default())
    }

    /// How much the file's text is about the query, from 0 to about 3.
    fn text_score(&self, file: FileId) -> f32 {
        let [static_scores, deep_scores] = self.vector_scores(file);
        let words = self.lexical.by_file[file.index()] + best_of(self.chunk_words(file));
        let vector = best_of(if deep_scores.is_empty() { static_scores } else { deep_scores });
        if self.mode == Mode::Semantic { SEARCH.mix.vector_alone * vector } else { words + vector }
    }

    fn mention_of(&self, file: FileId) -> Option<&Mention> {
        self.mentions.iter().find(|mention| mention.file == file)
    }

    /// How well the best name in the file matches. A larger definition is more likely what is sought.
    fn best_symbol(&self, file: FileId, matcher: &mut Matcher<'_>) -> f32 {
        let outline = self.index.outline(file);
        let may_match = self.matching_offsets(file);
        let is_candidate = |def: &Def| {
            def.is_symbol()
                && may_match(def.at)
                && !def.flags.has(Flags::LOCAL | Flags::IMPLIED)
                && !matches!(def.kind, Kind::Constructor | Kind::Module)
        };
        let mut best = 0f32;
        for (id, def) in outline.defs().filter(|(_, def)| is_candidate(def)) {
            let size = ((def.end - def.start) as f32 / 100.0).ln_1p() / 4.0;
            best =
                best.max(matcher.cosine(outline.name(def.name)) * size * prominence(self.index, DefRef { file, id }));
        }
        best
    }

    /// How surely a name that the query writes as code means this file, whose path says that it is about `topic`.
    fn best_named(&self, file: FileId, topic: &str) -> f32 {
        let weights = &SEARCH.citation;
        let mut best = 0f32;
        for (nth, (name, definers)) in self.query.names.iter().zip(&self.definers).enumerate() {
            let defs = definers.binary_search(&file).into_iter().flat_map(|_| DefRef::named(self.index, file, name));
            let defined = defs.map(|def| exactness(self.index, def)).fold(0.0, f32::max);
            let is_topic = words_of(name).collect::<String>() == words_of(topic).collect::<String>();
            let called = f32::from(is_topic || name_of(self.index.path(file)) == name);
            let by_name = match self.query.form {
                Form::Name => weights.bare_name * defined + called,
                _ => called.max(defined / (1.0 + weights.namesakes * (definers.len().max(1) as f32).ln())),
            };
            best = best.max(by_name / (1.0 + weights.later_name * nth as f32));
        }
        best
    }
}

/// The filter that removes everything in a file, if any does. A source file may hold tests.
fn rejection(index: &Index, selection: &Selection, file: FileId) -> Option<Culprit> {
    let area = index.info(file).area;
    let keeps = |area| selection.filter.area.keeps_word(Some(area));
    let has_tests = || index.outline(file).defs.iter().any(|def| def.flags.has(Flags::TEST));
    let is_kept = keeps(area) || area == Area::Source && keeps(Area::Test) && has_tests();
    selection.file_rejection(index, file).or((!is_kept).then_some(Culprit::Flag(Flag::Area)))
}

/// Grows with each good score, and most with the first.
fn accumulated(scores: &[f32]) -> f32 {
    scores.iter().map(|score| score.powi(6)).sum::<f32>().ln_1p()
}

/// For each of `files`, those that share its name and place: its header, its source, its tests, and itself.
pub fn companions_of(index: &Index, files: &[FileId]) -> Vec<Vec<FileId>> {
    let key = |file: FileId| (index.root_of(file), companions::key(index.path(file)));
    let mut groups: FxHashMap<_, Vec<FileId>> = files.iter().map(|&file| (key(file), Vec::new())).collect();
    let names = FxHashSet::from_iter(files.iter().map(|&file| companions::subject(index.path(file))));
    let namesakes = Vec::from_iter(index.files())
        .into_par_iter()
        .filter(|&file| names.contains(companions::subject(index.path(file))));
    for (key, file) in namesakes.map(|file| (key(file), file)).collect::<Vec<_>>() {
        if let Some(group) = groups.get_mut(&key) {
            group.push(file);
        }
    }
    files.iter().map(|&file| groups[&key(file)].clone()).collect()
}
