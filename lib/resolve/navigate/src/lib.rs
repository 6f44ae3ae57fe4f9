//! The questions that are asked of the resolver: definitions, references, types, hierarchies and call paths.
//!
//! A query passes through three folders. `targets` reads what the user asks about, and resolves it to definitions.
//! `queries` answers the question with typed hits. `output` makes records of the hits.
//!
//! The references of a definition are the uses of its name that resolve to it, so `cx-refs` and `cx-def` always agree.
//!
//! Internal to cx: the API may change in any release.

mod output;
mod queries;
mod targets;

pub use output::records::{
    definition_record, place_of, place_record, route_record, score_of, with_context, word_record,
};
pub use output::roles::{Roles, Touched, role_at};
pub use queries::calls::{callees, callers, chain};
pub use queries::definitions::definitions;
pub use queries::dependencies::Dependencies;
pub use queries::hierarchy::{implementations, supertypes};
pub use queries::nearby_uses::{NearbyUse, nearby_uses};
pub use queries::references::{ReferenceOptions, references, totals};
pub use queries::routes::routes_in;
pub use queries::types::types;
pub use queries::use_search::find_uses;
pub use targets::piped::Piped;
pub use targets::place::Place;
pub use targets::referents::{look_up, main_definitions, name_referents};
pub use targets::target::Target;
