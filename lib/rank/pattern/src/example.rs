//! Which sibling is best to copy.

use cx_facts::Flags;
use cx_store::Index;
use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::family::{Family, Relative};
use crate::names;

/// Only so many parts are opened to compare what is in them.
const COMPARED_PARTS: usize = 3;

/// The weights of a sibling's score. Each of the first four is for a share from 0 to 1.
const COMPLETENESS: f64 = 6.0;
const FEW_EXTRA_FILES: f64 = 0.5;
const SHARED_NAMES: f64 = 2.0;
const SHARED_TITLE_WORDS: f64 = 1.0;
const UNUSUAL_SIZE: f64 = 0.4;
const DISTANCE: f64 = 0.2;
const DEPRECATED: f64 = 2.0;

/// Sorts the siblings: complete, typical, of moderate size and like the target first.
pub fn rank(index: &Index, family: &mut Family) {
    let siblings = std::mem::take(&mut family.siblings);
    let size =
        |sibling: &Relative| family.files_of(sibling).map(|file| f64::from(index.info(file).lines)).sum::<f64>() + 1.0;
    let usual_size = siblings.iter().map(size).sorted_by(f64::total_cmp).collect_vec()[siblings.len() / 2];
    let own_names = names_in(index, family, &family.own);
    let own_title = title_words(&family.own);
    let support: usize = family.parts.iter().map(|part| part.count).sum();
    let score = |sibling: &Relative| {
        let held: usize = family.parts.iter().filter(|part| sibling.has(part)).map(|part| part.count).sum();
        let is_deprecated = family.files_of(sibling).next().is_some_and(|file| {
            index.outline(file).defs.iter().any(|def| def.kind.is_type() && def.flags.has(Flags::DEPRECATED))
        });
        COMPLETENESS * held as f64 / support as f64
            + FEW_EXTRA_FILES * (family.files_of(sibling).count() as f64 / sibling.files.len() as f64)
            + SHARED_NAMES * overlap(&own_names, &names_in(index, family, sibling))
            + SHARED_TITLE_WORDS * overlap(&own_title, &title_words(sibling))
            - UNUSUAL_SIZE * (size(sibling) / usual_size).ln().abs()
            - DISTANCE * sibling.member.distance as f64
            - DEPRECATED * f64::from(is_deprecated)
    };
    let scored = siblings.into_iter().map(|sibling| (score(&sibling), sibling));
    family.siblings = scored.sorted_by(|one, other| other.0.total_cmp(&one.0)).map(|(_, sibling)| sibling).collect();
}

fn names_in<'a>(index: &'a Index, family: &Family, relative: &Relative) -> FxHashSet<&'a str> {
    let outlines = family.files_of(relative).take(COMPARED_PARTS).map(|file| index.outline(file));
    outlines.flat_map(|outline| (0..outline.names.len()).map(|nth| outline.names.get(nth))).collect()
}

fn title_words(relative: &Relative) -> FxHashSet<String> {
    names::words(&relative.member.name).into_iter().map(|word| relative.member.name[word].to_lowercase()).collect()
}

fn overlap<T: Eq + std::hash::Hash>(one: &FxHashSet<T>, other: &FxHashSet<T>) -> f64 {
    let shared = one.intersection(other).count();
    shared as f64 / (one.len() + other.len() - shared).max(1) as f64
}
