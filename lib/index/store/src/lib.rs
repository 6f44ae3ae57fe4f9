//! The index on disk: one manifest over immutable segments, committed atomically and checked for freshness.
//!
//! There is one writer, `cx-index`, and any number of readers, which take no lock.
//! `docs/index-format.md` describes the files.
//!
//! Internal to cx: the API may change in any release.

mod builder;
mod choice;
mod commit;
mod compiled;
mod config;
mod container;
mod current;
mod deep;
pub mod denied;
mod faults;
pub mod git;
mod guests;
mod history;
mod home;
mod index;
mod inverter;
mod manifest;
pub mod misread;
mod pinned;
mod postings;
mod regular;
mod roots;
mod segment;
mod select;
mod selection;
mod stamps;
pub mod watcher;
mod workspace;

pub use builder::{NewFile, SegmentBuilder};
pub use choice::ModelChoice;
pub use commit::Transaction;
pub use compiled::{Compiled, CompiledFile, Site};
pub use config::{CONFIG_FILE, Config};
pub use container::{Container, PartRef};
pub use current::{tool, with_current_index, with_whole_index};
pub use deep::{Catalog, DeepLock, DeepVectors, DeepWriter, TextKey};
pub use denied::Denied;
pub use history::{Commit, History};
pub use home::{Home, cache_folder, create_private};
pub use index::{FileId, Index};
pub use inverter::{Inverter, TermId};
pub use manifest::{Manifest, ModelInfo, RootEntry, SegmentEntry};
pub use pinned::Pinned;
pub use postings::Field;
pub use regular::read_regular;
pub use segment::{Chunk, FileInfo, Segment};
pub use select::{CONFINED, FileSet, LeftOut, Reach, is_confined};
pub use selection::{Found, Selection};
pub use stamps::{Change, Entry, Folder, IGNORE_FILES, INTERNAL_NAMES, RootStamps, Skip, Stamp, Stamps, Suspects};
pub use workspace::{Root, Workspace};
pub use xxhash_rust::xxh3::xxh3_64 as hash;

/// Raised when stored data changes its layout. Each version has its own folder.
pub const FORMAT_VERSION: u32 = 1;

/// Raised when the same file would now be indexed differently, so that older indexes are rebuilt.
pub const FEATURE_VERSION: u32 = 6;

/// Larger files are not read.
pub const MAX_FILE_BYTES: u64 = 256 << 20;

/// Tells versions of a file apart. The same bytes are another version in an encoding that reads them differently.
pub fn content_hash(bytes: &[u8], encoding: cx_text::Encoding) -> u64 {
    let salt = if encoding.reads_like_utf8(bytes) { 0 } else { hash(encoding.name().as_bytes()) };
    hash(bytes) ^ salt
}

/// Stored data is not what was written. Unlike any other error, this one is cured by rebuilding.
#[derive(Clone, Debug)]
pub struct Damage(pub String);

impl std::fmt::Display for Damage {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "the index is damaged ({})", self.0)
    }
}

impl std::error::Error for Damage {}

/// The limit keeps a bad length from exhausting memory.
const ENCODING: bincode::config::Configuration<
    bincode::config::LittleEndian,
    bincode::config::Varint,
    bincode::config::Limit<{ 1 << 30 }>,
> = bincode::config::standard().with_limit();

pub fn encode(value: &impl bincode::Encode) -> anyhow::Result<Vec<u8>> {
    Ok(bincode::encode_to_vec(value, ENCODING)?)
}

pub fn decode<T: bincode::Decode<()>>(bytes: &[u8]) -> Result<T, Damage> {
    bincode::decode_from_slice(bytes, ENCODING).map(|(value, _)| value).map_err(|error| Damage(error.to_string()))
}
