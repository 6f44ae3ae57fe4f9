//! The files of an index: their layouts, and how each is written and read.

mod blocks;
pub mod builder;
pub mod codec;
pub mod commit;
pub mod container;
pub mod deep;
pub mod inverter;
pub mod manifest;
pub mod postings;
pub mod segment;
pub mod stamps;
