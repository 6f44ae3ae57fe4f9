//! Words and marks that come from particular languages, but that cx tries in files of any language.
//!
//! Templates, logs and settings mix languages, and cx has no row for many of them, so these belong to no one row.

pub mod files;
pub mod flow;
pub mod frameworks;
pub mod keywords;
pub mod links;
pub mod markup;
pub mod messages;
pub mod types;
