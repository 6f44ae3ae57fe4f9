//! Definitions and references, resolved from stored facts without building the code.
//!
//! A use is resolved by evaluating its expression. The references of a definition are the uses of its name that
//! resolve to it, so `cx-refs` and `cx-def` always agree.
//!
//! Internal to cx: the API may change in any release.

mod calls;
mod constructor_calls;
mod definitions;
mod dependencies;
mod family;
mod from_text;
mod graph;
mod guess;
mod hierarchy;
pub mod links;
mod members;
mod memo;
mod mentioned;
mod neighbours;
mod piped;
mod records;
mod references;
mod relatives;
mod resolution;
mod resolver;
mod roles;
mod rules;
mod subject;
mod symbol;
mod target;
mod telling;
mod unrecorded;
mod unresolved;
mod untouched;
mod uses;
mod variants;
mod word_matches;

use cx_facts::{Def, DefId};
use cx_store::{FileId, Index};

pub use calls::{callees, callers, chain};
pub use definitions::{definitions, definitions_at};
pub use dependencies::Dependencies;
pub use from_text::name_referents;
pub use graph::{FileUses, file_uses};
pub use neighbours::{Neighbour, neighbours};
pub use piped::Piped;
pub use records::{area_at, definition_record, place_record, with_context};
pub use references::{ReferenceOptions, references};
pub use relatives::{implementations, supertypes, types};
pub use roles::{Roles, Touched, role_at};
pub use subject::main_definitions;
pub use symbol::is_minor;
pub use target::{Place, Target};
pub use untouched::{signature_text, untouched};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct DefRef {
    pub file: FileId,
    pub id: DefId,
}

impl DefRef {
    pub fn get(self, index: &Index) -> &Def {
        index.outline(self.file).def(self.id)
    }

    pub fn name(self, index: &Index) -> &str {
        index.outline(self.file).name(self.get(index).name)
    }

    /// The definitions in `file` that are called `name`.
    pub fn named<'a>(index: &'a Index, file: FileId, name: &str) -> impl Iterator<Item = Self> + use<'a> {
        let mut ids = index.defs_named(file, name).to_vec();
        ids.sort_unstable();
        ids.into_iter().map(move |id| Self { file, id }).filter(|def| def.get(index).is_symbol())
    }
}
