//! The imports and paths that lead nowhere since a file was moved or deleted, or lost an export.

mod imports;
mod old_path;
mod spelled;

pub use imports::{lost_by_moving, lost_with_export};
pub use old_path::{OldPath, without_extension};
pub use spelled::mentions_of;
