//! Shell: a script sees its own definitions, and those of all that it sources.

mod paths;

use rustc_hash::FxHashSet;

use crate::prelude::*;

static LIBRARY: Library = Library::new(include_str!("library.txt"));
static PROFILE: Profile = Profile { unnamed_modules: Some(&[]), has_computed_imports: true, ..Profile::new(&LIBRARY) };

pub struct Shell;

/// The files that `file` sources, directly or not, nearest first. With `guessed`, also those that it only may source.
fn all_sourced<'a>(r: &Resolver<'a>, file: FileId, guessed: bool) -> Value<'a> {
    r.value_of(r.remember_about(file, if guessed { "perhaps sourced" } else { "sourced" }, || {
        let mut files = vec![file];
        let mut seen = FxHashSet::from_iter([file]);
        let mut next = 0;
        while let Some(&from) = files.get(next) {
            for import in r.imports(from, None, "") {
                let (meaning, doubt) = r.doubted(|| r.meaning(from, import.value));
                for module in meaning.modules().filter(|_| guessed || !doubt.has(Doubt::OPEN)) {
                    if let Module::File(other) = *module {
                        files.extend(seen.insert(other).then_some(other));
                    }
                }
            }
            next += 1;
        }
        Meaning::Value(Value::Tuple(files[1..].iter().map(|&other| Value::Module(Module::File(other))).collect()))
    }))
}

impl Rules for Shell {
    fn profile(&self) -> &Profile {
        &PROFILE
    }

    /// What is not found may still come from a script that sources this one.
    fn name<'a>(&self, r: &Resolver<'a>, used: NameUse<'a>) -> Meaning<'a> {
        let NameUse { file, name, space, .. } = used;
        let defined_in = |modules: Value<'a>| {
            Meaning::of(modules.args().iter().flat_map(|module| r.member(self, module, name, space).hits().to_vec()))
        };
        let sourced = || {
            let possible = defined_in(all_sourced(r, file, true))?;
            if defined_in(all_sourced(r, file, false)).is_none() {
                r.doubt(Doubt::OPEN);
            }
            Some(possible)
        };
        self.in_module(r, &Module::File(file), name, space)
            .known()
            .or_else(sourced)
            .or_else(|| LIBRARY.has_member(name).then(|| Meaning::outside(name)))
            .unwrap_or_default()
    }

    fn module<'a>(&self, r: &Resolver<'a>, file: FileId, spelling: &'a str) -> Meaning<'a> {
        let (files, is_certain) = paths::sourced(r.index, file, spelling);
        if !is_certain {
            r.doubt(Doubt::OPEN);
        }
        Meaning::any_module(files.into_iter().map(Module::File)).unwrap_or(Meaning::outside(spelling))
    }

    fn in_module<'a>(&self, r: &Resolver<'a>, module: &Module, name: &'a str, space: Space) -> Meaning<'a> {
        let Module::File(file) = module else { return Meaning::Unknown };
        let fits = |def: &DefRef| self.fits(r.def(*def), space);
        Meaning::of(r.defs_in(*file, None, name).into_iter().filter(fits)).unwrap_or_default()
    }

    fn fits(&self, def: &Def, space: Space) -> bool {
        (def.kind == Kind::Function) == (space == Space::Callable)
    }
}
