//! Picks the functions to list in each chosen file, and the lines of it that a pack should show.

use cx_locate::{Block, LikelyBlock};
use cx_rank::gather::GATHER;
use cx_record::{Area, Purpose};
use cx_resolver::DefRef;
use cx_search::sem::Place;
use cx_store::{FileId, Found};
use rayon::prelude::*;

use crate::files::ChosenFile;
use crate::kind::TaskKind;
use crate::passages;
use crate::pick::{Gathering, Pick, def_of, definition};

/// The likeliest definitions in source get records of their own. So does the best of each file.
const LISTED_DEFINITIONS: usize = 10;
const SHOWN_WORDS: usize = 4;
/// A definition stands for its file in place of other text that is up to this many times as likely.
const DEFINITION_ODDS: f32 = 4.0;

impl Gathering<'_> {
    /// The picks of each file, in the order of the files.
    pub fn places(&self, files: Vec<ChosenFile>) -> Vec<Pick> {
        let blocks_of = |matcher: &mut _, chosen: &ChosenFile| self.evidence.likely_blocks(chosen.file, matcher);
        let blocks: Vec<_> = files.par_iter().map_init(|| self.search.matcher(), blocks_of).collect();
        let mut likelihoods = Vec::new();
        for (chosen, blocks) in files.iter().zip(&blocks) {
            let listable = blocks.iter().filter(|it| self.is_listable(chosen.file, it.block));
            likelihoods.extend(listable.map(|it| likelihood(chosen.probability, it)));
        }
        likelihoods.sort_by(|a, b| b.total_cmp(a));
        let least = likelihoods.get(LISTED_DEFINITIONS - 1).copied().unwrap_or(0.0).max(GATHER.cutoff.listed_function);
        let values: Vec<_> = files.iter().map(|chosen| (chosen.file, self.value_of_lines(chosen))).collect();
        let passages = passages::plan(self.index, &values, &blocks, self.task.tokens);

        let each_file = files.into_par_iter().zip(blocks).zip(passages).enumerate();
        let picks_of = |(rank, ((chosen, blocks), passages))| {
            let blocks: Vec<_> = blocks;
            let mut picks = self.picks_in(chosen, rank, &blocks, least);
            // The pack of a brief question follows the calls of its functions instead.
            if let Some(first) = picks.first_mut().filter(|_| !self.task.is_brief_question()) {
                first.found.record.passages = Some(passages);
            }
            picks
        };
        each_file.flat_map_iter(picks_of).collect()
    }

    fn value_of_lines(&self, chosen: &ChosenFile) -> f32 {
        let is_aside = self.task.is_report && self.index.info(chosen.file).area != Area::Source;
        let share = if is_aside { GATHER.passages.aside_in_report } else { 1.0 };
        share * chosen.probability.powf(GATHER.passages.file_exponent)
    }

    fn is_listable(&self, file: FileId, block: Block) -> bool {
        let is_function = |id| self.index.outline(file).def(id).kind.is_callable() || self.task.asks();
        let is_source = |id| cx_resolver::area_at(self.index, file, Some(id)) == Area::Source;
        block.def.is_some_and(|id| is_function(id) && is_source(id)) && self.is_kept(file, block)
    }

    fn is_kept(&self, file: FileId, block: Block) -> bool {
        place_of(file, block).rejection(self.index, self.selection).is_none()
    }

    /// The first has the probability of the file, and the others their own. Those below `least` are left out.
    fn picks_in(&self, chosen: ChosenFile, rank: usize, blocks: &[LikelyBlock], least: f32) -> Vec<Pick> {
        let ChosenFile { file, probability, learned, claims } = chosen;
        let claim_leads = claims.first().is_some_and(|claim| claim.weight > learned);
        let mut places = Vec::new();
        if let Some(best) = self.best_block(file, blocks) {
            let mut found = self.search.record(place_of(file, best.block));
            found.record.why = found.record.why.split(", ").take(SHOWN_WORDS).collect::<Vec<_>>().join(", ");
            let claimed = claims.first().filter(|claim| claim_leads || claim.is_binding && claim.place.is_none());
            found.record.why =
                claimed.map(|it| it.why.clone()).or_else(|| self.reason_for(file)).unwrap_or(found.record.why);
            places.push((probability * best.probability, found));
        }
        for likely in blocks.iter().take_while(|it| likelihood(probability, it) >= least) {
            let def = likely.block.def.filter(|_| self.is_listable(file, likely.block)).map(|id| DefRef { file, id });
            places
                .extend(def.map(|def| (probability * likely.probability, definition(self.index, def, "matches too"))));
        }
        let by_model = places.len();
        // A pack shows the passages, so only a claim that must be met needs a record of its own.
        let claimed =
            claims.into_iter().enumerate().filter(|(nth, claim)| claim.is_binding || *nth == 0 && claim_leads);
        places.extend(claimed.filter_map(|(_, claim)| Some((claim.weight.min(probability), claim.place?))));
        if claim_leads && places.len() > by_model {
            places[..=by_model].rotate_right(1);
        }
        let purpose = self.purpose_of(file, rank, probability);
        let mut ceiling = probability;
        let pick = |(nth, (priority, found)): (usize, (f32, Found))| {
            ceiling = if nth == 0 { probability } else { priority.min(ceiling) };
            Pick { def: def_of(self.index, &found).filter(|_| nth == 0), ..Pick::new(ceiling, purpose, found) }
        };
        places.into_iter().enumerate().map(pick).collect()
    }

    fn best_block<'b>(&self, file: FileId, blocks: &'b [LikelyBlock]) -> Option<&'b LikelyBlock> {
        let mut kept = blocks.iter().filter(|it| self.is_kept(file, it.block)).peekable();
        let best = *kept.peek()?;
        let mut near_best = kept.take_while(|it| it.probability * DEFINITION_ODDS >= best.probability);
        near_best.find(|it| it.block.def.is_some()).or(Some(best))
    }

    fn purpose_of(&self, file: FileId, rank: usize, probability: f32) -> Purpose {
        match self.index.info(file).area {
            Area::Test => Purpose::Test,
            _ if self.task.asks() || self.task.kind == TaskKind::Review => Purpose::Read,
            _ if rank > 0 && probability < GATHER.cutoff.file_to_edit => Purpose::Background,
            _ if self.task.kind == TaskKind::Understand => Purpose::Read,
            _ => Purpose::Edit,
        }
    }
}

/// What decides whether a block is listed.
fn likelihood(of_file: f32, block: &LikelyBlock) -> f32 {
    of_file.powf(GATHER.cutoff.file_exponent) * block.probability
}

fn place_of(file: FileId, Block { def, start, end }: Block) -> Place {
    Place { file, def, start, end, fit: 1.0 }
}
