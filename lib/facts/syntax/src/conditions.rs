//! Which parts of a file hold only under a condition: the branches of `#if`, `cfg`, `if` and `try`.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use cx_facts::{Def, Flags, Import};
use cx_record::Kind;
use rustc_hash::FxHashMap;

/// A branch, by the offset at which it starts.
pub type Branch = Option<u32>;

#[derive(Default)]
pub struct Conditions {
    /// From each of these offsets up to the next, one branch is the innermost.
    branches: BTreeMap<u32, Branch>,
    /// The branches that a plain build leaves out.
    pub unusual: BTreeSet<u32>,
}

impl Conditions {
    /// Makes `branch` the innermost from `offset` on.
    pub fn enter(&mut self, offset: u32, branch: Branch) {
        self.branches.insert(offset, branch);
    }

    /// Marks a whole branch. An outer one must be marked before those inside it.
    pub fn mark(&mut self, branch: Range<u32>) {
        let outer = self.at(branch.start);
        self.branches.entry(branch.end).or_insert(outer);
        self.enter(branch.start, Some(branch.start));
    }

    pub fn at(&self, offset: u32) -> Branch {
        self.branches.range(..=offset).next_back().and_then(|(_, branch)| *branch)
    }

    /// Sets [`Flags::CONDITIONAL`] and [`Flags::UNUSUAL`].
    pub fn flag(&self, defs: &mut [Def], imports: &mut [Import]) {
        if self.branches.is_empty() {
            return;
        }
        for import in imports {
            import.flags |= Flags::CONDITIONAL.when(self.at(import.start).is_some());
        }
        let mut namesakes = FxHashMap::<_, Vec<&mut Def>>::default();
        for def in defs {
            if def.is_symbol() && def.kind != Kind::Module && !def.flags.has(Flags::DECLARATION) {
                let key = (def.parent, def.owner, def.name, def.kind.is_type(), def.kind.is_callable());
                namesakes.entry(key).or_default().push(def);
            }
        }
        for defs in namesakes.into_values().filter(|defs| defs.len() > 1) {
            let first = self.at(defs[0].at);
            if defs.iter().any(|def| self.at(def.at) != first) {
                for def in defs {
                    let is_unusual = self.at(def.at).is_some_and(|branch| self.unusual.contains(&branch));
                    def.flags |= Flags::CONDITIONAL | Flags::UNUSUAL.when(is_unusual);
                }
            }
        }
    }
}
