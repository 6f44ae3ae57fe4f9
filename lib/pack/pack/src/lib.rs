//! Fits the most useful code into a budget of tokens.
//!
//! [`request`] says what is wanted, [`plan`] which lines to show, and [`render`] prints them. Costs are known
//! almost exactly while planning, but the printed pack is counted again, and that count is what must fit.

mod copies;
mod layout;
mod plan;
mod render;
mod request;
mod seen;
mod sheet;
mod support;
pub mod tokens;
mod views;

use anyhow::{Result, bail};
use cx_record::count_of;
use cx_store::Index;

pub use render::{Pack, Part};
pub use request::{Order, Request, Want};
pub use seen::Seen;
pub use sheet::View;
pub use tokens::{count as count_tokens, preload};

/// Agents' shells cut what is much longer.
pub const DEFAULT_TOKENS: usize = 6000;

/// The files that the workspace's settings pin. Only indexed ones count, so that a repository cannot pin a user's keys.
pub fn standing_pins(index: &Index, notes: &mut cx_note::Notes) -> Vec<String> {
    let find = |pin: &String| {
        let file = index.files().find(|&file| index.workspace_path(file) == *pin);
        file.is_none().then(|| notes.remark(format!("{pin} is pinned in .cx.toml, but is no indexed file")));
        file.map(|file| index.shown_path(file))
    };
    let workspace = index.workspace();
    let is_allowed = |pin: &&String| !index.denied().covers(&workspace.folder.join(pin));
    workspace.config.pin.iter().filter(is_allowed).filter_map(find).collect()
}

#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub tokens: usize,
    /// The one view to use, instead of the fullest that fits.
    pub view: Option<View>,
}

pub fn pack(index: &Index, request: &Request, options: Options, seen: &Seen) -> Result<Pack> {
    let budget = options.tokens;
    let mut room = budget;
    loop {
        let plan = plan::make(index, request, options, seen, room);
        let pack = render::render(index, &plan, budget);
        if pack.tokens <= budget {
            return Ok(pack);
        }
        if room == 0 {
            bail!(
                "--tokens {budget} is too small even to say what was left out; that takes {}",
                count_of(pack.tokens, "token")
            );
        }
        room = plan.spent().min(room).saturating_sub((pack.tokens - budget).max(budget / 200).max(1));
    }
}
