//! What the text of a definition refers to.

use cx_record::Confidence;
use cx_store::Index;

use crate::DefRef;
use crate::resolution::{Navigator, Resolution};

pub struct Dependencies<'a>(Navigator<'a>);

impl<'a> Dependencies<'a> {
    pub fn new(index: &'a Index) -> Self {
        Self(Navigator::new(index))
    }

    /// The definitions that `def` uses, each with the offset of a use. Only names that pass `is_wanted` are resolved.
    pub fn of(&self, def: DefRef, is_wanted: impl Fn(&str) -> bool) -> Vec<(DefRef, u32)> {
        let index = self.0.resolver.index;
        let (facts, found) = (index.facts(def.file), def.get(index));
        let refs = &facts.body.refs[facts.body.refs.partition_point(|used| used.at < found.start)..];
        let refs = refs.iter().take_while(|used| used.at < found.end).filter(|used| is_wanted(facts.name(used.name)));
        let resolve = |used: &cx_facts::Ref| match self.0.resolve(def.file, used) {
            Resolution::Defs(defs, confidence) if confidence != Confidence::Name => Some((defs[0], used.at)),
            _ => None,
        };
        refs.filter_map(resolve).collect()
    }
}
