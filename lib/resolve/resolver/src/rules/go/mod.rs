//! Go: a package is a folder, found through `go.mod` files and `vendor/`.

mod builds;

use cx_facts::{DefId, Expr, Flags, Space, keys};
use cx_record::Kind;
use cx_record::path::{ancestors, folder_of, is_within, join};
use cx_store::{FileId, Index};

use super::{Rules, files_above, package_file};
use crate::DefRef;
use crate::resolver::{Hit, Library, Meaning, Module, Resolver, Value, Values};

static LIBRARY: Library = Library::new(include_str!("library.txt"));

pub struct Go;

fn is_test(index: &Index, file: FileId) -> bool {
    index.path(file).ends_with("_test.go")
}

fn package_name<'a>(r: &Resolver<'a>, file: FileId) -> &'a str {
    r.outline(file).name(r.outline(file).package)
}

/// The files of a folder that have `key`. Those built with `from`, or else as usual, come first.
fn files_in(r: &Resolver<'_>, root: usize, folder: &str, key: String, from: Option<FileId>) -> Vec<FileId> {
    let (files, below) = (r.files_with(key), r.index.files_below(root, folder));
    let files =
        files[files.partition_point(|file| file.0 < below.start)..].iter().take_while(|file| file.0 < below.end);
    let is_here = |&file: &FileId| folder_of(r.index.path(file)) == folder && r.index.path(file).ends_with(".go");
    let mut files: Vec<_> = files.copied().filter(is_here).collect();
    if files.len() > 1 {
        let is_apart = |file| !from.is_some_and(|from| builds::go_together(r.index, from, file));
        files.sort_by_key(|&file| {
            (Some(file) != from, is_test(r.index, file), is_apart(file), !builds::is_usual(r.index, file))
        });
    }
    files
}

fn sources<'a>(index: &'a Index, root: usize, folder: &'a str) -> impl Iterator<Item = FileId> {
    let files = index.files_below(root, folder).map(FileId);
    files.filter(move |&file| index.path(file).ends_with(".go") && folder_of(index.path(file)) == folder)
}

fn package_at<'a>(index: &Index, root: usize, folder: &str) -> Option<Meaning<'a>> {
    // A `replace` may lead into another root.
    let (root, folder) = index.follow(root, folder)?;
    sources(index, root, &folder).next()?;
    Some(Meaning::module(Module::Folder(root, folder.into())))
}

/// An import without an alias whose package is not named after its folder.
fn imported_as<'a>(r: &Resolver<'a>, file: FileId, name: &str) -> Option<Meaning<'a>> {
    r.outline(file).imports.iter().filter(|import| import.flags.has(Flags::IMPLIED)).find_map(|import| {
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
    fn library(&self) -> &'static Library {
        &LIBRARY
    }

    fn predeclared(&self) -> &'static str {
        "any clear comparable max min"
    }

    fn name<'a>(&self, r: &Resolver<'a>, file: FileId, _: Option<DefId>, name: &'a str, space: Space) -> Meaning<'a> {
        let is_predeclared = || LIBRARY.function(name).is_some();
        let imported = r.imports(file, None, name).min_by_key(|import| import.flags.has(Flags::IMPLIED));
        if let Some(import) = imported.filter(|import| !import.flags.has(Flags::IMPLIED)) {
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
        let (index, root) = (r.index, r.index.root_of(file));
        let folder = folder_of(index.path(file));
        let within = |manifest: FileId, module: &str, place: &str| {
            let base = join(folder_of(index.path(manifest)), place);
            is_within(path, module)
                .then(|| package_at(index, index.root_of(manifest), &join(&base, &path[module.len()..])))?
        };
        let manifests: Vec<_> =
            files_above(index, file, "go.mod").take(1).chain(files_above(index, file, "go.work")).collect();
        let own = || {
            manifests.first().and_then(|&manifest| {
                within(manifest, Some(package_name(r, manifest)).filter(|name| !name.is_empty())?, "")
            })
        };
        let replaced = || {
            manifests.iter().find_map(|&manifest| {
                r.outline(manifest).setting("replace").find_map(|(module, place)| within(manifest, module, place))
            })
        };
        let modules_here = |own_root: bool| {
            ancestors(path).find_map(|module| {
                let manifest = package_file(r, file, "go.mod", module)?;
                ((index.root_of(manifest) == root) == own_root).then(|| within(manifest, module, ""))?
            })
        };
        let vendored =
            || ancestors(folder).find_map(|above| package_at(index, root, &join(above, &format!("vendor/{path}"))));
        let is_library = || {
            let is_required = |manifest: &FileId| {
                let text = index.source(*manifest).text();
                ancestors(path).any(|module| module != package_name(r, *manifest) && super::is_listed(text, module))
            };
            !path.contains('.') || manifests.iter().any(is_required)
        };
        // Without a `go.mod` the checkout is some folder of GOPATH, so the end of the path decides.
        let by_ending = || {
            let endings = std::iter::once(path).chain(path.match_indices('/').map(|(at, _)| &path[at + 1..]));
            let mut endings = endings.filter(|_| (manifests.is_empty() || r.guesses_modules) && !is_library());
            endings.find_map(|ending| package_at(index, root, ending))
        };
        let found =
            own().or_else(replaced).or_else(vendored).or_else(|| modules_here(true)).or_else(|| modules_here(false));
        let name = cx_record::path::name_of(path);
        found.or_else(by_ending).unwrap_or_else(|| if is_library() { Meaning::outside(name) } else { r.unfound(name) })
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
            .then(|| self.name(r, file, None, name, Space::Value))
    }

    fn further_supertypes<'a>(&self, r: &Resolver<'a>, def: DefRef) -> Vec<Value<'a>> {
        if r.def(def).kind == Kind::Type { vec![r.declared(&def.into())] } else { Vec::new() }
    }

    fn is_built_with(&self, index: &Index, user: FileId, file: FileId) -> bool {
        builds::go_together(index, user, file)
    }

    fn looks_up_by_depth(&self) -> bool {
        true
    }

    fn has_implicit_interfaces(&self) -> bool {
        true
    }

    /// A package outside the workspace knows none of its types, unless a generic function is handed one.
    fn result_of_unknown_call<'a>(&self, _: &Resolver<'a>, callee: &Value<'a>) -> Value<'a> {
        if matches!(callee, Value::Outside(..)) { Value::Outside("", Values::default()) } else { Value::Unknown }
    }

    fn can_see(&self, index: &Index, file: FileId, def: DefRef) -> bool {
        let is_near = index.root_of(file) == index.root_of(def.file)
            && folder_of(index.path(file)) == folder_of(index.path(def.file));
        is_near || def.get(index).flags.has(Flags::PUBLIC)
    }
}
