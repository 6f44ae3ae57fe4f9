//! Careful reads and writes of files, for trees that other people made and other programs are changing.
//!
//! Internal to cx: the API may change in any release.

pub mod faults;
mod read;
mod write;

pub use read::{list_folder, open_regular, read_regular};
pub use write::{TEMPORARY_PREFIX, create_private, make_private, open_lock, write_atomically};
pub use xxhash_rust::xxh3::xxh3_64 as hash;
