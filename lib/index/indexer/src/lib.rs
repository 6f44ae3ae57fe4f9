//! Builds and updates the index: walk, parse, embed, commit.
//!
//! Internal to cx: the API may change in any release.

pub mod ann;
pub mod areas;
mod chunks;
mod compact;
pub mod deep;
mod files;
mod ignores;
mod known_words;
mod model;
mod outlines;
mod progress;
mod report;
mod reuse;
mod root;
mod scip;
mod separate;
mod terms;
mod tracked;
mod tree;
mod unranked;
mod update;
mod walk;
mod watch;

pub use self::scip::{Imported, ScipIndex};
pub use cx_embed::{model_name, table_for};
pub use cx_syntax::{STACK_BYTES, use_fast_allocator};
pub use model::install_table;
pub use outlines::serve_outlines;
pub use progress::{Progress, log_progress};
pub use report::{RootRow, Skipped, Status, roots, skipped, status};
pub use root::Counts;
pub use separate::files_to_publish;
pub use tree::{Tree, TreeFile};
pub use update::{Options, Summary, update};
pub use watch::watch;
