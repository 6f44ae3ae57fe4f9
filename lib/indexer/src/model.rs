//! Gets the model's table, and gives vectors to segments that were written without it.

use std::path::Path;

use anyhow::Result;
use cx_embed::{DEFAULT_MODEL, Table};
use cx_facts::Source;
use cx_store::{PartRef, Segment, SegmentBuilder, SegmentEntry};

use crate::terms::Analyser;

pub fn is_offline() -> bool {
    std::env::var_os("CX_OFFLINE").is_some_and(|value| !value.is_empty() && value != "0")
}

/// The index is whole without a model, so a failure is only reported.
pub fn table(may_download: bool) -> Option<Table> {
    DEFAULT_MODEL.table().or_else(|| {
        if !may_download || is_offline() {
            return None;
        }
        let bytes = DEFAULT_MODEL.vocabulary.bytes + DEFAULT_MODEL.weights.bytes;
        cx_record::tell(
            "cx-index",
            &format!("getting the model {} ({} MB, once)", DEFAULT_MODEL.name, bytes / 1_000_000),
        );
        let progress = crate::Progress::bytes("downloading", bytes);
        let installed = cx_embed::install(&DEFAULT_MODEL, &|count| progress.advance(count));
        drop(progress);
        let remedy = "cx-sem ranks by words and structure until `cx-index` can get it; CX_OFFLINE=1 stops it trying";
        installed.map_err(|error| cx_record::tell("cx-index", &format!("no model: {error:#}. {remedy}"))).ok()
    })
}

pub fn embed_segment(
    root: &Path,
    folder: &Path,
    table: &Table,
    segment: &Segment,
    entry: &SegmentEntry,
) -> Result<PartRef> {
    let mut vectors = vec![0; segment.chunk_count() * table.dimensions()];
    let mut analyser = Analyser::new(Some(table));
    for (doc, file) in entry.live(segment) {
        let path = segment.path(doc);
        // A file that has changed since is about to be indexed again.
        let bytes =
            std::fs::read(cx_record::path::locate(root, path)).ok().filter(|bytes| cx_store::hash(bytes) == file.hash);
        let Some(text) = bytes.and_then(|bytes| cx_facts::decode(path, bytes)) else { continue };
        let own = analyser.vectors(&Source::new(text), &segment.outline(file)?, segment.chunks(file)?);
        vectors[file.chunks().start * table.dimensions()..][..own.len()].copy_from_slice(&own);
    }
    SegmentBuilder::write_vectors(folder, &vectors)
}
