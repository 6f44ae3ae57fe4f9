//! Ruby: constants are found by lexical scope and ancestry, and a class is the sum of all that open it.
//!
//! The resolver's own search gives what instances have. What a class itself answers to is an extension here.

mod holders;
mod load_path;

use std::collections::BTreeSet;

use cx_language::conventions::frameworks::ROW;

use crate::memo::MANY;
use crate::prelude::*;

static LIBRARY: Library = Library::new(include_str!("library.txt"));
static PROFILE: Profile = Profile {
    operators: &[(Operator::Construct, "initialize"), (Operator::Index, "[]")],
    is_dynamic: true,
    ..Profile::new(&LIBRARY)
};

/// The classes of literals, which the workspace may reopen.
const CORE_CLASSES: [&str; 8] = ["String", "Symbol", "Integer", "Float", "Array", "Hash", "Regexp", "Proc"];

pub struct Ruby;

fn is_constant(def: &Def) -> bool {
    def.kind == Kind::Constant || def.kind.is_container()
}

fn class_value<'a>(def: DefRef) -> Value<'a> {
    Value::Type(Value::object(def).into())
}

/// All definitions of `name` directly in the class or module with the full name `holder`.
fn all_in<'a>(r: &Resolver<'a>, holder: &str, name: &'a str) -> Vec<Hit<'a>> {
    r.in_module(&Ruby, &Module::Named(holder.into()), name, Space::Any).hits().to_vec()
}

/// Those that pass `is_wanted` and that code in `from` may see, with a reopened class only once.
/// What a test puts in the place of something else is left out.
fn found_in<'a>(
    r: &Resolver<'a>,
    from: Option<FileId>,
    holder: &str,
    name: &'a str,
    is_wanted: impl Fn(&Def) -> bool,
) -> Vec<Hit<'a>> {
    let files = r.files_with(holders::key(holder, name));
    let mut hits = if files.len() > MANY {
        holders::without_reopenings(r.index, &files, holder, name).into_iter().map(Hit::from).collect()
    } else {
        all_in(r, holder, name)
    };
    hits.retain(|hit| is_wanted(r.def(hit.def)));
    let suite = |hit: &Hit<'_>| holders::suite(r.index, hit.def.file);
    if hits.iter().any(|hit| suite(hit).is_none()) {
        hits.retain(|hit| suite(hit).is_none());
    } else if let Some(own) = from.and_then(|from| holders::suite(r.index, from)) {
        hits.retain(|hit| suite(hit) == Some(own));
    }
    if hits.iter().all(|hit| r.def(hit.def).kind.is_container()) {
        let mut suites = BTreeSet::new();
        hits.retain(|hit| suites.insert(suite(hit)));
    }
    hits
}

/// The members of a class itself, or else those of its instances.
fn members_of<'a>(r: &Resolver<'a>, class: DefRef, name: &'a str, is_static: bool) -> Vec<Hit<'a>> {
    let is_wanted = |def: &Def| def.flags.has(Flags::STATIC) == is_static;
    if !holders::is_reachable(r.index, class) {
        return r.own_members(class, &[], name).into_iter().filter(|hit| is_wanted(r.def(hit.def))).collect();
    }
    found_in(r, Some(class.file), &holders::full_name(r.index, class), name, is_wanted)
}

/// The other places that open a class, but for tests that are not loaded with it.
fn reopenings(r: &Resolver<'_>, class: DefRef) -> Vec<DefRef> {
    if !holders::is_reachable(r.index, class) {
        return Vec::new();
    }
    let (full, own) = (holders::full_name(r.index, class), holders::suite(r.index, class.file));
    let openings = all_in(r, full.rsplit_once("::").map_or("", |(holder, _)| holder), r.name_of(class));
    let is_loaded = |other: &DefRef| holders::suite(r.index, other.file).is_none_or(|suite| Some(suite) == own);
    openings.iter().map(|hit| hit.def).filter(|other| *other != class && is_loaded(other)).collect()
}

/// The modules that extend a class, the last first.
fn extenders<'a>(r: &Resolver<'a>, class: DefRef) -> impl Iterator<Item = Value<'a>> {
    std::iter::once(class).chain(reopenings(r, class)).flat_map(move |DefRef { file, id }| {
        let imports = r.outline(file).imports.iter().rev();
        let extensions =
            imports.filter(move |import| import.scope == Some(id) && import.kind == ImportKind::ClassMixin);
        extensions.map(move |import| r.value(file, import.value))
    })
}

fn constant<'a>(r: &Resolver<'a>, file: FileId, scope: Option<DefId>, name: &'a str) -> Option<Meaning<'a>> {
    let outline = r.outline(file);
    let around = outline.around(scope);
    let mut around = around.filter(|&id| outline.def(id).kind.is_container()).map(|id| DefRef { file, id });
    around
        .find_map(|holder| r.in_space(Meaning::of(members_of(r, holder, name, false))?, Space::Type))
        .or_else(|| r.member(&Ruby, &r.this_of(DefRef { file, id: scope? }), name, Space::Type).inside())
        .or_else(|| Meaning::of(found_in(r, Some(file), "", name, is_constant)))
}

/// A function or variable of the top level. Those of other files count only if a file that is required has them.
fn global<'a>(r: &Resolver<'a>, file: FileId, name: &'a str) -> Option<Meaning<'a>> {
    let defined_in = |file| r.defs_in(file, None, name).into_iter().filter(|def| !is_constant(r.def(*def)));
    let required = || {
        let required: Vec<_> = r.imports(file, None, "").map(|import| r.meaning(file, import.value)).collect();
        let files = required.iter().flat_map(Meaning::modules).filter_map(|module| match module {
            Module::File(other) => Some(*other),
            _ => None,
        });
        Meaning::of(files.flat_map(defined_in))
    };
    Meaning::of(defined_in(file)).or_else(|| (!r.files_defining(name).is_empty()).then(required)?)
}

/// A singleton method or variable of the class of `instance`, or a method of a module that extends it.
fn class_member<'a>(r: &Resolver<'a>, instance: &Value<'a>, name: &'a str, space: Space) -> Option<Meaning<'a>> {
    let of_module = |module: &Value<'a>| Meaning::of(r.member(&Ruby, module, name, space).hits().to_vec());
    instance.alternatives().iter().flat_map(|one| r.lineage(one)).find_map(|holder| {
        let Value::Object(def, _) = holder else { return None };
        let mut hits = members_of(r, def, name, true);
        hits.iter_mut().for_each(|hit| hit.bindings.push((Param::Def(def), instance.clone())));
        // By convention a mixin extends whatever includes it with its `ClassMethods`.
        let conventional = || {
            let nested = members_of(r, def, "ClassMethods", false).first()?.def;
            of_module(&Value::object(nested))
        };
        Meaning::of(hits).or_else(|| extenders(r, def).find_map(|module| of_module(&module))).or_else(conventional)
    })
}

/// A framework may mix a module into a class that does not name it, as Rails does with helpers.
fn of_any_mixin<'a>(r: &Resolver<'a>, name: &'a str) -> Option<Meaning<'a>> {
    let namesakes = r.namesakes(name);
    let methods =
        namesakes.iter().filter(|def| r.def(**def).kind.is_callable() && !r.def(**def).flags.has(Flags::STATIC));
    let mut holders = methods.filter_map(|def| r.parent(*def));
    holders
        .any(|holder| r.def(holder).kind == Kind::Module && r.name_of(holder).ends_with("Helper"))
        .then_some(Meaning::Unknown)
}

/// Rails lets the class of a mailer answer to the methods of its instances.
fn is_mailer<'a>(r: &Resolver<'a>, instance: &Value<'a>) -> bool {
    r.lineage(instance).iter().filter_map(Value::object_type).any(|class| r.name_of(class).ends_with("Mailer"))
}

/// An instance of the class or module that `value` is.
fn instance_of<'a>(value: &Value<'a>) -> Option<Value<'a>> {
    match value {
        Value::Type(instance) => Some((**instance).clone()),
        Value::Module(Module::Inline(def)) => Some(Value::object(*def)),
        _ => None,
    }
}

/// The column or association that a query names. `subject` is a model, a row or a relation of it.
fn column<'a>(r: &Resolver<'a>, subject: &Value<'a>, name: &'a str) -> Meaning<'a> {
    let row = match subject {
        Value::Builtin("Relation", _) => subject.arg(0),
        other => instance_of(other).unwrap_or(other.clone()),
    };
    let is_model = r.lineage(&row).iter().any(|holder| matches!(holder, Value::Builtin("Base", _)));
    let found = is_model.then(|| r.member(&Ruby, &row, name, Space::Callable).inside()).flatten();
    found.unwrap_or_else(|| if row.is_known() { Meaning::outside(name) } else { r.unfound(name) })
}

impl Rules for Ruby {
    fn profile(&self) -> &Profile {
        &PROFILE
    }

    fn name<'a>(&self, r: &Resolver<'a>, used: NameUse<'a>) -> Meaning<'a> {
        let NameUse { file, scope, name, space } = used;
        match space {
            Space::Type => constant(r, file, scope, name).unwrap_or(Meaning::outside(name)),
            _ => global(r, file, name).unwrap_or_default(),
        }
    }

    fn module<'a>(&self, r: &Resolver<'a>, file: FileId, spelling: &'a str) -> Meaning<'a> {
        if spelling == "::" {
            return Meaning::module(Module::Named("".into()));
        }
        let required = load_path::required_files(r.index, file, spelling);
        Meaning::any_module(required.into_iter().map(Module::File)).unwrap_or(Meaning::outside(spelling))
    }

    fn in_module<'a>(&self, r: &Resolver<'a>, module: &Module, name: &'a str, space: Space) -> Meaning<'a> {
        match module {
            Module::Inline(def) => r.member(self, &class_value(*def), name, space),
            Module::Named(holder) if space == Space::Any => {
                let files = r.files_with(holders::key(holder, name));
                Meaning::of(holders::definitions(r.index, &files, holder, name)).unwrap_or_default()
            }
            Module::Named(holder) => {
                Meaning::of(found_in(r, None, holder, name, is_constant)).unwrap_or(Meaning::outside(name))
            }
            _ => Meaning::Unknown,
        }
    }

    /// This lets a module that is only a namespace where it is first opened be included all the same.
    fn whole<'a>(&self, _: &Resolver<'a>, module: &Module) -> Option<Meaning<'a>> {
        let Module::Inline(def) = module else { return None };
        Some(Meaning::Value(class_value(*def)))
    }

    fn fits(&self, def: &Def, space: Space) -> bool {
        space == Space::Any || is_constant(def) == (space == Space::Type)
    }

    fn member_fits(&self, def: &Def, space: Space, on_type: bool) -> bool {
        self.fits(def, space) && (!on_type || space == Space::Any || is_constant(def))
    }

    fn members<'a>(&self, r: &Resolver<'a>, def: DefRef, _: &Values<'a>, name: &'a str) -> Vec<Hit<'a>> {
        members_of(r, def, name, false)
    }

    /// What is added to a core class, or defined below a module that the workspace never opens itself.
    fn added_members<'a>(&self, r: &Resolver<'a>, owner: &str, name: &'a str) -> Vec<Hit<'a>> {
        if CORE_CLASSES.contains(&owner) {
            found_in(r, None, owner, name, |def| !def.flags.has(Flags::STATIC))
        } else if name.starts_with(char::is_uppercase) && r.files_defining(owner).is_empty() {
            found_in(r, None, owner, name, is_constant)
        } else {
            Vec::new()
        }
    }

    /// What a query names, or else the instance variable behind the attribute `name`.
    fn key<'a>(&self, r: &Resolver<'a>, _: FileId, of: &Value<'a>, name: &'a str) -> Option<Meaning<'a>> {
        if let Value::Builtin(ROW, _) = of {
            return Some(column(r, &of.arg(0), name));
        }
        let (instance, is_static) = instance_of(of).map_or((of.clone(), false), |instance| (instance, true));
        let Value::Param(Param::Def(class)) = instance else { return Some(Meaning::Unknown) };
        let is_it = |def: &DefRef| {
            r.name_of(*def).strip_prefix('@') == Some(name) && r.def(*def).flags.has(Flags::STATIC) == is_static
        };
        Some(Meaning::of(r.children(class).filter(is_it)).unwrap_or_default())
    }

    fn fallback_member<'a>(&self, r: &Resolver<'a>, used: MemberUse<'_, 'a>) -> Option<Meaning<'a>> {
        let MemberUse { file, of, name, space } = used;
        let is_self = |value: &Value<'_>| matches!(value, Value::Param(_));
        let top_level = || (space == Space::Callable).then(|| global(r, file, name))?;
        match instance_of(of) {
            // Every constant that the workspace defines would have been found.
            Some(_) if space == Space::Type => Some(Meaning::outside(name)),
            Some(instance) => class_member(r, &instance, name, space).or_else(|| match name {
                "new" => Some(Meaning::of(r.constructors(&instance)).unwrap_or(Meaning::outside(name))),
                "name" | "superclass" | "ancestors" => Some(Meaning::outside(name)),
                _ if is_mailer(r, &instance) => r.member(self, &instance, name, space).inside(),
                _ => is_self(&instance).then(top_level)?,
            }),
            // A relation answers to the scopes and class methods of its model.
            None if matches!(of, Value::Builtin("Relation", _)) => {
                if of.arg(0).is_known() {
                    class_member(r, &of.arg(0), name, space)
                } else {
                    Some(Meaning::Unknown)
                }
            }
            // A base class in a gem may set an instance variable to any object, as Rails' tests do with `@controller`.
            None if name.starts_with('@') => Some(Meaning::Unknown),
            None if name == "class" && matches!(of, Value::Object(..) | Value::Param(_)) => {
                Some(Meaning::Value(Value::Function(Values::default(), Value::Type(of.clone().into()).into())))
            }
            None => is_self(of).then(|| top_level().or_else(|| of_any_mixin(r, name))).flatten().or_else(|| {
                let column = r.member(self, of, name.strip_suffix('?')?, space).hits().first()?.def;
                Meaning::of((r.def(column).kind == Kind::Field).then_some(column))
            }),
        }
    }

    /// Rails gives each column a predicate.
    fn other_names(&self, r: &Resolver<'_>, def: DefRef) -> Vec<String> {
        let is_column = r.def(def).kind == Kind::Field && r.def(def).owner != NameId::NONE;
        Vec::from_iter(is_column.then(|| format!("{}?", r.name_of(def))))
    }

    /// A getter and its setter are one symbol, but a singleton method and an instance method are two.
    fn declarations(&self, r: &Resolver<'_>, def: DefRef) -> Option<Vec<DefRef>> {
        let index = r.index;
        let found = def.get(index);
        if !holders::is_reachable(index, def) {
            return Some(vec![def]);
        }
        if found.kind.is_container() {
            return Some(holders::openings(index, def));
        }
        let identity =
            |def: &Def| (def.parent, def.owner, def.kind, def.flags.has(Flags::STATIC), def.flags.has(Flags::LOCAL));
        let namesakes = DefRef::named(index, def.file, def.name(index));
        Some(namesakes.filter(|other| identity(other.get(index)) == identity(found)).collect())
    }

    fn further_supertypes<'a>(&self, r: &Resolver<'a>, def: DefRef) -> Vec<Value<'a>> {
        reopenings(r, def).into_iter().flat_map(|other| r.values(other.file, &r.def(other).supers).to_vec()).collect()
    }
}
