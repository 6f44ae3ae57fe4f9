//! What the user asks `cx setup` for.

/// What is to be there afterwards. Without `is_installed`, nothing is.
#[derive(Clone, Copy, Default)]
pub struct Wanted {
    pub is_installed: bool,
    /// Each is added if asked for, and otherwise left as it is.
    pub hook: bool,
    pub mcp: bool,
    pub allow: bool,
    /// The files are to be committed, so they may hold no path of this machine.
    pub is_for_team: bool,
}

impl Wanted {
    /// How the settings name one of cx's programs.
    pub(super) fn program(self, name: &str) -> String {
        if self.is_for_team { name.to_owned() } else { super::programs::location(name) }
    }

    /// The text of a file or block that is only there while cx is installed.
    pub(super) fn text(self, text: &str) -> Option<&str> {
        self.is_installed.then_some(text)
    }
}
