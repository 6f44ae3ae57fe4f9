//! The subtypes and supertypes of a type, and the methods above and below a method, at any depth.

use cx_record::Kind;
use rustc_hash::FxHashSet;

use crate::DefRef;
use crate::definition::{Relative, reachable};
use crate::resolver::{Resolver, Value};
use crate::uses::direct_subtypes;

/// The subtypes of a type, or the overriders of a method, at any depth.
pub fn descendants(r: &Resolver<'_>, def: DefRef) -> Vec<Relative> {
    match r.def(def).kind {
        Kind::Method => r.overriders(def).into_iter().map(|method| (method, 1)).collect(),
        _ if r.is_implicit_interface(def) => r.implementers(def).into_iter().map(|holder| (holder, 1)).collect(),
        kind if kind.is_type() || kind == Kind::Module => reachable(def, |def| direct_subtypes(r, def)),
        _ => Vec::new(),
    }
}

/// The supertypes of a type, or the methods that a method overrides, at any depth.
pub fn ancestors_of(r: &Resolver<'_>, def: DefRef) -> Vec<Relative> {
    if r.def(def).kind == Kind::Method {
        return r.overridden(def).into_iter().map(|method| (method, 1)).collect();
    }
    let mut found = reachable(def, |def| r.supertypes(def).iter().filter_map(Value::object_type).collect());
    if r.rules(def.file).profile().has_implicit_interfaces && r.def(def).kind.is_type() {
        let known: FxHashSet<_> = found.iter().map(|(known, _)| *known).collect();
        let implicit = r.interfaces_of(def).into_iter().filter(|interface| !known.contains(interface));
        found.extend(Vec::from_iter(implicit.map(|interface| (interface, 1))));
    }
    found
}
