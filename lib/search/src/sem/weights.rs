//! Every number that ranking depends on. `docs/measurements.md` has the scores that they give.

use cx_record::Area;

pub const K1: f32 = 1.2;
pub const CHUNK_B: f32 = 0.5;
pub const FILE_B: f32 = 0.75;
/// A term in a defined name counts as this many more in the text.
pub const DEFINED: f32 = 2.0;
/// Neighbouring words of the query, run together as an identifier.
pub const JOINED_WORDS: f32 = 0.4;
/// The words that an acronym of the query stands for, all together.
pub const EXPANSION: f32 = 1.0;

// The parts of a file's score, each between 0 and 1.
pub const BEST_CHUNK: f32 = 0.5;
pub const WHOLE_FILE: f32 = 0.5;
pub const FILE_NAME: f32 = 0.8;
pub const PATH: f32 = 0.5;
pub const SYMBOL_NAME: f32 = 0.5;
pub const VECTOR: f32 = 0.4;
/// For a file that defines the very name that the query is.
pub const EXACT_NAME: f32 = 1.0;

/// What a file with no word of the query loses. One with some loses less.
pub const LACKING: f32 = 0.6;
/// With this many files the loss is halved. Among fewer, having every word mostly tells that a file is long.
pub const CROWD: f32 = 4000.0;
/// What is left of a score in examples, entry files, and old or experimental versions.
pub const SIDELINE: f32 = 0.88;

/// What is left of a score outside the source, unless the query asks for that area.
pub fn area(area: Area) -> f32 {
    match area {
        Area::Source => 1.0,
        Area::Test => 0.78,
        Area::Doc | Area::Config => 0.6,
        Area::Generated | Area::Vendored => 0.55,
    }
}
