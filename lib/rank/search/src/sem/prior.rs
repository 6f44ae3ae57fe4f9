//! What speaks for or against a file or a definition whatever the query, unless the query asks for such things.

use cx_facts::Flags;
use cx_language::conventions::keywords::ENTRY_POINT;
use cx_rank::search::{FileFeature as Feature, SEARCH};
use cx_rank::{Features, WORDS};
use cx_record::path::{folder_of, stem_of};
use cx_record::{Area, Kind};
use cx_resolver::DefRef;
use cx_store::{FileId, Index};
use cx_text::{classify::is_changelog, companions};

use super::matcher::words_of;
use super::query::Query;
use crate::side_code::{is_side_folder, is_test_double};

/// A vector in which only the features `Test` and `Area` are measured.
pub fn area_features(index: &Index, query: &Query, file: FileId) -> Features<Feature> {
    let prior = &SEARCH.prior;
    let area = index.info(file).area;
    let is_asked_for = query.asks_for.contains(&area);
    let mut features = Features::default();
    match area {
        Area::Source => {}
        Area::Test if query.seeks_tests => features[Feature::Test] = prior.sought_test,
        Area::Test => features[Feature::Test] = if is_asked_for { prior.mentioned_test } else { 1.0 },
        _ if is_asked_for => features[Feature::Area] = prior.asked_area,
        Area::Doc if is_changelog(index.path(file)) => features[Feature::Area] = prior.changelog,
        Area::Generated | Area::Vendored => features[Feature::Area] = prior.generated,
        Area::Doc | Area::Config => features[Feature::Area] = 1.0,
    }
    features
}

/// Measures the features that come from the file's path and outline.
pub fn add_shape_features(index: &Index, query: &Query, file: FileId, features: &mut Features<Feature>) {
    let path = index.path(file);
    features[Feature::Aside] = aside(query, path);
    features[Feature::Depth] = (path.matches('/').count() as f32).ln_1p();
    features[Feature::LongName] = ((words_of(companions::topic(path)).count().max(1) as f32 + 1.0) / 2.0).ln();

    let defs = &index.outline(file).defs;
    let bodiless = Flags::DECLARATION | Flags::LOCAL | Flags::IMPLIED;
    let functions = defs.iter().filter(|def| def.kind.is_callable() && !def.flags.has(bodiless));
    let has_code = defs.iter().any(|def| def.is_symbol() && !def.flags.has(Flags::IMPLIED));
    let units = if has_code { functions.count() } else { index.info(file).chunk_count as usize };
    features[Feature::Substance] = (units as f32).ln_1p() / 5.0;
}

fn aside(query: &Query, path: &str) -> f32 {
    let is_asked_for = |folder: &str| query.words().any(|(_, word)| word.len() > 2 && folder.starts_with(word));
    let lies_in = |is_kind: fn(&str) -> bool| folder_of(path).split('/').any(|it| is_kind(it) && !is_asked_for(it));
    let reasons = [
        (lies_in(is_side_folder), 1.0),
        (lies_in(|folder| WORDS.paths.internal_folders.has(folder)), SEARCH.prior.internal_folder),
        (is_test_double(stem_of(path)) && !query.words().any(|(_, word)| is_test_double(word)), 1.0),
        (stem_of(path) == ENTRY_POINT && !is_asked_for(ENTRY_POINT), SEARCH.prior.entry_file),
    ];
    reasons.into_iter().filter(|(applies, _)| *applies).map(|(_, value)| value).fold(0.0, f32::max)
}

/// How likely a search is to be after a definition, from 0 to 1.
pub fn prominence(index: &Index, def: DefRef) -> f32 {
    let factors = &SEARCH.prominence;
    let found = def.get(index);
    product([
        (!found.kind.is_callable() && !found.kind.is_type(), factors.data),
        (index.outline(def.file).inherits(def.id, Flags::TEST | Flags::DEPRECATED), factors.test_or_deprecated),
        (found.kind == Kind::Method && found.flags.has(Flags::DECLARATION), factors.declared_method),
        (found.flags.has(Flags::ALIAS), factors.alias),
    ])
}

/// How surely a query that has this definition's name means it, from 0 to 1.
pub fn exactness(index: &Index, def: DefRef) -> f32 {
    let factors = &SEARCH.exactness;
    let found = def.get(index);
    let is_function = matches!(found.kind, Kind::Function | Kind::Method | Kind::Macro);
    product([
        (is_function, factors.function),
        (!is_function && !found.kind.is_type(), factors.data),
        (!found.flags.has(Flags::PUBLIC) || found.flags.has(Flags::LOCAL | Flags::IMPLIED), factors.hidden),
        (found.flags.has(Flags::DECLARATION | Flags::ALIAS), factors.declaration),
    ])
}

/// The product of the factors that apply.
fn product(factors: [(bool, f32); 4]) -> f32 {
    factors.into_iter().filter(|(applies, _)| *applies).map(|(_, factor)| factor).product()
}
