//! The imports that a module no longer serves, after it lost a wildcard or its default export.

use std::collections::BTreeSet;

use cx_facts::Expr;
use cx_record::Confidence;
use cx_record::path::{folder_of, name_of, stem_of};
use cx_store::FileId;

use super::paths::Spelled;
use cx_resolver::resolver::{Meaning, Module, Resolver, Value};

/// `lost` is `*` or `default`.
pub fn unserved(r: &Resolver<'_>, module: FileId, lost: &str) -> Vec<Spelled> {
    let (index, path) = (r.index, r.index.path(module));
    let words = [stem_of(path), name_of(folder_of(path))].into_iter().filter(|word| !word.is_empty());
    let mut files = BTreeSet::from_iter(words.flat_map(|word| index.files_that_may_hold(word.as_bytes())));
    files.retain(|&file| cx_resolver::rules::are_compatible(index.info(file).lang, index.info(module).lang));
    // What `module.exports` is given is the default as well.
    let has_whole = index.outline(module).imports_as("export=").next().is_some();
    let mut unserved = Vec::new();
    for file in files {
        let outline = index.outline(file);
        for import in &outline.imports {
            let Expr::Member { of, name, .. } = r.expr(file, import.value) else { continue };
            let is_of_module = r.value(file, *of) == Value::Module(Module::File(module));
            if is_of_module
                && (outline.name(*name) == lost && !has_whole || r.meaning(file, import.value) == Meaning::Unknown)
            {
                let statement = index.source(file).slice(import.start, import.end);
                let alias = super::in_text::occurrences(statement, outline.name(import.alias)).next();
                unserved.push((file, import.start + alias.unwrap_or(0), Confidence::Likely));
            }
        }
    }
    unserved
}
