//! Python: modules are files below some source folder, and whatever a module imports it also offers.

use cx_facts::{DefId, Space};
use cx_record::Kind;
use cx_record::path::{ancestors, folder_of, join, name_of};
use cx_store::{FileId, Index};

use super::{Rules, distance, module_path};
use crate::DefRef;
use crate::resolver::{Hit, Library, Meaning, Module, Operator, Param, Resolver, Value, Values};

static LIBRARY: Library = Library::new(include_str!("library.txt"));

const PACKAGE_FILE: &str = "__init__.py";

pub struct Python;

fn module_file(index: &Index, root: usize, path: &str) -> Option<FileId> {
    let (root, path) = index.follow(root, path)?;
    let candidates =
        [join(&path, PACKAGE_FILE), format!("{path}.py"), join(&path, "__init__.pyi"), format!("{path}.pyi")];
    candidates.iter().find_map(|candidate| index.find_file(root, candidate))
}

/// A folder without `__init__.py` that holds Python files.
fn namespace(index: &Index, root: usize, path: &str) -> Option<Module> {
    let has_sources = index.files_below(root, path).any(|file| index.path(FileId(file)).ends_with(".py"));
    has_sources.then(|| Module::Folder(root, path.into()))
}

fn module_at(index: &Index, root: usize, path: &str) -> Option<Module> {
    module_file(index, root, path).map(Module::File).or_else(|| namespace(index, root, path))
}

fn submodule(index: &Index, module: &Module, name: &str) -> Option<Module> {
    match module {
        Module::Folder(root, folder) => module_at(index, *root, &join(folder, name)),
        Module::File(file) if name_of(index.path(*file)).starts_with(PACKAGE_FILE) => {
            module_at(index, index.root_of(*file), &join(folder_of(index.path(*file)), name))
        }
        _ => None,
    }
}

/// A top-level package or module: in a source folder around `file`, or else the nearest one anywhere.
fn top_level(index: &Index, file: FileId, name: &str) -> Option<Module> {
    let root = index.root_of(file);
    let is_package = |root: usize, folder: &str| index.find_file(root, &join(folder, PACKAGE_FILE)).is_some();
    let bases = || {
        let folders = ancestors(folder_of(index.path(file))).filter(|folder| !is_package(root, folder));
        folders.flat_map(|folder| ["", "src", "lib"].map(|below| join(&join(folder, below), name)))
    };
    let anywhere = || {
        let packages = index.files().filter(|&other| {
            let Some(folder) = index.path(other).strip_suffix(PACKAGE_FILE).map(|folder| folder.trim_end_matches('/'))
            else {
                return false;
            };
            match folder {
                "" => index.workspace().roots[index.root_of(other)].folder.ends_with(name),
                _ => name_of(folder) == name && !is_package(index.root_of(other), folder_of(folder)),
            }
        });
        // A test's fixture may be named like a library.
        let packages = packages.filter(|&other| index.info(other).area != cx_record::Area::Test);
        packages.min_by_key(|&other| distance(index, file, other))
    };
    let file = bases().find_map(|path| module_file(index, root, &path)).or_else(anywhere);
    file.map(Module::File).or_else(|| bases().find_map(|path| namespace(index, root, &path)))
}

impl Python {
    fn global<'a>(&self, r: &Resolver<'a>, file: FileId, scope: Option<DefId>, name: &'a str) -> Option<Meaning<'a>> {
        let imports = || r.imports(file, scope, name).map(|import| r.meaning(file, import.value));
        let wildcards = || {
            r.imports(file, scope, "")
                .find_map(|import| r.member(self, &r.value(file, import.value), name, Space::Any).inside())
        };
        // A fallback such as `except ImportError: x = None` must not hide the import.
        imports()
            .find_map(Meaning::inside)
            .filter(|_| {
                r.defs_in(file, scope, name)
                    .iter()
                    .all(|def| !r.def(*def).kind.is_callable() && !r.def(*def).kind.is_type())
            })
            .or_else(|| Meaning::of(r.defs_in(file, scope, name)))
            .or_else(|| imports().find_map(Meaning::known))
            .or_else(wildcards)
    }
}

impl Rules for Python {
    fn library(&self) -> &'static Library {
        &LIBRARY
    }

    fn name<'a>(&self, r: &Resolver<'a>, file: FileId, scope: Option<DefId>, name: &'a str, _: Space) -> Meaning<'a> {
        // In a class body a name means a member only once that is defined, so `x = x` and `x: x` look outside.
        let is_global = || r.imports(file, None, name).next().is_some() || !r.defs_in(file, None, name).is_empty();
        let in_class = scope
            .filter(|_| !is_global() && LIBRARY.function(name).is_none())
            .and_then(|_| self.global(r, file, scope, name));
        let is_unresolved_import = || r.imports(file, None, name).next().is_some();
        in_class
            .or_else(|| self.global(r, file, None, name))
            .unwrap_or_else(|| if is_unresolved_import() { Meaning::Unknown } else { Meaning::outside(name) })
    }

    fn module<'a>(&self, r: &Resolver<'a>, file: FileId, spelling: &'a str) -> Meaning<'a> {
        let dotted = spelling.trim_start_matches('.');
        let mut parts = dotted.split('.').filter(|part| !part.is_empty());
        let start = match spelling.len() - dotted.len() {
            0 => parts.next().and_then(|first| top_level(r.index, file, first)),
            dots => {
                module_at(r.index, r.index.root_of(file), &join(folder_of(r.index.path(file)), &"../".repeat(dots - 1)))
            }
        };
        let module = start.and_then(|start| parts.try_fold(start, |module, part| submodule(r.index, &module, part)));
        module.map_or_else(|| Meaning::outside(dotted.rsplit('.').next().unwrap_or_default()), Meaning::module)
    }

    fn in_module<'a>(&self, r: &Resolver<'a>, module: &Module, name: &'a str, _: Space) -> Meaning<'a> {
        let own = if let Module::File(file) = module { self.global(r, *file, None, name) } else { None };
        own.or_else(|| submodule(r.index, module, name).map(Meaning::module)).unwrap_or_default()
    }

    fn qualifiers<'p>(&self, path: &'p str) -> Vec<&'p str> {
        module_path(path, &["__init__"])
    }

    /// A keyword argument is a field only of a class without a constructor of its own.
    fn key<'a>(&self, r: &Resolver<'a>, _: FileId, callee: &Value<'a>, name: &'a str) -> Option<Meaning<'a>> {
        let is_data_class =
            matches!(callee, Value::Type(_)) && r.constructors(&r.instance(self, callee, Values::default())).is_empty();
        let field = is_data_class.then(|| r.member(self, callee, name, Space::Value).inside()).flatten();
        Some(field.unwrap_or(Meaning::outside(name)))
    }

    /// Those of `Generic[...]`, or else the type variables in the bases.
    fn implied_type_params(&self, r: &Resolver<'_>, def: DefRef) -> Vec<Param> {
        let mut params = Vec::new();
        let mut bases = r.values(def.file, &r.def(def).supers).to_vec();
        bases.sort_by_key(|base| !matches!(base, Value::Builtin("Generic" | "Protocol", _)));
        for arg in bases.iter().filter(|_| r.def(def).kind == Kind::Class).flat_map(Value::args) {
            if let Value::Param(param) = arg
                && !params.contains(param)
            {
                params.push(*param);
            }
        }
        params
    }

    fn operator<'a>(&self, r: &Resolver<'a>, operator: Operator, def: DefRef, args: &Values<'a>) -> Vec<Hit<'a>> {
        let methods: &[&str] = match operator {
            Operator::Element => &["__iter__", "__aiter__"],
            Operator::Index => &["__getitem__"],
            Operator::Enter => &["__enter__", "__aenter__"],
            Operator::Call => &["__call__"],
            Operator::Construct => &["__init__"],
            Operator::Key | Operator::Unwrap => &[],
        };
        methods.iter().flat_map(|method| r.own_members(def, args, method)).collect()
    }

    /// Calling a class from a library gives an instance of it; by convention only classes start with a capital.
    fn result_of_unknown_call<'a>(&self, _: &Resolver<'a>, callee: &Value<'a>) -> Value<'a> {
        match callee {
            Value::Outside(name, args) if name.starts_with(char::is_uppercase) => LIBRARY.normalise(name, args.clone()),
            _ => Value::Unknown,
        }
    }
}
