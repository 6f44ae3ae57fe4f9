//! The functions that the named ones call, directly or not. A user names the entry point, and the fault is further in.

use std::collections::BTreeMap;

use cx_facts::Flags;
use cx_navigate::Dependencies;
use cx_record::{Area, Kind};
use cx_resolver::{DefRef, resolver_for};
use cx_store::{FileId, Index};

use crate::names::Name;

const MAX_STARTS: usize = 12;
/// The calls of this many functions are resolved, the weightiest first.
const MAX_OPENED: usize = 48;
/// Checking that a method implements another takes a search, so only this many are checked.
const MAX_CHECKED: usize = 8;
/// What is left of a function's weight for those that it calls, before it is shared among them.
const STEP: f32 = 0.7;

#[derive(Default)]
pub struct Calls {
    /// Each function that is reached, with its weight and the caller that gives it most.
    pub reached: BTreeMap<DefRef, (f32, DefRef)>,
    /// Each function that was opened, with what it calls or is implemented by.
    pub edges: BTreeMap<DefRef, Vec<DefRef>>,
}

impl Calls {
    /// An abstract method leads on to its implementations in the files that match, which are `likely`.
    pub(crate) fn from(index: &Index, names: &[Name<'_>], likely: &[FileId]) -> Self {
        let mut open = starts(index, names);
        let dependencies = Dependencies::new(index);
        let mut checks_left = MAX_CHECKED;
        let mut calls = Self::default();
        while calls.edges.len() < MAX_OPENED
            && let Some((weight, caller)) = open.pop()
        {
            if calls.edges.contains_key(&caller) {
                continue;
            }
            let mut callees: Vec<_> = if caller.get(index).flags.has(Flags::DECLARATION) {
                implementations(index, caller, likely, &mut checks_left)
            } else {
                dependencies.of(caller, |_| true).into_iter().map(|(def, _)| def).collect()
            };
            callees.retain(|def| {
                def.get(index).kind.is_callable() && index.info(def.file).area == Area::Source && *def != caller
            });
            callees.sort();
            callees.dedup();
            let share = STEP * weight / (callees.len() as f32).powf(0.3);
            for &callee in &callees {
                if calls.reached.get(&callee).is_none_or(|(known, _)| *known < share) {
                    calls.reached.insert(callee, (share, caller));
                    open.push((share, callee));
                }
            }
            open.sort_by(|a, b| a.0.total_cmp(&b.0));
            calls.edges.insert(caller, callees);
        }
        calls
    }
}

/// The named functions and the constructors of the named types, the weightiest last.
fn starts(index: &Index, names: &[Name<'_>]) -> Vec<(f32, DefRef)> {
    let mut starts = Vec::new();
    for named in
        names.iter().flat_map(|name| &name.defs).filter(|named| index.info(named.def.file).area == Area::Source)
    {
        let outline = index.outline(named.def.file);
        if named.def.get(index).kind.is_callable() {
            starts.push((named.weight, named.def));
        } else if let Some(id) = outline.children(named.def.id).find(|&id| outline.def(id).kind == Kind::Constructor) {
            starts.push((STEP * named.weight, DefRef { id, ..named.def }));
        }
    }
    starts.sort_by(|a, b| a.0.total_cmp(&b.0));
    starts.split_off(starts.len().saturating_sub(MAX_STARTS))
}

fn implementations(index: &Index, declared: DefRef, likely: &[FileId], checks_left: &mut usize) -> Vec<DefRef> {
    let resolver = resolver_for(index);
    let namesakes = likely.iter().flat_map(|&file| DefRef::named(index, file, declared.name(index)));
    let mut bodies: Vec<_> =
        namesakes.filter(|def| !def.get(index).flags.has(Flags::DECLARATION)).take(*checks_left).collect();
    *checks_left -= bodies.len();
    bodies.retain(|&body| resolver.group(body).contains(&declared) || resolver.is_overridden_by(declared, body));
    bodies
}
