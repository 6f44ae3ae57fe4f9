//! Where Scala looks for a name: each template around it and its imports, then the file's imports and packages.

use super::Scala;
use crate::languages::java::{interop, packages};
use crate::prelude::*;

pub fn subpackage(package: &str, name: &str) -> Module {
    Module::Named(if package.is_empty() { name.into() } else { format!("{package}.{name}").into() })
}

/// Keeps the class where both it and its companion are found, since the companion is reached through it.
pub fn without_companions<'a>(r: &Resolver<'a>, mut hits: Vec<Hit<'a>>) -> Vec<Hit<'a>> {
    let is_class = |def: DefRef| matches!(r.def(def).kind, Kind::Class | Kind::Trait | Kind::Enum);
    if hits.iter().any(|hit| is_class(hit.def) && !interop::is_object(r, hit.def)) {
        hits.retain(|hit| !interop::is_object(r, hit.def));
    }
    hits
}

fn select<'a>(r: &Resolver<'a>, hits: impl IntoIterator<Item = Hit<'a>>, space: Space) -> Option<Meaning<'a>> {
    let mut hits = without_companions(r, hits.into_iter().filter(|hit| Scala.fits(r.def(hit.def), space)).collect());
    if space == Space::Type && hits.iter().any(|hit| !interop::is_object(r, hit.def)) {
        hits.retain(|hit| !interop::is_object(r, hit.def));
    }
    // Of a value and a method with one name, a call means the method.
    let suits = |hit: &Hit<'a>| {
        let def = r.def(hit.def);
        (def.kind.is_callable() && !def.flags.has(Flags::PROPERTY)) == (space == Space::Callable)
    };
    if matches!(space, Space::Value | Space::Callable) && hits.iter().any(suits) {
        hits.retain(suits);
    }
    Meaning::of(hits)
}

/// A member that the workspace defines, of a package, an object or any other value.
pub fn member<'a>(r: &Resolver<'a>, of: &Value<'a>, name: &'a str, space: Space) -> Option<Meaning<'a>> {
    if let Value::Module(Module::Named(package)) = of {
        return in_package(r, package, name, space, None);
    }
    let nested = || {
        let class = interop::class_named(of)?;
        let types = r.own_members(class, &[], name).into_iter().filter(|hit| r.def(hit.def).kind.is_type());
        select(r, types, space)
    };
    let found = r.member(&Scala, of, name, space).inside();
    let found = found.or_else(|| interop::member_of_object(r, of, name, space)).or_else(nested)?;
    select(r, found.hits().iter().cloned(), space)
}

/// A top-level definition, a member of the package's object, or a package inside it.
pub fn in_package<'a>(
    r: &Resolver<'a>,
    package: &str,
    name: &'a str,
    space: Space,
    from: Option<FileId>,
) -> Option<Meaning<'a>> {
    let in_package_object = || {
        let (outer, own) = package.rsplit_once('.').unwrap_or(("", package));
        let mut objects = packages::in_package(r, outer, own, None).into_iter();
        let object = objects.find(|def| r.def(*def).kind == Kind::Module)?;
        member(r, &Value::object(object), name, space)
    };
    let inner_package = || {
        let is_known = !r.files_with(keys::package(&format!("{package}.{name}"))).is_empty();
        (is_known && !matches!(space, Space::Type | Space::Callable))
            .then(|| Meaning::module(subpackage(package, name)))
    };
    let defs = packages::in_package(r, package, name, from);
    select(r, defs.into_iter().map(Hit::from), space).or_else(in_package_object).or_else(inner_package)
}

/// What the imports of one scope bring: those that name it, before the wildcards from the last up.
fn imported<'a>(r: &Resolver<'a>, used: NameUse<'a>) -> Option<Meaning<'a>> {
    let NameUse { file, scope, name, space } = used;
    let named = r.imports(file, scope, name).find_map(|import| match r.meaning(file, import.value) {
        Meaning::Defs(hits) => select(r, hits, space),
        other => other.known(),
    });
    // Were every path's first name sought in all wildcards, each of them would wait for all others.
    if named.is_some() || space == Space::Key && !name.starts_with(char::is_uppercase) {
        return named;
    }
    let is_hidden = |wildcard: &Import| {
        r.imports(file, scope, name)
            .any(|import| import.kind == ImportKind::Exclusion && import.start == wildcard.start)
    };
    let wildcards: Vec<_> = r.imports(file, scope, "").filter(|wildcard| !is_hidden(wildcard)).collect();
    wildcards.iter().rev().find_map(|import| member(r, &r.value(file, import.value), name, space))
}

pub fn find<'a>(r: &Resolver<'a>, used: NameUse<'a>) -> Option<Meaning<'a>> {
    let NameUse { file, scope, name, space } = used;
    let outline = r.outline(file);
    let in_template = |id: DefId| {
        let this = r.this_of(DefRef { file, id });
        member(r, &this, name, space).or_else(|| imported(r, NameUse { scope: Some(id), ..used }))
    };
    let templates = outline.around(scope);
    let in_outer_packages = || {
        let chained = outline.imports.iter().rev();
        let mut chained = chained.filter(|import| import.kind == ImportKind::OuterPackage);
        chained.find_map(|import| member(r, &r.value(file, import.value), name, space))
    };
    templates
        .filter(|&id| outline.def(id).kind.is_container())
        .find_map(in_template)
        .or_else(|| select(r, r.defs_in(file, None, name).into_iter().map(Hit::from), space))
        .or_else(|| imported(r, NameUse { scope: None, ..used }))
        .or_else(|| in_package(r, packages::package_of(r, file), name, space, Some(file)))
        .or_else(in_outer_packages)
}
