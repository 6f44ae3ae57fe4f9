//! What an answer rests on that the code does not settle. A doubt passes to every answer that uses the doubtful one.

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq)]
    pub struct Doubt: u8 {
        /// A value has one of several types, as the run or the build decides.
        const SEVERAL = 1;
        /// Something other than what was found may be meant: an alternative is unknown, or a file was guessed.
        const OPEN = 1 << 1;
        /// A module or name was taken to be outside the workspace only because it was not found.
        const UNFOUND = 1 << 2;
    }
}

impl Doubt {
    /// Whether any of `doubts` is set.
    pub fn has(self, doubts: Self) -> bool {
        self.intersects(doubts)
    }
}
