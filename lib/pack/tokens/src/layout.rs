//! The layout of the vocabulary's table, which `build.rs` writes and `vocabulary.rs` reads.
//!
//! ```text
//! slots     where an entry starts in the table, or 0 for none; u32 each, little-endian
//! entries   a token's rank in three bytes, its length in one, and then the token
//! ```

/// Well over twice the number of tokens, so that a search soon meets an empty slot.
pub const SLOTS: usize = 1 << 19;

/// The slots in which to look for a token, in order.
pub fn slots_for(token: &[u8]) -> impl Iterator<Item = usize> {
    let first = xxhash_rust::xxh3::xxh3_64(token) as usize % SLOTS;
    (first..).map(|slot| slot % SLOTS)
}
