//! The workspace: which folders cx searches, with what settings, where their index lives, and what a query may read.
//!
//! Internal to cx: the API may change in any release.

mod access;
mod config;
mod denied;
mod home;
mod models;
mod roots;
mod workspace;

pub use access::{Access, CONFINED, is_confined};
pub use config::{CONFIG_FILE, Config};
pub use denied::Denied;
pub use home::{FORMAT_VERSION, Home, MANIFEST_FILE, cache_folder};
pub use models::ModelChoice;
pub use workspace::{IGNORE_FILES, INTERNAL_NAMES, Root, Workspace};
