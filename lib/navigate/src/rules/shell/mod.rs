//! Shell: a script sees its own definitions, and those of all that it sources.

use cx_facts::{Def, DefId, Space};
use cx_record::Kind;
use cx_store::{FileId, Index};

use super::{Rules, module_path};
use crate::DefRef;
use crate::resolver::{Library, Meaning, Module, Resolver, Value};

static LIBRARY: Library = Library::new(include_str!("library.txt"));

/// How far above the root the folder that a variable holds may be.
const MAX_LEVELS_ABOVE_ROOT: usize = 2;

pub struct Shell;

/// What follows the last expansion of a path: `lib/a.sh` of `"$ROOT/lib/a.sh"`.
fn literal_end(spelling: &str) -> Option<String> {
    let path = spelling.replace(['"', '\''], "");
    match path.rfind(['$', '}', ')', '`']) {
        Some(at) => path[at..].split_once('/').map(|(_, end)| end.to_owned()),
        None => (!path.starts_with(['/', '~'])).then_some(path),
    }
}

/// The folder that a path starts from is taken to be the script's own, or the nearest above that has such a file.
fn sourced_file(index: &Index, file: FileId, spelling: &str) -> Option<FileId> {
    let path = literal_end(spelling)?;
    let levels = index.path(file).matches('/').count() + MAX_LEVELS_ABOVE_ROOT;
    (0..=levels).find_map(|up| index.find_beside(file, &format!("{}{path}", "../".repeat(up))))
}

/// The files that `file` sources, directly or not, nearest first.
fn all_sourced<'a>(r: &Resolver<'a>, file: FileId) -> Value<'a> {
    r.value_of(r.remember_about(file, "sourced", || {
        let (mut files, mut next) = (vec![file], 0);
        while let Some(&from) = files.get(next) {
            for import in r.imports(from, None, "") {
                if let Value::Module(Module::File(other)) = r.value(from, import.value)
                    && !files.contains(&other)
                {
                    files.push(other);
                }
            }
            next += 1;
        }
        Meaning::Value(Value::Tuple(files[1..].iter().map(|&other| Value::Module(Module::File(other))).collect()))
    }))
}

impl Rules for Shell {
    fn library(&self) -> &'static Library {
        &LIBRARY
    }

    /// What is not found may still come from a script that sources this one.
    fn name<'a>(&self, r: &Resolver<'a>, file: FileId, _: Option<DefId>, name: &'a str, space: Space) -> Meaning<'a> {
        let sourced = || {
            let modules = all_sourced(r, file);
            Meaning::of(modules.args().iter().flat_map(|module| r.member(self, module, name, space).hits().to_vec()))
        };
        self.in_module(r, &Module::File(file), name, space)
            .known()
            .or_else(sourced)
            .or_else(|| LIBRARY.has_member(name).then(|| Meaning::outside(name)))
            .unwrap_or_default()
    }

    fn module<'a>(&self, r: &Resolver<'a>, file: FileId, spelling: &'a str) -> Meaning<'a> {
        sourced_file(r.index, file, spelling)
            .map_or(Meaning::outside(spelling), |file| Meaning::module(Module::File(file)))
    }

    fn in_module<'a>(&self, r: &Resolver<'a>, module: &Module, name: &'a str, space: Space) -> Meaning<'a> {
        let Module::File(file) = module else { return Meaning::Unknown };
        let fits = |def: &DefRef| self.fits(r.def(*def), space);
        Meaning::of(r.defs_in(*file, None, name).into_iter().filter(fits)).unwrap_or_default()
    }

    fn qualifiers<'p>(&self, path: &'p str) -> Vec<&'p str> {
        module_path(path, &[])
    }

    fn fits(&self, def: &Def, space: Space) -> bool {
        (def.kind == Kind::Function) == (space == Space::Callable)
    }
}
