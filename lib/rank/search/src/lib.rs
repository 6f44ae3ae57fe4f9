//! Search and ranking: regular expressions for `cx-grep`, plain language for `cx-sem`.
//!
//! Internal to cx: the API may change in any release.

pub mod grep;
pub mod sem;
mod side_code;
