//! Elixir: every module has one full name, and a function is known by its module, its name and its arity.

use crate::prelude::*;

static LIBRARY: Library = Library::new("");
static PROFILE: Profile = Profile {
    has_overloads: true,
    predeclared: "abs apply binary_part byte_size case cond div elem exit for hd if inspect is_atom is_binary \
        is_boolean is_float is_function is_integer is_list is_map is_nil is_number is_pid is_struct is_tuple length \
        map_size match? max min put_in get_in update_in quote raise receive rem reraise round self send spawn struct \
        super tap then throw tl to_string try unless unquote with",
    ..Profile::new(&LIBRARY)
};

pub struct Elixir;

fn full_name(r: &Resolver<'_>, module: DefRef) -> String {
    r.outline(module.file).qualified(module.id).join(".")
}

fn modules_named<'a>(r: &Resolver<'a>, name: &str) -> Vec<DefRef> {
    let last = name.rsplit('.').next().unwrap_or(name);
    let namesakes = DefRef::named_in(r.index, Lang::Elixir, last);
    namesakes.filter(|def| r.def(*def).kind == Kind::Module && full_name(r, *def) == name).collect()
}

fn is_module_name(name: &str) -> bool {
    name.starts_with(char::is_uppercase)
}

impl Elixir {
    fn own<'a>(&self, r: &Resolver<'a>, module: DefRef, name: &str, space: Space) -> Option<Meaning<'a>> {
        let inside = |holder: DefRef| {
            let defs = r.defs_in(holder.file, Some(holder.id), name);
            Meaning::of(defs.into_iter().filter(|def| self.fits(r.def(*def), space)))
        };
        // `use Other` brings what that module's `__using__` defines, and those functions call each other.
        let quoted = |module: DefRef| r.defs_in(module.file, Some(module.id), "__using__").into_iter().find_map(inside);
        let of_used = || {
            let used = r.imports(module.file, Some(module.id), "").filter(|it| it.kind == ImportKind::SideEffect);
            used.filter_map(|import| Some(r.meaning(module.file, import.value).hits().first()?.def)).find_map(quoted)
        };
        inside(module).or_else(|| (space == Space::Callable).then(|| quoted(module).or_else(of_used))?)
    }

    /// `defmodule B.C` inside `A` lets `B` stand for `A.B`.
    fn nested<'a>(&self, r: &Resolver<'a>, outer: DefRef, name: &'a str) -> Option<Meaning<'a>> {
        let starts_with_it = |child: DefRef| {
            let owner = r.outline(child.file).name(r.def(child).owner);
            r.def(child).kind == Kind::Module
                && owner.split('.').next().filter(|first| !first.is_empty()).unwrap_or(r.name_of(child)) == name
        };
        r.children(outer)
            .any(starts_with_it)
            .then(|| r.in_module(self, &Module::Named(full_name(r, outer).into()), name, Space::Type))
    }
}

impl Rules for Elixir {
    fn profile(&self) -> &Profile {
        &PROFILE
    }

    /// A function that is not found may come of a macro that the module uses.
    fn name<'a>(&self, r: &Resolver<'a>, used: NameUse<'a>) -> Meaning<'a> {
        let NameUse { file, scope, name, space } = used;
        let around = r.outline(file).around(scope).map(Some).chain([None]);
        let own = scope.and_then(|id| self.own(r, DefRef { file, id }, name, space)).filter(|_| !is_module_name(name));
        let in_scope = |scope: Option<DefId>| {
            // `alias A.A` must not look for its first part through itself.
            let named = r.imports(file, scope, name).find_map(|import| r.meaning(file, import.value).known());
            if is_module_name(name) {
                return named.or_else(|| self.nested(r, DefRef { file, id: scope? }, name));
            }
            let mut wildcards =
                r.imports(file, scope, "").filter(|import| import.binds_name() && space == Space::Callable);
            named.or_else(|| {
                wildcards.find_map(|import| {
                    r.without_doubt(|| r.member(self, &r.value(file, import.value), name, space)).inside()
                })
            })
        };
        own.or_else(|| around.into_iter().find_map(in_scope)).unwrap_or_else(|| match space {
            _ if is_module_name(name) => r.in_module(self, &Module::Named("".into()), name, space),
            Space::Callable if !is_listed(PROFILE.predeclared, name) => Meaning::Unknown,
            _ => Meaning::outside(name),
        })
    }

    fn in_module<'a>(&self, r: &Resolver<'a>, module: &Module, name: &'a str, space: Space) -> Meaning<'a> {
        let Module::Named(module) = module else { return Meaning::Unknown };
        if is_module_name(name) {
            let inner = if module.is_empty() { name.to_owned() } else { format!("{module}.{name}") };
            let found = modules_named(r, &inner).into_iter().filter_map(|def| Meaning::of([def]));
            return r.any_of(found).known().unwrap_or_else(|| Meaning::module(Module::Named(inner.into())));
        }
        let found = modules_named(r, module).into_iter().filter_map(|def| self.own(r, def, name, space));
        r.any_of(found).known().unwrap_or(Meaning::outside(name))
    }

    fn module_of(&self, r: &Resolver<'_>, def: DefRef) -> Option<Module> {
        Some(Module::Named(full_name(r, def).into()))
    }

    /// A function inside a macro becomes one of each module that uses the macro.
    fn can_see(&self, _: &Index, _: FileId, _: DefRef) -> bool {
        true
    }

    fn qualifiers<'p>(&self, _: &'p str) -> Vec<&'p str> {
        Vec::new()
    }

    fn fits(&self, def: &Def, space: Space) -> bool {
        match space {
            Space::Callable => matches!(def.kind, Kind::Function | Kind::Macro) && !def.flags.has(Flags::DECLARATION),
            Space::Macro => def.kind == Kind::Constant,
            Space::Key => def.kind == Kind::Field,
            Space::Type => matches!(def.kind, Kind::Type | Kind::Module),
            Space::Value | Space::Any => true,
        }
    }
}
