//! How each language finds modules, names and members.

mod c;
mod csharp;
mod go;
mod java;
mod kotlin;
mod php;
mod python;
mod ruby;
mod rust;
mod scala;
mod shell;
mod swift;
mod tails;
mod typescript;

use cx_facts::{Def, DefId, Flags, Space};
use cx_language::Lang;
use cx_record::Kind;
use cx_record::path::{ancestors, folder_of, join};
use cx_store::{FileId, Index};

use crate::DefRef;
use crate::resolver::{Hit, Library, Meaning, Module, Operator, Param, Resolver, Value, Values};
pub use c::Includes;

pub fn of(lang: Lang) -> &'static dyn Rules {
    match lang {
        Lang::Java => &java::Java,
        Lang::Python => &python::Python,
        Lang::Rust => &rust::Rust,
        Lang::TypeScript | Lang::JavaScript | Lang::Vue | Lang::Svelte => &typescript::TypeScript,
        Lang::C => &c::C,
        Lang::Cpp => &c::CPP,
        Lang::CSharp => &csharp::CSharp,
        Lang::Kotlin => &kotlin::Kotlin,
        Lang::Php => &php::Php,
        Lang::Ruby => &ruby::Ruby,
        Lang::Scala => &scala::Scala,
        Lang::Shell => &shell::Shell,
        Lang::Swift => &swift::Swift,

        // Files without a grammar have no expressions to ask about.
        _ => &go::Go,
    }
}

/// Whether code in one language can name definitions in the other.
pub fn are_compatible(one: Lang, other: Lang) -> bool {
    let family = |lang| match lang {
        Lang::JavaScript | Lang::Vue | Lang::Svelte => Lang::TypeScript,
        Lang::Cpp => Lang::C,
        Lang::Kotlin | Lang::Scala => Lang::Java,
        other => other,
    };
    family(one) == family(other)
}

/// Whether cx reads the uses of names in a language.
pub fn has_references(lang: Lang) -> bool {
    use Lang::{Css, Html, Json, Markdown, Proto, Sql, Text, Toml, Xml, Yaml};
    !matches!(lang, Proto | Sql | Markdown | Yaml | Toml | Json | Xml | Html | Css | Text)
}

pub trait Rules: Sync {
    fn library(&self) -> &'static Library;

    /// A name that is not local, as seen from inside `scope`.
    fn name<'a>(
        &self,
        r: &Resolver<'a>,
        file: FileId,
        scope: Option<DefId>,
        name: &'a str,
        space: Space,
    ) -> Meaning<'a>;

    /// The module that an import in `file` spells so. Unless imports are computed, it must be the same for all files of
    /// a folder.
    fn module<'a>(&self, r: &Resolver<'a>, file: FileId, spelling: &'a str) -> Meaning<'a>;

    fn in_module<'a>(&self, r: &Resolver<'a>, module: &Module, name: &'a str, space: Space) -> Meaning<'a>;

    /// Whether the path of an import may hold variables.
    fn has_computed_imports(&self) -> bool {
        false
    }

    /// Whether a value may have members that its type does not declare.
    fn is_dynamic(&self) -> bool {
        false
    }

    /// The names that every file sees without an import, apart by white space.
    fn predeclared(&self) -> &'static str {
        ""
    }

    /// The one definition that a module as a whole stands for, if any.
    fn whole<'a>(&self, _: &Resolver<'a>, _: &Module) -> Option<Meaning<'a>> {
        None
    }

    /// The parts of a path that qualify the symbols in that file.
    fn qualifiers<'p>(&self, path: &'p str) -> Vec<&'p str> {
        folder_of(path).split('/').filter(|part| !part.is_empty()).collect()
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

    /// A type's members, without the inherited ones.
    fn members<'a>(&self, r: &Resolver<'a>, def: DefRef, args: &Values<'a>, name: &'a str) -> Vec<Hit<'a>> {
        r.own_members(def, args, name)
    }

    /// Members that the workspace adds to a type from outside it.
    fn extensions<'a>(&self, _: &Resolver<'a>, _owner: &str, _name: &'a str) -> Vec<Hit<'a>> {
        Vec::new()
    }

    /// The key of a literal, where it is not simply a member of `of`.
    fn key<'a>(&self, _: &Resolver<'a>, _: FileId, _of: &Value<'a>, _name: &'a str) -> Option<Meaning<'a>> {
        None
    }

    /// A member that is none of the type's own, but that `file` sees on it: an extension function.
    fn extension<'a>(
        &self,
        _: &Resolver<'a>,
        _: FileId,
        _of: &Value<'a>,
        _name: &'a str,
        _: Space,
    ) -> Option<Meaning<'a>> {
        None
    }

    /// Definitions in any file that are one symbol with `def`, itself included: a prototype and its body, the parts
    /// of a partial class. Each of them must give the same list, which starts with the main one.
    fn declarations(&self, _: &Index, _: DefRef) -> Option<Vec<DefRef>> {
        None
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

    /// What is left of `value` where it passes `test`, or fails it.
    fn narrow<'a>(&self, _: &Resolver<'a>, value: Value<'a>, _test: &Value<'a>, _holds: bool) -> Value<'a> {
        value
    }

    /// Whether a member that several alternatives of a union have is a use of each, rather than of an unknown one.
    fn has_union_types(&self) -> bool {
        false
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
    fn operator<'a>(&self, _: &Resolver<'a>, _: Operator, _: DefRef, _: &Values<'a>) -> Vec<Hit<'a>> {
        Vec::new()
    }

    /// Whether all direct supertypes come before any of theirs, where others follow the first to its end.
    fn looks_up_by_depth(&self) -> bool {
        false
    }

    /// Whether functions of one name are different symbols, and a subtype's add to the inherited ones.
    fn inherits_overloads(&self) -> bool {
        false
    }

    /// Whether a type implements an interface just by having its methods.
    fn has_implicit_interfaces(&self) -> bool {
        false
    }

    /// The cost of passing `given` for a `wanted` of another type; `None` if that cannot be.
    fn conversion(&self, _wanted: &Value<'_>, _given: &Value<'_>) -> Option<u32> {
        Some(20)
    }

    /// Whether a built-in type is one that no closure can be passed for.
    fn is_value_type(&self, _name: &str) -> bool {
        true
    }

    fn takes_closure(&self, wanted_params: usize, given_params: usize) -> bool {
        given_params <= wanted_params
    }

    /// What comes of calling something that has no known signature, or of looping over something outside.
    fn result_of_unknown_call<'a>(&self, _: &Resolver<'a>, _callee: &Value<'a>) -> Value<'a> {
        Value::Unknown
    }

    /// Whether `file` could use `def` at all. This only saves work, so a doubt means yes.
    fn can_see(&self, index: &Index, file: FileId, def: DefRef) -> bool {
        let found = def.get(index);
        let is_scoped = found.flags.has(Flags::LOCAL) && !matches!(found.kind, Kind::Field | Kind::Method);
        !is_scoped || file == def.file
    }
}

/// Whether a list of words, such as that of a standard library's modules, has `word`.
fn is_listed(list: &str, word: &str) -> bool {
    let is_whole = |at: usize| {
        let is_gap = |side: Option<char>| side.is_none_or(char::is_whitespace);
        is_gap(list[..at].chars().next_back()) && is_gap(list[at + word.len()..].chars().next())
    };
    !word.is_empty() && list.match_indices(word).any(|(at, _)| is_whole(at))
}

/// The files called `name` in the folder of `file` and in those above it, nearest first.
fn files_above<'a>(index: &'a Index, file: FileId, name: &'a str) -> impl Iterator<Item = FileId> {
    ancestors(folder_of(index.path(file)))
        .filter_map(move |folder| index.find_file(index.root_of(file), &join(folder, name)))
}

/// Sorts files by how near they are to `from`: its own root first, then by the length of the shared path.
pub fn distance(index: &Index, from: FileId, to: FileId) -> (bool, std::cmp::Reverse<usize>, usize) {
    let is_elsewhere = index.root_of(from) != index.root_of(to);
    let (ours, theirs) = (index.path(from).split('/'), index.path(to).split('/'));
    let shared = if is_elsewhere { 0 } else { ours.zip(theirs.clone()).take_while(|(a, b)| a == b).count() };
    (is_elsewhere, std::cmp::Reverse(shared), theirs.count())
}

/// The build file called `file_name` that describes the package `name`, nearest to `from`.
fn package_file(r: &Resolver<'_>, from: FileId, file_name: &str, name: &str) -> Option<FileId> {
    let files = r.files_with(cx_facts::keys::package(name));
    let files = files.iter().copied().filter(|&file| cx_record::path::name_of(r.index.path(file)) == file_name);
    files.min_by_key(|&file| {
        (r.index.root_of(file) != r.index.root_of(from), r.index.info(file).area, distance(r.index, from, file))
    })
}

/// A path's folders and its file's stem, unless that is one of `unnamed`.
fn module_path<'p>(path: &'p str, unnamed: &[&str]) -> Vec<&'p str> {
    let stem = cx_record::path::stem_of(path);
    let stem = Some(stem).filter(|stem| !unnamed.contains(stem));
    folder_of(path).split('/').chain(stem).filter(|part| !part.is_empty()).collect()
}
