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
mod prelude;
mod tree;

use cx_facts::{Body, Outline};
use cx_language::Lang;
use cx_record::path::name_of;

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
    let builder = match languages::reader(lang, path) {
        Some(Reader::Code(extractor)) => return extractor.extract(lang, text),
        Some(Reader::Outline(outline)) => outline(text),
        Some(Reader::Keys(format)) => keys::outline(format, path, text),
        None => None,
    };
    // A file with nothing to list stays plain text.
    let mut facts = builder.filter(|builder| !builder.defs.is_empty()).map(builder::Builder::finish);
    if let Some(file) = languages::BUILD_FILE_READERS.iter().find_map(|read| read(name_of(path), text)) {
        file.add_to(&mut facts.get_or_insert_default().0);
    }
    facts
}
