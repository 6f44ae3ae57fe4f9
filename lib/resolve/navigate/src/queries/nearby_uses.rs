//! A few of the uses of a definition, for when being quick matters more than being complete.

use cx_record::{Area, Role};
use cx_resolver::uses::{self, Sample};
use cx_resolver::{DefRef, area_at, distance};
use cx_store::{FileId, Found, Index};

use crate::output::hit::{Binding, Hit};
use crate::output::records;

const MAX_FILES: usize = 32;

/// A use, with the definition that it is in.
pub struct NearbyUse {
    pub found: Found,
    pub within: Option<DefRef>,
}

/// The first use of `def` in each of up to `count` other definitions in source, and as many in tests. Calls come first,
/// and then the nearest. Only the files nearest to it and to `preferred` are searched.
pub fn nearby_uses(index: &Index, def: DefRef, count: usize, preferred: &[FileId]) -> Vec<NearbyUse> {
    let sample = Sample { max_files: MAX_FILES, preferred };
    let mut all = uses::find(index, &[def], Some(&sample)).pop().map(|found| found.uses).unwrap_or_default();
    all.retain(|it| it.role != Role::Import && !(it.file == def.file && def.get(index).contains(it.at)));
    all.sort_by_cached_key(|it| {
        (it.role != Role::Call, !preferred.contains(&it.file), it.confidence, distance(index, def.file, it.file))
    });
    let (mut hits, mut users) = (Vec::new(), Vec::new());
    for found in &all {
        let within = index.outline(found.file).enclosing(found.at);
        let area = area_at(index, found.file, within);
        let has_room = users.iter().filter(|(_, _, other)| *other == area).count() < count;
        if area <= Area::Test && has_room && !users.contains(&(found.file, within, area)) {
            users.push((found.file, within, area));
            hits.push(Hit::use_of(index, found, Binding::Def(def)));
        }
    }
    let withins = users.into_iter().map(|(file, within, _)| within.map(|id| DefRef { file, id }));
    records::of(index, hits).into_iter().zip(withins).map(|(found, within)| NearbyUse { found, within }).collect()
}
