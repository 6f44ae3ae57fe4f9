//! What a query says besides its results: totals, hints, warnings and the errors that give advice.
//!
//! A [`Note`] is data, so code can test for it. Each area has a file with its notes and their wording. The wording
//! names tools and options through [`Terms`], so the command line says `--limit` where MCP says `limit`.

mod ask;
mod check;
mod diff;
mod eval;
mod gather;
mod general;
mod index;
mod map;
mod navigation;
mod note;
mod notes;
mod pack;
mod pattern;
mod related;
mod remote;
mod search;
mod terms;

pub use ask::*;
pub use check::*;
pub use diff::*;
pub use eval::*;
pub use gather::*;
pub use general::*;
pub use index::*;
pub use map::*;
pub use navigation::*;
pub use note::{Failure, Note, Setback};
pub use notes::Notes;
pub use pack::*;
pub use pattern::*;
pub use related::*;
pub use remote::*;
pub use search::*;
pub use terms::{CommandLine, Flag, Terms, Tool};
