//! What paths alone tell: twins, like names, neighbors, and the nearest guides.

use std::collections::BTreeSet;

use cx_language::Lang;
use cx_record::Area;
use cx_record::path::{ancestors, folder_of, name_of, stem_of};
use cx_store::{Field, FileId, Index};
use cx_text::{classify, twins, words};

use super::weights::Signal;
use super::{Evidence, Findings, Relation};

/// A word in more paths than this relates none of them, and neither does a folder of more files.
const MAX_CROWD: usize = 300;
const MIN_NAME_OVERLAP: f32 = 0.3;

/// What the file is about: `cart` for `cart_test.go` and for `cart/index.ts`.
fn subject(path: &str) -> &str {
    match twins::subject(path) {
        "tests" | "test" if path.contains('/') => name_of(folder_of(path)),
        subject if subject == stem_of(path) => twins::topic(path),
        subject => subject,
    }
}

fn name_parts(path: &str) -> BTreeSet<String> {
    words::identifiers(subject(path)).flat_map(words::parts).collect()
}

/// The share of folders that two paths have in common, leaving aside those like `src` and `test`.
pub fn nearness(index: &Index, one: FileId, other: FileId) -> f32 {
    if index.root_of(one) != index.root_of(other) {
        return 0.0;
    }
    let (ours, theirs) = (twins::key(index.path(one)).0, twins::key(index.path(other)).0);
    let shared = ours.iter().zip(&theirs).take_while(|(a, b)| a == b).count();
    1.0 / (1 + ours.len() + theirs.len() - 2 * shared) as f32
}

pub fn files_in(index: &Index, root: usize, folder: &str) -> Vec<FileId> {
    let (mut range, mut files) = (index.files_below(root, folder), Vec::new());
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

pub fn add(findings: &mut Findings<'_>) {
    let (index, seed) = (findings.index, findings.seed);
    let path = index.path(seed);
    let neighbors = files_in(index, index.root_of(seed), folder_of(path));
    let mut namesakes = BTreeSet::from_iter(files_named_like(index, subject(path)));
    namesakes.extend(&neighbors);
    namesakes.retain(|&file| index.path(file).contains(subject(path)) && subject(index.path(file)) == subject(path));
    add_twins(findings, &namesakes);

    // Where every package has a `types.go`, the name says little.
    let commonness = (namesakes.len() as f32 / 4.0).max(1.0).sqrt();
    let mut candidates = if namesakes.len() <= MAX_CROWD { namesakes } else { BTreeSet::new() };
    let holders = words::stems(subject(path)).into_iter().map(|term| index.files_with(Field::Path, term));
    candidates.extend(holders.filter(|files| files.len() <= MAX_CROWD).flatten());
    candidates.extend(&neighbors);
    let ours = name_parts(path);
    for file in candidates {
        let theirs = name_parts(index.path(file));
        let overlap = ours.intersection(&theirs).count() as f32 / ours.union(&theirs).count().max(1) as f32;
        if overlap >= MIN_NAME_OVERLAP {
            findings.add(
                file,
                Signal::Name,
                overlap / commonness,
                Evidence::of_file(Relation::Namesake, "a like name"),
            );
        }
    }
    for &file in &neighbors {
        if neighbors.len() <= MAX_CROWD {
            let share = (2.0 / neighbors.len() as f32).sqrt();
            findings.add(file, Signal::SameFolder, share, Evidence::of_file(Relation::Neighbor, "in the same folder"));
        }
    }
}

fn add_twins(findings: &mut Findings<'_>, namesakes: &BTreeSet<FileId>) {
    let (index, seed) = (findings.index, findings.seed);
    let twins: Vec<_> = namesakes.iter().filter_map(|&file| Some((file, twin_relation(index, seed, file)?))).collect();
    for &(file, (relation, why)) in &twins {
        // Of several files with the name, each pairs with its nearest.
        let near = nearness(index, seed, file);
        let has_nearer = |from: FileId, to: FileId| {
            let wanted = twin_relation(index, from, to);
            let is_nearer =
                |&other: &FileId| twin_relation(index, from, other) == wanted && nearness(index, from, other) > near;
            near < 1.0 && namesakes.iter().any(is_nearer)
        };
        let is_telling = near == 1.0 || twins.len() <= 4 && index.root_of(file) == index.root_of(seed);
        if is_telling && !has_nearer(seed, file) && !has_nearer(file, seed) {
            findings.add(file, Signal::Twin, 1.0, Evidence::of_file(relation, why));
        }
    }
}

fn twin_relation(index: &Index, seed: FileId, file: FileId) -> Option<(Relation, &'static str)> {
    let family = |file| match index.info(file).lang {
        Lang::Cpp => Some(Lang::C),
        Lang::JavaScript | Lang::Vue | Lang::Svelte => Some(Lang::TypeScript),
        Lang::Kotlin | Lang::Scala => Some(Lang::Java),
        lang => (lang <= Lang::Shell).then_some(lang),
    };
    let is_header = |file| {
        let path = index.path(file);
        path.ends_with(".d.ts") || ["h", "hh", "hpp", "hxx", "pyi"].contains(&classify::extension_of(path).as_str())
    };
    let is_test = |file| index.info(file).area == Area::Test;
    if family(seed)? != family(file)? {
        return None;
    }
    match ((is_test(seed), is_test(file)), (is_header(seed), is_header(file))) {
        ((false, true), _) => Some((Relation::Test, "its test by name")),
        ((true, false), _) => Some((Relation::Tested, "what it tests, by name")),
        (_, (false, true)) => Some((Relation::Header, "its header")),
        (_, (true, false)) => Some((Relation::Source, "the source of this header")),
        _ => None,
    }
}

pub fn add_guides(findings: &mut Findings<'_>) {
    let (index, seed) = (findings.index, findings.seed);
    for (stem, why) in [("readme", "the nearest README"), ("agents", "the nearest AGENTS.md")] {
        let is_guide = |file: &FileId| {
            let name = name_of(index.path(*file)).to_ascii_lowercase();
            let ending = name.strip_prefix(stem);
            ending == Some(".md")
                || stem == "readme" && matches!(ending, Some("" | ".rst" | ".txt" | ".adoc" | ".rdoc" | ".markdown"))
        };
        let in_folder = |folder| {
            files_in(index, index.root_of(seed), folder).into_iter().filter(|file| *file != seed).find(is_guide)
        };
        if let Some(file) = ancestors(folder_of(index.path(seed))).find_map(in_folder) {
            findings.add(file, Signal::Guides, 1.0, Evidence::of_file(Relation::Guide, why));
        }
    }
}
