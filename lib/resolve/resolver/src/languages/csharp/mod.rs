//! C#: namespaces span files, types may too, members are inherited, and methods are overloaded.

mod conversions;
mod extensions;
mod namespaces;
mod partial;
mod projects;
mod spelling;

use crate::prelude::*;
use partial::{arity, parts};
use spelling::Spelling;

static LIBRARY: Library = Library::new(include_str!("library.txt"));
static PROFILE: Profile =
    Profile { has_overloads: true, has_named_arguments: true, has_strict_closures: true, ..Profile::new(&LIBRARY) };

/// The member that `: base(...)` and `: this(...)` call.
const CONSTRUCTOR: &str = ".ctor";

pub struct CSharp;

fn is_method(def: &Def) -> bool {
    def.kind.is_callable() && !def.flags.has(Flags::PROPERTY)
}

fn is_static(def: &Def) -> bool {
    def.flags.has(Flags::STATIC) || def.kind.is_type()
}

/// Whether a call without type arguments can mean this method: its parameters must mention each type parameter.
fn is_inferable(r: &Resolver<'_>, method: DefRef) -> bool {
    let type_params = r.type_params(method);
    if type_params.is_empty() {
        return true;
    }
    let Value::Function(params, _) = r.declared(&method.into()) else { return true };
    let is_mentioned = |param| params.iter().any(|one| one.substitute(&[(param, Value::Unknown)]) != *one);
    type_params.into_iter().all(is_mentioned)
}

/// Whether `name()` can mean this member.
fn takes_no_arguments<'a>(r: &Resolver<'a>, hit: &Hit<'a>) -> bool {
    let def = r.def(hit.def);
    if !is_method(def) {
        // It may hold a delegate.
        let value = r.value_of(Meaning::Defs(vec![hit.clone()]));
        return !matches!(value, Value::Builtin(name, _) if conversions::is_sealed(name));
    }
    let optional = usize::from(def.optional_params) + usize::from(def.flags.has(Flags::VARIADIC));
    r.signature(hit).is_none_or(|signature| signature.params.len() <= optional)
}

impl CSharp {
    fn simple_name<'a>(&self, r: &Resolver<'a>, used: NameUse<'a>) -> Meaning<'a> {
        let NameUse { file, scope, name: text, space } = used;
        let outline = r.outline(file);
        let mut types = outline.types_around(scope);
        let mut from_library = None;
        let member = types.find_map(|id| {
            if space == Space::Macro {
                return Meaning::of(r.defs_in(file, Some(id), &format!("{text}Attribute")))
                    .or_else(|| r.member(self, &r.this_of(DefRef { file, id }), text, space).inside());
            }
            let this = r.this_of(DefRef { file, id });
            let member = r.member(self, &this, text, space).inside();
            if member.is_none() && from_library.is_none() && space == Space::Callable {
                from_library = Some(extensions::library_member(r, &this, Spelling::of(text), space))
                    .filter(|inherited| matches!(inherited, Meaning::Value(Value::Function(..))));
            }
            member
        });
        member
            .or(from_library)
            .or_else(|| namespaces::lookup(r, file, scope, text, space))
            // A project file may bring in a namespace that no `using` names.
            .unwrap_or_else(|| r.unfound(Spelling::of(text).in_library()))
    }
}

impl Rules for CSharp {
    fn profile(&self) -> &Profile {
        &PROFILE
    }

    fn name<'a>(&self, r: &Resolver<'a>, used: NameUse<'a>) -> Meaning<'a> {
        let Spelling { name, member: Some(member), .. } = Spelling::of(used.name) else {
            return self.simple_name(r, used);
        };
        let meaning = self.simple_name(r, NameUse { name, ..used });
        // Before a static member, a property that is named after its type stands for the type.
        match r.value_of(meaning.clone()) {
            Value::Object(class, _) if r.name_of(class) == name => {
                let found = r.member(self, &r.own_type(class), member, Space::Value);
                if found.hits().first().is_some_and(|hit| is_static(r.def(hit.def))) {
                    return Meaning::Defs(vec![class.into()]);
                }
                meaning
            }
            _ => meaning,
        }
    }

    fn in_module<'a>(&self, r: &Resolver<'a>, module: &Module, name: &'a str, space: Space) -> Meaning<'a> {
        let Module::Named(namespace) = module else { return Meaning::Unknown };
        namespaces::member(r, namespace, name, space)
    }

    /// `new()` takes its class from the type that is expected.
    fn other_names(&self, r: &Resolver<'_>, def: DefRef) -> Vec<String> {
        Vec::from_iter((r.def(def).kind == Kind::Constructor).then(|| "new".to_owned()))
    }

    fn fits(&self, def: &Def, space: Space) -> bool {
        match space {
            Space::Any => true,
            _ if def.kind == Kind::Constructor || def.flags.has(Flags::EXPLICIT_IMPLEMENTATION) => false,
            Space::Type | Space::Macro => def.kind.is_type(),
            Space::Callable => def.kind.is_callable() || def.kind == Kind::Field,
            Space::Key => !is_method(def) && !def.kind.is_type(),
            Space::Value => true,
        }
    }

    fn members<'a>(&self, r: &Resolver<'a>, def: DefRef, args: &Values<'a>, text: &'a str) -> Vec<Hit<'a>> {
        if text == CONSTRUCTOR {
            return self.operator(r, Operator::Construct, def, args);
        }
        let spelling = Spelling::of(text);
        let mut hits = Vec::new();
        for hit in parts(r, def).into_iter().flat_map(|part| r.own_members(part, args, spelling.name)) {
            let found = r.def(hit.def);
            let is_meant = match spelling.arity {
                0 if is_method(found) => is_inferable(r, hit.def),
                written => written == arity(r.index, hit.def),
            };
            let is_meant = is_meant && (!spelling.is_bare_call || takes_no_arguments(r, &hit));
            if is_meant && (!found.kind.is_type() || parts(r, hit.def)[0] == hit.def) {
                hits.push(hit);
            }
        }
        hits
    }

    fn fallback_member<'a>(&self, r: &Resolver<'a>, used: MemberUse<'_, 'a>) -> Option<Meaning<'a>> {
        let MemberUse { file, of, name, space } = used;
        extensions::find(r, file, of, name, space)
    }

    fn declarations(&self, r: &Resolver<'_>, def: DefRef) -> Option<Vec<DefRef>> {
        partial::find_parts(r.index, def)
    }

    fn further_supertypes<'a>(&self, r: &Resolver<'a>, def: DefRef) -> Vec<Value<'a>> {
        let implied = conversions::implied_base(r.def(def).kind).map(|name| Value::Builtin(name, Values::default()));
        partial::counterparts(r, def).into_iter().chain(implied).collect()
    }

    fn operator<'a>(&self, r: &Resolver<'a>, operator: Operator, def: DefRef, args: &Values<'a>) -> Vec<Hit<'a>> {
        let declared = |name| {
            let mut hits = self.members(r, def, args, name);
            hits.retain(|hit| self.fits(r.def(hit.def), Space::Value));
            hits
        };
        match operator {
            Operator::Construct => {
                let is_constructor = |one: &DefRef| {
                    r.def(*one).kind == Kind::Constructor && !r.def(*one).flags.has(Flags::STATIC | Flags::FINALISER)
                };
                let of_part = |part| {
                    r.children(part).filter(is_constructor).map(move |def| Hit { def, bindings: r.bind(part, args) })
                };
                parts(r, def).into_iter().flat_map(of_part).collect()
            }
            Operator::Call if r.def(def).kind == Kind::Type => vec![Hit { def, bindings: r.bind(def, args) }],
            Operator::Index => declared("this"),
            // An enumerator of the type's own making says less than the interfaces that the type implements.
            Operator::Element => {
                let gives_element =
                    |hit: &Hit<'a>| r.signature(hit).is_some_and(|found| found.result.args().len() == 1);
                declared("GetEnumerator").into_iter().filter(gives_element).collect()
            }
            _ => Vec::new(),
        }
    }

    fn conversion(&self, wanted: &Value<'_>, given: &Value<'_>) -> Option<u32> {
        conversions::cost(wanted, given)
    }

    fn is_value_type(&self, name: &str) -> bool {
        conversions::is_sealed(name)
    }
}
