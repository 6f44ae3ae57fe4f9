//! Scala: Java's packages, with objects, imports in any scope, and calls through `apply`.

mod scopes;

use super::java::packages::package_of;
use super::java::{Java, interop};
use super::kotlin::Kotlin;
use crate::ecosystems::{Ecosystem, MAVEN};
use crate::prelude::*;

static LIBRARY: Library = Library::new(include_str!("library.txt"));
static PROFILE: Profile = Profile { has_overloads: true, ..Profile::new(&LIBRARY) };

pub struct Scala;

/// What runs when a value is called.
fn applied<'a>(r: &Resolver<'a>, callee: &Value<'a>) -> Meaning<'a> {
    let method = match callee {
        Value::Type(_) => match interop::class_named(callee) {
            // A companion's `apply` is taken to make its class, as the one that a case class implies does.
            Some(class) if r.def(class).kind == Kind::Class && !interop::is_object(r, class) => None,
            _ => Some(interop::member_of_object(r, callee, "apply", Space::Callable).unwrap_or_default()),
        },
        Value::Object(..) | Value::Param(_) | Value::Builtin(..) => {
            r.member(&Scala, callee, "apply", Space::Callable).known()
        }
        _ => None,
    };
    method.unwrap_or_else(|| Meaning::Value(callee.clone()))
}

impl Rules for Scala {
    fn ecosystem(&self) -> Option<&'static Ecosystem> {
        Some(&MAVEN)
    }

    fn profile(&self) -> &Profile {
        &PROFILE
    }

    fn name<'a>(&self, r: &Resolver<'a>, used: NameUse<'a>) -> Meaning<'a> {
        let NameUse { file, name, space, .. } = used;
        scopes::find(r, used).unwrap_or_else(|| match space {
            Space::Key | Space::Value if name.starts_with(char::is_lowercase) => self.module(r, file, name),
            _ => Meaning::outside(name),
        })
    }

    fn in_module<'a>(&self, r: &Resolver<'a>, module: &Module, name: &'a str, space: Space) -> Meaning<'a> {
        let Module::Named(package) = module else { return Meaning::Unknown };
        scopes::in_package(r, package, name, space, None).unwrap_or_else(|| {
            if space != Space::Callable && name.starts_with(char::is_lowercase) {
                Meaning::module(scopes::subpackage(package, name))
            } else {
                Meaning::outside(name)
            }
        })
    }

    fn module_of(&self, r: &Resolver<'_>, def: DefRef) -> Option<Module> {
        Some(scopes::subpackage(package_of(r, def.file), r.name_of(def)))
    }

    fn fits(&self, def: &Def, space: Space) -> bool {
        match space {
            _ if def.kind == Kind::Constructor => false,
            Space::Type => def.kind.is_type(),
            Space::Any => true,
            _ => def.kind != Kind::Type,
        }
    }

    /// A type as such has only an enum's cases. Its object's members are found by [`Self::fallback_member`].
    fn member_fits(&self, def: &Def, space: Space, on_type: bool) -> bool {
        self.fits(def, space) && (!on_type || def.kind == Kind::Variant)
    }

    fn members<'a>(&self, r: &Resolver<'a>, def: DefRef, args: &Values<'a>, name: &'a str) -> Vec<Hit<'a>> {
        scopes::without_companions(r, r.own_members(def, args, name))
    }

    /// A named argument is a field, if it goes to a class or to `copy`.
    fn key<'a>(&self, r: &Resolver<'a>, _: FileId, of: &Value<'a>, name: &'a str) -> Option<Meaning<'a>> {
        Some(interop::named_argument(r, self, of, name, |class, field| field.at < r.def(class).body))
    }

    fn fallback_member<'a>(&self, r: &Resolver<'a>, used: MemberUse<'_, 'a>) -> Option<Meaning<'a>> {
        let MemberUse { of, name, space, .. } = used;
        match of {
            Value::Builtin("<called>", _) => Some(applied(r, &of.arg(0))),
            Value::Type(_) => scopes::member(r, of, name, space),
            Value::Object(..) | Value::Param(_) if name == "copy" => {
                Some(Meaning::Value(Value::Function(Values::default(), of.clone().into())))
            }
            Value::Tuple(_) => {
                let position: usize = name.strip_prefix('_')?.parse().ok()?;
                Some(Meaning::Value(of.arg(position.checked_sub(1)?)))
            }
            // A method with an empty list may be called without it.
            Value::Callable(overloads) => {
                let signature =
                    overloads.iter().filter_map(|hit| r.signature(hit)).find(|one| one.params.is_empty())?;
                r.member(self, &signature.result, name, space).known()
            }
            _ => None,
        }
    }

    /// A class and its companion are one symbol.
    fn declarations(&self, r: &Resolver<'_>, def: DefRef) -> Option<Vec<DefRef>> {
        let index = r.index;
        let found = def.get(index);
        let is_template = |def: &Def| def.is_symbol() && def.kind.is_type() && !def.flags.has(Flags::LOCAL);
        if !is_template(found) {
            return None;
        }
        let namesakes = DefRef::named(index, def.file, def.name(index));
        let mut both: Vec<_> = namesakes
            .filter(|other| is_template(other.get(index)) && other.get(index).parent == found.parent)
            .collect();
        both.sort_by_key(|def| def.get(index).flags.has(Flags::SINGLETON));
        Some(both)
    }

    fn library_payload<'a>(&self, r: &Resolver<'a>, subject: &Value<'a>, variant: &str) -> Value<'a> {
        if variant == "Some" { r.operate(self, Operator::Unwrap, subject) } else { Value::Unknown }
    }

    fn operator<'a>(&self, r: &Resolver<'a>, operator: Operator, def: DefRef, args: &Values<'a>) -> Vec<Hit<'a>> {
        if operator == Operator::Call { Java.operator(r, operator, def, args) } else { Vec::new() }
    }

    /// Any value may have an implicit conversion, which is the last resort.
    fn conversion(&self, wanted: &Value<'_>, given: &Value<'_>) -> Option<u32> {
        Kotlin.conversion(wanted, given).or(Some(100))
    }

    fn is_value_type(&self, name: &str) -> bool {
        Kotlin.is_value_type(name)
    }
}
