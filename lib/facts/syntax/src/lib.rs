//! From source code to facts. This is the only crate with grammars.
//!
//! A language's extractor walks the syntax tree of a file and tells a builder what it finds. Everything that is
//! particular to a language is in its folder under `languages/`.
//!
//! Internal to cx: the API may change in any release.

mod build_file;
mod builder;
mod conditions;
mod extractor;
mod keys;
mod languages;
mod markup;
mod prelude;
mod routes;
mod tree;

use cx_facts::{Body, Outline};
use cx_language::Lang;
use cx_record::path::name_of;

use builder::Builder;
use languages::Reader;

pub use tree::use_fast_allocator;

/// Larger files are plain text.
pub const MAX_PARSED_BYTES: usize = 4 << 20;

/// Enough for the extractors to recurse through the deepest tree that they are given.
pub const STACK_BYTES: usize = 256 << 20;

/// Whether cx reads the uses of names in a language, and not just its definitions.
pub fn has_grammar(lang: Lang) -> bool {
    matches!(languages::reader(lang, ""), Some(Reader::Code(_)))
}

/// The facts of a file. There are none if cx cannot read its language, or it is past the limits of size or time.
/// Call this on a thread with [`STACK_BYTES`] of stack.
pub fn extract(path: &str, lang: Lang, text: &str) -> Option<(Outline, Body)> {
    if text.len() > MAX_PARSED_BYTES {
        return None;
    }
    if let Some((embedded, extractor)) = languages::template(lang, path, text) {
        let (outline, body) = extractor.extract(path, embedded, text)?;
        return Some((Outline { embedded: Some(embedded), ..outline }, body));
    }
    // A file with nothing to list stays plain text.
    let listed = |builder: Option<Builder<'_>>| builder.filter(|builder| !builder.defs.is_empty()).map(Builder::finish);
    let mut facts = match languages::reader(lang, path) {
        Some(Reader::Code(extractor)) => extractor.extract(path, lang, text),
        Some(Reader::Outline(outline)) => listed(outline(text)),
        Some(Reader::Keys(format)) => listed(keys::outline(format, path, text)),
        None => None,
    };
    if let Some(file) = languages::BUILD_FILE_READERS.iter().find_map(|read| read(name_of(path), text)) {
        file.add_to(&mut facts.get_or_insert_default().0);
    }
    facts
}
