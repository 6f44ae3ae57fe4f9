//! Counts tokens with o200k. Special tokens such as `<|endoftext|>` are ordinary text to it.

/// No token is longer, so a text has at least its length divided by this.
const MAX_TOKEN_BYTES: usize = 128;

pub fn count(text: &str) -> usize {
    bpe_openai::o200k_base().count(text)
}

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

/// Starts loading the tokenizer, which takes about as long as the stage before a pack takes to answer.
pub fn preload() {
    std::thread::spawn(|| count("warm"));
}
