//! Code in the amount that a reader can take: interfaces without bodies, and packs within a token budget.
//!
//! Internal to cx: the API may change in any release.

pub mod diff;
pub mod eval;
pub mod gather;
pub mod interface;
pub mod map;
pub mod pack;
pub mod pattern;
pub mod related;
