//! Importers and imports, the tests among them, and interfaces with their implementations.

use std::collections::BTreeSet;

use cx_rank::related::Feature;
use cx_record::{Area, Relation, first_of};
use cx_resolver::links::{self, Links, Usage};
use cx_resolver::{DefRef, area_at};
use cx_store::{Field, FileId, Index};
use rustc_hash::FxHashMap;

use crate::candidates::{Candidates, Reach};
use crate::evidence::Evidence;

const MAX_IMPORTERS: usize = 120;
const MAX_TYPES: usize = 6;

pub struct Graph {
    pub importers: Links,
    /// How many unlikely importers were left out.
    pub unexamined: usize,
    imports: Links,
    /// Pairs of a subtype and its supertype.
    subtypings: Vec<(DefRef, DefRef)>,
}

impl Graph {
    pub fn around(index: &Index, seed: FileId, reach: Reach) -> Self {
        let ((importers, unexamined), imports) =
            rayon::join(|| links::importers(index, seed, reach.at_most(MAX_IMPORTERS)), || links::imports(index, seed));
        let subtypings = links::subtypings(index, seed, &importers, reach.at_most(MAX_TYPES));
        Self { importers, unexamined, imports, subtypings }
    }

    pub fn add_to(&self, candidates: &mut Candidates<'_>) {
        self.add_importers(candidates);
        self.add_imports(candidates);
        self.add_subtypings(candidates);
        for &file in self.importers.keys().chain(self.imports.keys()) {
            candidates.measure(file, Feature::Linked, 1.0);
        }
    }

    fn add_importers(&self, candidates: &mut Candidates<'_>) {
        let Candidates { index, seed, .. } = *candidates;
        let mut users = FxHashMap::<_, usize>::default();
        for usage in self.importers.values().flatten() {
            *users.entry(usage.def).or_default() += 1;
        }
        for (&file, uses) in &self.importers {
            let (weight, uses) = rarest_first(uses, |usage| users[&usage.def]);
            let why = described(index, &uses, "uses", "imports it");
            let is_test = |usage: &&Usage| area_at(index, file, index.outline(file).enclosing(usage.at)) == Area::Test;
            // A source file with tests of its own inside is first of all an importer.
            let is_of_test = index.info(seed).area != Area::Test && uses.iter().all(|usage| is_test(&usage));
            let relation = if is_of_test { Relation::Test } else { Relation::Importer };
            candidates.add(file, Feature::UsesSeed, weight, Evidence::at(relation, uses[0].at, uses.len(), why));
        }
    }

    fn add_imports(&self, candidates: &mut Candidates<'_>) {
        let Candidates { index, seed, .. } = *candidates;
        let users = |usage: &Usage| usage.def.map_or(10, |def| index.files_with(Field::Used, def.name(index)).len());
        for (&file, uses) in &self.imports {
            let (weight, uses) = rarest_first(uses, users);
            let is_tested = index.info(seed).area == Area::Test && index.info(file).area == Area::Source;
            let evidence = Evidence {
                relation: if is_tested { Relation::Tested } else { Relation::Import },
                offset: uses[0].def.map(|def| def.get(index).at),
                count: uses.len() as u32,
                why: described(index, &uses, "defines", "is imported"),
            };
            candidates.add(file, Feature::UsedBySeed, weight, evidence);
        }
    }

    fn add_subtypings(&self, candidates: &mut Candidates<'_>) {
        let Candidates { index, seed, .. } = *candidates;
        for (relation, is_subtype) in [(Relation::Implementation, true), (Relation::Interface, false)] {
            let pairs = self.subtypings.iter().filter(|(_, supertype)| (supertype.file == seed) == is_subtype);
            let other = |pair: &(DefRef, DefRef)| if is_subtype { pair.0 } else { pair.1 };
            let files = BTreeSet::from_iter(pairs.clone().map(|pair| other(pair).file)).len();
            for pair in pairs {
                let name = |def: DefRef| Some(def.name(index)).filter(|name| !name.is_empty()).unwrap_or("a type");
                let why = format!("{} is a subtype of {}", name(pair.0), name(pair.1));
                let evidence = Evidence::at(relation, other(pair).get(index).at, 0, why);
                candidates.add(other(pair).file, Feature::Subtyping, (files as f32).sqrt().recip(), evidence);
            }
        }
    }
}

/// The weight of `uses`, and the uses with the definitions that have the fewest `users` first.
fn rarest_first(uses: &[Usage], users: impl Fn(&Usage) -> usize) -> (f32, Vec<Usage>) {
    let mut counted: Vec<_> = uses.iter().map(|usage| (users(usage).max(1), *usage)).collect();
    counted.sort_by_key(|(users, usage)| (usage.def.is_none(), *users));
    let weight: f32 = counted.iter().map(|(users, _)| (*users as f32).sqrt().recip()).sum();
    let has_names = counted[0].1.def.is_some();
    let uses = counted.into_iter().map(|(_, usage)| usage).filter(|usage| usage.def.is_some() == has_names);
    (weight.ln_1p(), uses.collect())
}

fn described(index: &Index, uses: &[Usage], verb: &str, as_a_whole: &str) -> String {
    let names: Vec<_> = uses.iter().filter_map(|usage| Some(usage.def?.name(index))).collect();
    if names.is_empty() { as_a_whole.to_owned() } else { format!("{verb} {}", first_of(&names, 2)) }
}
