//! Rust: names through `use`, and members through `impl` blocks. The tree of modules is in `modules`.

mod modules;

use crate::ecosystems::{CARGO, Ecosystem};
use crate::paths::{distance, module_path};
use crate::prelude::*;

static LIBRARY: Library = Library::new(include_str!("library.txt"));
static PROFILE: Profile = Profile {
    predeclared: "Box Default Err From FromIterator Future Into Iterator None Ok Option Result Some String TryFrom TryInto Vec \
        align_of dbg drop matches size_of size_of_val todo",
    operators: &[(Operator::Index, "Output")],
    ..Profile::new(&LIBRARY)
};

pub struct Rust;

/// By the file and the name of a type.
#[derive(Default)]
struct InstalledImpls(Cache<(FileId, String), Vec<FileId>>);

/// The `impl` blocks whose type is spelled `name`, in the workspace, and in the crate of `home` if that is installed.
fn blocks_named(r: &Resolver<'_>, key: String, home: Option<FileId>, name: &str) -> Vec<DefRef> {
    let blocks = |&file: &FileId| {
        let mut ids = r.index.defs_named(file, name).to_vec();
        ids.retain(|&id| r.outline(file).def(id).kind == Kind::Impl);
        ids.sort_unstable();
        ids.into_iter().map(move |id| DefRef { file, id })
    };
    let installed = home.filter(|&home| r.index.is_installed(home)).map(|home| {
        r.caches
            .of_language::<InstalledImpls>()
            .0
            .get((home, name.to_owned()), |_| modules::installed_files_with_impl(r, home, name))
    });
    r.files_with(key).iter().chain(&installed.unwrap_or_default()).flat_map(blocks).collect()
}

/// What the block's type parameters are for `object`; `None` if it is a block of another type.
fn block_bindings<'a>(r: &Resolver<'a>, block: DefRef, object: &Value<'a>) -> Option<Bindings<'a>> {
    let target = r.declared(&block.into());
    let agree = |(wanted, given): (&Value<'a>, &Value<'a>)| {
        !matches!((wanted, given), (Value::Object(..), Value::Object(..))) || wanted.is_same_type(given)
    };
    (target.is_same_type(object) && target.args().iter().zip(object.args()).all(agree)).then(|| {
        let mut bindings = Bindings::new();
        target.args().iter().zip(object.args()).for_each(|(param, arg)| r.unify(&Rust, param, arg, &mut bindings));
        bindings
    })
}

/// Whether the trait's own file implements it for every type with certain bounds, all of which are in `lineage`.
fn has_blanket_impl<'a>(r: &Resolver<'a>, holder: DefRef, lineage: &[Value<'a>]) -> bool {
    let blocks = r.outline(holder.file).defs().filter(|(_, def)| def.kind == Kind::Impl);
    let implements_it = |block: &DefRef| matches!(r.supertypes(*block)[..], [Value::Object(it, _)] if it == holder);
    blocks.map(|(id, _)| DefRef { id, ..holder }).filter(implements_it).any(|block| {
        let Value::Param(Param::Def(any)) = r.declared(&block.into()) else { return false };
        let mut bounds = r.supertypes(any);
        bounds.retain(|bound| !matches!(bound, Value::Builtin(marker, _) if !LIBRARY.is_closed(marker)));
        !bounds.is_empty() && bounds.iter().all(|bound| lineage.iter().any(|holder| holder.is_same_type(bound)))
    })
}

/// A macro that `#[macro_use]` or `#[macro_export]` makes visible far from where it stands.
fn distant_macro<'a>(r: &Resolver<'a>, from: FileId, name: &str) -> Option<Meaning<'a>> {
    let macros = DefRef::all_named(r.index, name).filter(|def| r.def(*def).kind == Kind::Macro);
    let is_visible = |def: &DefRef| {
        let shares_crate = |root: &FileId| modules::crate_roots(r, from).contains(root);
        r.def(*def).flags.has(Flags::PUBLIC) || modules::crate_roots(r, def.file).iter().any(shares_crate)
    };
    Meaning::of(macros.filter(is_visible).min_by_key(|def| distance(r.index, from, def.file)))
}

impl Rules for Rust {
    fn ecosystem(&self) -> Option<&'static Ecosystem> {
        Some(&CARGO)
    }

    fn profile(&self) -> &Profile {
        &PROFILE
    }

    fn name<'a>(&self, r: &Resolver<'a>, used: NameUse<'a>) -> Meaning<'a> {
        let NameUse { file, scope, name, space } = used;
        let module = scope.map_or(Module::File(file), |id| Module::Inline(DefRef { file, id }));
        let is_path_start = matches!(space, Space::Type | Space::Any);
        match name {
            "self" => return Meaning::module(module),
            "crate" => {
                return r
                    .any_of(modules::crate_roots(r, file).into_iter().map(|root| Meaning::module(Module::File(root))));
            }
            _ => {}
        }
        if let Some(found) = r.in_module(self, &module, name, space).known() {
            return found;
        }
        if is_path_start && let Some(root) = modules::external_crate(r, file, name) {
            return Meaning::module(Module::File(root));
        }
        if matches!(space, Space::Macro | Space::Any)
            && let Some(found) = distant_macro(r, file, name)
        {
            return found;
        }
        // What a module of the workspace lacks, a macro of it may have made.
        let is_generated = |import: &Import| match r.expr(file, import.value) {
            Expr::Member { of, .. } => matches!(r.value(file, *of), Value::Module(_)),
            _ => false,
        };
        if name == "super" || r.imports(file, scope, name).any(|import| !is_path_start || is_generated(import)) {
            Meaning::Unknown
        } else if is_path_start {
            modules::missing_crate(r, file, name)
        } else {
            Meaning::outside(name)
        }
    }

    /// Only `#[path]` spells a module so, and `modules` reads that itself.
    fn module<'a>(&self, _: &Resolver<'a>, _: FileId, _: &'a str) -> Meaning<'a> {
        Meaning::Unknown
    }

    fn in_module<'a>(&self, r: &Resolver<'a>, module: &Module, name: &'a str, space: Space) -> Meaning<'a> {
        let (file, scope) = match module {
            _ if name == "super" => return modules::parents(r, module),
            Module::File(file) => (*file, None),
            Module::Inline(def) => (def.file, Some(def.id)),
            _ => return Meaning::Unknown,
        };
        let own = Meaning::of(r.defs_in(file, scope, name)).and_then(|own| r.in_space(own, space));
        let is_conditional = |import: &Import| import.flags.has(Flags::CONDITIONAL);
        let has_alternatives = r.imports(file, scope, name).any(is_conditional);
        // A module and a function that it exports often share a name.
        if let (Some(own), false) = (&own, space == Space::Any || has_alternatives) {
            return own.clone();
        }
        let imported: Vec<_> = r
            .imports(file, scope, name)
            .filter_map(|import| r.in_space(r.meaning(file, import.value), space))
            .collect();
        if has_alternatives && space != Space::Any && (own.is_some() || !imported.is_empty()) {
            return r.any_of(own.into_iter().chain(imported));
        }
        let wildcards = || {
            let through = |import: &Import| match r.value(file, import.value) {
                Value::Outside(..) => None,
                from @ (Value::Module(_) | Value::Union(_)) => r.member(self, &from, name, space).known(),
                from => r
                    .member(self, &from, name, space)
                    .inside()
                    .filter(|found| found.hits().iter().all(|hit| r.def(hit.def).kind == Kind::Variant)),
            };
            let mut imports = r.imports(file, scope, "");
            let (import, first) = imports.find_map(|import| Some((import, through(import)?)))?;
            let others = imports.filter(|other| is_conditional(import) && is_conditional(other)).filter_map(through);
            Some(r.any_of(std::iter::once(first).chain(others)))
        };
        let is_exported_macro = || {
            matches!(space, Space::Macro | Space::Any)
                && scope.is_none()
                && modules::crate_roots(r, file).contains(&file)
        };
        let mut hits: Vec<_> = own.iter().chain(&imported).flat_map(Meaning::hits).cloned().collect();
        hits.sort_by_key(|hit| r.def(hit.def).kind == Kind::Module);
        if has_alternatives && !hits.is_empty() && !imported.iter().all(Meaning::is_inside) {
            r.doubt(Doubt::OPEN);
        }
        Meaning::of(hits)
            .or(imported.into_iter().next())
            .or_else(wildcards)
            .or_else(|| is_exported_macro().then(|| distant_macro(r, file, name))?)
            .unwrap_or_default()
    }

    fn qualifiers<'p>(&self, path: &'p str) -> Vec<&'p str> {
        let mut parts = module_path(path, &["mod", "lib", "main"]);
        parts.retain(|part| *part != "src");
        parts
    }

    fn module_of(&self, r: &Resolver<'_>, def: DefRef) -> Option<Module> {
        modules::declared(r, def)
    }

    fn fits(&self, def: &Def, space: Space) -> bool {
        match space {
            Space::Any => true,
            Space::Macro => def.kind == Kind::Macro,
            Space::Type => def.kind.is_container() || def.kind == Kind::Variant,
            Space::Value | Space::Callable | Space::Key => {
                !matches!(def.kind, Kind::Module | Kind::Macro | Kind::Trait)
            }
        }
    }

    fn member_fits(&self, def: &Def, space: Space, on_type: bool) -> bool {
        match space {
            _ if on_type => def.kind != Kind::Field && self.fits(def, space),
            Space::Callable => def.kind == Kind::Method && !def.flags.has(Flags::STATIC),
            _ => def.kind == Kind::Field,
        }
    }

    fn members<'a>(&self, r: &Resolver<'a>, def: DefRef, args: &Values<'a>, name: &'a str) -> Vec<Hit<'a>> {
        let (owner, object) = (r.name_of(def), Value::Object(def, args.clone()));
        let mut hits = r.own_members(def, args, name);
        if r.def(def).kind == Kind::Trait && !hits.is_empty() {
            return hits;
        }
        let mut blocks = blocks_named(r, keys::member(owner, name), Some(def.file), owner);
        // An inherent method wins over a trait's.
        blocks.sort_by_key(|block| !r.def(*block).supers.is_empty());
        let mut has_inherent = false;
        for block in blocks {
            let members = r.defs_in(block.file, Some(block.id), name);
            let is_inherent = r.def(block).supers.is_empty();
            let may_count = !members.is_empty() && (is_inherent || !has_inherent);
            if may_count && let Some(bindings) = block_bindings(r, block, &object) {
                has_inherent |= is_inherent;
                hits.extend(members.into_iter().map(|def| Hit { def, bindings: bindings.clone() }));
            }
        }
        hits
    }

    fn added_members<'a>(&self, r: &Resolver<'a>, owner: &str, name: &'a str) -> Vec<Hit<'a>> {
        let is_outside = |block: &DefRef| matches!(r.declared(&(*block).into()), Value::Builtin(..));
        let blocks = blocks_named(r, keys::member(owner, name), None, owner).into_iter().filter(is_outside);
        let is_own_trait = |block: &DefRef| matches!(r.supertypes(*block)[..], [Value::Object(..)]);
        blocks
            .filter(is_own_trait)
            .flat_map(|block| r.defs_in(block.file, Some(block.id), name))
            .map(Hit::from)
            .collect()
    }

    /// A method of a trait that a blanket `impl<T: Bound> Trait for T` gives to the receiver.
    fn fallback_member<'a>(&self, r: &Resolver<'a>, used: MemberUse<'_, 'a>) -> Option<Meaning<'a>> {
        let MemberUse { of, name, space, .. } = used;
        if space != Space::Callable || !matches!(of, Value::Object(..) | Value::Param(_)) {
            return None;
        }
        let lineage = r.lineage(of);
        let in_trait =
            |method: &DefRef| Some((*method, r.parent(*method).filter(|holder| r.def(*holder).kind == Kind::Trait)?));
        let namesakes = r.namesakes(name);
        let methods =
            namesakes.iter().filter_map(in_trait).filter(|(_, holder)| has_blanket_impl(r, *holder, &lineage));
        Meaning::of(methods.map(|(def, holder)| Hit { def, bindings: vec![(Param::Def(holder), of.clone())] }))
    }

    /// The traits that it implements, then what it dereferences to.
    fn further_supertypes<'a>(&self, r: &Resolver<'a>, def: DefRef) -> Vec<Value<'a>> {
        if !matches!(r.def(def).kind, Kind::Struct | Kind::Enum) {
            return Vec::new();
        }
        let (name, object) = (r.name_of(def), r.own_type(def));
        let (mut traits, mut targets) = (Vec::new(), Vec::new());
        for block in blocks_named(r, keys::implements_for(name), Some(def.file), name) {
            let Some(written) = r.def(block).supers.first() else { continue };
            let Some(bindings) = block_bindings(r, block, &object) else { continue };
            let mut associated = r
                .children(block)
                .filter(|member| r.def(*member).kind == Kind::Type)
                .map(|def| r.declared(&Hit { def, bindings: bindings.clone() }));
            match r.value(block.file, *written).substitute(&bindings) {
                Value::Builtin("Deref", _) => targets.extend(associated.next()),
                Value::Builtin(name @ ("Iterator" | "IntoIterator" | "Future" | "Stream"), _) => {
                    traits.push(Value::Builtin(name, associated.collect()))
                }
                implemented @ Value::Object(..) => traits.push(implemented),
                _ => {}
            }
        }
        [traits, targets].concat()
    }

    fn library_payload<'a>(&self, r: &Resolver<'a>, subject: &Value<'a>, variant: &str) -> Value<'a> {
        match variant {
            "Some" | "Ok" | "Ready" => r.operate(self, Operator::Unwrap, subject),
            "Err" => subject.arg(1),
            _ => Value::Unknown,
        }
    }
}
