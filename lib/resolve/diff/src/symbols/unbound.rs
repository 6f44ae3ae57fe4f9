//! Names that a change unbinds without removing a symbol: locals, nested functions, imports and implicit members.
//!
//! Nearly every change has some, so they get a record only where something may still depend on them.

use cx_facts::{Def, DefId, Expr, ExprId, Facts, Flags, NameId, Ref};
use cx_record::path::name_of;
use cx_record::{Kind, Role};
use rustc_hash::{FxHashMap, FxHashSet};

use super::file_diff::FileDiff;
use super::implicit_members;
use super::version::Version;

pub struct Unbound {
    /// From the outermost container down to its own.
    pub names: Vec<String>,
    pub role: Role,
    pub kind: Option<Kind>,
    /// In the old version.
    pub line: u32,
}

/// What one version of a file binds, and what it leaves to other files.
struct Names<'a> {
    facts: Facts<'a>,
    /// The names of its imports, and of its definitions at the top level.
    bound: FxHashSet<&'a str>,
    /// The offsets of the bare names that nothing in the file binds.
    free: FxHashMap<&'a str, Vec<u32>>,
}

impl<'a> Names<'a> {
    fn of(version: &'a Version) -> Self {
        let facts = Facts { outline: &version.outline, body: &version.body };
        let imported = facts.outline.imports.iter().map(|import| import.alias);
        let defined = facts.outline.defs.iter().filter(|def| def.parent.is_none()).map(|def| def.name);
        let bound: FxHashSet<_> = imported.chain(defined).map(|name| facts.name(name)).collect();
        let mut free = FxHashMap::<_, Vec<_>>::default();
        for used in &facts.body.refs {
            if is_bare_name(facts, used) && !bound.contains(facts.name(used.name)) {
                free.entry(facts.name(used.name)).or_default().push(used.at);
            }
        }
        Self { facts, bound, free }
    }

    /// The variables, parameters and definitions inside functions, each with its offset.
    fn locals(&self) -> impl Iterator<Item = (u32, &'a str, Kind)> {
        let facts = self.facts;
        let variables = facts.body.locals.iter().map(|local| (local.at, local.name, local.kind));
        let nested = facts.outline.defs.iter().filter(|def| def.flags.has(Flags::LOCAL));
        let nested = nested.filter(|def| !matches!(def.kind, Kind::Method | Kind::Field));
        variables
            .chain(nested.map(|def| (def.at, def.name, def.kind)))
            .map(move |(at, name, kind)| (at, facts.name(name), kind))
    }

    /// The qualified name of the outermost function around an offset, or of the field that holds one.
    fn function_at(&self, offset: u32) -> Option<Vec<&'a str>> {
        let outline = self.facts.outline;
        let is_function = |id: &DefId| !outline.def(*id).kind.is_container();
        outline.around(outline.enclosing(offset)).filter(is_function).last().map(|id| outline.qualified(id))
    }
}

fn is_bare_name(facts: Facts<'_>, used: &Ref) -> bool {
    let (shared, own) = (&facts.outline.exprs, &facts.body.exprs);
    let expr = |id: ExprId| shared.get(id.index()).or_else(|| own.get(id.index() - shared.len()));
    match expr(used.expr) {
        Some(Expr::Call { callee, .. }) => matches!(expr(*callee), Some(Expr::Name { .. })),
        other => matches!(other, Some(Expr::Name { .. })),
    }
}

pub fn in_file(file: &FileDiff) -> Vec<Unbound> {
    let (old, new) = (Names::of(&file.old), Names::of(&file.new));
    let mut found = locals(file, &old, &new);
    found.extend(imports(file, &old, &new));
    for member in implicit_members::removed(file) {
        let names = member.qualified_name(&file.old).into_iter().map(str::to_owned).collect();
        let line = file.old.source.line_of(member.at);
        found.push(Unbound { names, role: Role::Definition, kind: Some(member.kind), line });
    }
    let mut seen = FxHashSet::default();
    found.retain(|unbound| seen.insert(unbound.names.clone()));
    found
}

/// The edited locals whose names the new version still uses, with nothing to bind them.
fn locals(file: &FileDiff, old: &Names<'_>, new: &Names<'_>) -> Vec<Unbound> {
    let mut found = Vec::new();
    for (at, name, kind) in old.locals() {
        let line = file.old.source.line_of(at);
        let Some(uses) = new.free.get(name).filter(|_| file.is_edited(line)) else { continue };
        let mut users = uses.iter().filter_map(|&at| new.function_at(at));
        let user = if old.free.contains_key(name) {
            // A name that was free before counts only in the function that bound it. That function may still bind it
            // further down, for a closure to use.
            let binder = old.function_at(at);
            let is_still_bound = new.locals().any(|(at, other, _)| other == name && new.function_at(at) == binder);
            users.find(|user| !is_still_bound && Some(user) == binder.as_ref())
        } else {
            users.next()
        };
        if let Some(user) = user {
            let names = user.into_iter().chain([name]).map(str::to_owned).collect();
            found.push(Unbound { names, role: Role::Definition, kind: Some(kind), line });
        }
    }
    found
}

/// The imports that are gone, though the file passed them on or still uses their names.
fn imports(file: &FileDiff, old: &Names<'_>, new: &Names<'_>) -> Vec<Unbound> {
    let modules = &file.new.lang.spec().modules;
    // A wildcard may bring the name now, and some scripts have wildcards that they do not write.
    let has_wildcard = new.facts.outline.imports.iter().any(|import| import.alias == NameId::NONE)
        || modules.implicit_imports_ending.is_some_and(|ending| file.path.ends_with(ending));
    let is_package_file = modules.package_file == Some(name_of(&file.path));
    let mut found = Vec::new();
    for import in &old.facts.outline.imports {
        let name = old.facts.name(import.alias);
        let was_passed_on = (is_package_file || import.flags.has(Flags::PUBLIC)) && import.scope.is_none();
        let is_missed = if name.is_empty() {
            was_passed_on && !file.new.source.text().contains(file.old.source.slice(import.start, import.end))
        } else {
            let is_still_used = new.free.contains_key(name) && !has_wildcard;
            // A definition has a record of its own.
            let is_defined = |def: &Def| def.name == import.alias && def.parent.is_none();
            (was_passed_on || is_still_used)
                && !new.bound.contains(name)
                && !old.facts.outline.defs.iter().any(is_defined)
        };
        if is_missed {
            let names = vec![if name.is_empty() { "*" } else { name }.to_owned()];
            found.push(Unbound { names, role: Role::Import, kind: None, line: file.old.source.line_of(import.start) });
        }
    }
    found
}
