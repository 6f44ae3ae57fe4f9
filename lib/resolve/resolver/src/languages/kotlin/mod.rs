//! Kotlin: Java's packages, with top-level functions, extensions and implicit receivers.

mod extensions;
mod platforms;
mod receivers;

use super::java::interop;
use super::java::packages::{in_package, package_of};
use crate::ecosystems::{Ecosystem, MAVEN};
use crate::prelude::*;

static LIBRARY: Library = Library::new(include_str!("library.txt"));
static PROFILE: Profile = Profile {
    predeclared: "Error Exception Function Pair Result",
    operators: &[(Operator::Call, "invoke")],
    has_overloads: true,
    has_named_arguments: true,
    capitals_construct: true,
    ..Profile::new(&LIBRARY)
};

const NUMBERS: [&str; 6] = ["Byte", "Short", "Int", "Long", "Float", "Double"];

pub struct Kotlin;

/// Those of several namesakes that `space` can mean. A call prefers functions to all but a class.
fn select<'a>(r: &Resolver<'a>, hits: impl IntoIterator<Item = Hit<'a>>, space: Space) -> Option<Meaning<'a>> {
    let mut hits: Vec<_> = hits.into_iter().filter(|hit| Kotlin.fits(r.def(hit.def), space)).collect();
    if space == Space::Callable && hits.iter().any(|hit| r.def(hit.def).kind.is_callable()) {
        hits.retain(|hit| r.def(hit.def).kind.is_callable() || r.def(hit.def).kind == Kind::Class);
        hits.sort_by_key(|hit| r.def(hit.def).kind.is_callable());
    }
    Meaning::of(hits)
}

/// A name that imports or the file's package bring.
fn top_level<'a>(r: &Resolver<'a>, file: FileId, name: &'a str, space: Space) -> Option<Meaning<'a>> {
    let plain = |meaning: &Meaning<'a>| -> Vec<Hit<'a>> {
        meaning.hits().iter().filter(|hit| r.def(hit.def).owner == NameId::NONE).cloned().collect()
    };
    let imported: Vec<_> = r.imports(file, None, name).map(|import| r.meaning(file, import.value)).collect();
    let own_package = || {
        let mut defs = in_package(r, package_of(r, file), name, Some(file));
        if space != Space::Callable && defs.iter().any(|def| def.file == file && Kotlin.fits(r.def(*def), space)) {
            defs.retain(|def| def.file == file);
        }
        select(r, defs.into_iter().map(Hit::from), space)
    };
    let wildcards = || {
        let members =
            r.imports(file, None, "").map(|import| r.member(&Kotlin, &r.value(file, import.value), name, space));
        select(r, members.flat_map(|member| plain(&member)).filter(|hit| Kotlin.can_see(r.index, file, hit.def)), space)
    };
    select(r, imported.iter().flat_map(plain), space)
        .or_else(|| imported.iter().find(|meaning| matches!(meaning, Meaning::Value(Value::Outside(..)))).cloned())
        .or_else(own_package)
        .or_else(wildcards)
}

impl Rules for Kotlin {
    fn ecosystem(&self) -> Option<&'static Ecosystem> {
        Some(&MAVEN)
    }

    fn profile(&self) -> &Profile {
        &PROFILE
    }

    fn name<'a>(&self, r: &Resolver<'a>, used: NameUse<'a>) -> Meaning<'a> {
        let NameUse { file, scope, name, space } = used;
        let outline = r.outline(file);
        let mut classes = outline.types_around(scope).map(|id| DefRef { file, id });
        let mut in_library = None;
        let member = classes.find_map(|class| {
            let found = receivers::member(r, file, &r.this_of(class), name, space).or_else(|| {
                let companions = r.lineage(&r.own_type(class)).into_iter();
                companions
                    .filter_map(|holder| interop::member_of_object(r, &Value::Type(holder.into()), name, space))
                    .next()
            })?;
            found.clone().inside().or_else(|| {
                in_library.get_or_insert(found);
                None
            })
        });
        member.or_else(|| top_level(r, file, name, space)).or(in_library).unwrap_or_else(|| {
            if space != Space::Callable && name.starts_with(char::is_lowercase) {
                self.module(r, file, name)
            } else {
                Meaning::outside(name)
            }
        })
    }

    fn in_module<'a>(&self, r: &Resolver<'a>, module: &Module, name: &'a str, space: Space) -> Meaning<'a> {
        let Module::Named(package) = module else { return Meaning::Unknown };
        let mut defs = in_package(r, package, name, None);
        // A file may import from its own private classes.
        if defs.iter().any(|def| r.def(*def).flags.has(Flags::PUBLIC)) {
            defs.retain(|def| r.def(*def).flags.has(Flags::PUBLIC));
        }
        // An `expect` class speaks for all platforms.
        let is_expected = |def: &DefRef| r.def(*def).kind.is_type() && r.def(*def).flags.has(Flags::DECLARATION);
        if defs.iter().any(is_expected) {
            defs.retain(|def| is_expected(def) || !r.def(*def).kind.is_type());
        }
        if space == Space::Any {
            defs.extend(extensions::in_package(r, package, name));
        }
        select(r, defs.into_iter().map(Hit::from), space).unwrap_or_else(|| match space {
            Space::Value | Space::Type if name.starts_with(char::is_lowercase) => {
                Meaning::module(Module::Named(format!("{package}.{name}").into()))
            }
            _ => Meaning::outside(name),
        })
    }

    fn fits(&self, def: &Def, space: Space) -> bool {
        match space {
            _ if def.kind == Kind::Constructor => false,
            Space::Type => def.kind.is_type(),
            Space::Value | Space::Key => !def.kind.is_callable(),
            Space::Callable | Space::Any | Space::Macro => true,
        }
    }

    /// The members of objects and companions are found by [`Self::fallback_member`].
    fn member_fits(&self, def: &Def, space: Space, on_type: bool) -> bool {
        self.fits(def, space) && (!on_type || def.kind.is_type() || def.kind == Kind::Variant)
    }

    fn members<'a>(&self, r: &Resolver<'a>, def: DefRef, args: &Values<'a>, name: &'a str) -> Vec<Hit<'a>> {
        let mut own = r.own_members(def, args, name);
        if own.iter().any(|hit| r.def(hit.def).kind.is_callable()) {
            own.extend(extensions::overloads(r, def, args, name));
        }
        own.sort_by_key(|hit| !r.def(hit.def).kind.is_callable());
        own
    }

    /// A named argument is a property, if it goes to a constructor or to `copy`.
    fn key<'a>(&self, r: &Resolver<'a>, _: FileId, of: &Value<'a>, name: &'a str) -> Option<Meaning<'a>> {
        let is_parameter = |class, field: &Def| {
            r.children(class).any(|first| r.def(first).kind == Kind::Constructor && r.def(first).contains(field.at))
        };
        Some(interop::named_argument(r, self, of, name, is_parameter))
    }

    fn fallback_member<'a>(&self, r: &Resolver<'a>, used: MemberUse<'_, 'a>) -> Option<Meaning<'a>> {
        let MemberUse { file, of, name, space } = used;
        match of {
            Value::Builtin("<receivers>", all) => Some(receivers::implicit(r, file, all, name, space)),
            Value::Builtin("<lambda>", _) => Some(Meaning::Value(receivers::it(r, of))),
            Value::Builtin("<trailing>", _) => Some(Meaning::Value(receivers::trailing_lambda(r, &of.arg(0)))),
            Value::Unknown => None,
            // Pairs, triples and the entries of maps.
            Value::Tuple(_) if matches!(name, "first" | "key") => Some(Meaning::Value(of.arg(0))),
            Value::Tuple(_) if matches!(name, "second" | "value") => Some(Meaning::Value(of.arg(1))),
            Value::Type(inner) => {
                let class = interop::class_named(of);
                let object = class.and_then(|class| interop::object_of(r, class));
                let imported = || {
                    let members = class.filter(|_| space == Space::Any).into_iter().flat_map(|class| r.children(class));
                    Meaning::of(members.filter(|member| r.name_of(*member) == name))
                };
                interop::member_of_object(r, of, name, space)
                    .or_else(imported)
                    .or_else(|| extensions::find(r, file, &object?, name, space))
                    // `Type::member`
                    .or_else(|| receivers::member(r, file, inner, name, space))
            }
            _ => receivers::added(r, file, of, name, space),
        }
    }

    fn other_names(&self, r: &Resolver<'_>, def: DefRef) -> Vec<String> {
        super::java::accessors::other_names(r, def)
    }

    fn declarations(&self, r: &Resolver<'_>, def: DefRef) -> Option<Vec<DefRef>> {
        platforms::declarations(r, def)
    }

    fn further_supertypes<'a>(&self, r: &Resolver<'a>, def: DefRef) -> Vec<Value<'a>> {
        // An `actual` class stands wherever the `expect` one is asked for.
        let expected =
            platforms::declarations(r, def).map(|all| all[0]).filter(|main| *main != def && r.def(def).kind.is_type());
        let expected = expected.map(|main| Value::Object(main, r.own_type(def).args().into()));
        super::java::Java.further_supertypes(r, def).into_iter().chain(expected).collect()
    }

    fn operator<'a>(&self, r: &Resolver<'a>, operator: Operator, def: DefRef, args: &Values<'a>) -> Vec<Hit<'a>> {
        match operator {
            Operator::Construct => {
                let constructors = r.children(def).filter(|member| r.def(*member).kind == Kind::Constructor);
                constructors.map(|member| Hit { def: member, bindings: r.bind(def, args) }).collect()
            }
            Operator::Call => match r.own_members(def, args, "invoke") {
                none if none.is_empty() => super::java::Java.operator(r, operator, def, args),
                invoke => invoke,
            },
            Operator::Index => r.own_members(def, args, "get"),
            Operator::Element => r.own_members(def, args, "iterator"),
            _ => Vec::new(),
        }
    }

    fn conversion(&self, wanted: &Value<'_>, given: &Value<'_>) -> Option<u32> {
        match (wanted, given) {
            (_, Value::Builtin("null", _)) => Some(10),
            (Value::Builtin("Any" | "Object", _), _) => Some(35),
            // Java's primitive types.
            (Value::Builtin(wanted, _), Value::Builtin(given, _)) if wanted.eq_ignore_ascii_case(given) => Some(0),
            // A literal takes the integer type that is asked for.
            (Value::Builtin("Long" | "long" | "Short" | "Byte", _), Value::Builtin("Int", _)) => Some(10),
            (Value::Builtin(wanted, _), Value::Builtin(given, _)) => {
                let is_open =
                    !self.is_value_type(wanted) && !self.is_value_type(given) && !LIBRARY.has_supertypes(given);
                LIBRARY.distance(given, wanted).or(is_open.then_some(32))
            }
            _ => None,
        }
    }

    fn is_value_type(&self, name: &str) -> bool {
        NUMBERS.iter().chain(&["String", "Boolean", "Char", "Unit"]).any(|known| known.eq_ignore_ascii_case(name))
    }

    fn can_see(&self, index: &Index, file: FileId, def: DefRef) -> bool {
        let found = def.get(index);
        let is_kotlin = index.info(def.file).code == cx_language::Lang::Kotlin;
        file == def.file || !is_kotlin || found.flags.has(Flags::PUBLIC) || found.kind == Kind::Method
    }
}
