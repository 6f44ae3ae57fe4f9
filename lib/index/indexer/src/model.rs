//! Gets the model's table, and gives vectors to segments that were written without it.

use std::cell::RefCell;
use std::path::Path;

use anyhow::{Context, Result};
use cx_embed::{DEFAULT_MODEL, Model, Table, Transfer};
use cx_record::tell;
use cx_secrets::Masked;
use cx_store::{PartRef, Segment, SegmentBuilder, SegmentEntry};
use cx_text::{Encoding, Source};
use cx_workspace::{ModelChoice, Workspace};

use crate::progress::Progress;
use crate::terms::Analyser;

/// A smaller file comes too quickly to be worth a word.
const NOTABLE_BYTES: u64 = 1_000_000;

/// The name of the model that the workspace's table is to come from.
pub fn chosen(workspace: &Workspace) -> String {
    ModelChoice::read(workspace).ok().and_then(|choice| choice.model).unwrap_or_else(|| DEFAULT_MODEL.name.to_owned())
}

/// Runs `install`, showing its downloads.
pub fn with_progress<T>(model: Model<'_>, install: impl FnOnce(cx_embed::Progress<'_>) -> T) -> T {
    let bar = RefCell::new(None);
    install(&|transfer| match transfer {
        Transfer::Starts { bytes } if bytes >= NOTABLE_BYTES => {
            bar.take();
            tell("cx-index", &format!("getting the model {} ({} MB, once)", model.name, bytes / 1_000_000));
            bar.replace(Some(Progress::bytes("downloading", bytes)));
        }
        Transfer::Starts { .. } => drop(bar.take()),
        Transfer::Brings { bytes } => bar.borrow().iter().for_each(|bar| bar.advance(bytes)),
    })
}

/// Makes the table of a model that the user has just named. A folder is read again, as it may have changed.
pub fn install_table(name: &str) -> Result<()> {
    let model = Model { name };
    if model.is_folder() || model.table().is_none() {
        with_progress(model, |progress| cx_embed::install_table(model, progress))
            .with_context(|| format!("cannot use the model {name}, so the index keeps the one it had"))?;
    }
    Ok(())
}

/// The index is whole without a model, so a failure is only reported.
pub fn install_if_missing(workspace: &Workspace, name: &str) {
    if let Err(error) = ModelChoice::read(workspace) {
        tell("cx-index", &format!("{error:#}"));
    }
    let model = Model { name };
    if model.table().is_some() {
        return;
    }
    if let Err(error) = with_progress(model, |progress| cx_embed::install_table(model, progress))
        && !error.is::<cx_embed::Offline>()
    {
        let remedy = "cx-sem ranks by words and structure until `cx-index` can get it; CX_OFFLINE=1 stops it trying";
        tell("cx-index", &format!("no model: {error:#}. {remedy}"));
    }
}

pub fn embed_segment(
    root: &Path,
    folder: &Path,
    table: &Table,
    encoding: Encoding,
    segment: &Segment,
    entry: &SegmentEntry,
) -> Result<PartRef> {
    let width = cx_embed::packed::width(table.dimensions());
    let mut vectors = vec![0; segment.chunk_count() * width];
    let mut analyser = Analyser::new(Some(table));
    for (doc, file) in entry.live(segment) {
        let path = segment.path(doc);
        // A file that has changed since is about to be indexed again.
        let bytes = cx_disk::read_regular(&cx_record::path::locate(root, path), file.bytes.into())
            .ok()
            .filter(|bytes| cx_store::content_hash(bytes, encoding) == file.hash);
        let Some(decoded) = bytes.and_then(|bytes| cx_text::decode(path, &bytes, encoding)) else { continue };
        let source = Source::new(Masked::new(path, decoded.text).text);
        let own = analyser.vectors(&source, &segment.outline(file)?, segment.chunks(file)?);
        vectors[file.chunks().start * width..][..own.len()].copy_from_slice(&own);
    }
    SegmentBuilder::write_vectors(folder, &vectors)
}
