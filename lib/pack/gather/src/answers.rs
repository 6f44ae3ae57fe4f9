//! Picks the functions that answer a brief question.

use cx_note::Notes;
use cx_rank::gather::GATHER;
use cx_record::Purpose;
use cx_search::sem::{Mode, Options, Place};

use crate::kind::is_question;
use crate::pick::{Gathering, Pick, def_of};

const MIN_FILES: usize = 3;

impl Gathering<'_> {
    /// The functions that do the work, and the search's own results, which may be types or docs.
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
        picks
    }
}
