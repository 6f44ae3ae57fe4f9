//! Names that a change unbinds without removing a symbol: locals, nested functions and imports.
//!
//! Nearly every change has some, so they get a record only where something may still depend on them.

use cx_facts::{DefId, Expr, ExprId, Facts, Flags, NameId, Outline, Ref};
use cx_record::path::name_of;
use cx_record::{Kind, Role};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Compared;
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
    /// By an import, or by a definition at the top level.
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
        let outline: &Outline = self.facts.outline;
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

pub fn unbound(file: &Compared) -> Vec<Unbound> {
    let (old, new) = (Names::of(&file.old), Names::of(&file.new));
    let mut found = locals(file, &old, &new);
    found.extend(imports(file, &old, &new));
    found.extend(super::offered::withdrawn(file));
    let mut seen = FxHashSet::default();
    found.retain(|unbound| seen.insert(unbound.names.clone()));
    found
}

fn locals(file: &Compared, old: &Names<'_>, new: &Names<'_>) -> Vec<Unbound> {
    let mut found = Vec::new();
    for (at, name, kind) in old.locals() {
        let line = file.old.source.line_of(at);
        let Some(uses) = new.free.get(name) else { continue };
        if !file.edits.iter().any(|edit| edit.old.contains(&line)) {
            continue;
        }
        // A name that was free before counts only in the function that bound it.
        let (binder, was_free) = (old.function_at(at), old.free.contains_key(name));
        // A closure may use a name that its function binds further down.
        let binders =
            Vec::from_iter(new.locals().filter(|local| local.1 == name).filter_map(|local| new.function_at(local.0)));
        let mut users =
            uses.iter().filter_map(|&at| new.function_at(at)).filter(|user| !was_free || !binders.contains(user));
        if let Some(user) = users.find(|user| !was_free || Some(user) == binder.as_ref()) {
            let names = user.into_iter().chain([name]).map(str::to_owned).collect();
            found.push(Unbound { names, role: Role::Definition, kind: Some(kind), line });
        }
    }
    found
}

fn imports(file: &Compared, old: &Names<'_>, new: &Names<'_>) -> Vec<Unbound> {
    // A wildcard may bring the name now, and a Gradle script has some unwritten.
    let has_wildcard =
        file.path.ends_with(".kts") || new.facts.outline.imports.iter().any(|import| import.alias == NameId::NONE);
    let mut found = Vec::new();
    for import in &old.facts.outline.imports {
        let name = old.facts.name(import.alias);
        let is_exported = import.flags.has(Flags::PUBLIC) || name_of(&file.path) == "__init__.py";
        let was_passed_on = is_exported && import.scope.is_none();
        if name.is_empty() {
            let statement = file.old.source.slice(import.start, import.end);
            if was_passed_on && !file.new.source.text().contains(statement) {
                let line = file.old.source.line_of(import.start);
                found.push(Unbound { names: vec!["*".to_owned()], role: Role::Import, kind: None, line });
            }
            continue;
        }
        let is_still_used = new.free.contains_key(name) && !has_wildcard;
        // A definition has a record of its own.
        let was_defined = || old.facts.outline.defs.iter().any(|def| def.name == import.alias && def.parent.is_none());
        if (was_passed_on || is_still_used) && !new.bound.contains(name) && !was_defined() {
            let line = file.old.source.line_of(import.start);
            found.push(Unbound { names: vec![name.to_owned()], role: Role::Import, kind: None, line });
        }
    }
    found
}
