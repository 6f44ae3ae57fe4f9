//! The definitions that explain the hits: what those use, their methods, and so on for a few steps.
//!
//! Only files that were asked for count. When one of them is too large to show whole, this tells which of its
//! other parts are worth having.

use std::collections::BTreeMap;

use cx_facts::{Def, DefId, Flags};
use cx_navigate::{Dependencies, main_definitions};
use cx_outline::visible_definitions;
use cx_record::Kind;
use cx_resolver::DefRef;
use cx_store::{FileId, Index};
use rustc_hash::FxHashSet;

use crate::candidate::Candidate;
use crate::views::Views;

const MAX_FILES: usize = 40;
const SEEDS_PER_FILE: usize = 8;
const MAX_STEPS: usize = 160;
/// The share of a definition's value that passes to a type in its signature, to a function that it calls or a
/// method that it has, and to anything else that it names.
const TO_SIGNATURE: f32 = 0.35;
const TO_CALLEE: f32 = 0.5;
const TO_OTHER: f32 = 0.15;
/// A shorter definition does little but pass its work on, and so is worth less.
const SUBSTANTIAL_BYTES: f32 = 1500.0;

/// The value of each supporting definition.
pub struct Support(BTreeMap<DefRef, f32>);

impl Support {
    /// Spreads value from the hits, always onward from the most valuable definition that has not passed its own on.
    pub fn find<'c>(index: &Index, candidates: impl Iterator<Item = &'c Candidate>) -> Self {
        let mut eligible = FxHashSet::default();
        let mut pending = BTreeMap::new();
        let mut values = BTreeMap::new();
        for candidate in candidates.filter(|candidate| candidate.may_widen() && !candidate.is_planned()).take(MAX_FILES)
        {
            let file = candidate.file;
            let defs = visible_definitions(index.outline(file)).filter(|(_, def)| stands_alone(def));
            eligible.extend(defs.map(|(id, _)| DefRef { file, id }));
            for hit in candidate.hits.iter().take(SEEDS_PER_FILE) {
                let share = if hit.is_definition { 1.0 } else { TO_OTHER };
                pending.extend(
                    Views::of(index, file).definition_at(hit).map(|id| (DefRef { file, id }, share * hit.value)),
                );
            }
            if candidate.is_wanted_whole() {
                for def in main_definitions(index, file) {
                    pending.insert(def, TO_OTHER * candidate.whole_value);
                    values.insert(def, TO_OTHER * candidate.whole_value);
                }
            }
        }
        let names: FxHashSet<_> = eligible.iter().map(|def| def.name(index)).collect();
        let dependencies = Dependencies::new(index);
        let mut done = FxHashSet::default();
        while done.len() < MAX_STEPS
            && let Some((&def, &value)) = pending.iter().max_by(|a, b| a.1.total_cmp(b.1))
        {
            pending.remove(&def);
            done.insert(def);
            let shares = shares(index, def, dependencies.of(def, |name| names.contains(name)));
            for (other, share) in shares.into_iter().filter(|(other, _)| *other != def && eligible.contains(other)) {
                let total = values.entry(other).or_insert(0.0_f32);
                *total = total.hypot(value * share);
                if !done.contains(&other) {
                    let waiting = pending.entry(other).or_default();
                    *waiting = waiting.max(*total);
                }
            }
        }
        for (def, value) in &mut values {
            *value *= ((def.get(index).end - def.get(index).start) as f32 / SUBSTANTIAL_BYTES).powf(0.7).min(2.5);
        }
        Self(values)
    }

    pub fn in_file(&self, file: FileId) -> impl Iterator<Item = (DefId, f32)> {
        let all_ids = DefRef { file, id: DefId(0) }..=DefRef { file, id: DefId(u32::MAX) };
        self.0.range(all_ids).map(|(def, value)| (def.id, *value))
    }
}

fn stands_alone(def: &Def) -> bool {
    def.is_symbol()
        && !matches!(def.kind, Kind::Field | Kind::Variant | Kind::Module)
        && !def.flags.has(Flags::DECLARATION)
}

/// The share of its value that `def` passes to each of its methods, and to each definition that it `uses` at an offset.
fn shares(index: &Index, def: DefRef, uses: impl IntoIterator<Item = (DefRef, u32)>) -> BTreeMap<DefRef, f32> {
    let user = def.get(index);
    let mut shares = BTreeMap::new();
    for (used, at) in uses {
        shares.entry(used).or_insert(match used.get(index).kind {
            kind if kind.is_type() && (at < user.body || user.kind.is_type()) => TO_SIGNATURE,
            kind if kind.is_callable() => TO_CALLEE,
            _ => TO_OTHER,
        });
    }
    if user.kind.is_type() {
        let outline = index.outline(def.file);
        let methods =
            outline.defs().filter(|(id, it)| it.kind == Kind::Method && outline.owner_name(*id) == def.name(index));
        shares.extend(methods.map(|(id, _)| (DefRef { id, ..def }, TO_SIGNATURE)));
    }
    shares
}
