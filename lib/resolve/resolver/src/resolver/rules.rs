//! The resolver, and the rules by which a language takes part in its work. Each of the two calls the other.

use cx_facts::{Def, DefId, Flags, Space};
use cx_language::Lang;
use cx_record::Kind;
use cx_record::path::folder_of;
use cx_store::{FileId, Index};

use super::caches::Caches;
use super::library::Library;
use super::limits::Limits;
use super::profile::Profile;
use super::value::{Hit, Meaning, Module, Operator, Param, Value, Values};
use crate::DefRef;
use crate::ecosystems::Ecosystem;
use crate::paths::module_path;

/// Evaluates expressions, and holds what one thread has worked out so far. Its methods are in the files beside this.
pub struct Resolver<'a> {
    pub index: &'a Index,
    /// Whether a module that is not found is looked for by the end of its path. No answer is then exact.
    pub(crate) guesses_modules: bool,
    /// Whether an import that the workspace lacks is looked for among the installed dependencies.
    pub(crate) reads_installed: bool,
    pub(crate) caches: Caches<'a>,
    pub(super) limits: Limits<'a>,
    rules_of: fn(Lang) -> &'static dyn Rules,
}

impl<'a> Resolver<'a> {
    pub(crate) fn new(index: &'a Index, rules_of: fn(Lang) -> &'static dyn Rules) -> Self {
        Self {
            index,
            guesses_modules: false,
            reads_installed: false,
            caches: Caches::default(),
            limits: Limits::default(),
            rules_of,
        }
    }

    /// Another resolver, which is in the middle of no question.
    pub(crate) fn fresh(&self) -> Self {
        Self::new(self.index, self.rules_of)
    }

    pub fn rules(&self, file: FileId) -> &'static dyn Rules {
        (self.rules_of)(self.index.info(file).code)
    }
}

/// A name that no local scope binds, as it is used inside the container `scope`.
#[derive(Clone, Copy)]
pub struct NameUse<'a> {
    pub file: FileId,
    pub scope: Option<DefId>,
    pub name: &'a str,
    pub space: Space,
}

/// A member of the value `of`, as it is used in `file`.
#[derive(Clone, Copy)]
pub struct MemberUse<'v, 'a> {
    pub file: FileId,
    pub of: &'v Value<'a>,
    pub name: &'a str,
    pub space: Space,
}

/// The rules of a language in which cx reads no uses.
pub struct Neutral;

impl Rules for Neutral {
    fn profile(&self) -> &Profile {
        static LIBRARY: Library = Library::new("");
        static PROFILE: Profile = Profile::new(&LIBRARY);
        &PROFILE
    }
}

/// How a language finds modules, names and members. One that is to resolve anything needs [`Self::name`],
/// [`Self::module`] and [`Self::in_module`] besides its profile.
pub trait Rules: Sync {
    /// The package manager in whose files a consumer asks for a version of this language's code.
    fn ecosystem(&self) -> Option<&'static Ecosystem> {
        None
    }

    fn profile(&self) -> &Profile;

    /// What cx knows of the standard library.
    fn library(&self) -> &'static Library {
        self.profile().library
    }

    /// What a name means by itself.
    fn name<'a>(&self, _: &Resolver<'a>, _: NameUse<'a>) -> Meaning<'a> {
        Meaning::Unknown
    }

    /// The module that an import spells so. Unless imports are computed, it must be the same for all files of a folder.
    /// By default it is a package that files declare themselves part of.
    fn module<'a>(&self, _: &Resolver<'a>, _: FileId, spelling: &'a str) -> Meaning<'a> {
        Meaning::module(Module::Named(spelling.into()))
    }

    /// What a module offers under a name.
    fn in_module<'a>(&self, _: &Resolver<'a>, _: &Module, _name: &'a str, _: Space) -> Meaning<'a> {
        Meaning::Unknown
    }

    /// The one definition that a module as a whole stands for, if any.
    fn whole<'a>(&self, _: &Resolver<'a>, _: &Module) -> Option<Meaning<'a>> {
        None
    }

    /// The parts of a path that qualify the symbols in that file.
    fn qualifiers<'p>(&self, path: &'p str) -> Vec<&'p str> {
        match self.profile().unnamed_modules {
            Some(unnamed) => module_path(path, unnamed),
            None => folder_of(path).split('/').filter(|part| !part.is_empty()).collect(),
        }
    }

    /// The module that a definition of kind `module` stands for.
    fn module_of(&self, _: &Resolver<'_>, def: DefRef) -> Option<Module> {
        Some(Module::Inline(def))
    }

    /// Whether a name in `space` can mean this definition.
    fn fits(&self, _: &Def, _: Space) -> bool {
        true
    }

    /// Likewise for a member, of a value or (`on_type`) of a type as such.
    fn member_fits(&self, def: &Def, space: Space, _on_type: bool) -> bool {
        self.fits(def, space)
    }

    /// Whether a member of a value of unknown type may mean this definition.
    fn may_be_guessed(&self, def: &Def, space: Space) -> bool {
        self.member_fits(def, space, false)
    }

    /// A type's members, without the inherited ones.
    fn members<'a>(&self, r: &Resolver<'a>, def: DefRef, args: &Values<'a>, name: &'a str) -> Vec<Hit<'a>> {
        r.own_members(def, args, name)
    }

    /// Members that the workspace adds to a type from outside it.
    fn added_members<'a>(&self, _: &Resolver<'a>, _owner: &str, _name: &'a str) -> Vec<Hit<'a>> {
        Vec::new()
    }

    /// The key of a literal, where it is not simply a member of `of`.
    fn key<'a>(&self, _: &Resolver<'a>, _: FileId, _of: &Value<'a>, _name: &'a str) -> Option<Meaning<'a>> {
        None
    }

    /// A member that the value's type lacks, but that the using file sees on it, such as an extension function.
    fn fallback_member<'a>(&self, _: &Resolver<'a>, _: MemberUse<'_, 'a>) -> Option<Meaning<'a>> {
        None
    }

    /// Definitions in any file that are one symbol with `def`, itself included: a prototype and its body, the parts
    /// of a partial class. Each of them must give the same list, which starts with the main one.
    fn declarations(&self, _: &Resolver<'_>, _: DefRef) -> Option<Vec<DefRef>> {
        None
    }

    /// Those of several generic definitions of one name that are for these type arguments.
    fn specialise<'a>(&self, _: &Resolver<'a>, hits: Vec<Hit<'a>>, _args: &Values<'a>) -> Vec<Hit<'a>> {
        hits
    }

    /// Those of a module's definitions of one name that `file` has in view, if not all of them are.
    fn in_view<'a>(&self, _: &Resolver<'a>, _: FileId, hits: Vec<Hit<'a>>) -> Vec<Hit<'a>> {
        hits
    }

    /// The names besides its own by which uses may reach a definition, such as those of generated accessors.
    fn other_names(&self, _: &Resolver<'_>, _: DefRef) -> Vec<String> {
        Vec::new()
    }

    /// The declaration whose signature counts for calls of the function `def`.
    fn prototype(&self, _: &Resolver<'_>, def: DefRef) -> DefRef {
        def
    }

    /// Whether a function that was found earlier hides `later` if their parameters agree.
    fn may_override(&self, r: &Resolver<'_>, earlier: DefRef, later: DefRef) -> bool {
        r.parent(earlier) != r.parent(later)
    }

    /// The part at a position of a value that is no tuple, where the language numbers its parts.
    fn part<'a>(&self, _: &Resolver<'a>, _of: &Value<'a>, _index: usize) -> Option<Value<'a>> {
        None
    }

    /// What a pattern takes out of `subject` by matching a variant that the library defines.
    fn library_payload<'a>(&self, _: &Resolver<'a>, _subject: &Value<'a>, _variant: &str) -> Value<'a> {
        Value::Unknown
    }

    /// What is left of `value` where it passes `test`, or fails it.
    fn narrow<'a>(&self, _: &Resolver<'a>, value: Value<'a>, _test: &Value<'a>, _holds: bool) -> Value<'a> {
        value
    }

    /// Whether `user` is built with `file`, of several files that each define a name for some builds.
    fn is_built_with(&self, _: &Index, _user: FileId, _file: FileId) -> bool {
        false
    }

    /// Supertypes that the type's own declaration does not list.
    fn further_supertypes<'a>(&self, _: &Resolver<'a>, _: DefRef) -> Vec<Value<'a>> {
        Vec::new()
    }

    /// Type parameters of a definition that declares none.
    fn implied_type_params(&self, _: &Resolver<'_>, _: DefRef) -> Vec<Param> {
        Vec::new()
    }

    /// The members by which a type itself defines an operator.
    fn operator<'a>(&self, r: &Resolver<'a>, operator: Operator, def: DefRef, args: &Values<'a>) -> Vec<Hit<'a>> {
        let names = self.profile().operators.iter().filter(|(defined, _)| *defined == operator);
        names.flat_map(|(_, name)| self.members(r, def, args, name)).collect()
    }

    /// The cost of passing `given` for a `wanted` of another type, if that can be done.
    fn conversion(&self, _wanted: &Value<'_>, _given: &Value<'_>) -> Option<u32> {
        Some(20)
    }

    /// Whether a built-in type is one that no closure can be passed for.
    fn is_value_type(&self, _name: &str) -> bool {
        true
    }

    /// What comes of calling something that has no known signature, or of looping over something outside.
    fn result_of_unknown_call<'a>(&self, callee: &Value<'a>) -> Value<'a> {
        match callee {
            Value::Outside(name, args) if self.profile().capitals_construct && name.starts_with(char::is_uppercase) => {
                self.library().normalise(name, args.clone())
            }
            _ => Value::Unknown,
        }
    }

    /// Whether `file` could use `def` at all. This only saves work, so a doubt means yes.
    fn can_see(&self, index: &Index, file: FileId, def: DefRef) -> bool {
        let found = def.get(index);
        let is_scoped = found.flags.has(Flags::LOCAL) && !matches!(found.kind, Kind::Field | Kind::Method);
        !is_scoped || file == def.file
    }
}
