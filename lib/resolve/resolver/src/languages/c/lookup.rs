//! Finds what a name means: in classes, then in namespaces from the inside out, among the files that are included.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::{LIBRARY, includes, linkage, macro_namespaces};
use crate::paths::distance;
use crate::prelude::*;

/// How well a definition suits the way that its name is used; lower is better. The grammar cannot always tell a
/// type from a value, so either stands in for the other.
fn misfit(r: &Resolver<'_>, def: DefRef, space: Space) -> Option<u8> {
    let found = r.def(def);
    let is_type = found.kind.is_type() || found.kind == Kind::Module;
    match (found.kind, space) {
        (Kind::Constructor, _) => None,
        (Kind::Macro, Space::Macro | Space::Callable) | (_, Space::Any) => Some(0),
        (Kind::Macro, _) if matches!(r.expr(def.file, found.value), Expr::Function { .. }) => Some(2),
        (Kind::Macro, _) => Some(0),
        (_, Space::Macro) => None,
        // A name by itself is in this space when it is a tag.
        (_, Space::Key) => is_type.then_some(u8::from(found.flags.has(Flags::ALIAS))),
        (_, Space::Type) => Some(u8::from(!is_type)),
        _ => Some(u8::from(is_type)),
    }
}

/// By their qualified name.
#[derive(Default)]
struct Candidates(Cache<String, Rc<[DefRef]>>);

/// The definitions called `name` directly in a namespace, in any file.
fn candidates<'a>(r: &Resolver<'a>, namespace: &[&str], name: &'a str) -> Rc<[DefRef]> {
    let is_there = |def: &DefRef| {
        linkage::is_c_family(r.index, *def)
            && (r.def(*def).kind != Kind::Field && r.def(*def).owner == NameId::NONE)
            && !r.outline(def.file).inherits(def.id, Flags::LOCAL)
            && linkage::scope_path(r.index, *def) == namespace
    };
    let work = |_: &_| r.namesakes(name).iter().copied().filter(is_there).collect();
    r.caches.of_language::<Candidates>().0.get(format!("{}::{name}", namespace.join("::")), work)
}

/// Those of `defs`, which are in the order of their files, that `context` includes.
fn visible_from(r: &Resolver<'_>, context: FileId, defs: &[DefRef]) -> Vec<DefRef> {
    if defs.is_empty() {
        return Vec::new();
    }
    let visible = includes::visible(r, context);
    if defs.len() <= visible.len() {
        return defs.iter().copied().filter(|def| visible.contains(&def.file)).collect();
    }
    let mut found: Vec<_> = visible.iter().flat_map(|&file| super::peers::in_file(defs, file)).copied().collect();
    found.sort();
    found
}

/// The definitions behind the declarations that suit best.
fn choose<'a>(r: &Resolver<'a>, from: Option<FileId>, mut found: Vec<DefRef>, space: Space) -> Option<Meaning<'a>> {
    let best = found.iter().filter_map(|def| misfit(r, *def, space)).min()?;
    found.retain(|def| misfit(r, *def, space) == Some(best));
    let is_typedef = |def: &DefRef| r.def(*def).flags.has(Flags::ALIAS);
    if space == Space::Key && is_typedef(&found[0]) {
        return Meaning::of(linkage::tagged(r, found[0]));
    }
    if found.iter().any(is_typedef) {
        found.retain(|def| is_typedef(def) || !r.def(*def).kind.is_type());
    }
    if let Some(from) = from {
        let is_own = |def: &DefRef| def.file == from && !r.def(*def).flags.has(Flags::DECLARATION);
        let is_overload = |def: &DefRef| r.rules(from).profile().has_overloads && r.def(*def).kind.is_callable();
        // A macro may be defined after the uses of a function that it is named like.
        let is_macro = |def: &DefRef| r.def(*def).kind == Kind::Macro;
        if found.iter().any(|def| is_own(def) && !is_overload(def) && (!is_macro(def) || found.iter().all(is_macro))) {
            found.retain(|def| def.file == from);
        }
        found.sort_by_cached_key(|def| {
            let is_indirect = !includes::names(r.index, from, def.file);
            (def.file != from, is_indirect, r.def(*def).kind == Kind::Macro, distance(r.index, from, def.file))
        });
    }
    if r.def(found[0]).kind == Kind::Module {
        found.truncate(1);
    }
    // A type that is complete here needs no guess at what its forward declarations mean.
    let is_complete = |def: &DefRef| r.def(*def).kind.is_type() && !r.def(*def).flags.has(Flags::DECLARATION);
    if found.iter().any(is_complete) {
        found.retain(|def| !r.def(*def).flags.has(Flags::DECLARATION));
    }
    let mut seen = FxHashSet::default();
    Meaning::of(found.into_iter().flat_map(|def| linkage::definitions(r, def)).filter(|def| seen.insert(*def)))
}

/// The namespace that the inside of `scope` is, or lies in.
fn path_inside<'a>(r: &Resolver<'a>, file: FileId, scope: Option<DefId>) -> Vec<&'a str> {
    let Some(def) = scope.map(|id| DefRef { file, id }) else { return Vec::new() };
    let mut path = linkage::scope_path(r.index, def);
    let is_namespace = r.def(def).kind == Kind::Module && !r.def(def).flags.has(Flags::UNSCOPED);
    path.extend(Some(r.name_of(def)).filter(|name| is_namespace && !name.is_empty()));
    path
}

/// What the `using` declarations of `file` bring into a namespace; or the directives, if `alias` is empty.
fn usings<'a>(r: &Resolver<'a>, file: FileId, namespace: &[&str], alias: &str) -> Vec<Meaning<'a>> {
    let outline = r.outline(file);
    let is_wanted = |import: &&Import| {
        outline.name(import.alias) == alias
            && !import.flags.has(Flags::LOCAL)
            && !matches!(r.expr(file, import.value), Expr::Module(_))
            && path_inside(r, file, import.scope) == namespace
    };
    outline.imports.iter().filter(is_wanted).filter_map(|import| r.meaning(file, import.value).known()).collect()
}

/// A member of the classes around `scope`. Also gives the namespace to go on from.
fn in_classes<'a>(
    r: &Resolver<'a>,
    mut scope: Option<DefRef>,
    name: &'a str,
    space: Space,
) -> (Option<Meaning<'a>>, Vec<&'a str>) {
    const MAX_NESTING: usize = 32;
    for _ in 0..MAX_NESTING {
        let Some(def) = scope else { break };
        let (found, rules) = (r.def(def), r.rules(def.file));
        if found.kind == Kind::Module {
            return (None, path_inside(r, def.file, Some(def.id)));
        }
        if found.kind.is_type() && (rules.profile().has_overloads || found.kind == Kind::Enum) {
            let member = r.member(rules, &r.this_of(def), name, if space == Space::Key { Space::Type } else { space });
            let suits = |meaning: &Meaning<'a>| {
                meaning.hits().iter().all(|hit| match space {
                    Space::Key => r.def(hit.def).kind.is_type() && !r.def(hit.def).flags.has(Flags::ALIAS),
                    Space::Type => r.def(hit.def).kind != Kind::Method,
                    _ => true,
                })
            };
            if let Some(member) = member.inside().filter(suits) {
                return (Some(member), Vec::new());
            }
        }
        // What is defined apart from its class or namespace sees that from the inside.
        let owner = r.meaning(def.file, found.owner_expr);
        scope = owner.hits().first().map(|hit| hit.def).or_else(|| r.parent(def));
        if scope.is_none() {
            return (None, macro_namespaces::around(r.index, def.file, Some(found.at)));
        }
    }
    (None, Vec::new())
}

pub fn unqualified<'a>(r: &Resolver<'a>, used: NameUse<'a>) -> Meaning<'a> {
    let NameUse { file, scope, name, space } = used;
    let (member, mut path) = in_classes(r, scope.map(|id| DefRef { file, id }), name, space);
    // A use has no offset here, so at the top of a file it sees into the namespace that a macro opens there.
    if path.is_empty() {
        path = macro_namespaces::around(r.index, file, None);
    }
    let namespaces = || (0..=path.len()).rev().map(|length| &path[..length]);
    let declared_in = |context: FileId, namespace: &[&str]| {
        choose(r, Some(file), visible_from(r, context, &candidates(r, namespace, name)), space)
    };
    let own = |namespace| declared_in(file, namespace).or_else(|| usings(r, file, namespace, name).into_iter().next());
    let directed = |namespace| {
        let mut opened = usings(r, file, namespace, "").into_iter();
        opened.find_map(|opened| r.member(r.rules(file), &r.value_of(opened), name, space).inside())
    };
    let used_in_headers = || {
        let mut files = r.index.files_with(Field::Used, name);
        let visible = includes::visible(r, file);
        files.retain(|other| visible.contains(other));
        namespaces().find_map(|namespace| files.iter().find_map(|&other| usings(r, other, namespace, name).pop()))
    };
    let from_includer = || {
        let mut contexts = includes::contexts(r, file).skip(1);
        contexts.find_map(|context| namespaces().find_map(|namespace| declared_in(context, namespace)))
    };
    let found = member.or_else(|| namespaces().find_map(own)).or_else(|| namespaces().find_map(directed));
    if r.namesakes(name).is_empty() {
        return found.unwrap_or_else(|| standard(name));
    }
    let found = found.or_else(|| r.rules(file).profile().has_overloads.then(used_in_headers)?).or_else(from_includer);
    found.unwrap_or_else(|| undeclared(r, file, name))
}

/// A name that the workspace defines, but that nothing declares which `file` is known to include.
fn undeclared<'a>(r: &Resolver<'a>, file: FileId, name: &'a str) -> Meaning<'a> {
    let is_linked = |def: &DefRef| linkage::is_c_family(r.index, *def) && linkage::is_linked(r.index, *def);
    if name == "std" || LIBRARY.function(name).is_some() {
        standard(name)
    } else if includes::has_missing(r, file) || r.namesakes(name).iter().any(is_linked) {
        Meaning::Unknown
    } else {
        // The build may force a header on the file.
        r.unfound(name)
    }
}

fn standard(name: &str) -> Meaning<'_> {
    if name == "std" {
        Meaning::module(Module::Named(name.into()))
    } else {
        LIBRARY.member("std", &Values::default(), name)
    }
}

/// `namespace::name`
pub fn qualified<'a>(r: &Resolver<'a>, namespace: &str, name: &'a str, space: Space) -> Meaning<'a> {
    let path: Vec<_> = namespace.split("::").filter(|part| !part.is_empty()).collect();
    let mut found = candidates(r, &path, name).to_vec();
    // A project only specialises what the standard library defines.
    if namespace == "std" && found.iter().all(|def| r.index.info(def.file).area != cx_record::Area::Source) {
        return standard(name);
    }
    let is_shared = |def: &DefRef| includes::is_header(r.index, def.file);
    if found.iter().any(is_shared) {
        found.retain(is_shared);
    }
    let used = || {
        let files = r.index.files_with(Field::Used, name).into_iter();
        files.filter(|&file| includes::is_header(r.index, file)).find_map(|file| usings(r, file, &path, name).pop())
    };
    choose(r, None, found, space).or_else(used).unwrap_or_else(|| match path[..] {
        [] | ["std", ..] => standard(name),
        _ => Meaning::outside(name),
    })
}
