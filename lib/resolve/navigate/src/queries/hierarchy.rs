//! What implements a type or a method, and what that implements itself.

use cx_note::{NavigationNote, Notes};
use cx_record::{Confidence, Kind, Relation, Role};
use cx_resolver::{DefRef, Navigator, ancestors_of, symbol};
use cx_store::{Found, Index};
use rustc_hash::FxHashSet;

use super::types::{confidence_of, external_names};
use super::unresolved::Unresolved;
use crate::output::hit::Hit;
use crate::output::records;
use crate::targets::referents::{self, Prefer};
use crate::targets::target::Target;

/// Each target's definition, then its subtypes or overriders.
pub fn implementations(index: &Index, targets: &[Target], notes: &mut Notes) -> Vec<Found> {
    let navigator = Navigator::new(index);
    let defs = referents::defs_of(&navigator, targets, Prefer::Definition, notes);
    let mut hits = Vec::new();
    for &def in &defs {
        let mut below = descendants(&navigator, def);
        if below.is_empty() {
            notes.remark(NavigationNote::NoImplementations { symbol: symbol::of(index, def) });
        }
        below.sort_by_key(|hit| (hit.depth, hit.area(index)));
        hits.push(Hit::root(index, def));
        hits.extend(below);
    }
    Unresolved::of(index, &defs).report(notes);
    records::of(index, hits)
}

/// A descendant that is reached through a guessed or conditional import is only likely.
fn descendants<'a>(navigator: &Navigator<'a>, def: DefRef) -> Vec<Hit<'a>> {
    let (resolver, index) = (&navigator.resolver, navigator.resolver.index);
    let relation = if def.get(index).kind == Kind::Method { Relation::Overrides } else { Relation::Subtype };
    let hit = |other, depth, confidence| Hit {
        role: Role::Implementation,
        confidence,
        ..Hit::related(index, other, relation, depth)
    };
    let (mut hits, mut known) = (Vec::new(), FxHashSet::default());
    for (other, depth) in cx_resolver::descendants(resolver, def) {
        let is_method = other.get(index).kind == Kind::Method;
        let subtype = if is_method { resolver.owner(other) } else { Some(resolver.own_type(other)) };
        let (_, doubt) = resolver.doubted(|| subtype.map(|subtype| resolver.lineage(&subtype)));
        hits.push(hit(other, depth, confidence_of(doubt)));
        known.insert(other);
    }
    if resolver.rules(def.file).profile().is_dynamic {
        let guessed = cx_resolver::descendants(&navigator.guessing().resolver, def)
            .into_iter()
            .filter(|(it, _)| !known.contains(it));
        hits.extend(guessed.map(|(other, depth)| hit(other, depth, Confidence::Likely)));
    }
    hits
}

/// What each target extends, implements or overrides, nearest first.
pub fn supertypes(index: &Index, targets: &[Target], notes: &mut Notes) -> Vec<Found> {
    let navigator = Navigator::new(index);
    let resolver = &navigator.resolver;
    let mut hits = Vec::new();
    for def in referents::defs_of(&navigator, targets, Prefer::Use, notes) {
        let relation = if def.get(index).kind == Kind::Method { Relation::Overridden } else { Relation::Supertype };
        let ancestors = ancestors_of(resolver, def).into_iter();
        let mut above = Vec::from_iter(ancestors.map(|(other, depth)| Hit::related(index, other, relation, depth)));
        above.sort_by_key(|hit| (hit.depth, hit.area(index)));
        let names = external_names(&resolver.lineage(&resolver.own_type(def)));
        if !names.is_empty() {
            notes.remark(NavigationNote::ExternalSupertypes { symbol: symbol::of(index, def), names });
        } else if above.is_empty() {
            notes.remark(NavigationNote::NoSupertypes { symbol: symbol::of(index, def) });
        }
        hits.extend(above);
    }
    records::of(index, hits)
}
