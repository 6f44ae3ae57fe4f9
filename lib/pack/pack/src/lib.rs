//! Fits the most useful code into a budget of tokens.
//!
//! [`input`] turns paths and records into candidates, [`planner`] chooses their lines, and [`render`] prints those.
//! Costs are known almost exactly while planning, but the printed pack is counted again, and that count must fit.

mod candidate;
mod copies;
mod input;
mod items;
mod layout;
mod left_out;
mod options;
mod output;
mod planner;
mod render;
mod seen;
mod shown;
mod support;
pub mod tokens;
mod views;

use anyhow::{Result, bail};
use cx_note::{Note, PackNote};
use cx_store::Index;

pub use candidate::Candidate;
pub use input::{Input, candidates, configured_pins, whole_files};
pub use left_out::Omissions;
pub use options::{DEFAULT_TOKENS, Options, View};
pub use output::{Contents, Pack, Part};
pub use seen::Seen;
pub use tokens::count as count_tokens;

/// Packs the `candidates`, which are in order of rank, without the lines that were `seen` before.
pub fn build(index: &Index, candidates: &[Candidate], options: Options, seen: &Seen) -> Result<Pack> {
    let budget = options.tokens;
    let mut room = budget;
    loop {
        let plan = planner::plan(index, candidates, options, seen, room);
        let pack = render::render(index, &plan, candidates.len() - plan.len(), options);
        if pack.tokens <= budget {
            return Ok(pack);
        }
        if room == 0 {
            bail!(Note::from(PackNote::BudgetTooSmall { budget, needed: pack.tokens }));
        }
        let excess = (pack.tokens - budget).max(budget / 200);
        let spent: usize = plan.iter().map(|file| file.shown.spent).sum();
        room = spent.min(room).saturating_sub(excess);
    }
}
