//! The definitions that explain the hits: what those use, their methods, and so on for a few steps.
//!
//! Only files that were asked for count. When one of them is too large to show whole, this tells which of its
//! other parts are worth having.

use std::collections::BTreeMap;

use cx_facts::{DefId, Flags};
use cx_navigate::{Dependencies, main_definitions};
use cx_record::Kind;
use cx_resolver::DefRef;
use cx_store::{FileId, Index};
use rustc_hash::FxHashSet;

use super::request::Want;
use super::views::Views;
use cx_outline::visible_definitions;

const MAX_FILES: usize = 40;
const SEEDS_PER_FILE: usize = 8;
const MAX_STEPS: usize = 160;
/// The share of a definition's worth that passes to a type in its signature, to a function that it calls or a
/// method that it has, and to anything else that it names.
const TO_SIGNATURE: f32 = 0.35;
const TO_CALLEE: f32 = 0.5;
const TO_OTHER: f32 = 0.15;
/// A shorter definition does little but pass its work on, and so is worth less.
const SUBSTANTIAL_BYTES: f32 = 1500.0;

pub struct Support(BTreeMap<DefRef, f32>);

impl Support {
    pub fn gather<'w>(index: &Index, wants: impl Iterator<Item = &'w Want>) -> Self {
        let (mut open, mut units) = (BTreeMap::<DefRef, f32>::new(), FxHashSet::default());
        let mut worth = BTreeMap::new();
        for want in wants.filter(|want| want.is_open()).take(MAX_FILES) {
            let (file, views) = (want.file, Views { facts: index.facts(want.file), source: index.source(want.file) });
            let is_unit = |(_, def): &(DefId, &cx_facts::Def)| {
                def.is_symbol()
                    && !matches!(def.kind, Kind::Field | Kind::Variant | Kind::Module)
                    && !def.flags.has(Flags::DECLARATION)
            };
            units.extend(visible_definitions(index.outline(file)).filter(is_unit).map(|(id, _)| DefRef { file, id }));
            for anchor in want.anchors.iter().take(SEEDS_PER_FILE) {
                let share = if anchor.is_definition { 1.0 } else { TO_OTHER };
                open.extend(
                    views.definition_at(anchor.line, anchor.col).map(|id| (DefRef { file, id }, share * anchor.worth)),
                );
            }
            for def in main_definitions(index, file).into_iter().filter(|_| want.whole > 0.0) {
                open.insert(def, TO_OTHER * want.whole);
                worth.insert(def, TO_OTHER * want.whole);
            }
        }
        let names: FxHashSet<_> = units.iter().map(|unit| unit.name(index)).collect();
        let (dependencies, mut done) = (Dependencies::new(index), FxHashSet::default());
        while let Some((&def, &value)) =
            open.iter().max_by(|a, b| a.1.total_cmp(b.1)).filter(|_| done.len() < MAX_STEPS)
        {
            open.remove(&def);
            done.insert(def);
            let (found, outline) = (def.get(index), index.outline(def.file));
            let mut shares = BTreeMap::new();
            for (used, at) in dependencies.of(def, |name| names.contains(name)) {
                let kind = used.get(index).kind;
                let is_in_signature = kind.is_type() && (at < found.body || found.kind.is_type());
                shares.entry(used).or_insert(if is_in_signature {
                    TO_SIGNATURE
                } else if kind.is_callable() {
                    TO_CALLEE
                } else {
                    TO_OTHER
                });
            }
            let methods = outline.defs().filter(|(id, method)| {
                found.kind.is_type() && method.kind == Kind::Method && outline.owner_name(*id) == def.name(index)
            });
            shares.extend(methods.map(|(id, _)| (DefRef { id, ..def }, TO_SIGNATURE)));
            for (other, share) in shares.into_iter().filter(|(other, _)| *other != def && units.contains(other)) {
                let total: &mut f32 = worth.entry(other).or_default();
                *total = total.hypot(value * share);
                if !done.contains(&other) {
                    let pending = open.entry(other).or_default();
                    *pending = pending.max(*total);
                }
            }
        }
        for (def, worth) in &mut worth {
            *worth *= ((def.get(index).end - def.get(index).start) as f32 / SUBSTANTIAL_BYTES).powf(0.7).min(2.5);
        }
        Self(worth)
    }

    pub fn in_file(&self, file: FileId) -> impl Iterator<Item = (DefId, f32)> {
        self.0
            .range(DefRef { file, id: DefId(0) }..=DefRef { file, id: DefId(u32::MAX) })
            .map(|(def, worth)| (def.id, *worth))
    }
}
