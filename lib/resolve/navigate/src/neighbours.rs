//! A few of the uses of a definition, where being quick matters more than being complete.

use cx_record::Role;
use cx_store::{FileId, Found, Index};

use crate::definition_record;
use crate::references::use_record;
use cx_resolver::uses::{self, Sample};
use cx_resolver::{DefRef, rules};

const MAX_FILES: usize = 32;

/// A use, with the definition that it is in.
pub struct Neighbour {
    pub found: Found,
    pub within: Option<DefRef>,
}

/// The first use of `def` in each of up to `count` other definitions in source, and as many in tests. Calls come first,
/// and then the nearest. Only the files nearest to it and to `preferred` are searched.
pub fn neighbours(index: &Index, def: DefRef, count: usize, preferred: &[FileId]) -> Vec<Neighbour> {
    let sample = Sample { max_files: MAX_FILES, preferred };
    let mut all = uses::find(index, &[def], Some(&sample)).pop().map(|found| found.uses).unwrap_or_default();
    let is_own = |file, at| file == def.file && def.get(index).contains(at);
    all.retain(|it| it.role != Role::Import && !is_own(it.file, it.at));
    all.sort_by_cached_key(|it| {
        (it.role != Role::Call, !preferred.contains(&it.file), it.confidence, rules::distance(index, def.file, it.file))
    });
    let (head, mut chosen) = (definition_record(index, def), Vec::<Neighbour>::new());
    for found in &all {
        let id = index.outline(found.file).enclosing(found.at);
        let (within, area) =
            (id.map(|id| DefRef { file: found.file, id }), cx_resolver::area_at(index, found.file, id));
        let peers = chosen.iter().filter(|other| other.found.record.area == Some(area));
        let is_new = chosen.iter().all(|other| (other.found.file, other.within) != (found.file, within));
        if area <= cx_record::Area::Test && peers.count() < count && is_new {
            chosen.push(Neighbour { found: use_record(index, found, &head), within });
        }
    }
    chosen
}
