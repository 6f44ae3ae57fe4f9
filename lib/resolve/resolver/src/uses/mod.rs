//! Finds the uses of a definition. They are resolved as `cx-def` would resolve them, so the two tools always agree.

mod by_name;
mod constructor_calls;
mod found;
mod subtypes;
mod value_calls;

use cx_facts::{Expr, Flags, LocalId, Ref};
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
        for (nth, found) in [constructor_calls::find(index, targets), value_calls::find(index, targets)].concat() {
            results[nth].uses.push(found);
        }
    }
    for result in &mut results {
        result.uses.sort();
        result.uses.dedup_by_key(|found| (found.file, found.at));
        result.uses.dedup_by(|later, earlier| is_one_call(index, earlier, later));
    }
    (results, unresolved)
}

/// Whether two uses are the class and the method of a call such as `Job.new`.
fn is_one_call(index: &Index, class: &Use, method: &Use) -> bool {
    let written = index.info(class.file).code.spec().calls.constructor_method;
    written.is_some_and(|written| {
        let class_end = class.at + class.spelling(index).len() as u32;
        class.file == method.file && class_end + 1 == method.at && written.ends_with(method.spelling(index))
    })
}

/// The uses of a local variable or parameter, also those through the key of a literal that hands it out.
pub fn of_local(index: &Index, file: FileId, local: LocalId) -> Vec<Use> {
    let navigator = Navigator::new(index);
    let is_it = |used: &&Ref| matches!(navigator.named(file, used), Expr::Local(id, _) if *id == local);
    let body = index.body(file);
    let Some(name) = body.locals.get(local.index()).map(|local| local.name) else { return Vec::new() };
    let own = Vec::from_iter(body.refs_meaning(name).into_iter().filter(is_it));
    let facts = index.facts(file);
    let keys = own.iter().filter_map(|used| facts.def_at(used.at)).map(|id| DefRef { file, id });
    let keys = Vec::from_iter(keys.filter(|key| key.get(index).flags.has(Flags::ALIAS)));
    let through_keys = by_name::search(index, &keys, 0, None).0.into_iter().flat_map(|found| found.uses);
    own.iter().map(|used| Use::of(file, used, Confidence::Exact)).chain(through_keys).collect()
}
