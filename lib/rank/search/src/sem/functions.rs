//! The functions, across the best files, that do what a question is about.
//!
//! A search points at one place in each file, and goes by its name first. To explain something takes several
//! functions, often of one file: those that have the words, do real work, and call one another.

use std::collections::BTreeSet;

use cx_facts::Flags;
use cx_navigate::Dependencies;
use cx_record::{Area, Kind};
use cx_resolver::{DefRef, area_at};
use cx_store::Selection;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::lexical::best_of;
use super::names::{Matcher, words_of};
use super::places::{is_destination, rejection};
use super::ranker::{Candidate, Ranker};
use super::weights::function as weight;

const FILES: usize = 16;
/// Of a file's functions, only this many are read: those in its best chunks.
const PER_FILE: usize = 80;
/// The calls of this many are resolved.
const FOLLOWED: usize = 48;
/// Those that share a resolver. The number is fixed, so that the number of cores cannot change an answer.
const FUNCTIONS_PER_TASK: usize = 12;
/// A body does more up to the first size. Beyond the second it is rather a module.
const FULL_BYTES: f32 = 6000.0;
const EXCESS_BYTES: f32 = 8000.0;

impl Ranker<'_> {
    /// Best first, each with its odds relative to the best.
    pub fn functions(&self, candidates: &[Candidate], selection: &Selection) -> Vec<(DefRef, f32)> {
        let is_source = |it: &&Candidate| self.index.info(it.file).area == Area::Source;
        let files: Vec<_> = candidates.iter().filter(is_source).take(FILES).collect();
        let of_file = |matcher: &mut Matcher<'_>, candidate: &&Candidate| {
            let mut all = self.functions_in(candidate, selection);
            all.sort_by(|a, b| b.1.total_cmp(&a.1));
            let score = |(def, passage): (DefRef, f32)| {
                (def, weight::FILE * candidate.score + weight::PASSAGE * passage + self.own_score(def, matcher))
            };
            Vec::from_iter(all.into_iter().take(PER_FILE).map(score))
        };
        let mut ranked: Vec<_> = files.par_iter().map_init(|| self.matcher(), of_file).flatten().collect();
        sort_below_best(&mut ranked);
        self.add_calls(&mut ranked);
        sort_below_best(&mut ranked);
        ranked.into_iter().map(|(def, score)| (def, score.exp())).collect()
    }

    /// Raises a function for calling a good one, and for being called by one. A helper that many call counts less.
    fn add_calls(&self, ranked: &mut [(DefRef, f32)]) {
        let names = FxHashSet::from_iter(ranked.iter().map(|(def, _)| def.name(self.index)));
        let positions = FxHashMap::from_iter(ranked.iter().enumerate().map(|(nth, (def, _))| (*def, nth)));
        let callees = |group: &[(DefRef, f32)]| {
            let dependencies = Dependencies::new(self.index);
            let of = |&(def, _): &(DefRef, f32)| {
                let used =
                    dependencies.of(def, |name| names.contains(name)).into_iter().filter(|(used, _)| *used != def);
                BTreeSet::from_iter(used.filter_map(|(used, _)| positions.get(&used).copied()))
            };
            Vec::from_iter(group.iter().map(of))
        };
        let followed = &ranked[..FOLLOWED.min(ranked.len())];
        let calls: Vec<_> = followed.par_chunks(FUNCTIONS_PER_TASK).flat_map_iter(callees).collect();
        let odds: Vec<_> = ranked.iter().map(|(_, score)| score.exp()).collect();
        let mut callers = vec![Vec::new(); ranked.len()];
        calls.iter().zip(&odds).for_each(|(callees, odds)| callees.iter().for_each(|&it| callers[it].push(*odds)));
        for (nth, (_, score)) in ranked.iter_mut().enumerate() {
            let share = |callee: usize| 1.0 / callers[callee].len().max(1) as f32;
            let called: f32 = calls.get(nth).into_iter().flatten().map(|&callee| odds[callee] * share(callee)).sum();
            *score += weight::CALLED * (best_of(&callers[nth]) * share(nth)).sqrt() + weight::CALLING * called.sqrt();
        }
    }

    /// Each with the score of its best chunk.
    fn functions_in(&self, candidate: &Candidate, selection: &Selection) -> Vec<(DefRef, f32)> {
        let (index, file) = (self.index, candidate.file);
        let does_work = |def: &DefRef| {
            let found = def.get(index);
            found.kind.is_callable()
                && !found.flags.has(Flags::DECLARATION)
                && is_destination(index, *def)
                && area_at(index, file, Some(def.id)) == Area::Source
                && rejection(index, selection, file, Some(def.id)).is_none()
        };
        let best_chunk = self.best_chunk_in(file);
        let scored = |def: DefRef| (def, best_chunk(def.get(index).start, def.get(index).end));
        index.outline(file).defs().map(|(id, _)| DefRef { file, id }).filter(does_work).map(scored).collect()
    }

    fn own_score(&self, def: DefRef, matcher: &mut Matcher<'_>) -> f32 {
        let (found, name) = (def.get(self.index), def.name(self.index));
        let bytes = found.end.saturating_sub(found.body) as f32;
        let when = |holds: bool, weight: f32| if holds { weight } else { 0.0 };
        let only_builds = found.kind == Kind::Constructor || words_of(name).next().is_some_and(|word| word == "new");
        weight::NAME * matcher.cosine(name)
            + weight::NAME_IN_QUERY * matcher.share_in_query(name)
            + weight::TEXT * self.own_fit(def, matcher)
            + weight::SIZE * (bytes.min(FULL_BYTES) + 50.0).ln()
            + weight::EXCESS * (bytes / EXCESS_BYTES).max(1.0).ln()
            + when(found.flags.has(Flags::PUBLIC), weight::PUBLIC)
            + when(only_builds, weight::CONSTRUCTOR)
            + when(self.query.names.iter().any(|named| named == name), weight::NAMED)
    }
}

/// Afterwards the first is the best, and has a score of 0.
fn sort_below_best(ranked: &mut [(DefRef, f32)]) {
    ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
    let best = ranked.first().map_or(0.0, |best| best.1);
    ranked.iter_mut().for_each(|(_, score)| *score -= best);
}
