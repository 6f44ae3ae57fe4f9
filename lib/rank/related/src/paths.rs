//! What paths alone tell: tests and headers, like names, neighbors, and the nearest guides.

use std::collections::BTreeSet;

use cx_rank::related::Feature;
use cx_record::path::{ancestors, folder_of, name_of, stem_of};
use cx_record::{Area, Relation};
use cx_store::{Field, FileId, Index};
use cx_text::{companions, words};

use crate::candidates::Candidates;
use crate::evidence::Evidence;

/// A word in more paths than this relates none of them, and neither does a folder of more files.
const MAX_GROUP: usize = 300;
const MIN_NAME_OVERLAP: f32 = 0.3;

/// What the file is about: `cart` for `cart_test.go` and for `cart/index.ts`.
fn subject(path: &str) -> &str {
    match companions::subject(path) {
        "tests" | "test" if path.contains('/') => name_of(folder_of(path)),
        subject if subject == stem_of(path) => companions::topic(path),
        subject => subject,
    }
}

fn name_parts(path: &str) -> BTreeSet<String> {
    words::identifiers(subject(path)).flat_map(words::parts).collect()
}

/// 1 for files of one folder, and less for each step between their folders. Those like `src` and `test` are no step.
pub fn nearness(index: &Index, one: FileId, other: FileId) -> f32 {
    if index.root_of(one) != index.root_of(other) {
        return 0.0;
    }
    let [ours, theirs] = [one, other].map(|file| companions::key(index.path(file)).0);
    let shared = ours.iter().zip(&theirs).take_while(|(a, b)| a == b).count();
    1.0 / (1 + ours.len() + theirs.len() - 2 * shared) as f32
}

/// The files in the folder of `file`, itself included.
pub fn files_beside(index: &Index, file: FileId) -> Vec<FileId> {
    files_in(index, index.root_of(file), folder_of(index.path(file)))
}

fn files_in(index: &Index, root: usize, folder: &str) -> Vec<FileId> {
    let mut range = index.files_below(root, folder);
    let mut files = Vec::new();
    while let Some(file) = range.next().map(FileId) {
        match folder_of(index.path(file)) {
            own if own == folder => files.push(file),
            deeper => range.start = index.files_below(root, deeper).end.max(range.start),
        }
    }
    files
}

/// The files whose path may hold `name`: those with its rarest word.
pub fn files_named_like(index: &Index, name: &str) -> Vec<FileId> {
    let holders = words::stems(name).into_iter().map(|term| index.files_with(Field::Path, term));
    holders.filter(|files| !files.is_empty()).min_by_key(Vec::len).unwrap_or_default()
}

pub fn add(candidates: &mut Candidates<'_>) {
    let Candidates { index, seed, .. } = *candidates;
    let own_subject = subject(index.path(seed));
    let neighbors = files_beside(index, seed);
    let mut namesakes = BTreeSet::from_iter(files_named_like(index, own_subject));
    namesakes.extend(&neighbors);
    namesakes.retain(|&file| index.path(file).contains(own_subject) && subject(index.path(file)) == own_subject);
    add_companions(candidates, &namesakes);
    add_like_names(candidates, namesakes, &neighbors);
    if neighbors.len() <= MAX_GROUP {
        let share = (2.0 / neighbors.len() as f32).sqrt();
        for file in neighbors {
            candidates.add(
                file,
                Feature::SameFolder,
                share,
                Evidence::of_file(Relation::Neighbor, "in the same folder"),
            );
        }
    }
}

fn add_like_names(candidates: &mut Candidates<'_>, namesakes: BTreeSet<FileId>, neighbors: &[FileId]) {
    let index = candidates.index;
    let path = index.path(candidates.seed);
    // Where every package has a `types.go`, the name says little.
    let commonness = (namesakes.len() as f32 / 4.0).max(1.0).sqrt();
    let mut files = if namesakes.len() <= MAX_GROUP { namesakes } else { BTreeSet::new() };
    let holders = words::stems(subject(path)).into_iter().map(|term| index.files_with(Field::Path, term));
    files.extend(holders.filter(|files| files.len() <= MAX_GROUP).flatten());
    files.extend(neighbors);
    let ours = name_parts(path);
    for file in files {
        let theirs = name_parts(index.path(file));
        let overlap = ours.intersection(&theirs).count() as f32 / ours.union(&theirs).count().max(1) as f32;
        if overlap >= MIN_NAME_OVERLAP {
            let evidence = Evidence::of_file(Relation::Namesake, "a like name");
            candidates.add(file, Feature::Name, overlap / commonness, evidence);
        }
    }
}

/// Adds the seed's test or subject, and its header or source.
fn add_companions(candidates: &mut Candidates<'_>, namesakes: &BTreeSet<FileId>) {
    let Candidates { index, seed, .. } = *candidates;
    let pairs: Vec<_> = namesakes.iter().filter_map(|&file| Some((file, companion(index, seed, file)?))).collect();
    for &(file, (relation, why)) in &pairs {
        // Of several files with the name, each pairs with its nearest.
        let near = nearness(index, seed, file);
        let has_nearer = |from: FileId, to: FileId| {
            let wanted = companion(index, from, to);
            let is_nearer =
                |&other: &FileId| companion(index, from, other) == wanted && nearness(index, from, other) > near;
            near < 1.0 && namesakes.iter().any(is_nearer)
        };
        let is_clear = near == 1.0 || pairs.len() <= 4 && index.root_of(file) == index.root_of(seed);
        if is_clear && !has_nearer(seed, file) && !has_nearer(file, seed) {
            candidates.add(file, Feature::Twin, 1.0, Evidence::of_file(relation, why));
        }
    }
}

/// What `file` is to `seed`, given that they have one name.
fn companion(index: &Index, seed: FileId, file: FileId) -> Option<(Relation, &'static str)> {
    let lang = index.info(seed).lang;
    if !lang.has_references() || !lang.mixes_with(index.info(file).lang) {
        return None;
    }
    let are_tests = [seed, file].map(|file| index.info(file).area == Area::Test);
    let are_headers = [seed, file].map(|file| companions::is_header(index.path(file)));
    match (are_tests, are_headers) {
        ([false, true], _) => Some((Relation::Test, "its test by name")),
        ([true, false], _) => Some((Relation::Tested, "what it tests, by name")),
        (_, [false, true]) => Some((Relation::Header, "its header")),
        (_, [true, false]) => Some((Relation::Source, "the source of this header")),
        _ => None,
    }
}

pub fn add_guides(candidates: &mut Candidates<'_>) {
    let Candidates { index, seed, .. } = *candidates;
    let readme = ["readme", "readme.md", "readme.rst", "readme.txt", "readme.adoc", "readme.rdoc", "readme.markdown"];
    for (names, why) in [(&readme[..], "the nearest README"), (&["agents.md"], "the nearest AGENTS.md")] {
        let is_guide =
            |file: &FileId| *file != seed && names.contains(&&*name_of(index.path(*file)).to_ascii_lowercase());
        let in_folder = |folder| files_in(index, index.root_of(seed), folder).into_iter().find(is_guide);
        if let Some(file) = ancestors(folder_of(index.path(seed))).find_map(in_folder) {
            candidates.add(file, Feature::Guide, 1.0, Evidence::of_file(Relation::Guide, why));
        }
    }
}
