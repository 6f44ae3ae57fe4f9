//! Lua: a module is the value that its file returns, and any file may add members to a table.

use crate::paths::files_ending;
use crate::prelude::*;

static LIBRARY: Library = Library::new(include_str!("library.txt"));
static PROFILE: Profile = Profile { unnamed_modules: Some(&["init"]), is_dynamic: true, ..Profile::new(&LIBRARY) };

pub struct Lua;

fn returned<'a>(r: &Resolver<'a>, module: &Module) -> Option<Meaning<'a>> {
    let Module::File(file) = *module else { return None };
    let export = r.outline(file).imports.iter().rfind(|import| import.kind == ImportKind::DefaultExport)?;
    Some(r.meaning(file, export.value))
}

/// The definitions called `name` that are written apart from their table, if `is_wanted` holds for that.
fn added<'a>(r: &Resolver<'a>, name: &'a str, is_wanted: impl Fn(&Value<'a>) -> bool) -> Vec<Hit<'a>> {
    let is_added = |def: &DefRef| {
        let table = match r.without_doubt(|| r.value(def.file, r.def(*def).owner_expr)) {
            Value::Module(module) => r.value_of(returned(r, &module).unwrap_or_default()),
            table => table,
        };
        table.alternatives().iter().any(&is_wanted)
    };
    let namesakes = r.namesakes(name);
    namesakes
        .iter()
        .copied()
        .filter(|def| r.index.info(def.file).code == Lang::Lua)
        .filter(is_added)
        .map(Hit::from)
        .collect()
}

impl Rules for Lua {
    fn profile(&self) -> &Profile {
        &PROFILE
    }

    /// A global of another file holds only if that file has run.
    fn name<'a>(&self, r: &Resolver<'a>, used: NameUse<'a>) -> Meaning<'a> {
        let NameUse { file, name, .. } = used;
        let globals =
            |file: FileId| r.defs_in(file, None, name).into_iter().filter(|def| r.def(*def).flags.has(Flags::PUBLIC));
        let elsewhere = || {
            let files = r.files_defining(name);
            let found = files.iter().filter(|&&other| r.index.info(other).code == Lang::Lua);
            let found: Vec<_> = found.filter_map(|&other| Meaning::of(globals(other))).collect();
            r.any_of(found).known()
        };
        let imported = r.imports(file, None, name).last().map(|import| r.meaning(file, import.value));
        imported.or_else(|| Meaning::of(globals(file))).or_else(elsewhere).unwrap_or(Meaning::outside(name))
    }

    /// The search path is set when the program runs, so any folder may be on it.
    fn module<'a>(&self, r: &Resolver<'a>, file: FileId, spelling: &'a str) -> Meaning<'a> {
        let parts: Vec<&str> = spelling.split(['.', '/']).collect();
        let mut files = files_ending(r.index, file, &parts, parts.len(), "init");
        let depth = |file: &FileId| r.index.path(*file).trim_end_matches("/init.lua").matches('/').count();
        let least = files.iter().map(depth).min();
        files.retain(|file| Some(depth(file)) == least);
        r.any_of(files.into_iter().map(|file| Meaning::module(Module::File(file))))
            .known()
            .unwrap_or(Meaning::outside(spelling))
    }

    fn in_module<'a>(&self, r: &Resolver<'a>, module: &Module, name: &'a str, space: Space) -> Meaning<'a> {
        r.member(self, &r.value_of(returned(r, module).unwrap_or_default()), name, space)
    }

    fn whole<'a>(&self, r: &Resolver<'a>, module: &Module) -> Option<Meaning<'a>> {
        returned(r, module)?.inside()
    }

    fn members<'a>(&self, r: &Resolver<'a>, def: DefRef, args: &Values<'a>, name: &'a str) -> Vec<Hit<'a>> {
        let own = r.own_members(def, args, name);
        if own.is_empty() { added(r, name, |table| table.object_type() == Some(def)) } else { own }
    }

    fn added_members<'a>(&self, r: &Resolver<'a>, owner: &str, name: &'a str) -> Vec<Hit<'a>> {
        added(r, name, |table| matches!(table, Value::Outside(global, _) if *global == owner))
    }
}
