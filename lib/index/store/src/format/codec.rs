//! How values are stored as bytes, and what tells versions of the index and of a file apart.

use std::cell::RefCell;

use cx_disk::hash;

/// Raised when the same file would now be indexed or stored differently, so that older indexes are rebuilt.
pub const FEATURE_VERSION: u32 = 11;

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

/// For a table that every query reads: it takes more room, and much less time.
const FIXED_ENCODING: bincode::config::Configuration<
    bincode::config::LittleEndian,
    bincode::config::Fixint,
    bincode::config::Limit<{ 1 << 30 }>,
> = ENCODING.with_fixed_int_encoding();

pub fn encode_fixed(value: &impl bincode::Encode) -> anyhow::Result<Vec<u8>> {
    Ok(bincode::encode_to_vec(value, FIXED_ENCODING)?)
}

pub fn decode_fixed<T: bincode::Decode<()>>(bytes: &[u8]) -> Result<T, Damage> {
    bincode::decode_from_slice(bytes, FIXED_ENCODING).map(|(value, _)| value).map_err(|error| Damage(error.to_string()))
}

/// How many bytes a zstd frame says that it holds. The limit keeps a bad length from exhausting memory.
pub fn decompressed_size(frame: &[u8]) -> u64 {
    zstd::zstd_safe::get_frame_content_size(frame).ok().flatten().unwrap_or(0).min(1 << 30)
}

pub fn decompress(frame: &[u8]) -> Option<Vec<u8>> {
    thread_local! {
        static DECOMPRESSOR: RefCell<zstd::bulk::Decompressor<'static>> = RefCell::default();
    }
    DECOMPRESSOR.with_borrow_mut(|decompressor| decompressor.decompress(frame, decompressed_size(frame) as usize)).ok()
}
