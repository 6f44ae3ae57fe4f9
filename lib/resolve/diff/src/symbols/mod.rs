//! What a change does to the symbols of its files.

pub mod changes;
pub mod file_diff;
mod implicit_members;
mod matching;
pub mod unbound;
pub mod version;
