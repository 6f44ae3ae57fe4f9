//! The functions, across the best files, that do what a question is about.
//!
//! A search points at one place in each file, and goes by its name first. To explain something takes several
//! functions, often of one file: those that have the words, do real work, and call one another.

use std::collections::BTreeSet;

use cx_facts::Flags;
use cx_navigate::Dependencies;
use cx_rank::Features;
use cx_rank::search::{FunctionFeature as Feature, SEARCH};
use cx_record::{Area, Kind};
use cx_resolver::{DefRef, area_at};
use cx_store::Selection;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::files::Candidate;
use super::lexical::best_of;
use super::matcher::{Matcher, words_of};
use super::places::{Place, is_destination};
use super::ranker::Ranker;

const FILES: usize = 16;
/// Of a file's functions, only this many are read: those in its best chunks.
const PER_FILE: usize = 80;
/// The calls of this many functions are resolved.
const FOLLOWED: usize = 48;
/// This many functions share a resolver. The number is fixed, so that the number of cores cannot change an answer.
const FUNCTIONS_PER_TASK: usize = 12;
/// A body does more up to the first size. Beyond the second it is rather a module.
const FULL_BYTES: f32 = 6000.0;
const EXCESS_BYTES: f32 = 8000.0;

impl Ranker<'_> {
    /// Best first, each with its odds against the best.
    pub fn functions(&self, candidates: &[Candidate], selection: &Selection) -> Vec<(DefRef, f32)> {
        let is_source = |it: &&Candidate| self.index.info(it.file).area == Area::Source;
        let files: Vec<_> = candidates.iter().filter(is_source).take(FILES).collect();
        let mut ranked: Vec<_> = files.par_iter().flat_map_iter(|file| self.functions_in(file, selection)).collect();
        sort_below_best(&mut ranked);
        self.add_calls(&mut ranked);
        sort_below_best(&mut ranked);
        ranked.into_iter().map(|(def, score)| (def, score.exp())).collect()
    }

    /// The functions of one file, with scores that lack the features of calls.
    fn functions_in(&self, candidate: &Candidate, selection: &Selection) -> Vec<(DefRef, f32)> {
        let index = self.index;
        let file = candidate.file;
        let does_work = |def: &DefRef| {
            let found = def.get(index);
            found.kind.is_callable()
                && !found.flags.has(Flags::DECLARATION)
                && is_destination(index, *def)
                && area_at(index, file, Some(def.id)) == Area::Source
                && Place::of_def(index, *def).rejection(index, selection).is_none()
        };
        let best_chunk = self.best_chunk_in(file);
        let defs = index.outline(file).defs().map(|(id, _)| DefRef { file, id }).filter(does_work);
        let mut functions: Vec<_> =
            defs.map(|def| (def, best_chunk(def.get(index).start, def.get(index).end))).collect();
        functions.sort_by(|a, b| b.1.total_cmp(&a.1));
        let mut matcher = self.matcher();
        let scored = |(def, passage): (DefRef, f32)| {
            let mut context = Features::default();
            context[Feature::File] = candidate.score;
            context[Feature::Passage] = passage;
            (def, SEARCH.function.score(&context) + SEARCH.function.score(&self.own_features(def, &mut matcher)))
        };
        functions.into_iter().take(PER_FILE).map(scored).collect()
    }

    fn own_features(&self, def: DefRef, matcher: &mut Matcher<'_>) -> Features<Feature> {
        let found = def.get(self.index);
        let name = def.name(self.index);
        let bytes = found.end.saturating_sub(found.body) as f32;
        let only_builds = found.kind == Kind::Constructor || words_of(name).next().is_some_and(|word| word == "new");
        let mut features = Features::default();
        features[Feature::Name] = matcher.cosine(name);
        features[Feature::NameInQuery] = matcher.share_in_query(name);
        features[Feature::Text] = self.own_fit(def, matcher);
        features[Feature::Size] = (bytes.min(FULL_BYTES) + 50.0).ln();
        features[Feature::Excess] = (bytes / EXCESS_BYTES).max(1.0).ln();
        features[Feature::Public] = f32::from(found.flags.has(Flags::PUBLIC));
        features[Feature::Constructor] = f32::from(only_builds);
        features[Feature::Named] = f32::from(self.query.has_name(name));
        features
    }

    /// Raises a function for calling a good one, and for being called by one. A helper that many call counts less.
    fn add_calls(&self, ranked: &mut [(DefRef, f32)]) {
        let callees = self.callees(ranked);
        let odds: Vec<_> = ranked.iter().map(|(_, score)| score.exp()).collect();
        let mut odds_of_callers = vec![Vec::new(); ranked.len()];
        for (caller, callees) in callees.iter().enumerate() {
            for &callee in callees {
                odds_of_callers[callee].push(odds[caller]);
            }
        }
        let share = |callee: usize| 1.0 / odds_of_callers[callee].len().max(1) as f32;
        for (nth, (_, score)) in ranked.iter_mut().enumerate() {
            let called = callees.get(nth).into_iter().flatten().map(|&callee| odds[callee] * share(callee));
            let mut features = Features::default();
            features[Feature::Called] = (best_of(&odds_of_callers[nth]) * share(nth)).sqrt();
            features[Feature::Calling] = called.sum::<f32>().sqrt();
            *score += SEARCH.function.score(&features);
        }
    }

    /// For each of the first functions, the positions in `ranked` of the others that it calls.
    fn callees(&self, ranked: &[(DefRef, f32)]) -> Vec<BTreeSet<usize>> {
        let names = FxHashSet::from_iter(ranked.iter().map(|(def, _)| def.name(self.index)));
        let positions = FxHashMap::from_iter(ranked.iter().enumerate().map(|(nth, (def, _))| (*def, nth)));
        let of_group = |group: &[(DefRef, f32)]| {
            let dependencies = Dependencies::new(self.index);
            let mut callees = Vec::new();
            for &(def, _) in group {
                let used = dependencies.of(def, |name| names.contains(name)).into_iter().filter(|it| it.0 != def);
                callees.push(used.filter_map(|(used, _)| positions.get(&used).copied()).collect());
            }
            callees
        };
        ranked[..FOLLOWED.min(ranked.len())].par_chunks(FUNCTIONS_PER_TASK).flat_map_iter(of_group).collect()
    }
}

/// Afterwards the first is the best, and has a score of 0.
fn sort_below_best(ranked: &mut [(DefRef, f32)]) {
    ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
    let best = ranked.first().map_or(0.0, |best| best.1);
    ranked.iter_mut().for_each(|(_, score)| *score -= best);
}
