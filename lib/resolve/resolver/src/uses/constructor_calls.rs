//! The calls of a constructor that spell neither its name nor that of its class.

use std::collections::BTreeMap;

use cx_facts::NameId;
use cx_record::{Confidence, Kind, Role};
use cx_store::Index;

use super::by_name::Places;
use super::found::Use;
use super::subtypes::direct_subtypes;
use crate::arguments::{Call, Signature};
use crate::navigator::Navigator;
use crate::resolver::Resolver;
use crate::{DefRef, symbol};

fn is_constructor(index: &Index, def: DefRef) -> bool {
    def.get(index).kind == Kind::Constructor
}

/// Finds calls such as `super(1)` and `this(1)`, each with the position of its constructor among `targets`.
pub fn find(index: &Index, targets: &[DefRef]) -> Vec<(usize, Use)> {
    let navigator = Navigator::new(index);
    let r = &navigator.resolver;
    let mut by_class = BTreeMap::<_, Vec<_>>::new();
    for (nth, &target) in targets.iter().enumerate().filter(|(_, def)| is_constructor(index, **def)) {
        if let Some(class) = r.parent(target) {
            by_class.entry(class).or_default().push((nth, target));
        }
    }
    let mut found = Vec::new();
    for (class, wanted) in by_class {
        let overloads = r.children(class).filter(|def| is_constructor(index, *def));
        let overloads = Vec::from_iter(overloads.map(|def| (def, Signature::of(index, def))));
        for (file, at) in places(r, symbol::main(index, class)) {
            let call = Call::at(&navigator, file, at, at + index.source(file).word_at(at).len() as u32);
            let fits = |signature: &Option<Signature>| {
                call.as_ref().zip(signature.as_ref()).is_some_and(|(call, it)| call.fits(it))
            };
            let fitting =
                Vec::from_iter(overloads.iter().filter(|(_, signature)| fits(signature)).map(|(def, _)| *def));
            let meant = wanted.iter().filter(|(_, target)| fitting.is_empty() || fitting.contains(target));
            let used =
                Use { file, at, name: NameId::NONE, role: Role::Call, confidence: Confidence::Likely, through: None };
            found.extend(meant.map(|(nth, _)| (*nth, used.clone())));
        }
    }
    found
}

/// Where a constructor of `class` may be called without a name.
fn places(r: &Resolver<'_>, class: DefRef) -> Places {
    let index = r.index;
    let calls = &index.info(class.file).code.spec().calls;
    let mut places = keyword_calls(r, class, calls.own_constructor);
    for subclass in direct_subtypes(r, class) {
        places.extend(keyword_calls(r, subclass, calls.super_constructor));
    }
    places
}

/// The calls of `keyword` in the constructors of `class`.
fn keyword_calls(r: &Resolver<'_>, class: DefRef, keyword: &str) -> Places {
    let index = r.index;
    let file = class.file;
    let opening = format!("{keyword}(");
    let mut places = Vec::new();
    for found in r.children(class).filter(|def| is_constructor(index, *def)).map(|def| def.get(index)) {
        let offsets =
            index.source(file).slice(found.at, found.end).match_indices(&opening).map(|(at, _)| found.at + at as u32);
        let is_code = |&at: &u32| index.source(file).word_at(at) == keyword && index.facts(file).span_at(at).is_none();
        places.extend(offsets.filter(is_code).map(|at| (file, at)));
    }
    places
}
