//! What a query may read and show.

/// The variable that confines the tools. It is for operands that come from a model.
pub const CONFINED: &str = "CX_CONFINED";

/// A front sets this on the workspace, and everything below reads it from there.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Access {
    /// The query reads only indexed files, and of those none that Claude Code's settings deny.
    pub is_confined: bool,
    /// Passwords and tokens are searched and shown as they are, without a mask.
    pub shows_secrets: bool,
}

/// Whether [`CONFINED`] is set for this process. Only a front asks, since one process may serve queries of both kinds.
pub fn is_confined() -> bool {
    std::env::var_os(CONFINED).is_some_and(|value| !value.is_empty() && value != "0")
}
