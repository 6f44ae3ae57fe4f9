//! Spends the budget of the pack on the lines that are likeliest to hold all that the task needs of each file.

use cx_locate::LikelyBlock;
use cx_rank::gather::GATHER;
use cx_store::{FileId, Index};

/// About what a pack takes for some lines.
const BYTES_PER_TOKEN: f32 = 4.6;
const TOKENS_PER_LINE: f32 = 2.0;
/// A pack shows a few lines of each listed file, whatever is chosen here.
const TOKENS_PER_FILE: f32 = 60.0;
/// Ranges with no more lines between them are one, and the nearest are joined until there are few enough.
const MAX_GAP_LINES: u32 = 8;
const MAX_RANGES: usize = 6;
/// Each choice of lines has this many times the blocks of the one before.
const GROWTH: f32 = 1.3;

#[derive(Clone, Copy)]
struct Passage {
    first: u32,
    last: u32,
    probability: f32,
}

/// Some lines of a file, with the probability that they hold every block that is needed.
#[derive(Default)]
struct Choice {
    ranges: Vec<(u32, u32)>,
    tokens: f32,
    probability: f32,
}

/// The line ranges of each file, likeliest first. Each file comes with the value of having all that it is needed for.
pub fn plan(
    index: &Index,
    files: &[(FileId, f32)],
    blocks: &[Vec<LikelyBlock>],
    budget: usize,
) -> Vec<Vec<(u32, u32)>> {
    let choices: Vec<_> =
        files.iter().zip(blocks).map(|((file, _), blocks)| choices_in(index, *file, blocks)).collect();
    let mut taken = vec![0; files.len()];
    let mut room = GATHER.passages.share_of_budget * budget as f32 - TOKENS_PER_FILE * files.len() as f32;
    loop {
        // The step to a fuller choice that gains most for its tokens.
        let mut best: Option<(f32, usize, usize)> = None;
        for (file, choices) in choices.iter().enumerate() {
            let now = &choices[taken[file]];
            for (nth, fuller) in choices.iter().enumerate().skip(taken[file] + 1) {
                let tokens = fuller.tokens - now.tokens;
                let merit = files[file].1 * (fuller.probability - now.probability) / tokens.max(1.0);
                if tokens <= room && best.is_none_or(|(known, ..)| merit > known) {
                    best = Some((merit, file, nth));
                }
            }
        }
        let Some((_, file, nth)) = best else { break };
        room -= choices[file][nth].tokens - choices[file][taken[file]].tokens;
        taken[file] = nth;
    }
    choices.into_iter().zip(taken).map(|(mut choices, nth)| choices.swap_remove(nth).ranges).collect()
}

/// From nothing up to the whole file, with the blocks that are likeliest for their size first.
fn choices_in(index: &Index, file: FileId, blocks: &[LikelyBlock]) -> Vec<Choice> {
    let source = index.source(file);
    let tokens_of = |(first, last): (u32, u32)| {
        source.lines(first, last).len() as f32 / BYTES_PER_TOKEN + (last + 1 - first) as f32 * TOKENS_PER_LINE
    };
    let passage = |likely: &LikelyBlock| {
        let (first, last) = source.lines_of(likely.block.start, likely.block.end);
        Passage { first, last, probability: likely.probability }
    };
    let mut passages: Vec<_> = blocks.iter().map(passage).collect();
    let density = |it: &Passage| it.probability / (tokens_of((it.first, it.last)) + GATHER.passages.tokens_per_block);
    passages.sort_by(|a, b| density(b).total_cmp(&density(a)));
    let total: f32 = passages.iter().map(|it| it.probability).sum();
    let mut choices = vec![Choice::default()];
    let mut count = 0;
    while count < passages.len() {
        count = passages.len().min((count as f32 * GROWTH) as usize + 1);
        let ranges = joined(passages[..count].to_vec());
        let is_shown = |it: &&Passage| ranges.iter().any(|&(first, last)| first <= it.first && it.last <= last);
        let share = passages.iter().filter(is_shown).map(|it| it.probability).sum::<f32>() / total;
        let probability = share.powf(GATHER.passages.completeness);
        choices.push(Choice { tokens: ranges.iter().copied().map(tokens_of).sum(), probability, ranges });
    }
    choices
}

fn joined(mut passages: Vec<Passage>) -> Vec<(u32, u32)> {
    passages.sort_by_key(|passage| passage.first);
    let gap_before = |passages: &[Passage], nth: usize| passages[nth].first.saturating_sub(passages[nth - 1].last + 1);
    while let Some(nth) = (1..passages.len()).min_by_key(|&nth| gap_before(&passages, nth))
        && (passages.len() > MAX_RANGES || gap_before(&passages, nth) <= MAX_GAP_LINES)
    {
        let later = passages.remove(nth);
        passages[nth - 1].last = later.last;
        passages[nth - 1].probability += later.probability;
    }
    passages.sort_by(|a, b| b.probability.total_cmp(&a.probability));
    passages.into_iter().map(|passage| (passage.first, passage.last)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn near_ranges_are_joined_and_the_likeliest_comes_first() {
        let passages = [(100, 120, 0.3), (1, 10, 0.25), (15, 30, 0.25), (300, 310, 0.4)];
        let passages = passages.map(|(first, last, probability)| Passage { first, last, probability });
        assert_eq!(joined(passages.into()), [(1, 30), (300, 310), (100, 120)]);
    }
}
