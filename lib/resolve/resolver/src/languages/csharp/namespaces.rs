//! Looks names up through namespaces and using directives.

use super::partial::{arity, parts};
use super::projects::{files_with_global_usings, share_project};
use super::spelling::Spelling;
use super::{CSharp, is_static};
use crate::paths::files_above;
use crate::prelude::*;

/// A namespace around some code, with the scope of the usings that are written directly in it, if any can be.
pub struct Level {
    pub namespace: String,
    block: Option<Option<DefId>>,
}

/// What the usings of one level make visible.
#[derive(Default)]
pub struct Opened<'a> {
    pub namespaces: Vec<String>,
    pub types: Vec<Value<'a>>,
}

fn join(namespace: &str, name: &str) -> String {
    if namespace.is_empty() { name.to_owned() } else { format!("{namespace}.{name}") }
}

fn spelled_module(outline: &Outline, expr: ExprId) -> Option<&str> {
    if let Expr::Module(spelling) = outline.exprs.get(expr.index())? { Some(outline.name(*spelling)) } else { None }
}

/// The namespace declarations around a definition, outermost first, with their names as written.
fn blocks(outline: &Outline, inner: DefId) -> impl Iterator<Item = (DefId, &str)> {
    let at = outline.def(inner).at;
    let around =
        outline.defs().take(inner.index() + 1).filter(move |(_, def)| def.kind == Kind::Module && def.contains(at));
    around.filter_map(|(id, def)| Some((id, spelled_module(outline, def.value)?)))
}

pub fn namespace_of(outline: &Outline, def: DefId) -> String {
    Vec::from_iter(blocks(outline, def).map(|(_, name)| name)).join(".")
}

/// Innermost first, down to the global namespace.
pub fn levels(outline: &Outline, scope: Option<DefId>) -> Vec<Level> {
    let mut levels = vec![Level { namespace: String::new(), block: Some(None) }];
    let mut namespace = String::new();
    for (id, written) in scope.into_iter().flat_map(|scope| blocks(outline, scope)) {
        let mut names = written.split('.').peekable();
        while let Some(name) = names.next() {
            namespace = join(&namespace, name);
            levels.push(Level { namespace: namespace.clone(), block: names.peek().is_none().then_some(Some(id)) });
        }
    }
    levels.reverse();
    levels
}

/// The usings of a level that bind `alias`; if that is empty, those that open a namespace or a type.
fn usings<'a>(r: &Resolver<'a>, file: FileId, level: &Level, alias: &'a str) -> Vec<(FileId, &'a Import)> {
    let Some(scope) = level.block else { return Vec::new() };
    let mut all: Vec<_> = r.imports(file, scope, alias).map(|using| (file, using)).collect();
    if scope.is_none() && r.index.info(file).lang != Lang::CSharp {
        let shared =
            ["_Imports.razor", "_ViewImports.cshtml"].into_iter().flat_map(|name| files_above(r.index, file, name));
        all.extend(shared.flat_map(|other| r.imports(other, None, alias).map(move |using| (other, using))));
    }
    if scope.is_none() {
        for &other in files_with_global_usings(r, file).iter() {
            let global = r.imports(other, None, alias).filter(|using| using.kind == ImportKind::ProjectWide);
            all.extend(global.map(|using| (other, using)));
        }
    }
    all
}

pub fn opened<'a>(r: &Resolver<'a>, file: FileId, level: &Level) -> Opened<'a> {
    let mut opened = Opened::default();
    for (file, using) in usings(r, file, level, "") {
        let Some(written) = spelled_module(r.outline(file), using.value) else {
            opened.types.push(r.value(file, using.value));
            continue;
        };
        // Inside a namespace, the name may be relative to it or to one around it.
        let around = levels(r.outline(file), using.scope).into_iter().filter(|outer| !outer.namespace.is_empty());
        let relative = around.map(|outer| join(&outer.namespace, written)).find(|full| is_declared(r, full));
        opened.namespaces.push(relative.unwrap_or_else(|| written.to_owned()));
    }
    opened
}

fn is_declared(r: &Resolver<'_>, namespace: &str) -> bool {
    has_key(r, keys::package(namespace))
}

fn has_key(r: &Resolver<'_>, key: String) -> bool {
    r.files_with(key).iter().any(|&file| r.index.info(file).code == Lang::CSharp)
}

/// Whether the workspace declares the namespace, or one inside it.
fn exists(r: &Resolver<'_>, namespace: &str) -> bool {
    is_declared(r, namespace) || has_key(r, keys::outer_package(namespace))
}

/// The top-level types of a namespace that are spelled so, each as its main part.
fn types_in(r: &Resolver<'_>, namespace: &str, spelling: Spelling<'_>, space: Space) -> Vec<DefRef> {
    let named = |name: &str| {
        let files = r.files_defining(name);
        let files = files.iter().copied().filter(|&file| r.index.info(file).code == Lang::CSharp);
        let is_it = |def: &DefRef| {
            arity(r.index, *def) == spelling.arity && namespace_of(r.outline(def.file), def.id) == namespace
        };
        let found = files.flat_map(|file| r.defs_in(file, None, name)).filter(is_it);
        let mut found: Vec<_> = found.map(|def| parts(r, def)[0]).collect();
        found.sort();
        found.dedup();
        found
    };
    let attributes = (space == Space::Macro).then(|| named(&format!("{}Attribute", spelling.name)));
    attributes.filter(|found| !found.is_empty()).unwrap_or_else(|| named(spelling.name))
}

/// A type or a namespace directly inside `namespace`.
pub fn member<'a>(r: &Resolver<'a>, namespace: &str, text: &'a str, space: Space) -> Meaning<'a> {
    let spelling = Spelling::of(text);
    Meaning::of(types_in(r, namespace, spelling, space)).unwrap_or_else(|| {
        let inner = join(namespace, spelling.name);
        if spelling.arity == 0 && space != Space::Macro && exists(r, &inner) {
            Meaning::module(Module::Named(inner.into()))
        } else {
            Meaning::outside(spelling.in_library())
        }
    })
}

/// A name that no type around it has as a member.
pub fn lookup<'a>(
    r: &Resolver<'a>,
    file: FileId,
    scope: Option<DefId>,
    text: &'a str,
    space: Space,
) -> Option<Meaning<'a>> {
    let can_be_type = space != Space::Callable;
    let in_level = |level: &Level| {
        let own =
            can_be_type.then(|| r.in_module(&CSharp, &Module::Named(level.namespace.as_str().into()), text, space));
        let aliased = || {
            let aliases = usings(r, file, level, text);
            // In `using A = A.B` the alias does not see itself.
            let meanings = aliases.into_iter().filter_map(|(file, using)| r.meaning(file, using.value).known());
            r.any_of(meanings).known()
        };
        let imported = || {
            let Opened { namespaces, types } = opened(r, file, level);
            let namespaces = namespaces.iter().filter(|_| can_be_type);
            let mut hits = Vec::new();
            let in_namespaces = namespaces.flat_map(|namespace| types_in(r, namespace, Spelling::of(text), space));
            let in_types = types.iter().flat_map(|of| r.member(&CSharp, of, text, space).hits().to_vec());
            let in_types = in_types.filter(|hit| is_static(r.def(hit.def)));
            for hit in in_namespaces.map(Into::into).chain(in_types) {
                if !hits.contains(&hit) {
                    hits.push(hit);
                }
            }
            Meaning::of::<Hit<'a>>(hits)
        };
        own.and_then(Meaning::inside).or_else(aliased).or_else(imported)
    };
    let found = levels(r.outline(file), scope).iter().find_map(in_level)?;
    // Several projects may each have their own copy of a type.
    let is_ours = |hit: &&Hit<'a>| found.hits().len() > 1 && share_project(r, file, hit.def.file);
    Some(Meaning::of(found.hits().iter().filter(is_ours).cloned()).unwrap_or(found))
}
