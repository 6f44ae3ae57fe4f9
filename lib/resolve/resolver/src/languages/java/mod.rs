//! Java: packages are declared, members are inherited, and methods are overloaded.

pub mod accessors;
pub mod interop;
pub mod packages;
mod source_jars;

use crate::ecosystems::{Ecosystem, MAVEN};
use crate::prelude::*;
use packages::class_in;

static LIBRARY: Library = Library::new(include_str!("library.txt"));
static PROFILE: Profile = Profile {
    predeclared: "Error Exception Module Record",
    has_overloads: true,
    has_strict_closures: true,
    calls_only_methods: true,
    ..Profile::new(&LIBRARY)
};

/// Each widens to those after it.
const NUMBERS: [(&str, &str); 7] = [
    ("byte", "Byte"),
    ("short", "Short"),
    ("char", "Character"),
    ("int", "Integer"),
    ("long", "Long"),
    ("float", "Float"),
    ("double", "Double"),
];

pub struct Java;

fn is_primitive(name: &str) -> bool {
    name == "boolean" || NUMBERS.iter().any(|(primitive, _)| *primitive == name)
}

impl Java {
    /// The result is a string if either side is one. Otherwise each known side must convert.
    fn cost_of_arithmetic(&self, wanted: &Value<'_>, sides: &[Value<'_>]) -> Option<u32> {
        let cost = |side: &Value<'_>| if side.is_same_type(wanted) { Some(0) } else { self.conversion(wanted, side) };
        match sides.iter().find(|side| matches!(side, Value::Builtin("String", _))) {
            Some(string) => cost(string),
            None => sides.iter().filter(|side| side.is_known()).try_fold(1, |worst, side| Some(cost(side)?.max(worst))),
        }
    }
}

impl Rules for Java {
    fn ecosystem(&self) -> Option<&'static Ecosystem> {
        Some(&MAVEN)
    }

    fn profile(&self) -> &Profile {
        &PROFILE
    }

    fn name<'a>(&self, r: &Resolver<'a>, used: NameUse<'a>) -> Meaning<'a> {
        let NameUse { file, scope, name, space } = used;
        let outline = r.outline(file);
        let mut classes = outline.types_around(scope);
        let mut inherited = None;
        let member = classes.find_map(|id| {
            let member = r.member(self, &r.this_of(DefRef { file, id }), name, space);
            if let Meaning::Value(Value::Function(..)) = member {
                inherited.get_or_insert(member.clone());
            }
            member.inside()
        });
        let imported = || {
            let meanings: Vec<_> = r
                .imports(file, None, name)
                .filter_map(|import| r.in_space(r.meaning(file, import.value), space))
                .collect();
            Meaning::of(meanings.iter().flat_map(Meaning::hits).cloned()).or(meanings.into_iter().next())
        };
        let wildcards = || {
            r.imports(file, None, "").find_map(|import| {
                Meaning::of(r.member(self, &r.value(file, import.value), name, space).hits().to_vec())
            })
        };
        let is_class = space != Space::Callable;
        member
            .or(inherited)
            .or_else(|| Meaning::of(r.defs_in(file, None, name)).filter(|_| is_class))
            .or_else(imported)
            .or_else(|| is_class.then(|| class_in(r, outline.name(outline.package), name, Some(file)))?)
            .or_else(wildcards)
            .unwrap_or_else(|| {
                if is_class && name.starts_with(char::is_lowercase) {
                    self.module(r, file, name)
                } else {
                    Meaning::outside(name)
                }
            })
    }

    fn in_module<'a>(&self, r: &Resolver<'a>, module: &Module, name: &'a str, space: Space) -> Meaning<'a> {
        let Module::Named(package) = module else { return Meaning::Unknown };
        let is_known = r.reads_installed || !r.files_with(keys::package(package)).is_empty();
        is_known.then(|| class_in(r, package, name, None)).flatten().unwrap_or_else(|| match space {
            _ if name.starts_with(char::is_uppercase) => Meaning::outside(name),
            // What looked like a package was an inherited field.
            Space::Callable => Meaning::Unknown,
            _ => Meaning::module(Module::Named(format!("{package}.{name}").into())),
        })
    }

    fn fits(&self, def: &Def, space: Space) -> bool {
        match space {
            _ if def.kind == Kind::Constructor => false,
            Space::Callable => def.kind == Kind::Method || def.flags.has(Flags::ACCESSOR),
            Space::Type => def.kind.is_type(),
            Space::Value | Space::Key => def.kind != Kind::Method,
            Space::Any | Space::Macro => true,
        }
    }

    /// A `case` names a constant of the subject's enum, or else anything in scope.
    fn key<'a>(&self, r: &Resolver<'a>, file: FileId, of: &Value<'a>, name: &'a str) -> Option<Meaning<'a>> {
        let top = r.outline(file).defs().find(|(_, def)| def.kind.is_type()).map(|(id, _)| id);
        matches!(of, Value::Builtin(..)).then(|| self.name(r, NameUse { file, scope: top, name, space: Space::Value }))
    }

    /// What Kotlin and Scala compile to static members, and the accessors that a compiler or Lombok generates.
    fn fallback_member<'a>(&self, r: &Resolver<'a>, used: MemberUse<'_, 'a>) -> Option<Meaning<'a>> {
        let MemberUse { of, name, space, .. } = used;
        match interop::class_named(of) {
            Some(class) if name == "INSTANCE" => interop::object_of(r, class).map(Meaning::Value),
            Some(_) if let Some(member) = interop::member_of_object(r, of, name, space) => Some(member),
            _ if space == Space::Callable => accessors::behind_method(r, of, name),
            _ => None,
        }
    }

    fn added_members<'a>(&self, r: &Resolver<'a>, owner: &str, name: &'a str) -> Vec<Hit<'a>> {
        interop::members_of_file(r, owner, name)
    }

    fn other_names(&self, r: &Resolver<'_>, def: DefRef) -> Vec<String> {
        accessors::other_names(r, def)
    }

    fn further_supertypes<'a>(&self, r: &Resolver<'a>, def: DefRef) -> Vec<Value<'a>> {
        let is_enum = r.def(def).kind == Kind::Enum;
        is_enum.then(|| Value::Builtin("Enum", [Value::object(def)].into())).into_iter().collect()
    }

    fn operator<'a>(&self, r: &Resolver<'a>, operator: Operator, def: DefRef, args: &Values<'a>) -> Vec<Hit<'a>> {
        match operator {
            Operator::Construct => {
                let mut own = r.own_members(def, args, r.name_of(def));
                own.retain(|hit| r.def(hit.def).kind == Kind::Constructor);
                own
            }
            // A lambda stands for the one abstract method of an interface.
            Operator::Call => Some(r.abstract_methods(&Value::Object(def, args.clone())))
                .filter(|methods| methods.len() == 1)
                .unwrap_or_default(),
            _ => Vec::new(),
        }
    }

    fn conversion(&self, wanted: &Value<'_>, given: &Value<'_>) -> Option<u32> {
        let rank = |name: &str| NUMBERS.iter().position(|(primitive, boxed)| name == *primitive || name == *boxed);
        match (wanted, given) {
            (_, Value::Builtin("arithmetic", sides)) => self.cost_of_arithmetic(wanted, sides),
            (Value::Builtin(wanted, _), Value::Builtin("null", _)) => (!is_primitive(wanted)).then_some(10),
            (_, Value::Builtin("null", _)) => Some(10),
            (Value::Builtin("Object", _), _) => Some(35),
            (Value::Builtin(wanted, _), Value::Builtin(given, _)) => match (rank(wanted), rank(given)) {
                (Some(to), Some(from)) if is_primitive(wanted) && to >= from => {
                    Some((to - from) as u32 + 10 * u32::from(!is_primitive(given)))
                }
                (Some(to), Some(from)) => (to == from).then_some(10),
                (None, Some(_)) => matches!(*wanted, "Number" | "Comparable" | "Serializable").then_some(15),
                _ if wanted.eq_ignore_ascii_case(given) => Some(10),
                _ if self.is_value_type(wanted) => None,
                _ => LIBRARY
                    .distance(given, wanted)
                    .or((!self.is_value_type(given) && !LIBRARY.has_supertypes(given)).then_some(32)),
            },
            _ => None,
        }
    }

    fn is_value_type(&self, name: &str) -> bool {
        let is_boxed = NUMBERS.iter().any(|(_, boxed)| *boxed == name);
        is_primitive(name)
            || is_boxed
            || matches!(name, "String" | "Boolean" | "[]" | "Object" | "Class" | "Optional")
            || name.starts_with("Local")
    }
}
