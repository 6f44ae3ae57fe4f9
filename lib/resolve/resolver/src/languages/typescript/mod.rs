//! TypeScript and JavaScript: a module is a file, and offers what it exports. Finding the file is in `paths`.

mod ambient;
mod configs;
mod declarations;
mod guesses;
mod narrowing;
mod paths;

use cx_language::conventions::keywords::WHOLE_EXPORT;

use crate::ecosystems::{Ecosystem, NPM};
use crate::prelude::*;

static LIBRARY: Library = Library::new(include_str!("library.txt"));
static PROFILE: Profile = Profile {
    predeclared: guesses::GLOBALS,
    unnamed_modules: Some(&["index"]),
    is_dynamic: true,
    has_union_types: true,
    see_through: Some("Ref"),
    ..Profile::new(&LIBRARY)
};

pub struct TypeScript;

impl TypeScript {
    fn defined<'a>(
        &self,
        r: &Resolver<'a>,
        file: FileId,
        scope: Option<DefId>,
        name: &str,
        space: Space,
        flags: Flags,
    ) -> Option<Meaning<'a>> {
        let mut defs = r.defs_in(file, scope, name);
        // A component is in view only where it is imported, and may itself import a namesake.
        defs.retain(|def| !r.def(*def).flags.has(Flags::WHOLE_FILE));
        defs.retain(|def| self.fits(r.def(*def), space) && (flags == Flags::NONE || r.def(*def).flags.has(flags)));
        Meaning::of(defs)
    }

    fn whole_module<'a>(&self, r: &Resolver<'a>, file: FileId) -> Option<Meaning<'a>> {
        r.imports(file, None, WHOLE_EXPORT).next().map(|export| r.meaning(file, export.value))
    }
}

impl Rules for TypeScript {
    fn ecosystem(&self) -> Option<&'static Ecosystem> {
        Some(&NPM)
    }

    fn profile(&self) -> &Profile {
        &PROFILE
    }

    fn name<'a>(&self, r: &Resolver<'a>, used: NameUse<'a>) -> Meaning<'a> {
        let NameUse { file, scope, name, space } = used;
        let outline = r.outline(file);
        let namespaces = outline.around(scope).filter(|&id| matches!(outline.def(id).kind, Kind::Module | Kind::Enum));
        let own =
            namespaces.map(Some).chain([None]).find_map(|scope| self.defined(r, file, scope, name, space, Flags::NONE));
        let imported = || {
            let import = r.imports(file, None, name).find(|import| import.binds_name())?;
            let meaning = r.meaning(file, import.value);
            Some(r.in_space(meaning.clone(), space).unwrap_or(meaning))
        };
        let global = || ambient::global(r, file, name, space);
        let exports = || (name == "exports").then(|| Meaning::module(Module::File(file)));
        own.or_else(imported).or_else(exports).or_else(global).unwrap_or_else(|| guesses::global(r, file, name, space))
    }

    fn module<'a>(&self, r: &Resolver<'a>, file: FileId, spelling: &'a str) -> Meaning<'a> {
        let found = paths::resolve(r, file, spelling);
        if found.len() > 1 {
            r.doubt(Doubt::SEVERAL);
        }
        Meaning::any_module(found.into_iter().map(Module::File)).unwrap_or_else(|| guesses::module(r, file, spelling))
    }

    fn in_module<'a>(&self, r: &Resolver<'a>, module: &Module, name: &'a str, space: Space) -> Meaning<'a> {
        let file = match module {
            Module::File(file) => *file,
            Module::Inline(def) => {
                // A namespace may be opened several times.
                let mut parts = r.group(*def).into_iter().chain([*def]);
                return parts
                    .find_map(|part| self.defined(r, part.file, Some(part.id), name, space, Flags::NONE))
                    .unwrap_or_default();
            }
            _ => return Meaning::Unknown,
        };
        let exports = |alias| r.imports(file, None, alias).filter(|import| import.flags.has(Flags::PUBLIC));
        let wildcards = || {
            exports("").filter(|_| name != "default").find_map(|export| match r.value(file, export.value) {
                from @ (Value::Module(_) | Value::Union(_)) => r.member(self, &from, name, space).known(),
                _ => None,
            })
        };
        let of_whole = || match self.whole_module(r, file) {
            whole if name == "default" => whole.or(Some(Meaning::module(module.clone()))),
            whole => r.member(self, &r.value_of(whole?), name, space).known(),
        };
        self.defined(r, file, None, name, space, Flags::PUBLIC)
            .or_else(|| exports(name).find_map(|export| r.in_space(r.meaning(file, export.value), space)))
            .or_else(wildcards)
            .or_else(of_whole)
            .or_else(|| r.in_module(self, &Module::File(paths::declarations_of(r, file)?), name, space).known())
            .unwrap_or_default()
    }

    /// `require` gives what the module assigned to its exports.
    fn whole<'a>(&self, r: &Resolver<'a>, module: &Module) -> Option<Meaning<'a>> {
        let Module::File(file) = module else { return None };
        self.whole_module(r, *file).filter(|whole| {
            whole
                .hits()
                .first()
                .is_some_and(|hit| r.def(hit.def).kind.is_callable() || r.def(hit.def).kind == Kind::Class)
        })
    }

    fn fits(&self, def: &Def, space: Space) -> bool {
        match space {
            Space::Type => def.kind.is_container() || def.kind == Kind::Variant,
            Space::Value | Space::Callable | Space::Key => !matches!(def.kind, Kind::Interface | Kind::Type),
            Space::Any | Space::Macro => true,
        }
    }

    fn members<'a>(&self, r: &Resolver<'a>, def: DefRef, args: &Values<'a>, name: &'a str) -> Vec<Hit<'a>> {
        let (found, own_name) = (r.def(def), r.name_of(def));
        // A function's inner definitions are no members of it.
        let mut hits = if found.kind.is_callable() { Vec::new() } else { r.own_members(def, args, name) };
        if hits.is_empty() && !own_name.is_empty() {
            let merged = r
                .defs_in(def.file, found.parent, own_name)
                .into_iter()
                .filter(|other| *other != def && r.def(*other).kind.is_container());
            hits.extend(merged.flat_map(|other| r.own_members(other, args, name)));
            hits.extend(r.methods_in(def.file, own_name, name).into_iter().map(Hit::from));
        }
        if hits.is_empty() && found.flags.has(Flags::GLOBAL) {
            hits = ambient::added_members(r, own_name, name);
        }
        // What is assigned to the variable that holds a literal is a member of that literal.
        if let Some(variable) =
            r.parent(def).filter(|it| hits.is_empty() && found.kind == Kind::Struct && r.parent(*it).is_none())
        {
            hits.extend(r.methods_in(def.file, r.name_of(variable), name).into_iter().map(Hit::from));
        }
        hits
    }

    fn added_members<'a>(&self, r: &Resolver<'a>, owner: &str, name: &'a str) -> Vec<Hit<'a>> {
        ambient::added_members(r, owner, name)
    }

    /// A key that the expected type lacks is the literal's own.
    fn key<'a>(&self, r: &Resolver<'a>, _: FileId, of: &Value<'a>, name: &'a str) -> Option<Meaning<'a>> {
        let declared = r.member(self, of, name, Space::Key).inside();
        Some(declared.unwrap_or_else(|| Meaning::Value(r.operate(self, Operator::Index, of))))
    }

    /// A template names the members of its component and the globals alike, and sees through Vue's references.
    fn fallback_member<'a>(&self, r: &Resolver<'a>, used: MemberUse<'_, 'a>) -> Option<Meaning<'a>> {
        let MemberUse { file, of, name, space } = used;
        match of {
            Value::Object(def, _) if def.file == file && r.def(*def).kind == Kind::Component => {
                let is_of_framework = name.starts_with('$');
                Some(if is_of_framework {
                    Meaning::Unknown
                } else {
                    self.name(r, NameUse { file, scope: None, name, space })
                })
            }
            Value::Builtin("Ref", _) if r.index.info(file).code == Lang::Vue && name != "value" => {
                Some(r.member(self, &of.arg(0), name, space))
            }
            _ => None,
        }
    }

    fn declarations(&self, r: &Resolver<'_>, def: DefRef) -> Option<Vec<DefRef>> {
        declarations::in_both_files(r, def)
    }

    /// A function inside another can be handed out, as in `return { save }`.
    fn can_see(&self, index: &Index, file: FileId, def: DefRef) -> bool {
        let found = def.get(index);
        let is_handed_out =
            || DefRef::named(index, def.file, def.name(index)).any(|key| key.get(index).flags.has(Flags::ALIAS));
        file == def.file
            || !found.flags.has(Flags::LOCAL)
            || matches!(found.kind, Kind::Field | Kind::Method)
            || is_handed_out()
    }

    fn operator<'a>(&self, r: &Resolver<'a>, operator: Operator, def: DefRef, args: &Values<'a>) -> Vec<Hit<'a>> {
        let (name, kind) = match operator {
            Operator::Call => ("", Kind::Method),
            Operator::Index => ("", Kind::Field),
            Operator::Construct => ("constructor", Kind::Constructor),
            _ => return Vec::new(),
        };
        let mut hits = r.own_members(def, args, name);
        hits.retain(|hit| {
            r.def(hit.def).kind == kind && !r.def(hit.def).flags.has(Flags::PROPERTY | Flags::COMPUTED_NAME)
        });
        hits
    }

    fn narrow<'a>(&self, r: &Resolver<'a>, value: Value<'a>, test: &Value<'a>, holds: bool) -> Value<'a> {
        narrowing::narrow(r, value, test, holds)
    }

    fn conversion(&self, wanted: &Value<'_>, given: &Value<'_>) -> Option<u32> {
        if matches!(
            (wanted, given),
            (Value::Builtin("literal", _), Value::Builtin("string", _))
                | (Value::Builtin("string", _), Value::Builtin("literal", _))
        ) {
            return Some(0);
        }
        let is_primitive =
            |value: &Value<'_>| matches!(value, Value::Builtin("string" | "literal" | "number" | "boolean", _));
        let is_open = matches!(wanted, Value::Builtin(name, _) if !LIBRARY.is_closed(name));
        (is_open || !is_primitive(wanted) && !is_primitive(given)).then_some(20)
    }
}
