//! The subtypes and supertypes of a type, and the methods above and below a method, at any depth.

use cx_record::Kind;
use rustc_hash::FxHashSet;

use crate::DefRef;
use crate::definition::{Relative, reachable};
use crate::resolver::{Resolver, Value};
use crate::uses::direct_subtypes;

impl<'a> Resolver<'a> {
    /// The subtypes of a type, or the overriders of a method, at any depth.
    pub fn descendants(&self, def: DefRef) -> Vec<Relative> {
        match self.def(def).kind {
            Kind::Method => self.overriders(def).into_iter().map(|method| (method, 1)).collect(),
            _ if self.is_implicit_interface(def) => {
                self.implementers(def).into_iter().map(|holder| (holder, 1)).collect()
            }
            kind if kind.is_type() || kind == Kind::Module => reachable(def, |def| direct_subtypes(self, def)),
            _ => Vec::new(),
        }
    }

    /// The supertypes of a type, or the methods that a method overrides, at any depth.
    pub fn ancestors_of(&self, def: DefRef) -> Vec<Relative> {
        if self.def(def).kind == Kind::Method {
            return self.overridden(def).into_iter().map(|method| (method, 1)).collect();
        }
        let mut found = reachable(def, |def| self.supertypes(def).iter().filter_map(Value::object_type).collect());
        if self.rules(def.file).profile().has_implicit_interfaces && self.def(def).kind.is_type() {
            let known: FxHashSet<_> = found.iter().map(|(known, _)| *known).collect();
            let implicit = self.interfaces_of(def).into_iter().filter(|interface| !known.contains(interface));
            found.extend(Vec::from_iter(implicit.map(|interface| (interface, 1))));
        }
        found
    }
}
