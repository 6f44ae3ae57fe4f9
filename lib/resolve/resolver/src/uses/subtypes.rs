//! Finds the types that use a type as their supertype.

use std::collections::BTreeSet;

use super::by_name;
use crate::DefRef;
use crate::resolver::Resolver;

pub fn direct_subtypes(r: &Resolver<'_>, parent: DefRef) -> Vec<DefRef> {
    if !r.def(parent).is_symbol() {
        return Vec::new();
    }
    let uses = by_name::search(r.index, &[parent], 1, None).0.into_iter().flat_map(|found| found.uses);
    r.subtypes_in(parent, BTreeSet::from_iter(uses.map(|found| found.file)))
}
