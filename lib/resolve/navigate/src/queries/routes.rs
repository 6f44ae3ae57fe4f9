//! The routes that files declare.

use cx_facts::keys;
use cx_routes::Table;
use cx_store::{Field, FileId, Found, Index};
use rustc_hash::FxHashMap;

use crate::output::records::route_record;

/// The records of the routes of each file that has any. Without such a file, no other is read.
pub fn routes_in(index: &Index, files: &[FileId]) -> FxHashMap<FileId, Vec<Found>> {
    let with_routing = index.files_with(Field::Key, keys::ROUTING);
    let records_of = |file: FileId| {
        Table::of(index).in_file(file).map(|(_, route)| Found { file, record: route_record(index, route) }).collect()
    };
    files.iter().filter(|file| with_routing.binary_search(file).is_ok()).map(|&file| (file, records_of(file))).collect()
}
