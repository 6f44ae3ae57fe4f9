//! Which files a task concerns, and which functions in them, by two learned models.
//!
//! [`Evidence`] gathers what is known before any candidate is looked at: the search, the [`names`] in the task, the
//! [`calls`] from those, and the [`links`] of the best matches. [`files`] and [`block_features`] measure the
//! candidates, and `cx-rank` has the models. `examples/features.rs` prints the measurements, for fitting those.
//!
//! Internal to cx: the API may change in any release.

mod block_features;
mod blocks;
mod calls;
mod evidence;
mod files;
mod links;
mod names;
mod past;
mod views;

pub use block_features::LikelyBlock;
pub use blocks::Block;
pub use calls::Calls;
pub use evidence::Evidence;
pub use files::LikelyFile;
pub use names::{Name, NamedDef};
