//! The few uses that say most about a search hit, so that one popular helper cannot flood a pipeline.

use cx_facts::{Def, DefId, Flags};
use cx_note::{NavigationNote, Notes};
use cx_record::{Area, Confidence, Kind, Role};
use cx_resolver::uses::{self, Sample, Use};
use cx_resolver::{DefRef, area_at, distance, resolver_for};
use cx_store::{Field, FileId, Found, Index, Selection};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::output::hit::{Binding, Hit};
use crate::output::records;

const USES_PER_HIT: usize = 4;
const FILES_PER_HIT: usize = 48;
const METHODS_PER_INTERFACE: usize = 3;
/// The files of so many of the first piped records are preferred.
const MAX_PREFERRED_FILES: usize = 100;
/// Imports, and uses in generated and vendored code, weigh less than this.
const MIN_WEIGHT: f32 = 0.12;
const MAX_WEIGHT: f32 = 2.0;
/// A use of weight 1 gets this part of its hit's priority and score.
const USE_SHARE: f32 = 0.25;
/// Each use that is taken lowers the weight of the others in its file, or else in its area, by these factors.
const SAME_FILE: f32 = 0.4;
const SAME_AREA: f32 = 0.7;

/// A definition that a search found.
pub struct SearchHit {
    pub def: DefRef,
    /// The position of its record in the input.
    pub rank: usize,
    pub score: f32,
}

struct Candidate {
    found: Use,
    within: Option<DefId>,
    area: Area,
    weight: f32,
}

/// What was chosen for one search hit.
#[derive(Default)]
struct Choice<'a> {
    /// Each use has its priority.
    uses: Vec<(f32, Hit<'a>)>,
    candidates: usize,
    unexamined_files: usize,
}

/// Orders piped records and their uses in one list. The higher comes first.
fn priority(rank: usize) -> f32 {
    1.0 / (2 + rank) as f32
}

/// The `piped` records, and among them the best uses of each of `hits` that pass `is_new`.
pub fn among(
    index: &Index,
    piped: Vec<Found>,
    hits: &[SearchHit],
    is_new: impl Fn(&Found) -> bool,
    selection: &Selection,
    notes: &mut Notes,
) -> Vec<Found> {
    let preferred = Vec::from_iter(piped.iter().take(MAX_PREFERRED_FILES).map(|found| found.file));
    let sample = Sample { max_files: FILES_PER_HIT, preferred: &preferred };
    let choices: Vec<_> = hits.par_iter().map(|hit| choose(index, hit, &sample, selection)).collect();
    let total = choices.iter().map(|choice| choice.candidates).sum();
    let unexamined_files = choices.iter().map(|choice| choice.unexamined_files).sum();
    let mut uses = Vec::from_iter(choices.into_iter().flat_map(|choice| choice.uses));
    if uses.len() < total || unexamined_files > 0 {
        notes.warn(NavigationNote::TopUses { shown: uses.len(), total, unexamined_files });
    }
    uses.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut seen = FxHashSet::default();
    uses.retain(|(_, hit)| seen.insert((hit.file, hit.at)));

    let (priorities, uses): (Vec<_>, Vec<_>) = uses.into_iter().unzip();
    let mut ranked = Vec::from_iter((0..).map(priority).zip(piped));
    ranked.extend(priorities.into_iter().zip(records::of(index, uses)).filter(|(_, found)| is_new(found)));
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    ranked.into_iter().map(|(_, found)| found).collect()
}

/// Takes the heaviest use again and again, at most one from each function.
fn choose<'a>(index: &'a Index, hit: &SearchHit, sample: &Sample<'_>, selection: &Selection) -> Choice<'a> {
    let Some(mut all) = uses::find(index, &[hit.def], Some(sample)).pop() else { return Choice::default() };
    all.uses.extend(implementations(index, hit.def, sample));
    let candidate = |found| candidate(index, hit.def, found, sample.preferred, selection);
    let mut candidates = Vec::from_iter(all.uses.into_iter().filter_map(candidate));
    let mut choice = Choice { uses: Vec::new(), candidates: candidates.len(), unexamined_files: all.unexamined_files };
    candidates.retain(|candidate| candidate.weight >= MIN_WEIGHT);
    while choice.uses.len() < USES_PER_HIT
        && let Some(best) = candidates.iter().rev().max_by(|a, b| a.weight.total_cmp(&b.weight))
    {
        let share = USE_SHARE * best.weight.min(MAX_WEIGHT);
        let score = Some(share * if hit.score > 0.0 { hit.score } else { 1.0 });
        let chosen = Hit { score, ..Hit::use_of(index, &best.found, Binding::Def(hit.def)) };
        let Candidate { within, area, .. } = *best;
        candidates.retain(|other| (other.found.file, other.within) != (chosen.file, within));
        for other in &mut candidates {
            if other.found.file == chosen.file {
                other.weight *= SAME_FILE;
            } else if other.area == area {
                other.weight *= SAME_AREA;
            }
        }
        choice.uses.push((share * priority(hit.rank), chosen));
    }
    choice
}

/// Weighs a use, unless it is inside the definition itself or the filters remove it.
fn candidate(index: &Index, def: DefRef, found: Use, preferred: &[FileId], selection: &Selection) -> Option<Candidate> {
    let is_inside = found.file == def.file && def.get(index).contains(found.at);
    if is_inside || found.confidence == Confidence::Name || selection.file_rejection(index, found.file).is_some() {
        return None;
    }
    let within = index.outline(found.file).enclosing(found.at);
    let area = area_at(index, found.file, within);
    if selection.row_rejection(Some(area), Some(found.role), Some(def.get(index).kind)).is_some() {
        return None;
    }
    Some(Candidate { weight: weight(index, def, &found, area, preferred), found, within, area })
}

fn weight(index: &Index, def: DefRef, found: &Use, area: Area, preferred: &[FileId]) -> f32 {
    let role = match found.role {
        Role::Implementation => 2.0,
        Role::Call => 1.0,
        Role::Import => 0.05,
        _ => 0.7,
    };
    let area = if area <= Area::Test { 1.0 } else { 0.05 };
    let place = match found.file {
        file if file == def.file => 0.3,
        file if preferred.contains(&file) => 1.5,
        _ => 1.0,
    };
    let nearness = 1.0 + 0.02 * distance(index, def.file, found.file).1.0 as f32;
    let confidence = if found.confidence == Confidence::Exact { 1.0 } else { 0.8 };
    role * area * place * nearness * confidence
}

/// The methods that implement an abstract method, or the first few of an interface.
fn implementations(index: &Index, def: DefRef, sample: &Sample<'_>) -> Vec<Use> {
    let resolver = resolver_for(index);
    let is_abstract =
        |method: &DefRef| method.get(index).kind == Kind::Method && method.get(index).flags.has(Flags::DECLARATION);
    let mut found = Vec::new();
    for method in std::iter::once(def).chain(resolver.children(def)).filter(is_abstract).take(METHODS_PER_INTERFACE) {
        let mut files = index.files_with(Field::Defined, method.name(index));
        sample.thin(index, def.file, &mut files);
        for overrider in resolver.overriders_in(method, files.into_iter()) {
            let (file, &Def { at, name, .. }) = (overrider.file, overrider.get(index));
            found.push(Use {
                file,
                at,
                name,
                role: Role::Implementation,
                confidence: Confidence::Exact,
                through: None,
            });
        }
    }
    found
}
