//! Finds the uses of a definition. They are resolved as `cx-def` would resolve them, so the two tools always agree.

mod by_name;
mod constructor_calls;
mod found;
mod subtypes;

use cx_facts::{Expr, LocalId, Ref};
use cx_record::Confidence;
use cx_store::{FileId, Index};

use crate::DefRef;
use crate::navigator::Navigator;
use by_name::Places;
pub use found::{Sample, Use, Uses};
pub(crate) use subtypes::direct_subtypes;

/// The uses of each of `targets`, which all have one name.
pub fn find(index: &Index, targets: &[DefRef], sample: Option<&Sample<'_>>) -> Vec<Uses> {
    search(index, targets, targets.len(), sample).0
}

/// As [`find`], and the places where the name could not be resolved and may mean a target. Each use is resolved
/// only once for all targets. Only the first `indirect` of them get the calls of the methods that they override.
pub fn search(index: &Index, targets: &[DefRef], indirect: usize, sample: Option<&Sample<'_>>) -> (Vec<Uses>, Places) {
    let (mut results, unresolved) = by_name::search(index, targets, indirect, sample);
    if sample.is_none() {
        for (nth, found) in constructor_calls::find(index, targets) {
            results[nth].uses.push(found);
        }
    }
    for result in &mut results {
        result.uses.sort();
        result.uses.dedup_by_key(|found| (found.file, found.at));
    }
    (results, unresolved)
}

/// The uses of a local variable or parameter.
pub fn of_local(index: &Index, file: FileId, local: LocalId) -> Vec<Use> {
    let navigator = Navigator::new(index);
    let is_it = |used: &&Ref| matches!(navigator.named(file, used), Expr::Local(id, _) if *id == local);
    let body = index.body(file);
    let Some(name) = body.locals.get(local.index()).map(|local| local.name) else { return Vec::new() };
    body.refs_named(name).into_iter().filter(is_it).map(|used| Use::of(file, used, Confidence::Exact)).collect()
}
