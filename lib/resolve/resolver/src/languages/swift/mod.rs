//! Swift: a module's files see each other, any file may extend a type, and labels tell overloads apart.

mod extensions;
mod labels;
mod modules;

use crate::prelude::*;

static LIBRARY: Library = Library::new(include_str!("library.txt"));
static PROFILE: Profile = Profile { has_overloads: true, ..Profile::new(&LIBRARY) };

/// As much as passing for a type parameter, so that neither wins on a doubt.
const POSSIBLE_CONVERSION: u32 = 30;

pub struct Swift;

impl Swift {
    /// The members that a bare name may mean inside a type: those of an instance, and the static ones.
    fn implicit_members<'a>(&self, r: &Resolver<'a>, this: &Value<'a>, name: &'a str, space: Space) -> Vec<Hit<'a>> {
        let mut hits = r.member(self, this, name, space).hits().to_vec();
        for hit in r.member(self, &Value::Type(this.clone().into()), name, space).hits() {
            if !hits.iter().any(|known| known.def == hit.def) {
                hits.push(hit.clone());
            }
        }
        hits
    }

    /// What `name(labels...)` calls on `receiver`.
    fn callee<'a>(
        &self,
        r: &Resolver<'a>,
        file: FileId,
        receiver: &Value<'a>,
        name: &'a str,
        labels: &[&str],
    ) -> Meaning<'a> {
        let choose = |hits: &[Hit<'a>]| {
            let mut hits = hits.to_vec();
            hits.retain(|hit| modules::is_accessible(r.index, file, hit.def));
            Meaning::of(labels::matching(r, &hits, labels))
        };
        let narrow = |found: Meaning<'a>| match found {
            Meaning::Defs(hits) => choose(&hits).unwrap_or(Meaning::outside(name)),
            other => other,
        };
        match receiver {
            Value::Builtin("Implicit", _) => {
                let this = receiver.arg(0);
                let inherited = || self.fallback_member(r, MemberUse { file, of: &this, name, space: Space::Callable });
                choose(&self.implicit_members(r, &this, name, Space::Callable))
                    .or_else(|| narrow(modules::global(r, file, name, Space::Callable)).inside())
                    .or_else(|| inherited().map(narrow))
                    .unwrap_or(Meaning::outside(name))
            }
            Value::Type(expected) if !expected.is_known() => Meaning::Unknown,
            // The name that is written is the type's, so spelling cannot find an initialiser.
            _ if name == "init" => {
                choose(r.member(self, receiver, name, Space::Callable).hits()).unwrap_or(Meaning::outside(name))
            }
            _ => match r.member(self, receiver, name, Space::Callable) {
                found @ Meaning::Defs(_) => narrow(found),
                otherwise => self
                    .fallback_member(r, MemberUse { file, of: receiver, name, space: Space::Callable })
                    .map_or(otherwise, narrow),
            },
        }
    }
}

impl Rules for Swift {
    fn profile(&self) -> &Profile {
        &PROFILE
    }

    fn name<'a>(&self, r: &Resolver<'a>, used: NameUse<'a>) -> Meaning<'a> {
        let NameUse { file, scope, name, space } = used;
        let holders = r.outline(file).around(scope);
        for holder in holders.map(|id| DefRef { file, id }).filter(|def| r.def(*def).kind.is_container()) {
            let this = r.this_of(holder);
            let mut hits = self.implicit_members(r, &this, name, space);
            if let (Value::Object(extended, _), true) = (&this, hits.is_empty()) {
                // An extension sees the type's parameters, and the types beside a nested one.
                let around = r.outline(extended.file).lineage(extended.id);
                let mut levels = around.map(|id| r.defs_in(extended.file, Some(id), name));
                let is_type = |def: &DefRef| r.def(*def).kind.is_type() || r.def(*def).kind == Kind::TypeParameter;
                hits.extend(levels.find_map(|defs| defs.into_iter().find(is_type)).map(Hit::from));
            }
            if hits.is_empty() && space == Space::Value {
                hits = self.implicit_members(r, &this, name, Space::Callable);
                // A method of a type from outside seldom stands alone, but a property of that name may.
                hits.retain(|_| !matches!(this, Value::Builtin(..)));
            }
            hits.retain(|hit| modules::is_accessible(r.index, file, hit.def));
            if let Some(found) = Meaning::of(hits) {
                return found;
            }
        }
        match modules::global(r, file, name, space) {
            Meaning::Value(_) if modules::imported(r, file).any(|module| module == name) => self.module(r, file, name),
            found => found,
        }
    }

    fn module<'a>(&self, r: &Resolver<'a>, _: FileId, spelling: &'a str) -> Meaning<'a> {
        let files = r.index.files_with(Field::Defined, spelling).into_iter();
        let mut manifests = files.filter(|&file| r.index.path(file).ends_with("Package.swift"));
        if manifests.any(|manifest| modules::is_in_module(r.index, manifest, spelling)) {
            Meaning::module(Module::Named(spelling.into()))
        } else {
            Meaning::outside(spelling)
        }
    }

    fn in_module<'a>(&self, r: &Resolver<'a>, module: &Module, name: &'a str, space: Space) -> Meaning<'a> {
        let Module::Named(module) = module else { return Meaning::Unknown };
        let defs = modules::top_level(r, name, space).into_iter();
        Meaning::of(defs.filter(|def| modules::is_in_module(r.index, def.file, module))).unwrap_or_default()
    }

    fn fits(&self, def: &Def, space: Space) -> bool {
        match space {
            Space::Type => def.kind.is_type(),
            Space::Value => !matches!(def.kind, Kind::Method | Kind::Constructor),
            _ => true,
        }
    }

    fn member_fits(&self, def: &Def, space: Space, on_type: bool) -> bool {
        let is_of_both =
            def.kind.is_type() || def.kind == Kind::Constructor || matches!(space, Space::Any | Space::Key);
        self.fits(def, space) && (is_of_both || def.flags.has(Flags::STATIC) == on_type)
    }

    fn members<'a>(&self, r: &Resolver<'a>, def: DefRef, args: &Values<'a>, name: &'a str) -> Vec<Hit<'a>> {
        let mut hits = r.own_members(def, args, name);
        // An extension of a protocol only gives a default for what the protocol requires.
        if r.def(def).kind != Kind::Interface || hits.iter().all(|hit| r.def(hit.def).kind.is_callable()) {
            let added = extensions::members(r, r.name_of(def), Some(def), name);
            hits.extend(added.into_iter().map(|member| Hit { def: member, bindings: r.bind(def, args) }));
        }
        hits
    }

    fn added_members<'a>(&self, r: &Resolver<'a>, owner: &str, name: &'a str) -> Vec<Hit<'a>> {
        extensions::members(r, owner, None, name).into_iter().map(Hit::from).collect()
    }

    /// The extractor writes a callee, a call's signature and `.member` as keys.
    fn key<'a>(&self, r: &Resolver<'a>, file: FileId, of: &Value<'a>, name: &'a str) -> Option<Meaning<'a>> {
        let Value::Tuple(parts) = of else {
            return Some(match (r.instance(self, of, Values::default()), name) {
                (result @ Value::Builtin("Result", _), "success" | "failure") => {
                    let payload = Value::Tuple([result.arg(usize::from(name == "failure"))].into());
                    Meaning::Value(Value::Type(payload.into()))
                }
                _ => match r.member(self, of, name, Space::Value) {
                    found @ Meaning::Defs(_) => found,
                    otherwise => {
                        self.fallback_member(r, MemberUse { file, of, name, space: Space::Value }).unwrap_or(otherwise)
                    }
                },
            });
        };
        let (subject, labels) = parts.split_first()?;
        let label = |label: &Value<'a>| if let Value::Builtin(label, _) = label { *label } else { "" };
        let labels: Vec<_> = labels.iter().map(label).collect();
        Some(match subject {
            Value::Callable(overloads) if name == "()" => Meaning::Value(labels::signature(r, overloads, &labels)),
            _ if name == "()" => Meaning::Value(subject.clone()),
            _ => self.callee(r, file, subject, name, &labels),
        })
    }

    /// A method that is named without a call, or what a type from outside has by a protocol or a superclass.
    fn fallback_member<'a>(&self, r: &Resolver<'a>, used: MemberUse<'_, 'a>) -> Option<Meaning<'a>> {
        let MemberUse { of, name, space, .. } = used;
        if matches!(of, Value::Tuple(_)) {
            // A labelled part, which may be of any type.
            return Some(Meaning::Value(Value::Unknown));
        }
        let is_outside = matches!(of, Value::Builtin(..) | Value::Outside(..));
        let method = || (space == Space::Value && !is_outside).then(|| r.member(self, of, name, Space::Callable));
        let protocols = if is_outside { extensions::conformances(r, of) } else { Vec::new() };
        let is_in_library = matches!(r.member(self, of, name, space), Meaning::Value(Value::Function(..)));
        method()
            .and_then(Meaning::inside)
            .or_else(|| protocols.iter().find_map(|protocol| r.member(self, protocol, name, space).inside()))
            .or_else(|| (!is_in_library && extensions::may_add(r, of, name)).then_some(Meaning::Unknown))
    }

    fn further_supertypes<'a>(&self, r: &Resolver<'a>, def: DefRef) -> Vec<Value<'a>> {
        match r.def(def).kind {
            // A method in any extension may be the one that a protocol of the type asks for.
            Kind::Impl => r.lineage(&r.declared(&def.into())).into_iter().skip(1).collect(),
            kind if kind.is_type() => extensions::conformances(r, &Value::object(def)),
            _ => Vec::new(),
        }
    }

    fn operator<'a>(&self, r: &Resolver<'a>, operator: Operator, def: DefRef, args: &Values<'a>) -> Vec<Hit<'a>> {
        let name = match operator {
            Operator::Index => "subscript",
            Operator::Call => "callAsFunction",
            _ => return Vec::new(),
        };
        Some(self.members(r, def, args, name)).filter(|overloads| overloads.len() == 1).unwrap_or_default()
    }

    fn conversion(&self, wanted: &Value<'_>, given: &Value<'_>) -> Option<u32> {
        (!matches!((wanted, given), (Value::Object(..), Value::Object(..)))).then_some(POSSIBLE_CONVERSION)
    }

    fn is_value_type(&self, name: &str) -> bool {
        matches!(name, "String" | "Int" | "Double" | "Bool" | "Array" | "Dictionary" | "Set")
    }

    fn can_see(&self, index: &Index, file: FileId, def: DefRef) -> bool {
        modules::is_accessible(index, file, def)
    }
}
