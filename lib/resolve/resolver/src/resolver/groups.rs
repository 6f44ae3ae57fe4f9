//! Which definitions count as one symbol.

use cx_facts::Flags;

use super::rules::Resolver;
use crate::DefRef;

impl Resolver<'_> {
    /// The definitions that are one symbol with `def`: overload signatures, a getter and its setter, merged
    /// declarations. One with a body comes first.
    pub fn group(&self, def: DefRef) -> Vec<DefRef> {
        self.declarations(def).unwrap_or_else(|| self.merged(def).collect())
    }

    /// The first of its [`Self::group`].
    pub fn main_of_group(&self, def: DefRef) -> DefRef {
        match self.declarations(def) {
            Some(declarations) => declarations[0],
            None => self.merged(def).next().unwrap_or(def),
        }
    }

    /// The group of a definition, if its language's rules have a say in that.
    pub fn declarations(&self, def: DefRef) -> Option<Vec<DefRef>> {
        self.rules(def.file).declarations(self, def)
    }

    /// The group of a definition in a language where that lies in one file.
    fn merged(&self, def: DefRef) -> impl Iterator<Item = DefRef> {
        let index = self.index;
        let lang = index.info(def.file).code;
        let found = def.get(index);
        let is_alone =
            self.rules(def.file).profile().has_overloads || !found.is_symbol() || found.flags.has(Flags::LOCAL);
        let merges = move |other: &DefRef| {
            let other = other.get(index);
            (other.kind == found.kind || lang.spec().declarations.merge_across_kinds)
                && other.is_symbol()
                && !other.flags.has(Flags::LOCAL)
        };
        let namesakes = (!is_alone).then(|| index.outline(def.file).named(found.parent, found.owner, found.name));
        namesakes
            .into_iter()
            .flatten()
            .map(move |id| DefRef { id, ..def })
            .filter(merges)
            .chain(is_alone.then_some(def))
    }
}
