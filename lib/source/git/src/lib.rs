//! What cx needs of git: where repositories are, a safe way to run it, what has changed, and the recent commits.
//!
//! Internal to cx: the API may change in any release.

mod changes;
mod commit;
mod log;
mod repository;
mod run;

pub use changes::{Difference, Entry, Sides};
pub use commit::TreeEntry;
pub use log::{Checkout, LogEntry};
pub use repository::{
    common_dir, git_dir, is_linked_worktree, is_repository, other_worktrees, repository_around, user_settings,
};
pub use run::{Git, fields, output_of, tracked_files};
