//! Which sibling is best to copy.

use cx_facts::Flags;
use cx_store::{FileId, Index};
use rustc_hash::FxHashSet;

use super::family::{Family, Relative};
use super::names;

/// Only so many parts are opened to compare what is in them.
const COMPARED_PARTS: usize = 3;

/// Sorts the siblings: complete, typical, of moderate size and like the given one first.
pub fn rank(index: &Index, family: &mut Family) {
    let siblings = std::mem::take(&mut family.siblings);
    let lines =
        |relative: &Relative| files(family, relative).map(|file| f64::from(index.info(file).lines)).sum::<f64>() + 1.0;
    let mut sizes: Vec<_> = siblings.iter().map(lines).collect();
    sizes.sort_by(f64::total_cmp);
    let usual_size = sizes[sizes.len() / 2];
    let vocabulary = |relative: &Relative| -> FxHashSet<&str> {
        let outlines = files(family, relative).take(COMPARED_PARTS).map(|file| index.outline(file));
        outlines.flat_map(|outline| (0..outline.names.len()).map(|nth| outline.names.get(nth))).collect()
    };
    let words = |relative: &Relative| -> FxHashSet<String> {
        names::words(&relative.member.name).into_iter().map(|word| relative.member.name[word].to_lowercase()).collect()
    };
    let (own_vocabulary, own_words) = (vocabulary(&family.own), words(&family.own));
    let support: usize = family.parts.iter().map(|part| part.count).sum();
    let score = |sibling: &Relative| {
        let held: usize = family.parts.iter().filter(|part| sibling.has(part)).map(|part| part.count).sum();
        let typical = files(family, sibling).count() as f64 / sibling.files.len() as f64;
        let is_deprecated = files(family, sibling).take(1).any(|file| {
            index.outline(file).defs.iter().any(|def| def.kind.is_type() && def.flags.has(Flags::DEPRECATED))
        });
        6.0 * held as f64 / support as f64
            + 0.5 * typical
            + 2.0 * overlap(&own_vocabulary, &vocabulary(sibling))
            + overlap(&own_words, &words(sibling))
            - 0.4 * (lines(sibling) / usual_size).ln().abs()
            - 0.2 * sibling.member.distance as f64
            - 2.0 * f64::from(is_deprecated)
    };
    let mut scored: Vec<_> = siblings.into_iter().map(|sibling| (score(&sibling), sibling)).collect();
    scored.sort_by(|one, other| other.0.total_cmp(&one.0));
    family.siblings = scored.into_iter().map(|(_, sibling)| sibling).collect();
}

/// A relative's files for the common parts, in their order.
pub fn files(family: &Family, relative: &Relative) -> impl Iterator<Item = FileId> {
    family.parts.iter().filter_map(|part| relative.file(part))
}

fn overlap<T: Eq + std::hash::Hash>(one: &FxHashSet<T>, other: &FxHashSet<T>) -> f64 {
    let shared = one.intersection(other).count();
    shared as f64 / (one.len() + other.len() - shared).max(1) as f64
}
