//! Python: modules are files below some source folder, and whatever a module imports it also offers.

mod models;
mod modules;

use cx_language::conventions::frameworks::ROW;

use crate::ecosystems::{Ecosystem, PIP};
use crate::prelude::*;

static LIBRARY: Library = Library::new(include_str!("library.txt"));
static PROFILE: Profile = Profile {
    predeclared: BUILTINS,
    unnamed_modules: Some(&["__init__"]),
    operators: &[
        (Operator::Element, "__iter__"),
        (Operator::Element, "__aiter__"),
        (Operator::Index, "__getitem__"),
        (Operator::Enter, "__enter__"),
        (Operator::Enter, "__aenter__"),
        (Operator::Call, "__call__"),
        (Operator::Construct, "__init__"),
    ],
    is_dynamic: true,
    capitals_construct: true,
    ..Profile::new(&LIBRARY)
};

const BUILTINS: &str = include_str!("builtins.txt");

pub struct Python;

/// The last of the imports that always runs hides those before it.
fn in_force<'a>(imports: impl Iterator<Item = &'a Import>) -> Vec<&'a Import> {
    let mut imports: Vec<_> = imports.collect();
    imports.split_off(imports.iter().rposition(|import| !import.flags.has(Flags::CONDITIONAL)).unwrap_or(0))
}

impl Python {
    fn global<'a>(&self, r: &Resolver<'a>, file: FileId, scope: Option<DefId>, name: &'a str) -> Option<Meaning<'a>> {
        let (imports, defs) = (in_force(r.imports(file, scope, name)), r.defs_in(file, scope, name));
        let imported = || imports.iter().map(|import| r.meaning(file, import.value));
        if defs.iter().any(|def| r.def(*def).kind.is_callable() || r.def(*def).kind.is_type()) {
            let is_conditional = imports.iter().any(|import| import.flags.has(Flags::CONDITIONAL));
            let rivals = is_conditional.then(imported).into_iter().flatten();
            return Some(r.any_of(Meaning::of(defs).into_iter().chain(rivals)));
        }
        // A fallback such as `except ImportError: x = None` must not hide the import.
        let imported = r.any_of(imported());
        if imported.is_inside() {
            return Some(imported);
        }
        Meaning::of(defs).or(imported.known()).or_else(|| self.through_wildcards(r, file, scope, name))
    }

    fn through_wildcards<'a>(
        &self,
        r: &Resolver<'a>,
        file: FileId,
        scope: Option<DefId>,
        name: &'a str,
    ) -> Option<Meaning<'a>> {
        let mut found = Vec::new();
        // A later import replaces what an earlier one brought.
        for import in Vec::from_iter(r.imports(file, scope, "")).into_iter().rev() {
            if let Some(meaning) = r.member(self, &r.value(file, import.value), name, Space::Any).inside() {
                found.insert(0, meaning);
                if !import.flags.has(Flags::CONDITIONAL) {
                    break;
                }
            }
        }
        r.any_of(found).known()
    }
}

impl Rules for Python {
    fn ecosystem(&self) -> Option<&'static Ecosystem> {
        Some(&PIP)
    }

    fn profile(&self) -> &Profile {
        &PROFILE
    }

    fn name<'a>(&self, r: &Resolver<'a>, used: NameUse<'a>) -> Meaning<'a> {
        let NameUse { file, scope, name, .. } = used;
        // In a class body a name means a member only once that is defined, so `x = x` and `x: x` look outside.
        let is_global = || r.imports(file, None, name).next().is_some() || !r.defs_in(file, None, name).is_empty();
        let in_class = scope
            .filter(|_| !is_global() && LIBRARY.function(name).is_none())
            .and_then(|_| self.global(r, file, scope, name));
        let is_unresolved_import = || r.imports(file, None, name).next().is_some();
        in_class.or_else(|| self.global(r, file, None, name)).unwrap_or_else(|| match name {
            _ if is_unresolved_import() => Meaning::Unknown,
            _ if is_listed(BUILTINS, name) => Meaning::outside(name),
            _ => r.unfound(name),
        })
    }

    fn module<'a>(&self, r: &Resolver<'a>, file: FileId, spelling: &'a str) -> Meaning<'a> {
        modules::find(r, file, spelling)
    }

    fn in_module<'a>(&self, r: &Resolver<'a>, module: &Module, name: &'a str, _: Space) -> Meaning<'a> {
        let own = if let Module::File(file) = module { self.global(r, *file, None, name) } else { None };
        own.or_else(|| Meaning::any_module(modules::submodule(r.index, module, name))).unwrap_or_default()
    }

    /// A keyword argument is a field only of a class without a constructor of its own.
    fn key<'a>(&self, r: &Resolver<'a>, file: FileId, callee: &Value<'a>, name: &'a str) -> Option<Meaning<'a>> {
        if let Value::Builtin(ROW, _) = callee {
            return Some(models::field(r, file, &callee.arg(0), name));
        }
        let is_data_class =
            matches!(callee, Value::Type(_)) && r.constructors(&r.instance(self, callee, Values::default())).is_empty();
        let field = is_data_class.then(|| r.member(self, callee, name, Space::Value).inside()).flatten();
        Some(field.unwrap_or_else(|| if callee.is_known() { Meaning::outside(name) } else { r.unfound(name) }))
    }

    fn members<'a>(&self, r: &Resolver<'a>, def: DefRef, args: &Values<'a>, name: &'a str) -> Vec<Hit<'a>> {
        let own = r.own_members(def, args, name);
        if own.is_empty() && r.registered_names(def).next().is_some() {
            models::reverse_relations(r, def, name)
        } else {
            own
        }
    }

    fn fallback_member<'a>(&self, r: &Resolver<'a>, used: MemberUse<'_, 'a>) -> Option<Meaning<'a>> {
        models::implied_member(r, used)
    }

    fn other_names(&self, r: &Resolver<'_>, def: DefRef) -> Vec<String> {
        let is_of_model = r.parent(def).is_some_and(|class| r.registered_names(class).next().is_some());
        Vec::from_iter((is_of_model && r.def(def).kind == Kind::Field).then(|| format!("{}_id", r.name_of(def))))
    }

    /// Those of `Generic[...]`, or else the type variables in the bases.
    fn implied_type_params(&self, r: &Resolver<'_>, def: DefRef) -> Vec<Param> {
        let mut params = Vec::new();
        let mut bases = r.values(def.file, &r.def(def).supers).to_vec();
        bases.sort_by_key(|base| !matches!(base, Value::Builtin("Generic" | "Protocol", _)));
        for arg in bases.iter().filter(|_| r.def(def).kind == Kind::Class).flat_map(Value::args) {
            if let Value::Param(param) = arg
                && !params.contains(param)
            {
                params.push(*param);
            }
        }
        params
    }
}
