//! Qualified names: printing one that is unique, and finding the definitions that one means.
//!
//! A symbol is the end of its module's path, then its containers and its name: `core/v1.Pod.Spec`. It has as much
//! of the path as tells it from all others. Where none does, it is `PATH#Name`, or at worst `PATH:LINE:COL`.

mod find;
mod group;
mod print;

pub use find::{find, is_known, suggestions};
pub use group::{declarations, group, main};
pub use print::{of, will_print};
