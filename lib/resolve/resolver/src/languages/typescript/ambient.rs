//! What a project declares for every file: in `declare global`, in a `.d.ts` script, or as an addition to a library's type.

use super::TypeScript;
use crate::paths::distance;
use crate::prelude::*;

/// Whether a file neither imports nor exports anything.
pub fn is_script(r: &Resolver<'_>, file: FileId) -> bool {
    let outline = r.outline(file);
    outline.imports.is_empty() && !outline.defs.iter().any(|def| def.parent.is_none() && def.flags.has(Flags::PUBLIC))
}

fn is_ambient(r: &Resolver<'_>, def: DefRef) -> bool {
    r.index.info(def.file).code.mixes_with(Lang::TypeScript)
        && (r.def(def).flags.has(Flags::GLOBAL) || r.index.path(def.file).ends_with(".d.ts") && is_script(r, def.file))
}

/// The global `name`, from the nearest file that declares it.
pub fn global<'a>(r: &Resolver<'a>, file: FileId, name: &'a str, space: Space) -> Option<Meaning<'a>> {
    let declared_in = |home: FileId| {
        let defs = r.defs_in(home, None, name).into_iter();
        Meaning::of(defs.filter(|def| is_ambient(r, *def) && TypeScript.fits(r.def(*def), space)))
    };
    let homes = r.files_defining(name);
    let found = homes.iter().filter_map(|&home| Some((home, declared_in(home)?)));
    found.min_by_key(|(home, _)| distance(r.index, file, *home)).map(|(_, meaning)| meaning)
}

/// The members that ambient interfaces add to the type or the global object `owner`.
pub fn added_members<'a>(r: &Resolver<'a>, owner: &str, name: &'a str) -> Vec<Hit<'a>> {
    let interfaces: &[&str] = match owner {
        "" => &[],
        "window" | "self" => &["Window"],
        "env" => &["ProcessEnv", "ImportMetaEnv"],
        _ => &[owner],
    };
    let mut added = Vec::new();
    for &interface in interfaces {
        let is_added = |member: &DefRef| {
            let holder = r.parent(*member).filter(|holder| r.def(*holder).kind == Kind::Interface);
            holder.is_some_and(|holder| r.name_of(holder) == interface && is_ambient(r, holder))
        };
        let homes = r.files_with(keys::member(interface, name));
        added.extend(homes.iter().flat_map(|&home| DefRef::named(r.index, home, name)).filter(is_added).map(Hit::from));
    }
    added
}
