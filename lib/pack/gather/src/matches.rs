//! Picks the code that matches the task itself.

use cx_note::Notes;
use cx_rank::gather::GATHER;
use cx_record::{Area, Purpose};
use cx_search::sem::{Mode, Options, Place};
use rayon::prelude::*;

use crate::kind::{TaskKind, is_question};
use crate::likelihood::{self, LikelyFile};
use crate::pick::{Gathering, Pick, def_of};

pub const DEFAULT_TOKENS: usize = 30_000;
const MIN_FILES: usize = 3;
const PASSAGES: usize = 24;

impl Gathering<'_> {
    /// For a question: the functions that do the work, and the search's own results, which may be types or docs.
    pub fn answers(&self) -> Vec<Pick> {
        let limit = (self.task.tokens / 2500).clamp(MIN_FILES, 40);
        let options = Options { mode: Mode::Hybrid, limit, per_file: 1, explain: false };
        let (functions, results) =
            rayon::join(|| self.search.functions(), || self.search.records(options, &mut Notes::default()));
        let weights = &GATHER.answers;
        let (function_weight, result_weight) = match is_question(self.task.text) {
            true => (weights.preferred, weights.other),
            false => (weights.other, weights.preferred),
        };
        let pick =
            |priority, found| Pick { def: def_of(self.index, &found), ..Pick::new(priority, Purpose::Read, found) };
        let mut picks = Vec::new();
        for (def, odds) in functions.into_iter().take(2 * limit).take_while(|it| it.1 >= GATHER.cutoff.function_odds) {
            let found = self.search.record(Place::of_def(self.index, def));
            picks.push(pick(function_weight * odds.powf(weights.function_exponent), found));
        }
        let best = results.first().map_or(1.0, |best| best.record.score);
        for (nth, found) in results.into_iter().enumerate() {
            let fit = found.record.score / best;
            if nth >= MIN_FILES && fit < GATHER.cutoff.relative_match {
                break;
            }
            picks.push(pick(result_weight * fit.powi(4), found));
        }
        picks.sort_by(|a, b| b.priority.total_cmp(&a.priority));
        picks
    }

    /// For a change: the best place in each file that is likely enough for the budget.
    pub fn likely_files(&self) -> Vec<Pick> {
        let estimate = likelihood::estimate(self.index, &self.search, self.history);
        let least = GATHER.cutoff.listed_file * DEFAULT_TOKENS as f32 / self.task.tokens as f32;
        let count = estimate.files.iter().take_while(|it| it.probability >= least).count().max(MIN_FILES);
        let pick = |(nth, likely): (usize, &LikelyFile)| {
            let place = self.search.best_place(likely.file)?;
            let purpose = match self.index.info(likely.file).area {
                Area::Test => Purpose::Test,
                _ if self.task.kind == TaskKind::Review => Purpose::Read,
                _ if nth == 0 || likely.probability >= GATHER.cutoff.file_to_edit => Purpose::Edit,
                _ => Purpose::Background,
            };
            let mut found = self.search.record(place);
            found.record.passages = Some(self.search.passages(likely.file, PASSAGES, &estimate.defined_names));
            if let Some(reason) = likely.reason {
                found.record.why = reason.to_owned();
            }
            Some(Pick { def: place.def_ref(), ..Pick::new(likely.probability, purpose, found) })
        };
        estimate.files.par_iter().take(count).enumerate().filter_map(pick).collect()
    }
}
