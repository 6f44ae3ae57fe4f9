//! Indexes some files as for a segment, and hands each out on its own, to be published.

use anyhow::Result;
use cx_embed::Table;
use cx_store::published::NewPublishedFile;
use cx_store::{SegmentBuilder, content_hash};
use cx_text::Encoding;

use crate::files::add_file;
use crate::terms::Analyser;

/// Binary files and key files are left out.
pub fn files_to_publish<'a>(
    files: impl Iterator<Item = (&'a str, Vec<u8>)>,
    encoding: Encoding,
    table: Option<&Table>,
) -> Result<Vec<NewPublishedFile>> {
    let mut builder = SegmentBuilder::default();
    let mut analyser = Analyser::new(table);
    let mut texts = Vec::new();
    for (path, bytes) in files {
        let hash = content_hash(&bytes, encoding);
        if let Ok(source) = add_file(path, bytes, hash, encoding, &mut builder, &mut analyser)? {
            texts.push(source.text().to_owned());
        }
    }
    Ok(NewPublishedFile::all_of(&builder, texts))
}
