//! The imports and names that a file reached before it moved, or before their module lost an export.

use std::collections::BTreeSet;

use cx_facts::Expr;
use cx_language::Imports;
use cx_language::conventions::files::COMPILED_ENDING;
use cx_language::conventions::keywords::WHOLE_EXPORT;
use cx_record::path::{folder_of, join, name_of, stem_of};
use cx_record::{Confidence, Kind};
use cx_resolver::{DefRef, Meaning, Module, Navigator, Resolver, Value};
use cx_store::{FileId, Index};

use super::old_path::OldPath;
use crate::leftover::Spot;
use crate::names::definitions_named;
use crate::unparsed::offsets_of;

/// The imports that `module` no longer serves. `lost` is a wildcard, or the name of the default export.
pub fn lost_with_export(r: &Resolver<'_>, module: FileId, lost: &str) -> Vec<Spot> {
    let (index, path) = (r.index, r.index.path(module));
    let words = [stem_of(path), name_of(folder_of(path))].into_iter().filter(|word| !word.is_empty());
    let mut files = BTreeSet::from_iter(words.flat_map(|word| index.files_that_may_hold(word.as_bytes())));
    files.retain(|&file| index.info(file).lang.mixes_with(index.info(module).lang));
    // A value that is exported as the whole module is the default as well.
    let has_whole = index.outline(module).imports_as(WHOLE_EXPORT).next().is_some();
    let mut spots = Vec::new();
    for file in files {
        let outline = index.outline(file);
        for import in &outline.imports {
            let Expr::Member { of, name, .. } = r.expr(file, import.value) else { continue };
            if r.value(file, *of) != Value::Module(Module::File(module)) {
                continue;
            }
            if outline.name(*name) == lost && !has_whole || r.meaning(file, import.value) == Meaning::Unknown {
                let statement = index.source(file).slice(import.start, import.end);
                let at = import.start + offsets_of(statement, outline.name(import.alias)).next().unwrap_or(0);
                spots.push(Spot { file, at, confidence: Confidence::Likely });
            }
        }
    }
    spots
}

/// What `file` reached from its `old` folder, and now does not.
pub fn lost_by_moving(navigator: &Navigator<'_>, old: &OldPath, file: FileId) -> Vec<Spot> {
    let (r, index) = (&navigator.resolver, navigator.resolver.index);
    let (old_folder, new_folder) = (folder_of(&old.path), folder_of(index.path(file)));
    if index.root_of(file) != old.root || old_folder == new_folder {
        return Vec::new();
    }
    let facts = index.facts(file);
    let mut spots = Vec::new();
    for expr in facts.outline.exprs.iter().chain(&facts.body.exprs) {
        let Expr::Module(spelling) = expr else { continue };
        let spelling = facts.name(*spelling);
        if leads_somewhere(index, file, old_folder, spelling)
            && is_lost(&r.rules(file).module(r, file, spelling))
            && !leads_somewhere(index, file, new_folder, spelling)
            && let Some(at) = index.source(file).text().find(spelling)
        {
            spots.push(Spot { file, at: at as u32, confidence: Confidence::Exact });
        }
    }
    if index.info(file).lang.spec().modules.share_folder {
        spots.extend(lost_neighbours(navigator, file, old_folder));
    }
    spots
}

/// The bare names in `file` of what is defined in its old folder.
fn lost_neighbours(navigator: &Navigator<'_>, file: FileId, old_folder: &str) -> Vec<Spot> {
    let index = navigator.resolver.index;
    let facts = index.facts(file);
    let is_neighbour = |def: &DefRef| {
        let found = def.get(index);
        found.parent.is_none() && found.kind != Kind::Method && folder_of(index.path(def.file)) == old_folder
    };
    let lost = facts.body.refs.iter().filter(|used| {
        matches!(navigator.named(file, used), Expr::Name { .. })
            && !facts.outline.imports.iter().any(|import| import.alias == used.name)
            && is_lost(&navigator.resolver.meaning(file, used.expr))
            && definitions_named(index, facts.name(used.name), index.info(file).lang).iter().any(is_neighbour)
    });
    lost.map(|used| Spot { file, at: used.at, confidence: Confidence::Likely }).collect()
}

fn is_lost(meaning: &Meaning<'_>) -> bool {
    matches!(meaning, Meaning::Unknown | Meaning::Value(Value::Outside(..)))
}

/// Whether a relative import in `file`, if it is read from `folder`, leads to something.
fn leads_somewhere(index: &Index, file: FileId, folder: &str, spelling: &str) -> bool {
    let modules = &index.info(file).lang.spec().modules;
    if !spelling.starts_with('.') && !modules.search_own_folder {
        return false;
    }
    let target = if modules.imports == Imports::Dotted {
        let names = spelling.trim_start_matches('.');
        let folders_up = (spelling.len() - names.len()).saturating_sub(1);
        join(folder, &("../".repeat(folders_up) + &names.replace('.', "/")))
    } else {
        join(folder, spelling)
    };
    let bare = target.trim_end_matches(COMPILED_ENDING);
    let mut beside = index.files_below(index.root_of(file), folder_of(&target)).map(|file| index.path(FileId(file)));
    beside.any(|path| path.strip_prefix(bare).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '/'])))
}
