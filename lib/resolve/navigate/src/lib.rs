//! Definitions and references, resolved from stored facts without building the code.
//!
//! A use is resolved by evaluating its expression. The references of a definition are the uses of its name that
//! resolve to it, so `cx-refs` and `cx-def` always agree.
//!
//! Internal to cx: the API may change in any release.

mod calls;
mod definitions;
mod dependencies;
mod from_text;
mod members;
mod mentioned;
mod neighbours;
mod piped;
pub mod records;
pub mod references;
mod relatives;
mod roles;
mod subject;
mod target;
mod telling;
mod unrecorded;
mod unresolved;
mod variants;
mod word_matches;

pub use calls::{callees, callers, chain};
pub use definitions::{definitions, definitions_at};
pub use dependencies::Dependencies;
pub use from_text::name_referents;
pub use neighbours::{Neighbour, neighbours};
pub use piped::Piped;
pub use records::{definition_record, place_record, with_context};
pub use references::{ReferenceOptions, references};
pub use relatives::{implementations, supertypes, types};
pub use roles::{Roles, Touched, role_at};
pub use subject::main_definitions;
pub use target::{Place, Target};
