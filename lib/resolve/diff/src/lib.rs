//! The symbols that a change touches, and what it leaves undone: the answers of `cx-diff`.
//!
//! `files` finds the files that differ, in git or in a patch, with their content on both sides. `symbols` parses both
//! sides, pairs their symbols, and lists what has changed. `records` makes records of that list.
//!
//! Internal to cx: the API may change in any release.

mod check;
mod comparison;
mod files;
pub mod lines;
mod records;
mod similarity;
mod symbols;
mod tree_copy;

use anyhow::Result;
use cx_note::Notes;
use cx_store::Index;

pub use check::PreparedCheck;
pub use comparison::Comparison;
pub use records::Changed;

/// Source comes before tests and the rest, symbols before passages, and what can break a user first.
pub fn changes(index: &Index, comparison: &Comparison, notes: &mut Notes) -> Result<Vec<Changed>> {
    records::of_files(index, &files::changed(index.workspace(), comparison, notes)?)
}
