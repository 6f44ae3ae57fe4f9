//! C and C++: a file sees what it includes, and a declaration stands for a definition that may be anywhere.

mod include_graph;
mod includes;
mod linkage;
mod lookup;
mod macro_namespaces;
mod objective_c;
mod peers;
mod specialisations;

use rustc_hash::FxHashSet;

use crate::prelude::*;
pub use objective_c::ObjectiveC;

static LIBRARY: Library = Library::new(include_str!("library.txt"));
static PROFILE: Profile = Profile { unnamed_modules: Some(&[]), has_strict_closures: true, ..Profile::new(&LIBRARY) };

pub static C: Dialect = Dialect(PROFILE);
pub static CPP: Dialect = Dialect(Profile { has_overloads: true, ..PROFILE });

pub struct Dialect(Profile);

fn is_number(name: &str) -> bool {
    let words = ["bool", "char", "short", "int", "long", "float", "double", "signed", "unsigned"];
    name.ends_with("_t") || name.split(' ').all(|word| words.contains(&word))
}

/// The members called `name`, each as its definition.
fn defined_members<'a>(r: &Resolver<'a>, def: DefRef, args: &Values<'a>, name: &'a str) -> Vec<Hit<'a>> {
    let mut declared = r.own_members(def, args, name);
    if declared.is_empty() {
        let enums = r.children(def).filter(|child| r.def(*child).flags.has(Flags::UNSCOPED));
        declared.extend(enums.flat_map(|unscoped| r.own_members(unscoped, &[], name)));
    }
    let (mut hits, mut seen) = (Vec::new(), FxHashSet::default());
    for hit in declared {
        let defs = linkage::definitions(r, hit.def).into_iter().filter(|def| seen.insert(*def));
        hits.extend(defs.map(|def| Hit { def, bindings: hit.bindings.clone() }));
    }
    hits
}

impl Rules for Dialect {
    fn profile(&self) -> &Profile {
        &self.0
    }

    fn name<'a>(&self, r: &Resolver<'a>, used: NameUse<'a>) -> Meaning<'a> {
        lookup::unqualified(r, used)
    }

    /// The empty spelling is the global namespace.
    fn module<'a>(&self, r: &Resolver<'a>, file: FileId, spelling: &'a str) -> Meaning<'a> {
        if spelling.is_empty() {
            return Meaning::module(Module::Named("".into()));
        }
        let files = includes::find(r, file, spelling);
        Meaning::any_module(files.into_iter().map(Module::File)).unwrap_or(Meaning::outside(spelling))
    }

    fn in_module<'a>(&self, r: &Resolver<'a>, module: &Module, name: &'a str, space: Space) -> Meaning<'a> {
        let Module::Named(namespace) = module else { return Meaning::Unknown };
        lookup::qualified(r, namespace, name, space)
    }

    fn module_of(&self, r: &Resolver<'_>, def: DefRef) -> Option<Module> {
        let mut path = linkage::scope_path(r.index, def);
        path.extend((!r.def(def).flags.has(Flags::UNSCOPED)).then(|| r.name_of(def)));
        Some(Module::Named(path.join("::").into()))
    }

    /// Only guesses ask this, and for them a declaration is no rival of its definition.
    fn fits(&self, def: &Def, space: Space) -> bool {
        !def.flags.has(Flags::DECLARATION) && self.member_fits(def, space, false)
    }

    fn member_fits(&self, def: &Def, space: Space, _: bool) -> bool {
        match space {
            _ if def.kind == Kind::Constructor => false,
            Space::Macro => def.kind == Kind::Macro,
            Space::Key => def.kind == Kind::Field,
            _ => true,
        }
    }

    fn members<'a>(&self, r: &Resolver<'a>, def: DefRef, args: &Values<'a>, name: &'a str) -> Vec<Hit<'a>> {
        let mut hits = defined_members(r, def, args, name);
        // `struct node { struct item {...} item; }`
        if hits.iter().any(|hit| r.def(hit.def).kind == Kind::Field) {
            hits.retain(|hit| !r.def(hit.def).kind.is_type());
        }
        hits
    }

    /// A namespace goes on through many headers, of which a file includes only some.
    fn in_view<'a>(&self, r: &Resolver<'a>, file: FileId, mut hits: Vec<Hit<'a>>) -> Vec<Hit<'a>> {
        if hits.len() > 1 {
            let visible = includes::visible(r, file);
            let is_declared =
                |hit: &Hit<'a>| [hit.def, r.prototype(hit.def)].iter().any(|it| visible.contains(&it.file));
            if hits.iter().any(is_declared) {
                hits.retain(is_declared);
            }
        }
        hits
    }

    fn specialise<'a>(&self, r: &Resolver<'a>, hits: Vec<Hit<'a>>, args: &Values<'a>) -> Vec<Hit<'a>> {
        specialisations::choose(r, hits, args)
    }

    fn declarations(&self, r: &Resolver<'_>, def: DefRef) -> Option<Vec<DefRef>> {
        Some(linkage::declarations(r.index, def))
    }

    fn prototype(&self, r: &Resolver<'_>, def: DefRef) -> DefRef {
        if self.0.has_overloads { linkage::prototype(r, def) } else { def }
    }

    fn may_override(&self, r: &Resolver<'_>, earlier: DefRef, later: DefRef) -> bool {
        let class = |def| r.parent(linkage::prototype(r, def)).filter(|parent| r.def(*parent).kind.is_type());
        class(earlier) != class(later)
    }

    fn operator<'a>(&self, r: &Resolver<'a>, operator: Operator, def: DefRef, args: &Values<'a>) -> Vec<Hit<'a>> {
        let methods = |name| defined_members(r, def, args, name);
        match operator {
            Operator::Construct => methods(r.name_of(def)),
            Operator::Call => methods("operator()"),
            Operator::Index => r.own_members(def, args, "operator[]"),
            Operator::Element => r.own_members(def, args, "begin"),
            Operator::Unwrap => r.own_members(def, args, "operator*"),
            Operator::Key | Operator::Enter => Vec::new(),
        }
    }

    fn part<'a>(&self, r: &Resolver<'a>, of: &Value<'a>, index: usize) -> Option<Value<'a>> {
        match of {
            Value::Builtin("pair" | "tuple", _) => Some(of.arg(index)),
            Value::Object(def, args) => {
                let is_field =
                    |child: &DefRef| r.def(*child).kind == Kind::Field && !r.def(*child).flags.has(Flags::STATIC);
                let field = r.children(*def).filter(is_field).nth(index)?;
                Some(r.declared(&Hit { def: field, bindings: r.bind(*def, args) }))
            }
            _ => None,
        }
    }

    /// Constructors and conversion operators make nearly anything possible, so doubtful cases all cost the same.
    fn conversion(&self, wanted: &Value<'_>, given: &Value<'_>) -> Option<u32> {
        match (wanted, given) {
            (Value::Builtin("[]", _), Value::Builtin("null", _)) => Some(5),
            (Value::Builtin(wanted, _), Value::Builtin(given, _)) if is_number(wanted) && is_number(given) => Some(10),
            (Value::Builtin("string" | "string_view", _), Value::Builtin("[]" | "string", _)) => Some(15),
            (Value::Builtin("[]", _), Value::Builtin(other, _)) if is_number(other) => None,
            (Value::Builtin(wanted, _), Value::Builtin("[]" | "string", _)) if is_number(wanted) => None,
            _ => Some(40),
        }
    }

    fn is_value_type(&self, name: &str) -> bool {
        is_number(name)
    }

    fn can_see(&self, index: &Index, file: FileId, def: DefRef) -> bool {
        let is_shared = || {
            linkage::is_linked(index, def)
                || includes::is_header(index, def.file)
                || includes::names(index, def.file, file)
                || !includes::includers(index, def.file).is_empty()
                || linkage::declarations(index, def).iter().any(|other| other.file != def.file)
        };
        file == def.file || !index.outline(def.file).inherits(def.id, Flags::LOCAL) && is_shared()
    }
}
