//! The text of one file: how its bytes are decoded, its lines and words, and its language and area.

pub mod classify;
pub mod companions;
mod decode;
pub mod names;
mod source;
pub mod words;

pub use decode::{Decoded, Encoding, decode};
pub use source::Source;
