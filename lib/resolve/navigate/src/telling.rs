//! The few uses that say most about a search hit, so that one popular helper cannot flood a pipeline.

use cx_facts::Flags;
use cx_note::Notes;
use cx_record::{Area, Confidence, Kind, Role, count_of};
use cx_store::{Field, FileId, Found, Index, Selection};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::definition_record;
use crate::references::{place_of, use_record};
use cx_resolver::resolver::Resolver;
use cx_resolver::uses::{self, Sample, Use};
use cx_resolver::{DefRef, area_at, rules};

const USES_PER_HIT: usize = 4;
/// Imports, and uses in generated and vendored code, weigh less than this.
const MIN_WEIGHT: f32 = 0.12;
const MAX_WEIGHT: f32 = 2.0;
/// The part of its hit's priority that a use of weight 1 gets.
const USE_SHARE: f32 = 0.25;
const METHODS_PER_INTERFACE: usize = 3;
const FILES_PER_HIT: usize = 48;
/// Each use that is taken makes others in its file, and in its area, less telling.
const SAME_FILE: f32 = 0.4;
const SAME_AREA: f32 = 0.7;

fn weight(index: &Index, def: DefRef, found: &Use, area: Area, hit_files: &[FileId]) -> f32 {
    let role = match found.role {
        Role::Implementation => 2.0,
        Role::Call => 1.0,
        Role::Import => 0.05,
        _ => 0.7,
    };
    let area = match area {
        Area::Source | Area::Test => 1.0,
        _ => 0.05,
    };
    let place = match found.file {
        file if file == def.file => 0.3,
        file if hit_files.contains(&file) => 1.5,
        _ => 1.0,
    };
    let nearness = 1.0 + 0.02 * rules::distance(index, def.file, found.file).1.0 as f32;
    role * area * place * nearness * if found.confidence == Confidence::Exact { 1.0 } else { 0.8 }
}

/// The methods that implement an abstract method, or the first few of an interface.
fn implementations(index: &Index, def: DefRef, sample: &Sample<'_>) -> Vec<Use> {
    let resolver = Resolver::new(index);
    let is_abstract =
        |method: &DefRef| method.get(index).kind == Kind::Method && method.get(index).flags.has(Flags::DECLARATION);
    let methods = std::iter::once(def).chain(resolver.children(def)).filter(is_abstract).take(METHODS_PER_INTERFACE);
    let of_method = |general: DefRef| {
        let mut files = index.files_with(Field::Defined, general.name(index));
        sample.thin(index, def.file, &mut files);
        resolver.overriders_in(general, files.into_iter())
    };
    let as_use = |method: DefRef| {
        let (at, name) = (method.get(index).at, method.get(index).name);
        Use { file: method.file, at, name, role: Role::Implementation, confidence: Confidence::Exact, through: None }
    };
    methods.flat_map(of_method).map(as_use).collect()
}

/// A definition that a search found.
pub struct Hit {
    pub def: DefRef,
    /// The position of its record in the input.
    pub rank: usize,
    pub score: f32,
}

/// Orders hits and their uses in one list; higher comes first.
pub fn priority(rank: usize) -> f32 {
    1.0 / (2 + rank) as f32
}

/// The chosen uses, each with its priority.
pub fn uses_of_hits(
    index: &Index,
    hits: &[Hit],
    hit_files: &[FileId],
    selection: &Selection,
    notes: &mut Notes,
) -> Vec<(f32, Found)> {
    let sample = Sample { max_files: FILES_PER_HIT, preferred: &hit_files[..hit_files.len().min(100)] };
    let choose = |&Hit { def, rank, score }: &Hit| {
        let Some(mut all) = uses::find(index, &[def], Some(&sample)).pop() else { return (Vec::new(), 0, 0) };
        all.uses.extend(implementations(index, def, &sample));
        let is_news = |found: &&Use| {
            found.confidence != Confidence::Name && !(found.file == def.file && def.get(index).contains(found.at))
        };
        let mut candidates = Vec::new();
        for found in
            all.uses.iter().filter(is_news).filter(|found| selection.file_rejection(index, found.file).is_none())
        {
            let within = index.outline(found.file).enclosing(found.at);
            let area = area_at(index, found.file, within);
            if selection.row_rejection(Some(area), Some(found.role), Some(def.get(index).kind)).is_none() {
                candidates.push((weight(index, def, found, area, sample.preferred), area, within, found));
            }
        }
        let (total, head) = (candidates.len(), definition_record(index, def));
        candidates.retain(|candidate| candidate.0 >= MIN_WEIGHT);
        let mut chosen = Vec::new();
        while let Some(&(weight, area, within, found)) =
            candidates.iter().rev().max_by(|a, b| a.0.total_cmp(&b.0)).filter(|_| chosen.len() < USES_PER_HIT)
        {
            let mut result = use_record(index, found, &head);
            let share = USE_SHARE * weight.min(MAX_WEIGHT);
            result.record.score = share * if score > 0.0 { score } else { 1.0 };
            chosen.push((share * priority(rank), result));
            candidates.retain(|other| (other.3.file, other.2) != (found.file, within));
            for other in &mut candidates {
                other.0 *= if other.3.file == found.file {
                    SAME_FILE
                } else if other.1 == area {
                    SAME_AREA
                } else {
                    1.0
                };
            }
        }
        let rest = total - chosen.len();
        (chosen, rest, all.unexamined_files)
    };
    let per_hit: Vec<_> = hits.par_iter().map(choose).collect();
    let (rest, unexamined) =
        per_hit.iter().fold((0, 0), |sums, (_, rest, unexamined)| (sums.0 + rest, sums.1 + unexamined));
    let mut chosen: Vec<_> = per_hit.into_iter().flat_map(|(chosen, ..)| chosen).collect();
    chosen.sort_by(|a, b| b.0.total_cmp(&a.0));
    if rest + unexamined > 0 {
        let beyond = if unexamined > 0 {
            format!(", and {} not examined", count_of(unexamined, "distant file"))
        } else {
            String::new()
        };
        notes.warn(format!("{} of {} uses of the hits{beyond}; --limit 0 for all", chosen.len(), chosen.len() + rest));
    }
    let mut seen = FxHashSet::default();
    chosen.retain(|(_, found)| seen.insert(place_of(found)));
    chosen
}
