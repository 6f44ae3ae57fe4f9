//! The definitions that are one symbol, for callers that have no resolver at hand. The resolver's methods say more.

use cx_store::Index;

use crate::DefRef;
use crate::languages::resolver_for;

pub fn group(index: &Index, def: DefRef) -> Vec<DefRef> {
    resolver_for(index).group(def)
}

pub fn main(index: &Index, def: DefRef) -> DefRef {
    resolver_for(index).main_of_group(def)
}

pub fn declarations(index: &Index, def: DefRef) -> Option<Vec<DefRef>> {
    resolver_for(index).declarations(def)
}
