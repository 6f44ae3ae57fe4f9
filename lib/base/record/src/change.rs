//! The keys that a record from `cx-diff` adds.

use serde::{Deserialize, Serialize};

use crate::vocabulary::ChangeKind;

/// Empty on a record that only shares its output with changed ones.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Change {
    pub kind: Option<ChangeKind>,
    /// The first and last line of each run that the change wrote.
    pub lines: Vec<(u32, u32)>,
    pub old_name: String,
    pub old_path: String,
    pub old_signature: String,
    /// Whether a deleted method stood in for one of a supertype.
    pub overrode: bool,
}
