//! Go: a package is a folder, found through `go.mod` files and `vendor/`.

mod builds;
mod packages;

use cx_record::path::folder_of;
use cx_store::INSTALLED_ROOT;

use crate::ecosystems::{Ecosystem, GO_MODULES};
use crate::prelude::*;
use packages::{package_name, sources};

static LIBRARY: Library = Library::new(include_str!("library.txt"));
static PROFILE: Profile = Profile {
    predeclared: "any clear comparable max min",
    has_implicit_interfaces: true,
    looks_up_by_depth: true,
    ..Profile::new(&LIBRARY)
};

pub struct Go;

fn is_test(index: &Index, file: FileId) -> bool {
    index.path(file).ends_with("_test.go")
}

/// The files of a folder that have `key`. Those built with `from`, or else as usual, come first.
fn files_in(r: &Resolver<'_>, root: usize, folder: &str, key: String, from: Option<FileId>) -> Vec<FileId> {
    let mut files = if root == INSTALLED_ROOT {
        installed_files_in(r, folder, &key)
    } else {
        indexed_files_in(r, root, folder, key)
    };
    if files.len() > 1 {
        let is_apart = |file| !from.is_some_and(|from| builds::go_together(r.index, from, file));
        files.sort_by_key(|&file| {
            (Some(file) != from, is_test(r.index, file), is_apart(file), !builds::is_usual(r.index, file))
        });
    }
    files
}

fn indexed_files_in(r: &Resolver<'_>, root: usize, folder: &str, key: String) -> Vec<FileId> {
    let (files, below) = (r.files_with(key), r.index.files_below(root, folder));
    let files =
        files[files.partition_point(|file| file.0 < below.start)..].iter().take_while(|file| file.0 < below.end);
    let is_here = |&file: &FileId| folder_of(r.index.path(file)) == folder && r.index.path(file).ends_with(".go");
    files.copied().filter(is_here).collect()
}

/// Only the files that spell the names in `key` are parsed.
fn installed_files_in(r: &Resolver<'_>, folder: &str, key: &str) -> Vec<FileId> {
    let has_key = |&file: &FileId| {
        !is_test(r.index, file)
            && key.split('.').all(|name| r.index.source(file).text().contains(name))
            && keys::of(r.outline(file)).any(|own| own == key)
    };
    sources(r.index, INSTALLED_ROOT, folder).filter(has_key).collect()
}

/// An import without an alias whose package is not named after its folder.
fn imported_as<'a>(r: &Resolver<'a>, file: FileId, name: &str) -> Option<Meaning<'a>> {
    r.outline(file).imports.iter().filter(|import| import.kind == ImportKind::Unnamed).find_map(|import| {
        let meaning = r.meaning(file, import.value);
        let is_it = match (&meaning, r.expr(file, import.value)) {
            (Meaning::Value(Value::Module(Module::Folder(root, folder))), _) => sources(r.index, *root, folder)
                .filter(|&file| !is_test(r.index, file))
                .take(3)
                .any(|file| package_name(r, file) == name),
            (_, Expr::Module(path)) => r.outline(file).name(*path).split(['/', '.', '-']).any(|part| part == name),
            _ => false,
        };
        is_it.then_some(meaning)
    })
}

impl Rules for Go {
    fn ecosystem(&self) -> Option<&'static Ecosystem> {
        Some(&GO_MODULES)
    }

    fn profile(&self) -> &Profile {
        &PROFILE
    }

    fn name<'a>(&self, r: &Resolver<'a>, used: NameUse<'a>) -> Meaning<'a> {
        let NameUse { file, name, space, .. } = used;
        let is_predeclared = || LIBRARY.function(name).is_some();
        let imported = r.imports(file, None, name).min_by_key(|import| import.kind == ImportKind::Unnamed);
        if let Some(import) = imported.filter(|import| import.kind != ImportKind::Unnamed) {
            return r.meaning(file, import.value);
        }
        let mut files =
            files_in(r, r.index.root_of(file), folder_of(r.index.path(file)), keys::member("", name), Some(file));
        files.retain(|&other| {
            package_name(r, other) == package_name(r, file) && (is_test(r.index, file) || !is_test(r.index, other))
        });
        let dot_imports = || {
            r.imports(file, None, "")
                .find_map(|import| r.member(self, &r.value(file, import.value), name, space).inside())
        };
        Meaning::of(files.into_iter().flat_map(|other| r.defs_in(other, None, name)))
            .or_else(|| imported.map(|import| r.meaning(file, import.value)))
            .or_else(dot_imports)
            .or_else(|| if is_predeclared() { None } else { imported_as(r, file, name) })
            .or_else(|| {
                (is_predeclared() || r.imports(file, None, "").next().is_some()).then(|| Meaning::outside(name))
            })
            .unwrap_or_default()
    }

    fn module<'a>(&self, r: &Resolver<'a>, file: FileId, path: &'a str) -> Meaning<'a> {
        packages::find(r, file, path)
    }

    fn in_module<'a>(&self, r: &Resolver<'a>, module: &Module, name: &'a str, _: Space) -> Meaning<'a> {
        let Module::Folder(root, folder) = module else { return Meaning::Unknown };
        let mut files = files_in(r, *root, folder, keys::member("", name), None);
        files.retain(|&file| !package_name(r, file).ends_with("_test"));
        // The package is known, so a name that it lacks is in no other: the copy here is of another version.
        Meaning::of(files.into_iter().flat_map(|file| r.defs_in(file, None, name)))
            .unwrap_or_else(|| Meaning::outside(name))
    }

    fn members<'a>(&self, r: &Resolver<'a>, def: DefRef, args: &Values<'a>, name: &'a str) -> Vec<Hit<'a>> {
        let own = r.own_members(def, args, name);
        let (owner, folder) = (r.name_of(def), folder_of(r.index.path(def.file)));
        if !own.is_empty()
            || owner.is_empty()
            || r.def(def).kind == Kind::Interface
            || r.def(def).flags.has(Flags::LOCAL)
        {
            return own;
        }
        let mut files = files_in(r, r.index.root_of(def.file), folder, keys::member(owner, name), Some(def.file));
        files.retain(|&file| package_name(r, file) == package_name(r, def.file));
        let methods = files.into_iter().flat_map(|file| r.methods_in(file, owner, name));
        // A method has no type parameters but those of its receiver.
        methods.map(|method| Hit { def: method, bindings: r.bind(method, args) }).collect()
    }

    fn key<'a>(&self, r: &Resolver<'a>, file: FileId, of: &Value<'a>, name: &'a str) -> Option<Meaning<'a>> {
        let underlying = r
            .lineage(of)
            .into_iter()
            .find(|holder| !matches!(holder, Value::Object(def, _) if r.def(*def).kind == Kind::Type));
        matches!(underlying, Some(Value::Builtin("map" | "slice", _)))
            .then(|| self.name(r, NameUse { file, scope: None, name, space: Space::Value }))
    }

    fn further_supertypes<'a>(&self, r: &Resolver<'a>, def: DefRef) -> Vec<Value<'a>> {
        if r.def(def).kind == Kind::Type { vec![r.declared(&def.into())] } else { Vec::new() }
    }

    fn is_built_with(&self, index: &Index, user: FileId, file: FileId) -> bool {
        builds::go_together(index, user, file)
    }

    /// A package outside the workspace knows none of its types, unless a generic function is handed one.
    fn result_of_unknown_call<'a>(&self, callee: &Value<'a>) -> Value<'a> {
        if matches!(callee, Value::Outside(..)) { Value::Outside("", Values::default()) } else { Value::Unknown }
    }

    fn can_see(&self, index: &Index, file: FileId, def: DefRef) -> bool {
        let is_near = index.root_of(file) == index.root_of(def.file)
            && folder_of(index.path(file)) == folder_of(index.path(def.file));
        is_near || def.get(index).flags.has(Flags::PUBLIC)
    }
}
