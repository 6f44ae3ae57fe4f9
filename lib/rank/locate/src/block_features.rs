//! Measures the blocks of one file, and asks the model how likely a task that concerns the file is to concern each.

use cx_facts::{Flags, NameId};
use cx_rank::Features;
use cx_rank::locate::{BLOCKS, BlockFeature as Feature, BlockFeatures, View};
use cx_rank::search::SEARCH;
use cx_record::Kind;
use cx_resolver::{DefRef, area_at};
use cx_search::sem::{Matcher, idf};
use cx_store::FileId;
use cx_text::words;
use rustc_hash::FxHashMap;

use crate::blocks::{self, Block};
use crate::evidence::Evidence;
use crate::views;

/// Of more blocks, those in the best chunks are measured.
const MAX_BLOCKS: usize = 300;
const MAX_READ_BYTES: u32 = 40_000;
const USUAL_BYTES: f32 = 900.0;
/// The messages of this many of a file's commits are searched for the names of its functions.
const MAX_COMMITS: usize = 100;

const RELATIVE_FEATURES: [Feature; 10] = [
    Feature::ChunkVector,
    Feature::NameRelative,
    Feature::NameMeaning,
    Feature::NamedRelative,
    Feature::OwnerNamed,
    Feature::RareHere,
    Feature::RareHereInTitle,
    Feature::TextOfCode,
    Feature::Terms,
    Feature::UsesNamed,
];

pub struct LikelyBlock {
    pub block: Block,
    /// The probability that the task concerns it, if it concerns its file.
    pub probability: f32,
}

impl Evidence<'_> {
    /// Likeliest first.
    pub fn likely_blocks(&self, file: FileId, matcher: &mut Matcher<'_>) -> Vec<LikelyBlock> {
        let (blocks, features): (Vec<_>, Vec<_>) = self.measured_blocks(file, matcher).into_iter().unzip();
        let probabilities = BLOCKS.probabilities(&Vec::from_iter(features.iter().map(BlockFeatures::row)));
        let mut likely: Vec<_> = blocks
            .into_iter()
            .zip(probabilities)
            .map(|(block, probability)| LikelyBlock { block, probability })
            .collect();
        likely.sort_by(|a, b| b.probability.total_cmp(&a.probability));
        likely
    }

    /// A new feature of blocks is computed here.
    pub fn measured_blocks(&self, file: FileId, matcher: &mut Matcher<'_>) -> Vec<(Block, BlockFeatures)> {
        let all = blocks::of(self.index, file);
        let mut measured = self.in_best_chunks(file, &all);
        for (block, features) in &mut measured {
            features.own[Feature::Blocks] = all.len() as f32;
            self.add_shape(file, *block, &mut features.own);
            if let Some(id) = block.def {
                self.add_name(DefRef { file, id }, matcher, &mut features.own);
            }
        }
        self.add_text(file, matcher, &mut measured);
        self.add_citations(file, &mut measured);
        self.add_uses(file, &mut measured);
        self.add_neighbours(file, &mut measured);
        for (_, features) in &mut measured {
            features.own[Feature::NameRelative] = features.own[Feature::Name];
            features.own[Feature::NamedRelative] = features.own[Feature::Named];
        }
        for feature in RELATIVE_FEATURES {
            let best = measured.iter().map(|(_, it)| it.own[feature]).fold(f32::MIN_POSITIVE, f32::max);
            measured.iter_mut().for_each(|(_, it)| it.own[feature] /= best);
        }
        measured
    }

    /// The blocks that are worth reading, in order, with the scores of their chunks.
    fn in_best_chunks(&self, file: FileId, blocks: &[Block]) -> Vec<(Block, BlockFeatures)> {
        let chunks = self.index.chunks(file);
        let with_chunk_scores = |&block: &Block| {
            let touched =
                chunks.partition_point(|it| it.end <= block.start)..chunks.partition_point(|it| it.start < block.end);
            let best =
                |scores: &[f32]| scores.get(touched.clone()).unwrap_or_default().iter().copied().fold(0.0, f32::max);
            let mut features = BlockFeatures { task: self.task, ..BlockFeatures::default() };
            features.own[Feature::Chunk] = best(self.search.chunk_words(file));
            features.own[Feature::ChunkVector] = best(self.search.chunk_cosines(file));
            (block, features)
        };
        let mut measured: Vec<_> = blocks.iter().map(with_chunk_scores).collect();
        measured.sort_by(|a, b| b.1.own[Feature::Chunk].total_cmp(&a.1.own[Feature::Chunk]));
        measured.truncate(MAX_BLOCKS);
        measured.sort_by_key(|(block, _)| block.start);
        measured
    }

    fn add_shape(&self, file: FileId, Block { def, start, end }: Block, features: &mut Features<Feature>) {
        let (facts, source) = (self.index.facts(file), self.index.source(file));
        let length = source.text().len() as f32;
        let (first, last) = source.lines_of(start, end);
        let spans = &facts.body.spans[facts.body.spans.partition_point(|span| span.at < start)..];
        let span_bytes: u32 = spans.iter().take_while(|span| span.at < end).map(|span| span.length).sum();
        let found = def.map(|id| facts.outline.def(id));
        features[Feature::Sort] = match found.map(|def| def.kind) {
            None => 0.0,
            Some(Kind::Constructor) => 2.0,
            Some(kind) => {
                if kind.is_callable() {
                    3.0
                } else {
                    1.0
                }
            }
        };
        features[Feature::Lines] = (last + 1 - first) as f32;
        features[Feature::SizeShare] = (end - start) as f32 / length;
        features[Feature::Uses] = facts.body.refs_within(start..end).len() as f32;
        features[Feature::CommentShare] = span_bytes as f32 / (end - start) as f32;
        features[Feature::Branches] = source.slice(start, end).matches("if ").count() as f32;
        features[Feature::Position] = start as f32 / length;
        features[Feature::IsLast] = f32::from(end as usize == source.text().len());
        let has_imports =
            facts.outline.imports.iter().any(|it| it.is_outer_statement() && (start..end).contains(&it.start));
        features[Feature::HasImports] = f32::from(has_imports);
        features[Feature::IsPublic] = f32::from(found.is_some_and(|def| def.flags.has(Flags::PUBLIC)));
        features[Feature::Area] = area_at(self.index, file, def) as usize as f32;
    }

    fn add_name(&self, def: DefRef, matcher: &mut Matcher<'_>, features: &mut Features<Feature>) {
        let name = def.name(self.index);
        let owner = self.index.outline(def.file).owner_name(def.id);
        features[Feature::IsMember] = f32::from(!owner.is_empty());
        features[Feature::Name] = matcher.cosine(name);
        features[Feature::NameMeaning] = matcher.closeness(name);
        features[Feature::NameInTask] = matcher.share_in_query(name);
        features[Feature::NameInTitle] = self.share_in_title(name);
        features[Feature::OwnerInTitle] = self.share_in_title(owner);
        if let Some(named) = self.names.iter().find(|named| named.text == name) {
            let is_qualified = named.defs.iter().any(|it| it.def == def && it.is_qualified);
            features[Feature::Named] = named.weight * if is_qualified { 2.0 } else { 1.0 };
            features[Feature::NamedInTitle] = f32::from(named.is_in_title);
        }
        features[Feature::OwnerNamed] = self.names.iter().find(|named| named.text == owner).map_or(0.0, |it| it.weight);
        features[Feature::Called] = self.calls.reached.get(&def).map_or(0.0, |(weight, _)| *weight);
        features[Feature::Frame] = self.frame_weight(def.file, Some(name));
    }

    fn add_text(&self, file: FileId, matcher: &mut Matcher<'_>, measured: &mut [(Block, BlockFeatures)]) {
        let source = self.index.source(file);
        let text_of = |block: &Block| {
            let end = source.text().floor_char_boundary(block.end.min(block.start + MAX_READ_BYTES) as usize);
            source.slice(block.start, end as u32)
        };
        let count = |(block, _): &(Block, _)| self.count_terms(file, block.start, text_of(block), matcher);
        let (counts, counts_in_code): (Vec<_>, Vec<_>) = measured.iter().map(count).unzip();
        let mut scores = vec![Features::<View>::default(); measured.len()];
        for (nth, term) in self.search.query().terms.iter().enumerate() {
            let weights = views::weights(term);
            let idf_here = idf(counts.len(), counts.iter().filter(|counts| counts[nth] > 0.0).count());
            for (position, (block, features)) in
                measured.iter_mut().enumerate().filter(|(at, _)| counts[*at][nth] > 0.0)
            {
                let length = text_of(block).len() as f32 / USUAL_BYTES;
                let score = self.search.idf_of(nth) * SEARCH.chunk_bm25.saturate(counts[position][nth], length);
                views::add(&mut scores[position], &weights, score);
                let in_code = SEARCH.chunk_bm25.saturate(counts_in_code[position][nth], length);
                features.own[Feature::TextOfCode] += self.search.idf_of(nth) * in_code * weights[View::Even];
                features.own[Feature::Terms] += 1.0;
                features.own[Feature::RareHere] += score * idf_here * weights[View::Leading];
                features.own[Feature::RareHereInTitle] += score * idf_here * weights[View::Title];
            }
        }
        let [most, most_of_title] = [View::Leading, View::Title].map(|view| self.weight_of_view(view));
        for ((block, features), own) in measured.iter_mut().zip(&scores) {
            features.own[Feature::Text] = own[View::Leading] / most;
            features.own[Feature::TitleShare] = own[View::Title] / most_of_title;
            features.own[Feature::TextRank] =
                scores.iter().filter(|it| it[View::Leading] > own[View::Leading]).count() as f32;
            features.own[Feature::CodeLines] = self.code_lines_in(|| text_of(block));
        }
        views::scale_to_best(&mut scores);
        for ((_, features), score) in measured.iter_mut().zip(scores) {
            features.text = score;
        }
    }

    /// How often the text at `start` has each term, and how often outside its comments and strings.
    fn count_terms(&self, file: FileId, start: u32, text: &str, matcher: &mut Matcher<'_>) -> (Vec<f32>, Vec<f32>) {
        let spans = &self.index.body(file).spans;
        let mut spans = spans[spans.partition_point(|span| span.at + span.length <= start)..].iter().peekable();
        let mut counts = vec![0.0; self.search.query().terms.len()];
        let mut in_code = counts.clone();
        for identifier in words::identifiers(text) {
            let at = start + (identifier.as_ptr().addr() - text.as_ptr().addr()) as u32;
            while spans.next_if(|span| span.at + span.length <= at).is_some() {}
            let is_code = spans.peek().is_none_or(|span| span.at > at);
            for &(term, share) in matcher.terms_in(identifier) {
                counts[term] += share;
                in_code[term] += if is_code { share } else { 0.0 };
            }
        }
        (counts, in_code)
    }

    /// What the task and the file's commits say of each block.
    fn add_citations(&self, file: FileId, measured: &mut [(Block, BlockFeatures)]) {
        let (outline, source) = (self.index.outline(file), self.index.source(file));
        let lines = self.search.mentions().iter().filter(|it| it.file == file && it.line > 0);
        let mut cited: Vec<_> = lines.map(|it| (source.line_start(it.line), it.strength)).collect();
        cited.extend(self.search.shortlist().iter().find(|it| it.file == file).and_then(|it| Some((it.cited?, 0.5))));
        let mut in_commits = FxHashMap::<&str, f32>::default();
        for word in self.history.of(file).take(MAX_COMMITS).flat_map(|it| words::identifiers(&it.message)) {
            *in_commits.entry(word).or_default() += 1.0;
        }
        for (block, features) in measured {
            let inside = cited.iter().filter(|(at, _)| (block.start..block.end).contains(at));
            features.own[Feature::Cited] = inside.map(|(_, strength)| *strength).fold(0.0, f32::max);
            let mentions = block.def.and_then(|id| in_commits.get(outline.name(outline.def(id).name)));
            features.own[Feature::InCommits] = mentions.copied().unwrap_or_default();
        }
    }

    /// Inside one file, a name is evidence enough of what is called.
    fn add_uses(&self, file: FileId, measured: &mut [(Block, BlockFeatures)]) {
        let facts = self.index.facts(file);
        let of_task: FxHashMap<_, _> = self.names.iter().map(|name| (name.text, name.weight_of_use())).collect();
        let mut defining = FxHashMap::<NameId, Vec<usize>>::default();
        for (position, (block, _)) in measured.iter().enumerate() {
            if let Some(id) = block.def {
                defining.entry(facts.outline.def(id).name).or_default().push(position);
            }
        }
        for positions in defining.values() {
            positions
                .iter()
                .for_each(|&position| measured[position].1.own[Feature::Namesakes] = positions.len() as f32);
        }
        for caller in 0..measured.len() {
            let Block { start, end, .. } = measured[caller].0;
            let mut used: Vec<_> = facts.body.refs_within(start..end).iter().map(|used| used.name).collect();
            used.sort_unstable();
            used.dedup();
            measured[caller].1.own[Feature::UsesNamed] =
                used.iter().filter_map(|name| of_task.get(facts.name(*name))).sum();
            for &callee in
                used.iter().filter_map(|name| defining.get(name)).flatten().filter(|&&callee| callee != caller)
            {
                let [of_caller, of_callee] = [caller, callee].map(|position| measured[position].1.text[View::Leading]);
                measured[callee].1.own[Feature::Callers] += 1.0;
                raise(&mut measured[callee].1.own[Feature::BestCaller], of_caller);
                raise(&mut measured[caller].1.own[Feature::BestCallee], of_callee);
            }
        }
    }

    fn add_neighbours(&self, file: FileId, measured: &mut [(Block, BlockFeatures)]) {
        let outline = self.index.outline(file);
        let owner_of = |block: &Block| block.def.map(|id| outline.owner_of(id)).filter(|owner| *owner != NameId::NONE);
        let others: Vec<_> = measured.iter().map(|(block, it)| (owner_of(block), it.text[View::Leading])).collect();
        for (position, (_, features)) in measured.iter_mut().enumerate() {
            let own_owner = others[position].0;
            for (other, &(owner, score)) in others.iter().enumerate().filter(|(other, _)| *other != position) {
                if other.abs_diff(position) == 1 {
                    raise(&mut features.own[Feature::Adjacent], score);
                }
                if owner.is_some() && owner == own_owner {
                    raise(&mut features.own[Feature::Siblings], score);
                }
            }
        }
    }
}

fn raise(value: &mut f32, at_least: f32) {
    *value = value.max(at_least);
}
