//! Ties declarations to definitions, as a linker would if it knew which files are built together.

use std::sync::Arc;

use cx_record::path::stem_of;
use rustc_hash::FxHashMap;

use super::peers::{self, Peers};
use super::{includes, macro_namespaces};
use crate::paths::distance;
use crate::prelude::*;

/// Only definitions of one class can be one symbol.
#[derive(PartialEq)]
enum Class {
    Function,
    Object,
    Type,
    Other(Kind),
}

fn class(def: &Def) -> Class {
    match def.kind {
        kind if kind.is_callable() => Class::Function,
        kind if kind.is_type() => Class::Type,
        Kind::Variable | Kind::Field | Kind::Constant => Class::Object,
        kind => Class::Other(kind),
    }
}

pub fn is_declaration(index: &Index, def: DefRef) -> bool {
    def.get(index).flags.has(Flags::DECLARATION)
}

pub fn is_c_family(index: &Index, def: DefRef) -> bool {
    matches!(index.info(def.file).code, Lang::C | Lang::Cpp | Lang::ObjectiveC)
}

/// Whether another file could use it by declaring it.
pub fn is_linked(index: &Index, def: DefRef) -> bool {
    let found = def.get(index);
    let is_member = found.parent.is_some_and(|parent| index.outline(def.file).def(parent).kind.is_type());
    found.flags.has(Flags::PUBLIC) && !is_member && matches!(class(found), Class::Function | Class::Object)
}

/// The namespaces and classes that a name must be qualified with, outermost first.
pub fn scope_path(index: &Index, def: DefRef) -> Vec<&str> {
    let (outline, found) = (index.outline(def.file), def.get(index));
    // In C a struct is a scope for its fields only.
    if index.info(def.file).code == Lang::C && found.kind != Kind::Field {
        return Vec::new();
    }
    let mut path = Vec::new();
    for (nth, outer) in outline.lineage(def.id).map(|id| outline.def(id)).enumerate() {
        if nth == 0 {
            path.push(outline.name(outer.owner));
        } else if !outer.flags.has(Flags::UNSCOPED) {
            let is_nameless = outer.name == NameId::NONE && outer.owner == NameId::NONE && outer.kind.is_type();
            path.extend([if is_nameless { "{}" } else { outline.name(outer.name) }, outline.name(outer.owner)]);
        }
    }
    path.retain(|name| !name.is_empty());
    path.reverse();
    if found.kind == Kind::Module && found.flags.has(Flags::IMPLIED) {
        path.splice(..0, macro_namespaces::around_use_of_macro(index, def));
    } else if found.kind != Kind::Macro {
        path.splice(..0, macro_namespaces::around(index, def.file, Some(found.at)));
    }
    path
}

/// A type as far as its spelling tells it from others, without qualifiers.
pub fn spelling(outline: &Outline, id: ExprId) -> String {
    let all = |parts: &[ExprId]| parts.iter().map(|part| spelling(outline, *part)).collect::<Vec<_>>().join(",");
    match outline.exprs.get(id.index()) {
        Some(Expr::Name { name, .. } | Expr::Member { name, .. }) => outline.name(*name).to_owned(),
        Some(Expr::Def(def)) => outline.name(outline.def(*def).name).to_owned(),
        Some(Expr::Instance { of, .. }) => spelling(outline, *of),
        Some(Expr::Apply { of, args }) => format!("{}<{}>", spelling(outline, *of), all(args)),
        Some(Expr::Builtin { name, args }) => format!("{}{}", outline.name(*name), all(args)),
        Some(Expr::Function { params, .. } | Expr::Tuple(params)) => format!("({})", all(params)),
        _ => String::new(),
    }
}

/// Whether two namesakes could declare the same thing.
fn agree(index: &Index, one: DefRef, other: DefRef) -> bool {
    let (first, second) = (one.get(index), other.get(index));
    let is_local = |def: DefRef| index.outline(def.file).inherits(def.id, Flags::LOCAL);
    if class(first) != class(second) || first.kind == Kind::TypeParameter || is_local(one) || is_local(other) {
        return one == other;
    }
    let is_plain_field = |def: &Def| def.kind == Kind::Field && def.owner == NameId::NONE;
    if is_plain_field(first) && is_plain_field(second) {
        return (one.file, first.parent) == (other.file, second.parent);
    }
    // The members of different specialisations have the same path.
    let holder = |def: DefRef| {
        let outline = index.outline(def.file);
        let holder = outline.def(def.get(index).parent?);
        matches!(holder.kind, Kind::Class | Kind::Struct).then(|| spelling(outline, holder.value))
    };
    if holder(one).zip(holder(other)).is_some_and(|(ours, theirs)| ours != theirs) {
        return false;
    }
    let (ours, theirs) = (scope_path(index, one), scope_path(index, other));
    // Of the qualifiers in `void a::B::f() {}` only the last is kept.
    let abbreviates = |def: &Def, short: &[&str], full: &[&str]| {
        def.owner != NameId::NONE
            && short.split_last().is_some_and(|(owner, outer)| full.last() == Some(owner) && full.starts_with(outer))
    };
    let is_template = |def: &Def| matches!(def.kind, Kind::Class | Kind::Struct);
    let is_overloadable = (first.kind.is_callable() || is_template(first) && is_template(second))
        && [one, other].iter().all(|def| index.info(def.file).code != Lang::C);
    let signature = |def: DefRef| spelling(index.outline(def.file), def.get(index).value);
    (ours == theirs || abbreviates(first, &ours, &theirs) || abbreviates(second, &theirs, &ours))
        && (!is_overloadable || signature(one) == signature(other))
}

/// The first usual one of the alternatives under `#if` in one file, or the first declaration where that has no definition.
fn first_in_file(index: &Index, def: DefRef, peers: &Peers) -> DefRef {
    let own = [&peers.definitions, &peers.declarations].map(|defs| peers::in_file(defs, def.file));
    let mut alike = own.into_iter().flatten().copied().filter(|other| agree(index, def, *other));
    let Some(first) = alike.next() else { return def };
    let is_usual = |other: &DefRef| !other.get(index).flags.has(Flags::UNUSUAL);
    if is_usual(&first) {
        first
    } else {
        alike.find(|other| is_usual(other) && !is_declaration(index, *other)).unwrap_or(first)
    }
}

/// What `def` declares or is an alternative of. There are several where the evidence does not choose.
fn targets(index: &Index, def: DefRef, peers: &Peers) -> Vec<DefRef> {
    let own = first_in_file(index, def, peers);
    if is_open(index, own) { bodies(index, own, &peers.definitions) } else { vec![own] }
}

/// A definition, with those that the other branches of an `#if` in its file have in its place.
fn with_alternatives(index: &Index, def: DefRef) -> Vec<DefRef> {
    let is_conditional = |def: &DefRef| def.get(index).flags.has(Flags::CONDITIONAL);
    if !is_conditional(&def) {
        return vec![def];
    }
    let peers = peers::of(index, def, true);
    let others = peers.definitions.iter().copied().filter(|other| *other != def && is_conditional(other));
    std::iter::once(def).chain(others.filter(|other| agree(index, def, *other))).collect()
}

/// Whether its definition is to be looked for in other files. The typedef of an opaque struct is all that its users see.
fn is_open(index: &Index, def: DefRef) -> bool {
    is_declaration(index, def) && !def.get(index).flags.has(Flags::ALIAS)
}

/// The struct that `typedef struct tag tag;` speaks of.
pub fn tagged(r: &Resolver<'_>, typedef: DefRef) -> Vec<DefRef> {
    let is_tag = |def: &DefRef| is_c_family(r.index, *def) && !r.def(*def).flags.has(Flags::ALIAS);
    let tags: Vec<_> = r.namesakes(r.name_of(typedef)).iter().copied().filter(is_tag).collect();
    bodies(r.index, typedef, &tags)
}

/// The nearest definitions that a declaration can reach; itself if there are none.
fn bodies(index: &Index, def: DefRef, namesakes: &[DefRef]) -> Vec<DefRef> {
    let is_companion = |other: DefRef| stem_of(index.path(other.file)) == stem_of(index.path(def.file));
    let is_static = !def.get(index).flags.has(Flags::PUBLIC) && def.get(index).parent.is_none();
    let is_reachable = |other: DefRef| {
        let is_public = other.get(index).flags.has(Flags::PUBLIC) || includes::is_header(index, other.file);
        is_public && !is_static || is_static && includes::names(index, other.file, def.file)
    };
    let remoteness = |other: &DefRef| {
        let (is_elsewhere, shared, _) = distance(index, def.file, other.file);
        let knows = includes::names(index, other.file, def.file) || includes::names(index, def.file, other.file);
        (is_elsewhere, !(knows && is_companion(*other)), shared, !knows, index.info(other.file).area)
    };
    let is_definition = |other: &DefRef| !is_declaration(index, *other) && agree(index, def, *other);
    let mut found: Vec<_> = namesakes.iter().copied().filter(is_definition).filter(|def| is_reachable(*def)).collect();
    found.sort_by_key(|other| (other.file, other.get(index).flags.has(Flags::UNUSUAL)));
    found.dedup_by_key(|other| other.file);
    let nearest = found.iter().map(remoteness).min();
    found.retain(|other| Some(remoteness(other)) == nearest);
    if found.is_empty() { vec![def] } else { found }
}

/// The definitions that a use of `def` leads to.
pub fn definitions(r: &Resolver<'_>, def: DefRef) -> Vec<DefRef> {
    let work = || {
        let own = first_in_file(r.index, def, &peers::of(r.index, def, true));
        let found =
            if is_open(r.index, own) { targets(r.index, def, &peers::of(r.index, def, false)) } else { vec![own] };
        Meaning::of(found.into_iter().flat_map(|def| with_alternatives(r.index, def))).unwrap_or_default()
    };
    let found: Vec<_> = r.remember_about_def(def, "definitions", work).hits().iter().map(|hit| hit.def).collect();
    if found.is_empty() { vec![def] } else { found }
}

/// The declaration that has a function's default arguments, and a method's place in its class.
pub fn prototype(r: &Resolver<'_>, def: DefRef) -> DefRef {
    let is_in_class = r.parent(def).is_some_and(|parent| r.def(parent).kind.is_type());
    if is_in_class || is_declaration(r.index, def) {
        return def;
    }
    let declares = |other: &DefRef| agree(r.index, def, *other) && definitions(r, *other).contains(&def);
    let work =
        || Meaning::of(peers::of(r.index, def, false).declarations.iter().copied().find(declares)).unwrap_or_default();
    r.remember_about_def(def, "prototype", work).hits().first().map_or(def, |hit| hit.def)
}

/// All that is one symbol with `def`, definitions first.
pub fn declarations(index: &Index, def: DefRef) -> Vec<DefRef> {
    let found = def.get(index);
    if !found.is_symbol() {
        return vec![def];
    }
    let is_plain_field = found.kind == Kind::Field && found.owner == NameId::NONE && !found.flags.has(Flags::STATIC);
    let is_confined = is_plain_field || matches!(found.kind, Kind::Macro | Kind::Variant);
    let peers = peers::of(index, def, is_confined);
    let symbols = peers.symbols.get_or_init(|| symbols_among(index, &peers));
    symbols.get(&def).map_or_else(|| vec![def], |symbol| symbol.to_vec())
}

fn symbols_among(index: &Index, peers: &Peers) -> FxHashMap<DefRef, Arc<[DefRef]>> {
    let mut by_main = FxHashMap::<_, Vec<_>>::default();
    let mut namespaces: Vec<DefRef> = Vec::new();
    for &def in peers.definitions.iter().chain(&peers.declarations) {
        let main = if def.get(index).kind == Kind::Module {
            let first = namespaces.iter().copied().find(|first| agree(index, def, *first));
            namespaces.extend(first.is_none().then_some(def));
            first.unwrap_or(def)
        } else {
            targets(index, def, peers)[0]
        };
        by_main.entry(main).or_default().push(def);
    }
    let mut symbols = FxHashMap::default();
    for (main, members) in by_main {
        let symbol: Arc<[_]> =
            std::iter::once(main).chain(members.iter().copied().filter(|def| *def != main)).collect();
        symbols.extend(members.into_iter().map(|def| (def, symbol.clone())));
    }
    symbols
}
