//! Tells whether two places are near-identical: one function in several API versions, or a vendored copy.

use cx_disk::hash;
use cx_record::{path::name_of, printable};
use cx_store::{Field, FileId, Index};
use cx_text::words;

use super::matcher::head;
use super::places::Place;

/// The share of their word pairs that copies have in common.
const MIN_SHARED: f32 = 0.8;
/// Shorter texts are alike by chance, so their files have to be as well.
const MIN_PAIRS: usize = 40;
const MAX_COMPARED_BYTES: usize = 64 << 10;

/// The distinct pairs of neighbouring words, in order.
pub struct Shingles(Vec<u64>);

impl Shingles {
    pub fn of(text: &str) -> Self {
        let hashes: Vec<_> =
            words::identifiers(head(text, MAX_COMPARED_BYTES)).map(|word| hash(word.as_bytes())).collect();
        let mut pairs: Vec<_> = hashes.windows(2).map(|pair| pair[0].rotate_left(1) ^ pair[1]).collect();
        pairs.sort_unstable();
        pairs.dedup();
        Self(pairs)
    }

    /// The shared pairs, as a part of the larger set.
    pub fn overlap(&self, other: &Self) -> f32 {
        let shared = self.0.iter().filter(|pair| other.0.binary_search(pair).is_ok()).count();
        shared as f32 / self.0.len().max(other.0.len()).max(1) as f32
    }
}

/// Tells cheaply which files might hold a copy of `place`: those that define its name, or else have its file's.
pub fn prefilter(index: &Index, place: Place) -> impl Fn(FileId) -> bool {
    let definers = place.def_ref().map(|def| index.files_with(Field::Defined, def.name(index)));
    move |file| {
        let is_namesake = name_of(index.path(file)) == name_of(index.path(place.file));
        let is_same = index.info(file).hash == index.info(place.file).hash;
        is_same || is_namesake || definers.as_ref().is_some_and(|files| files.binary_search(&file).is_ok())
    }
}

pub fn are_copies(index: &Index, one: Place, other: Place) -> bool {
    let name = |place: Place| place.def_ref().map(|def| def.name(index));
    if name(one) != name(other) {
        return false;
    }
    let [own, others] = [one, other].map(|place| Shingles::of(place.text(index)));
    own.overlap(&others) >= MIN_SHARED && (own.0.len() >= MIN_PAIRS || are_files_alike(index, one.file, other.file))
}

fn are_files_alike(index: &Index, one: FileId, other: FileId) -> bool {
    let [own, others] = [one, other].map(|file| {
        let source = index.source(file);
        Shingles::of(source.slice(index.outline(file).preamble_end, source.text().len() as u32))
    });
    own.0.len() >= MIN_PAIRS / 4 && own.overlap(&others) >= MIN_SHARED
}

/// The `PATH:LINE` of each copy, one a line.
pub fn listed(index: &Index, copies: &[Place]) -> String {
    let listed = |place: &Place| {
        let at = place.def_ref().map_or(place.start, |def| def.get(index).at);
        format!("{}:{}", printable(&index.shown_path(place.file)), index.source(place.file).line_of(at))
    };
    Vec::from_iter(copies.iter().map(listed)).join("\n")
}
