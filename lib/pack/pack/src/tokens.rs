//! Measures texts against a budget of tokens.

pub use cx_tokens::count;

/// No token is longer, so a text has at least its length divided by this.
const MAX_TOKEN_BYTES: usize = 128;

/// The count, or at once something above `limit` for a text that is sure to exceed it.
pub fn count_up_to(text: &str, limit: usize) -> usize {
    if text.len() / MAX_TOKEN_BYTES > limit { text.len() } else { count(text) }
}

/// How many of the first `costs` add up to at most `room`.
pub fn how_many_fit(costs: impl Iterator<Item = usize>, room: usize) -> usize {
    let mut total = 0;
    let totals = costs.map(|cost| {
        total += cost;
        total
    });
    totals.take_while(|&total| total <= room).count()
}
