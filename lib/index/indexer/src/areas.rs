//! Settles the area of fakes, stubs and test helpers by who uses them.
//!
//! Their names only raise the question. Source that uses one makes it source, and use by tests alone makes it a test.
//! The workspace's settings have the last word on any file.

use std::cell::LazyCell;
use std::collections::BTreeMap;
use std::path::Path;

use cx_facts::{Def, Flags, NameId, Outline, keys};
use cx_language::Lang;
use cx_record::path::{folder_of, name_of, stem_of};
use cx_record::{Area, Kind};
use cx_store::{Field, FileId, Index, Lookup, Part};
use cx_text::classify::{is_test_word, may_be_test_helper};
use cx_text::words;
use cx_workspace::Config;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::ignores;

/// Of a file's own names, this many are looked up.
const MAX_NAMES: usize = 12;

/// Each file whose area differs from what its name and text suggest, in order.
pub fn corrections(index: &Index) -> Vec<(FileId, Area)> {
    let doubtful = index.files_with(Field::Key, keys::DOUBTFUL_AREA);
    let by_users = doubtful.iter().copied().zip(all_by_users(index, &doubtful));
    let mut areas: BTreeMap<_, _> = by_users.filter_map(|(file, area)| Some((file, area?))).collect();
    areas.retain(|file, area| *area != index.info(*file).area);
    let workspace = index.workspace();
    if !workspace.config.areas.is_empty() {
        let area_of = configured(&workspace.folder, &workspace.config);
        areas.extend(index.files().filter_map(|file| Some((file, area_of(&index.workspace_path(file))?))));
    }
    areas.into_iter().collect()
}

/// Gives the area that the settings of the workspace in `folder` have for a path from there.
pub fn configured(folder: &Path, config: &Config) -> impl Fn(&str) -> Option<Area> + use<> {
    let with_rules = |(area, patterns): &(Area, Vec<String>)| {
        Some((*area, ignores::rules(folder, patterns.iter().map(String::as_str))?))
    };
    let areas = Vec::from_iter(config.areas.iter().filter_map(with_rules));
    move |path| {
        areas.iter().find(|(_, rules)| rules.matched_path_or_any_parents(path, false).is_ignore()).map(|it| it.0)
    }
}

/// For each of `files`, whose area must be doubtful, the area that its users give it.
pub fn all_by_users(index: &Index, files: &[FileId]) -> Vec<Option<Area>> {
    let doubtful = index.files_with(Field::Key, keys::DOUBTFUL_AREA);
    index.will_read(files.iter().copied(), &[Part::Outline]);
    let names =
        files.iter().flat_map(|&file| leading_names(index.outline(file)).into_iter().map(move |def| (file, def.name)));
    let names = names.map(|(file, name)| index.outline(file).name(name));
    index.will_look_up(names.flat_map(|name| [Field::Used, Field::Defined].map(|field| Lookup::term(field, name))));
    files.par_iter().map(|&file| by_users(index, file, &doubtful)).collect()
}

/// The doubtful files whose users may have changed, since `changed` files with these `words` have come or gone.
pub fn affected<'a>(index: &Index, changed: &[FileId], words: impl Iterator<Item = &'a str>) -> Vec<FileId> {
    let words = FxHashSet::from_iter(words);
    let defines_any = Lookup::Any(words.iter().map(|word| Lookup::term(Field::Defined, word)).collect());
    let is_doubtful = Lookup::term(Field::Key, keys::DOUBTFUL_AREA);
    let namesakes = index.files_for(&Lookup::All(vec![is_doubtful.clone(), defines_any]));
    index.will_read(namesakes.iter().copied(), &[Part::Outline]);
    let has_word = |file: &FileId| {
        let outline = index.outline(*file);
        leading_names(outline).iter().any(|def| words.contains(outline.name(def.name)))
    };
    let mut files = index.files_for(&is_doubtful);
    files.retain(|file| changed.contains(file) || namesakes.binary_search(file).is_ok() && has_word(file));
    files
}

/// The names by whose uses a file is judged.
fn leading_names(outline: &Outline) -> Vec<&Def> {
    let mut defs: Vec<_> = top_names(outline).collect();
    defs.sort_by_key(|def| (!def.flags.has(Flags::PUBLIC), !def.kind.is_callable() && !def.kind.is_type()));
    defs.truncate(MAX_NAMES);
    defs
}

fn top_names(outline: &Outline) -> impl Iterator<Item = &Def> {
    let is_top = |def: &&Def| def.parent.is_none() && def.owner == NameId::NONE && def.kind != Kind::Module;
    outline.defs.iter().filter(|def| def.is_symbol() && !def.flags.has(Flags::LOCAL | Flags::IMPLIED)).filter(is_top)
}

/// Whether its area depends on its users: by its path, or because most of what it defines is named for tests.
pub fn depends_on_users(path: &str, lang: Lang, area: Area, outline: &Outline) -> bool {
    let names: Vec<_> = top_names(outline).map(|def| outline.name(def.name)).collect();
    let for_tests = names.iter().filter(|name| words::parts(name).iter().any(|part| is_test_word(part))).count();
    // Nothing outside its package can use such a file, so tests that use it alone are the whole story.
    let is_private = lang.package_is_folder() && top_names(outline).all(|def| !def.flags.has(Flags::PUBLIC));
    let is_helper = is_private && (stem_of(path).contains("helper") || stem_of(path).contains("util"));
    !names.is_empty()
        && (may_be_test_helper(path, area) || area == Area::Source && (2 * for_tests > names.len() || is_helper))
}

/// The area that the users of `file` give it. Files whose own area is `doubtful` have no say. `None` if nothing uses it.
fn by_users(index: &Index, file: FileId, doubtful: &[FileId]) -> Option<Area> {
    let outline = index.outline(file);
    let modules = [name_of(folder_of(index.path(file))), stem_of(index.path(file))];
    let importers = LazyCell::new(|| modules.map(|module| index.files_with(Field::Used, module)));
    let imports_file = |user: FileId| importers.iter().any(|files| files.binary_search(&user).is_ok());

    let mut verdict = None;
    for def in leading_names(outline) {
        let name = outline.name(def.name);
        let mut users = index.files_with(Field::Used, name);
        users.retain(|&user| user != file && index.info(user).lang == index.info(file).lang);
        let definers = if users.is_empty() { Vec::new() } else { index.files_with(Field::Defined, name) };
        for user in users.into_iter().filter(|user| doubtful.binary_search(user).is_err()) {
            // Where several files define the name, only a neighbour's or an importer's use is sure to be of this one.
            let is_unambiguous = || match definers.len() {
                1 => true,
                0..=3 => imports_file(user) && !definers.iter().any(|&definer| are_neighbours(index, user, definer)),
                _ => false,
            };
            if !(are_neighbours(index, user, file) || def.flags.has(Flags::PUBLIC) && is_unambiguous()) {
                continue;
            }
            match index.info(user).area {
                Area::Source if !uses_only_in_tests(index, user, name) => return Some(Area::Source),
                Area::Source | Area::Test => verdict = Some(Area::Test),
                _ => {}
            }
        }
    }
    verdict
}

fn are_neighbours(index: &Index, one: FileId, other: FileId) -> bool {
    index.root_of(one) == index.root_of(other) && folder_of(index.path(one)) == folder_of(index.path(other))
}

fn uses_only_in_tests(index: &Index, user: FileId, name: &str) -> bool {
    let tests: Vec<_> = index.outline(user).defs.iter().filter(|def| def.flags.has(Flags::TEST)).collect();
    let is_in_test = |at: u32| tests.iter().any(|test| test.contains(at));
    !tests.is_empty()
        && index.body(user).refs.iter().all(|it| index.facts(user).name(it.name) != name || is_in_test(it.at))
}
