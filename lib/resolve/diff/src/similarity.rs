//! How alike two files or two symbols are, which tells a rename from a deletion and an addition.

/// Comparing more pairs of deleted and added things would take seconds.
pub const MAX_PAIRS: usize = 250_000;

/// The sorted hashes of the lines or words of a text.
#[derive(PartialEq)]
pub struct Fingerprint(Vec<u64>);

impl Fingerprint {
    pub fn of<'a>(pieces: impl Iterator<Item = &'a [u8]>) -> Self {
        let mut hashes = Vec::from_iter(pieces.map(cx_disk::hash));
        hashes.sort_unstable();
        Self(hashes)
    }

    pub fn pieces(&self) -> usize {
        self.0.len()
    }

    /// How much the two share, in percent.
    pub fn similarity(&self, other: &Self) -> u32 {
        let (mut shared, mut rest) = (0, other.0.iter().peekable());
        for hash in &self.0 {
            while rest.next_if(|next| *next < hash).is_some() {}
            shared += usize::from(rest.next_if_eq(&hash).is_some());
        }
        (200 * shared).checked_div(self.pieces() + other.pieces()).unwrap_or(100) as u32
    }
}
