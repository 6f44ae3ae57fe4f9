//! Parses single files, for the index and for the queries that read installed dependencies.

use anyhow::{Result, anyhow};
use cx_facts::{Body, Outline};
use cx_language::Lang;

/// A fault in one extractor must not cost the whole index or answer: the file is then plain text.
pub fn extract(path: &str, lang: Lang, text: &str) -> Option<(Outline, Body)> {
    std::panic::catch_unwind(|| cx_syntax::extract(path, lang, text)).ok().flatten()
}

/// Parses what a query sends on stdin, until that ends.
pub fn serve_outlines() -> Result<()> {
    let server =
        std::thread::Builder::new().stack_size(cx_syntax::STACK_BYTES).spawn(|| cx_store::serve_outlines(extract))?;
    server.join().map_err(|_| anyhow!("the parser stopped"))?
}
