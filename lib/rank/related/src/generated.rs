//! Generated files and what they are made from.

use std::collections::BTreeSet;

use cx_language::conventions::links::GENERATOR_SUFFIXES;
use cx_rank::related::Feature;
use cx_record::path::name_of;
use cx_record::{Area, Relation};
use cx_store::{FileId, Index};

use crate::candidates::Candidates;
use crate::evidence::Evidence;
use crate::paths::{files_beside, files_named_like, nearness};

/// A generator's notice stands in the first lines, after a licence at most.
const NOTICE_BYTES: usize = 3000;
const MAX_OUTPUTS: usize = 40;

/// A file that a generated one is made from, with evidence whose place is in the generated file.
type Origin = (FileId, Evidence);

pub fn add(candidates: &mut Candidates<'_>) {
    let Candidates { index, seed, .. } = *candidates;
    if is_generated(index, seed) {
        for (origin, evidence) in origins(index, seed) {
            candidates.add(origin, Feature::Generation, 1.0, Evidence::of_file(Relation::Origin, evidence.why));
        }
        return;
    }
    let path = index.path(seed);
    let mut nearby = BTreeSet::from_iter(files_beside(index, seed));
    let named_like = files_named_like(index, base_name(path));
    nearby.extend(named_like.into_iter().filter(|&file| base_name(index.path(file)) == base_name(path)));
    nearby.extend(index.files_that_may_hold(name_of(path).as_bytes()));
    let mut outputs: Vec<_> = nearby.into_iter().filter(|&file| is_generated(index, file)).collect();
    outputs.sort_by(|&a, &b| nearness(index, seed, b).total_cmp(&nearness(index, seed, a)));
    for output in outputs.into_iter().take(MAX_OUTPUTS) {
        if let Some((_, evidence)) = origins(index, output).into_iter().find(|(origin, _)| *origin == seed) {
            candidates.add(output, Feature::Generation, 1.0, evidence);
        }
    }
}

fn is_generated(index: &Index, file: FileId) -> bool {
    index.info(file).area == Area::Generated
}

/// `cart` for `cart.pb.go`, `cart_pb2.py` and `cart.proto`.
fn base_name(path: &str) -> &str {
    let name = name_of(path).split('.').next().unwrap_or_default();
    GENERATOR_SUFFIXES.iter().find_map(|ending| name.strip_suffix(ending)).unwrap_or(name)
}

fn origins(index: &Index, output: FileId) -> Vec<Origin> {
    let mut origins = origins_by_notice(index, output);
    if origins.is_empty() {
        origins.extend(origin_by_name(index, output));
    }
    origins.extend(origins_by_methods(index, output));
    origins
}

/// The files that the generator's notice names.
fn origins_by_notice(index: &Index, output: FileId) -> Vec<Origin> {
    let mut origins = Vec::new();
    for (offset, named) in paths_in_notice(index.source(output).text()) {
        let tail = format!("/{named}");
        let mut files = files_named_like(index, base_name(named));
        files.retain(|&file| index.path(file) == named || index.path(file).ends_with(&tail));
        let beside = index.find_beside(output, named).filter(|&file| !is_generated(index, file));
        if let Some(file) = beside.or_else(|| nearest_written(index, output, files)) {
            origins.push((file, Evidence::at(Relation::Generated, offset, 0, format!("generated from {named}"))));
        }
    }
    origins
}

/// A file of the same base name: one beside the output, or one in a language whose mark the output's path has.
fn origin_by_name(index: &Index, output: FileId) -> Option<Origin> {
    let path = index.path(output);
    let is_marked = |file: &FileId| index.info(*file).lang.spec().files.output_mark.is_some_and(|it| path.contains(it));
    let mut files = files_beside(index, output);
    files.extend(files_named_like(index, base_name(path)).into_iter().filter(is_marked));
    files.retain(|&file| base_name(index.path(file)) == base_name(path) && index.info(file).area != Area::Test);
    let file = nearest_written(index, output, files)?;
    Some((file, Evidence::of_file(Relation::Generated, "generated, with the same name")))
}

/// The files beside the output that define types whose methods it has.
fn origins_by_methods(index: &Index, output: FileId) -> Vec<Origin> {
    let outline = index.outline(output);
    let methods: Vec<_> = outline.defs.iter().filter(|def| !outline.name(def.owner).is_empty()).collect();
    let mut origins = Vec::new();
    for file in files_beside(index, output).into_iter().filter(|&file| !is_generated(index, file)) {
        let has_type = |name| index.defs_named(file, name).iter().any(|id| index.outline(file).def(*id).kind.is_type());
        if let Some(method) = methods.iter().find(|method| has_type(outline.name(method.owner))) {
            let why = format!("generated methods of {}", outline.name(method.owner));
            origins.push((file, Evidence::at(Relation::Generated, method.at, 0, why)));
        }
    }
    origins
}

/// Of the `files` that are not generated, the first that is nearest to `output`.
fn nearest_written(index: &Index, output: FileId, files: Vec<FileId>) -> Option<FileId> {
    let written = files.into_iter().rev().filter(|&file| !is_generated(index, file));
    written.max_by(|&a, &b| nearness(index, output, a).total_cmp(&nearness(index, output, b)))
}

/// The words like paths on the opening lines that speak of a source or of generating.
fn paths_in_notice(text: &str) -> Vec<(u32, &str)> {
    let opening = &text[..text.floor_char_boundary(NOTICE_BYTES)];
    let is_notice = |line: &&str| {
        let line = line.to_ascii_lowercase();
        let is_comment = line.trim_start().starts_with(['/', '#', '*', '-', '<', ';', '"']);
        is_comment && (line.contains("generated") || line.contains("source:") || line.contains("instead"))
    };
    let words = opening
        .lines()
        .filter(is_notice)
        .flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && !"_-./".contains(c)));
    let paths = words.map(|word| word.trim_end_matches('.')).filter(|word| name_of(word).contains('.'));
    paths.map(|path| ((path.as_ptr().addr() - text.as_ptr().addr()) as u32, path)).collect()
}
