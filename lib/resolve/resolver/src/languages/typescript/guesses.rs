//! Imports and names that no configuration explains: a bundler's aliases, scripts' globals, automatic imports.

use cx_record::path::{folder_of, name_of};
use cx_text::words;

use super::{TypeScript, configs, paths};
use crate::paths::{files_above, files_ending};
use crate::prelude::*;

const NODE_MODULES: &str = include_str!("modules.txt");
pub const GLOBALS: &str = include_str!("globals.txt");

/// Whether a module is one of the runtime, or of a package that a manifest asks for.
fn is_library(r: &Resolver<'_>, file: FileId, spelling: &str) -> bool {
    let package = paths::split_package(spelling).0;
    spelling.contains(':') || is_listed(NODE_MODULES, package) || configs::depends_on(r, file, package)
}

/// A module that was not found.
pub fn module<'a>(r: &Resolver<'a>, file: FileId, spelling: &'a str) -> Meaning<'a> {
    let path = paths::without_ending(spelling);
    let path = path.strip_suffix(".vue").or(path.strip_suffix(".svelte")).unwrap_or(path);
    let is_alias = spelling.starts_with(['~', '#']) || spelling.starts_with("@/");
    let is_asset = ["css", "scss", "less", "json", "svg", "png", "jpg", "gif", "webp", "wasm", "node", "html"]
        .iter()
        .any(|ending| name_of(path).rsplit_once('.').is_some_and(|(_, own)| own.starts_with(ending)));
    if is_asset || !is_alias && is_library(r, file, spelling) {
        return Meaning::outside(spelling);
    }
    r.doubt(Doubt::UNFOUND);
    if !r.guesses_modules {
        return if is_alias { Meaning::Unknown } else { Meaning::outside(spelling) };
    }
    let parts =
        path.trim_end_matches("/index").split('/').map(|part| part.trim_start_matches(['@', '~', '#', '$', '.']));
    let parts: Vec<_> = parts.filter(|part| !part.is_empty()).collect();
    // `lodash/merge` is more likely a package that no manifest names than our `merge`.
    let least = if spelling.starts_with(char::is_alphabetic) { parts.len().min(2) } else { 1 };
    let files = files_ending(r.index, file, &parts, least, "index");
    Meaning::any_module(files.into_iter().map(Module::File)).unwrap_or(if is_alias || spelling.starts_with('.') {
        Meaning::Unknown
    } else {
        Meaning::outside(spelling)
    })
}

/// A name that its file neither defines nor imports.
pub fn global<'a>(r: &Resolver<'a>, file: FileId, name: &'a str, space: Space) -> Meaning<'a> {
    if is_listed(GLOBALS, name) {
        return Meaning::outside(name);
    }
    if let Some(found) = automatic_import(r, file, name, space) {
        return found;
    }
    r.guesses_modules.then(|| lone_namesake(r, file, name, space)).flatten().unwrap_or_else(|| r.unfound(name))
}

/// What Nuxt imports by itself: the exports of the files directly in some of its folders.
fn automatic_import<'a>(r: &Resolver<'a>, file: FileId, name: &'a str, space: Space) -> Option<Meaning<'a>> {
    let index = r.index;
    let is_on_server = |file: FileId| index.path(file).starts_with("server/") || index.path(file).contains("/server/");
    let project =
        |file: FileId| ["nuxt.config.ts", "nuxt.config.js"].iter().find_map(|it| files_above(index, file, it).next());
    let homes = r.files_defining(name);
    let mut homes = homes.iter().copied().filter(|&home| {
        ["composables", "utils", "stores"].contains(&name_of(folder_of(index.path(home))))
            && is_on_server(home) == is_on_server(file)
            && project(home).is_some_and(|config| Some(config) == project(file))
    });
    homes.find_map(|home| TypeScript.defined(r, home, None, name, space, Flags::PUBLIC))
}

/// The one script that defines a name, or the one module that exports it, if no browser would have such a global.
fn lone_namesake<'a>(r: &Resolver<'a>, file: FileId, name: &'a str, space: Space) -> Option<Meaning<'a>> {
    let index = r.index;
    let is_distinctive = name.starts_with(char::is_lowercase) && words::parts(name).len() > 1;
    let is_script = |other| {
        matches!(index.info(other).code, Lang::JavaScript | Lang::TypeScript) && super::ambient::is_script(r, other)
    };
    let offered = |&other: &FileId| {
        let is_test_only = index.info(other).area == Area::Test && index.info(file).area != Area::Test;
        if is_test_only || !index.info(other).code.mixes_with(Lang::TypeScript) {
            return None;
        }
        let flags = if is_script(other) { Flags::NONE } else { is_distinctive.then_some(Flags::PUBLIC)? };
        TypeScript.defined(r, other, None, name, space, flags)
    };
    let files = r.files_defining(name);
    let mut found = files.iter().filter_map(offered);
    let only = found.next().filter(|_| found.next().is_none())?;
    // A closure may name a variable that is declared after it.
    let facts = index.facts(file);
    (!facts.body.locals.iter().any(|local| facts.name(local.name) == name)).then_some(only)
}
