//! How the tokens of a reply are shared between its results and its notes.

use std::ops::RangeInclusive;

/// What a call may ask for.
pub const TOKENS: RangeInclusive<u32> = 300..=200_000;

/// Code has a little fewer, so that a reply which is planned in tokens seldom has to be cut in bytes.
pub const BYTES_PER_TOKEN: usize = 4;

/// For the line that says how to get the rest.
pub const ENDING_TOKENS: usize = 40;
pub const ENDING_BYTES: usize = 100;

/// What a pack or a map may fill of a reply.
pub fn for_results(tokens: u32) -> u32 {
    tokens * 17 / 20 - 80
}

/// The reverse of [`for_results`].
pub fn of_reply(results: usize) -> usize {
    let tokens = results.saturating_add(80).saturating_mul(20).div_ceil(17);
    tokens.clamp(*TOKENS.start() as usize, *TOKENS.end() as usize)
}

pub fn for_remarks(tokens: usize) -> usize {
    tokens / 10 + 30
}
