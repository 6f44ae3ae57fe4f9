//! The budget of a pack, and the form in which it shows code.

use cx_record::words;

/// Agents' shells cut what is much longer.
pub const DEFAULT_TOKENS: usize = 6000;
/// The most files that the table of contents lists.
pub const MAX_CONTENTS: usize = 16;

words! {
    /// Why a line is shown, from the least complete reason up. With `Path` it is not, and its file is only named.
    View { Path = "path", Signature = "signature", Excerpt = "excerpt", Symbol = "symbol", File = "file" }
}

#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub tokens: usize,
    /// The one view to use, instead of the fullest that fits.
    pub view: Option<View>,
}

impl Options {
    pub(crate) fn allows(self, view: View) -> bool {
        self.view.is_none_or(|only| only == view)
    }

    pub(crate) fn contents_tokens(self) -> usize {
        self.tokens / 25
    }

    pub(crate) fn ending_tokens(self) -> usize {
        (self.tokens / 25).clamp(50, 700).min(self.tokens / 3)
    }

    /// About what the title, the contents and the ending take when not everything fits.
    pub(crate) fn frame_tokens(self) -> usize {
        self.contents_tokens().min(MAX_CONTENTS * 20) + self.ending_tokens() + 20
    }
}
