//! Terms under which the index files a source file, so that a resolver finds it without a scan.

use cx_record::Kind;

use crate::def::Def;
use crate::expr::{Expr, ExprId, NameId, Registry};
use crate::import::ImportKind;
use crate::outline::Outline;
use cx_text::words;

/// Files whose area depends on who uses them.
pub const DOUBTFUL_AREA: &str = "area:doubtful";

/// Files with bytes that do not fit their encoding.
pub const MISREAD: &str = "text:misread";

/// Tables with too many identifiers to list each as [`unranked`].
pub const UNLISTED_WORDS: &str = "text:unlisted";

/// The start of every key that [`unranked`] gives.
pub const UNRANKED: &str = "unranked:";

/// Files with an import that holds in their whole project.
pub const PROJECT_WIDE_IMPORTS: &str = "imports:project";

/// Files that say something about HTTP routes.
pub const ROUTING: &str = "routing";

/// Build files that map the spellings of imports to files.
pub const ALIASES: &str = "build:aliases";

/// Build files that name the source folders of their package.
pub const SOURCE_FOLDERS: &str = "build:sources";

/// Build files that list dependencies.
pub const DEPENDENCIES: &str = "build:dependencies";

/// Files that make something known to a framework as `name`.
pub fn registered(registry: Registry, name: &str) -> String {
    format!("registered:{}:{name}", registry as u8)
}

/// Files that have an identifier with this compound where it does not count as a search term, as in an import.
pub fn unranked(compound: &str) -> String {
    format!("{UNRANKED}{compound}")
}

/// Files that define `name` directly in `owner`, which is empty for the top level.
pub fn member(owner: &str, name: &str) -> String {
    format!("{owner}.{name}")
}

/// Files whose name, up to its last dot, is `stem`.
pub fn stem(stem: &str) -> String {
    format!("stem:{stem}")
}

/// Files directly in a folder called `name`.
pub fn folder(name: &str) -> String {
    format!("folder:{name}")
}

/// Files that declare the package `name`, and build files that describe it.
pub fn package(name: &str) -> String {
    format!("package:{name}")
}

/// Files that declare a package inside `name`, as `a.b.c` is inside `a`.
pub fn outer_package(name: &str) -> String {
    format!("outer:{name}")
}

/// Build files whose library is called `name`, unlike their package.
pub fn library(name: &str) -> String {
    format!("library:{name}")
}

/// Files with an `impl` block for a type called `name`.
pub fn implements_for(name: &str) -> String {
    format!("impl:{name}")
}

/// Files with a type that lists a supertype called `name`. That is empty for one that is not written as a name.
pub fn subtype_of(name: &str) -> String {
    format!("super:{name}")
}

/// Files with an interface that has a method called `name`.
pub fn required(name: &str) -> String {
    format!("required:{name}")
}

/// The last name of a written type, or else an empty one.
fn written_name(outline: &Outline, written: ExprId) -> &str {
    let Some(Expr::Instance { of, .. }) = outline.exprs.get(written.index()) else { return "" };
    match outline.exprs.get(of.index()) {
        Some(Expr::Name { name, .. } | Expr::Member { name, .. }) => outline.name(*name),
        _ => "",
    }
}

/// Files that spell out the acronym `letters` as `words`.
pub fn acronym(letters: &str, words: &str) -> String {
    format!("acronym:{letters}={words}")
}

/// The key for a name of three to five plain words.
pub fn acronym_of(name: &str) -> Option<String> {
    let parts: Vec<_> = words::identifiers(name).flat_map(words::parts).collect();
    let is_plain = |part: &String| part.len() > 2 && part.bytes().all(|byte| byte.is_ascii_lowercase());
    let initials = || String::from_iter(parts.iter().map(|part| &part[..1]));
    ((3..=5).contains(&parts.len()) && parts.iter().all(is_plain)).then(|| acronym(&initials(), &parts.join(" ")))
}

/// Every key that an outline gives rise to.
pub fn of(outline: &Outline) -> impl Iterator<Item = String> {
    let defs = outline.defs().filter_map(|(id, def)| match def.kind {
        Kind::Impl => Some(implements_for(outline.name(def.name))),
        _ => def.is_symbol().then(|| member(outline.owner_name(id), outline.name(def.name))),
    });
    let package = (outline.package != NameId::NONE).then(|| package(outline.name(outline.package)));
    let own_package = outline.name(outline.package);
    let outer = own_package.match_indices('.').map(|(at, _)| outer_package(&own_package[..at]));
    let imports_widely = outline.imports.iter().any(|import| import.kind == ImportKind::ProjectWide);
    let registrations = outline.registrations.iter().map(|one| registered(one.registry, outline.name(one.name)));
    let of_build = outline.build.iter().flat_map(|build| {
        [
            (ALIASES, !build.aliases.is_empty()),
            (SOURCE_FOLDERS, !build.source_folders.is_empty()),
            (DEPENDENCIES, !build.dependencies.is_empty()),
        ]
    });
    let marks = of_build.chain([(PROJECT_WIDE_IMPORTS, imports_widely)]).filter(|(_, holds)| *holds);
    let library = outline.build.as_ref().and_then(|build| build.library.as_ref()?.name.as_deref()).map(library);
    let marks = marks.map(|(key, _)| key.to_owned());
    defs.chain(of_hierarchy(outline)).chain(package).chain(outer).chain(library).chain(registrations).chain(marks)
}

/// The keys for the supertypes that an outline's types list, and for the methods of its interfaces.
fn of_hierarchy(outline: &Outline) -> impl Iterator<Item = String> {
    let supertypes = outline.defs.iter().flat_map(|def| &def.supers);
    let supertypes = supertypes.map(|&written| subtype_of(written_name(outline, written)));
    let is_in_interface = |def: &&Def| def.parent.is_some_and(|parent| outline.def(parent).kind == Kind::Interface);
    let methods = outline.defs.iter().filter(|def| def.kind == Kind::Method).filter(is_in_interface);
    supertypes.chain(methods.map(|def| required(outline.name(def.name))))
}
