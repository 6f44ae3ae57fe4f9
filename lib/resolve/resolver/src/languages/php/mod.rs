//! PHP: every class, function and constant has one full name, which `use` and the current namespace lead to.

mod eloquent;

use cx_language::conventions::frameworks::ROW;

use crate::prelude::*;

static LIBRARY: Library = Library::new(include_str!("library.txt"));
static PROFILE: Profile = Profile {
    operators: &[(Operator::Construct, "__construct"), (Operator::Call, "__invoke"), (Operator::Index, "offsetGet")],
    is_dynamic: true,
    ..Profile::new(&LIBRARY)
};

pub struct Php;

/// The name of the namespace around `scope`, and its definition if the file has several.
fn namespace_at<'a>(r: &Resolver<'a>, file: FileId, scope: Option<DefId>) -> (&'a str, Option<DefId>) {
    let outline = r.outline(file);
    let block = scope.and_then(|scope| outline.lineage(scope).find(|&id| outline.def(id).kind == Kind::Module));
    (outline.name(block.map_or(outline.package, |id| outline.def(id).name)), block)
}

/// `define` makes a global constant wherever it is called.
fn namespace_of<'a>(r: &Resolver<'a>, def: DefRef) -> &'a str {
    if r.def(def).flags.has(Flags::GLOBAL) { "" } else { namespace_at(r, def.file, Some(def.id)).0 }
}

impl Rules for Php {
    fn profile(&self) -> &Profile {
        &PROFILE
    }

    fn name<'a>(&self, r: &Resolver<'a>, used: NameUse<'a>) -> Meaning<'a> {
        let NameUse { file, scope, name, space } = used;
        let (namespace, block) = namespace_at(r, file, scope);
        let imported = r.imports(file, block, name).find_map(|import| match r.expr(file, import.value) {
            Expr::Member { space: imported, .. } if *imported == space => Some(r.meaning(file, import.value)),
            // `use A\B` also lets `B\C` stand for `A\B\C`.
            Expr::Member { of, name, space: Space::Type } if space == Space::Any => {
                Some(r.member(self, &r.value(file, *of), r.outline(file).name(*name), space))
            }
            _ => None,
        });
        let within = |namespace: &str| r.in_module(self, &Module::Named(namespace.into()), name, space);
        let own = || {
            let defs = r.defs_in(file, block, name).into_iter();
            Meaning::of(defs.filter(|def| space != Space::Any && self.fits(r.def(*def), space)))
        };
        imported.or_else(own).unwrap_or_else(|| match space {
            Space::Any if name == "namespace" => self.module(r, file, namespace),
            Space::Any | Space::Type => within(namespace),
            _ => within(namespace).inside().unwrap_or_else(|| within("")),
        })
    }

    fn module<'a>(&self, _: &Resolver<'a>, _: FileId, spelling: &'a str) -> Meaning<'a> {
        Meaning::module(Module::Named(spelling.trim_start_matches('\\').into()))
    }

    fn in_module<'a>(&self, r: &Resolver<'a>, module: &Module, name: &'a str, space: Space) -> Meaning<'a> {
        let Module::Named(namespace) = module else { return Meaning::Unknown };
        if space == Space::Any {
            return Meaning::module(Module::Named(format!("{namespace}\\{name}").trim_start_matches('\\').into()));
        }
        let mut files = [r.files_defining(name), r.files_with(keys::member(namespace, name))].concat();
        files.retain(|&file| r.index.info(file).code == Lang::Php);
        files.sort_by_key(|&file| (r.index.info(file).area, file));
        files.dedup();
        let is_it = |def: &DefRef| {
            r.parent(*def).is_none_or(|parent| r.def(parent).kind == Kind::Module)
                && !r.def(*def).flags.has(Flags::LOCAL)
                && self.fits(r.def(*def), space)
                && namespace_of(r, *def) == &**namespace
        };
        let defs = files.into_iter().flat_map(|file| DefRef::named(r.index, file, name));
        Meaning::of(defs.filter(is_it)).unwrap_or(Meaning::outside(name))
    }

    fn fits(&self, def: &Def, space: Space) -> bool {
        match space {
            Space::Callable => def.kind.is_callable(),
            Space::Type => def.kind.is_type(),
            Space::Value | Space::Key => !def.kind.is_callable() && !def.kind.is_container(),
            Space::Any | Space::Macro => true,
        }
    }

    fn key<'a>(&self, r: &Resolver<'a>, _: FileId, of: &Value<'a>, name: &'a str) -> Option<Meaning<'a>> {
        matches!(of, Value::Builtin(ROW, _)).then(|| eloquent::relation(r, &of.arg(0), name))
    }

    fn fallback_member<'a>(&self, r: &Resolver<'a>, used: MemberUse<'_, 'a>) -> Option<Meaning<'a>> {
        eloquent::member(r, used)
    }

    fn other_names(&self, r: &Resolver<'_>, def: DefRef) -> Vec<String> {
        if r.def(def).kind == Kind::Method { eloquent::other_names(r.name_of(def)) } else { Vec::new() }
    }

    /// A property may be a relation or an attribute, which are methods.
    fn may_be_guessed(&self, def: &Def, space: Space) -> bool {
        self.fits(def, space) || def.flags.has(Flags::ACCESSOR)
    }

    fn further_supertypes<'a>(&self, r: &Resolver<'a>, def: DefRef) -> Vec<Value<'a>> {
        Vec::from_iter((r.def(def).kind == Kind::Enum).then(|| Value::Builtin("BackedEnum", Values::default())))
    }
}
