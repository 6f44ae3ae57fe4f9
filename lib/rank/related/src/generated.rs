//! Generated files and what they are made from.

use std::collections::BTreeSet;

use cx_language::Lang;
use cx_record::Area;
use cx_record::path::{folder_of, name_of};
use cx_store::{FileId, Index};

use super::paths::{files_in, files_named_like, nearness};
use super::weights::Signal;
use super::{Evidence, Findings, Relation};

/// A generator's notice stands in the first lines, after a licence at most.
const NOTICE_BYTES: usize = 3000;
const MAX_OUTPUTS: usize = 40;
const OUTPUT_ENDINGS: [&str; 6] = ["_pb2_grpc", "_pb2", "_grpc", "_pb", "_generated", "_gen"];

pub fn add(findings: &mut Findings<'_>) {
    let (index, seed) = (findings.index, findings.seed);
    if is_generated(index, seed) {
        for (origin, _, why) in origins(index, seed) {
            findings.add(origin, Signal::Generation, 1.0, Evidence::of_file(Relation::Origin, why));
        }
        return;
    }
    let path = index.path(seed);
    let mut outputs = files_in(index, index.root_of(seed), folder_of(path));
    outputs.extend(
        files_named_like(index, base_name(path))
            .into_iter()
            .filter(|&file| base_name(index.path(file)) == base_name(path)),
    );
    outputs.extend(index.files_that_may_hold(name_of(path).as_bytes()));
    let mut outputs =
        Vec::from_iter(BTreeSet::from_iter(outputs.into_iter().filter(|&file| is_generated(index, file))));
    outputs.sort_by(|&a, &b| nearness(index, seed, b).total_cmp(&nearness(index, seed, a)));
    for output in outputs.into_iter().take(MAX_OUTPUTS) {
        if let Some((_, offset, why)) = origins(index, output).into_iter().find(|(origin, ..)| *origin == seed) {
            let evidence = Evidence { offset, ..Evidence::of_file(Relation::Generated, why) };
            findings.add(output, Signal::Generation, 1.0, evidence);
        }
    }
}

fn is_generated(index: &Index, file: FileId) -> bool {
    index.info(file).area == Area::Generated
}

/// `cart` for `cart.pb.go`, `cart_pb2.py` and `cart.proto`.
fn base_name(path: &str) -> &str {
    let name = name_of(path).split('.').next().unwrap_or_default();
    OUTPUT_ENDINGS.iter().chain(&["-lock"]).find_map(|ending| name.strip_suffix(ending)).unwrap_or(name)
}

/// Each with the place in `output` that shows it.
fn origins(index: &Index, output: FileId) -> Vec<(FileId, Option<u32>, String)> {
    let (path, outline) = (index.path(output), index.outline(output));
    let nearest = |files: Vec<FileId>| {
        let written = files.into_iter().rev().filter(|&file| !is_generated(index, file));
        written.max_by(|&a, &b| nearness(index, output, a).total_cmp(&nearness(index, output, b)))
    };
    let mut origins = Vec::new();
    for (offset, named) in paths_in_notice(index.source(output).text()) {
        let tail = format!("/{named}");
        let mut files = files_named_like(index, base_name(named));
        files.retain(|&file| index.path(file) == named || index.path(file).ends_with(&tail));
        let beside = index.find_beside(output, named).filter(|&file| !is_generated(index, file));
        origins.extend(
            beside.or_else(|| nearest(files)).map(|file| (file, Some(offset), format!("generated from {named}"))),
        );
    }
    let neighbors = files_in(index, index.root_of(output), folder_of(path));
    if origins.is_empty() {
        let mut files = neighbors.clone();
        if path.contains("pb") {
            files.extend(
                files_named_like(index, base_name(path))
                    .into_iter()
                    .filter(|&file| index.info(file).lang == Lang::Proto),
            );
        }
        files.retain(|&file| base_name(index.path(file)) == base_name(path) && index.info(file).area != Area::Test);
        origins.extend(nearest(files).map(|file| (file, None, "generated, with the same name".to_owned())));
    }
    let methods: Vec<_> = outline.defs.iter().filter(|def| !outline.name(def.owner).is_empty()).collect();
    for file in neighbors.into_iter().filter(|&file| !methods.is_empty() && !is_generated(index, file)) {
        let has_type = |name| index.defs_named(file, name).iter().any(|id| index.outline(file).def(*id).kind.is_type());
        if let Some(method) = methods.iter().find(|method| has_type(outline.name(method.owner))) {
            origins.push((file, Some(method.at), format!("generated methods of {}", outline.name(method.owner))));
        }
    }
    origins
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
