//! What the text of a definition refers to.

use cx_resolver::{DefRef, Navigator};
use cx_store::Index;

pub struct Dependencies<'a>(Navigator<'a>);

impl<'a> Dependencies<'a> {
    pub fn new(index: &'a Index) -> Self {
        Self(Navigator::new(index))
    }

    /// The definitions that `def` uses, each with the offset of a use. Only names that pass `is_wanted` are resolved.
    pub fn of(&self, def: DefRef, is_wanted: impl Fn(&str) -> bool) -> Vec<(DefRef, u32)> {
        let index = self.0.resolver.index;
        let (facts, found) = (index.facts(def.file), def.get(index));
        let refs =
            facts.body.refs_within(found.start..found.end).iter().filter(|used| is_wanted(facts.name(used.name)));
        refs.filter_map(|used| Some((self.0.best(def.file, used)?, used.at))).collect()
    }
}
